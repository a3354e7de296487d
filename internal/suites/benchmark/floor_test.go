package benchmark

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"testing"

	yaml "github.com/goccy/go-yaml/parser"
	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/driftvet/driftvet/internal/base/parallel"
)

// BenchmarkFloor only parses the folder's YAML and Terraform, on every core, and keeps nothing.
func BenchmarkFloor(b *testing.B) {
	dir := namedFolder(b)
	for b.Loop() {
		var files []string
		err := filepath.WalkDir(dir, func(name string, entry fs.DirEntry, err error) error {
			if err == nil && entry.Type().IsRegular() && slices.Contains([]string{".yml", ".yaml", ".tf"}, filepath.Ext(name)) {
				files = append(files, name)
			}
			return err
		})
		if err == nil {
			err = parallel.Each(b.Context(), files, func(_ int, name string) { parse(name) })
		}
		if err != nil {
			b.Fatal(err)
		}
	}
}

// parse ignores faults, since a broken file costs time like any other.
func parse(name string) {
	text, _ := os.ReadFile(name)
	if filepath.Ext(name) == ".tf" {
		_, _ = hclsyntax.ParseConfig(text, name, hcl.InitialPos)
	} else {
		_, _ = yaml.ParseBytes(text, 0, yaml.AllowDuplicateMapKey())
	}
}
