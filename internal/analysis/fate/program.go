package fate

import (
	"path"
	"slices"
	"strings"

	"github.com/driftvet/driftvet/graph"
)

// usesOpenTofu reports whether OpenTofu applies a root: by its lock file, or else by the project's files and pipelines.
func usesOpenTofu(g *graph.Graph, run *graph.Run) bool {
	if lock := g.Open(path.Join(run.Entry, ".terraform.lock.hcl")); lock != nil && strings.Contains(lock.Text, `provider "`) {
		return strings.Contains(lock.Text, "registry.opentofu.org/")
	}
	var programs []string
	for owner := range g.Owners() {
		if owner.Command != nil {
			programs = append(programs, owner.Command.Program)
		}
	}
	if slices.Contains(programs, "terraform") {
		return false
	}
	for name := range g.Files {
		if path.Ext(name) == ".tofu" {
			return true
		}
	}
	return slices.Contains(programs, "tofu") || g.Open(".opentofu-version") != nil
}
