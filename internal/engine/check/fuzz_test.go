package check_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"golang.org/x/tools/txtar"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/internal/analysis/change"
	"github.com/driftvet/driftvet/internal/analysis/plan"
	"github.com/driftvet/driftvet/internal/engine/check"
	"github.com/driftvet/driftvet/internal/project/config"
	"github.com/driftvet/driftvet/internal/ui/report"
	"github.com/driftvet/driftvet/parser"
	"github.com/driftvet/driftvet/rules"
)

// FuzzCheck checks a project in txtar format with every rule, and writes every report.
func FuzzCheck(f *testing.F) { fuzzProjects(f, "") }

// FuzzTerragrunt starts from the projects that have units.
func FuzzTerragrunt(f *testing.F) { fuzzProjects(f, "terragrunt.hcl --") }

// FuzzMakefile starts from those that have a Makefile.
func FuzzMakefile(f *testing.F) { fuzzProjects(f, "Makefile --") }

// addCases seeds a fuzzer with the cases that hold a text.
func addCases(f *testing.F, with string) {
	cases, _ := filepath.Glob("../../../testdata/cases/*/*.txtar")
	seeds := 0
	for _, name := range cases {
		data, err := os.ReadFile(name)
		if err != nil {
			f.Fatal(err)
		}
		if bytes.Contains(data, []byte(with)) {
			// The header is never read, so a change to it would be a wasted run.
			f.Add(txtar.Format(&txtar.Archive{Files: txtar.Parse(data).Files}))
			seeds++
		}
	}
	if seeds == 0 {
		f.Fatal("no seeds")
	}
}

func fuzzProjects(f *testing.F, with string) {
	addCases(f, with)
	f.Fuzz(func(t *testing.T, archive []byte) {
		// Whatever is wrong with a file is a finding, so the only error left is a recovered panic.
		result, err := check.Run(t.Context(), project(archive), check.Options{Config: config.Config{Rules: rules.All(), Load: parser.Options{Possible: true}}})
		if err != nil {
			t.Fatal(err)
		}
		checkSpans(t, result.Findings)
		checkReports(t, result)
	})
}

// FuzzChange compares a project with its folder before/, for the rules and for the plan.
func FuzzChange(f *testing.F) {
	addCases(f, "-- before/")
	f.Fuzz(func(t *testing.T, archive []byte) {
		now, then, changed := project(archive), fstest.MapFS{}, map[string]bool{}
		for name, file := range now {
			if old, isOld := strings.CutPrefix(name, "before/"); isOld {
				then[old] = file
				delete(now, name)
			}
		}
		for _, name := range slices.AppendSeq(slices.Collect(maps.Keys(now)), maps.Keys(then)) {
			if now[name] == nil || then[name] == nil || !bytes.Equal(now[name].Data, then[name].Data) {
				changed[name] = true
			}
		}
		loader := parser.NewLoader(parser.Options{Trace: true})
		g, err := loader.Load(t.Context(), now, nil)
		old, oldErr := loader.Load(t.Context(), then, slices.Sorted(maps.Keys(changed)))
		if err := errors.Join(err, oldErr); err != nil {
			t.Fatal(err)
		}
		since := &graph.Revision{Graph: old, Name: "HEAD", Changed: changed}
		findings, _, err := rules.RunWith(g, rules.All(), rules.Options{Since: since})
		if err != nil {
			t.Fatal(err)
		}
		checkSpans(t, findings)
		var out bytes.Buffer
		if err := (report.Plan{Plan: plan.Of(change.Compare(g, since)), Verbose: true}).WriteText(&out); err != nil || bytes.ContainsAny(out.Bytes(), controlCharacters) {
			t.Errorf("plan %q: %v", &out, err)
		}
	})
}

const controlCharacters = "\x00\a\b\r\x1b"

func checkSpans(t *testing.T, findings []rules.Finding) {
	t.Helper()
	for _, finding := range findings {
		for _, at := range append([]rules.Location{finding.At}, finding.Related...) {
			if at.File != nil && (at.Start < 0 || at.End > len(at.File.Text)) {
				t.Errorf("%s spans %d to %d of %d bytes", finding.Rule, at.Start, at.End, len(at.File.Text))
			}
		}
	}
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
		if bytes.ContainsAny(out.Bytes(), controlCharacters) {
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
