package check_test

import (
	"bytes"
	"encoding/json"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"golang.org/x/tools/txtar"

	"github.com/driftvet/driftvet/internal/engine/check"
	"github.com/driftvet/driftvet/internal/project/config"
	"github.com/driftvet/driftvet/internal/ui/report"
	"github.com/driftvet/driftvet/parser"
	"github.com/driftvet/driftvet/rules"
)

// FuzzCheck checks a project in txtar format with every rule, and writes every report.
func FuzzCheck(f *testing.F) {
	cases, err := filepath.Glob("../../../testdata/cases/*/*.txtar")
	if err != nil || len(cases) == 0 {
		f.Fatalf("no seeds (%v)", err)
	}
	for _, name := range cases {
		data, err := os.ReadFile(name)
		if err != nil {
			f.Fatal(err)
		}
		// The header is never read, so a change to it would be a wasted run.
		f.Add(txtar.Format(&txtar.Archive{Files: txtar.Parse(data).Files}))
	}
	f.Fuzz(func(t *testing.T, archive []byte) {
		// Whatever is wrong with a file is a finding, so the only error left is a recovered panic.
		result, err := check.Run(t.Context(), project(archive), check.Options{Config: config.Config{Rules: rules.All(), Load: parser.Options{Possible: true}}})
		if err != nil {
			t.Fatal(err)
		}
		for _, finding := range result.Findings {
			for _, at := range append([]rules.Location{finding.At}, finding.Related...) {
				if at.File != nil && (at.Start < 0 || at.End > len(at.File.Text)) {
					t.Errorf("%s spans %d to %d of %d bytes", finding.Rule, at.Start, at.End, len(at.File.Text))
				}
			}
		}
		checkReports(t, result)
	})
}

// project leaves out the files that no disk could hold.
func project(archive []byte) fstest.MapFS {
	files := fstest.MapFS{}
	for _, file := range txtar.Parse(archive).Files {
		if fs.ValidPath(file.Name) && file.Name != "." && !strings.Contains(file.Name, "\x00") {
			files[file.Name] = &fstest.MapFile{Data: file.Data}
		}
	}
	for name := range files {
		for dir := path.Dir(name); dir != "."; dir = path.Dir(dir) {
			delete(files, dir)
		}
	}
	return files
}

func checkReports(t *testing.T, result *check.Result) {
	t.Helper()
	var out bytes.Buffer
	written := func(name string, err error) {
		if err != nil {
			t.Errorf("%s: %v", name, err)
		}
		if bytes.ContainsAny(out.Bytes(), "\x00\a\b\r\x1b") {
			t.Errorf("%s holds a control character: %q", name, &out)
		}
		if (name == "sarif" || name == "json" || name == "gitlab") && !json.Valid(out.Bytes()) {
			t.Errorf("%s is not JSON: %s", name, &out)
		}
		out.Reset()
	}
	for _, format := range report.Formats() {
		written(format.Name, format.Write(&out, result, report.Options{}))
	}
	written("the job summary", report.Markdown(&out, result))
	written("the summary", report.Summary(&out, result, true))
}
