package ignore_test

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"golang.org/x/tools/txtar"

	"github.com/driftvet/driftvet/internal/engine/check"
	"github.com/driftvet/driftvet/internal/project/config"
	"github.com/driftvet/driftvet/internal/project/ignore"
	"github.com/driftvet/driftvet/rules"
)

func checkAll(t *testing.T, files fstest.MapFS) *check.Result {
	t.Helper()
	result, err := check.Run(t.Context(), files, check.Options{Config: config.Config{Rules: rules.All()}})
	if err != nil {
		t.Fatal(err)
	}
	return result
}

// TestEditSilencesEveryCase inserts the comment for each finding of the rules' cases, one at a time.
func TestEditSilencesEveryCase(t *testing.T) {
	cases, _ := filepath.Glob("../../../testdata/cases/*/bad-*.txtar")
	edits := 0
	for _, name := range cases {
		archive, err := txtar.ParseFile(name)
		if err != nil {
			t.Fatal(err)
		}
		files := fstest.MapFS{}
		for _, file := range archive.Files {
			files[file.Name] = &fstest.MapFile{Data: file.Data}
		}
		before := checkAll(t, files)
		for _, f := range before.Findings {
			comments := ignore.Edits(before.Graph, f, "meant\nso")
			if comments == nil {
				if f.Rule != "parse-error" && f.Rule != "unused-ignore" && !strings.HasSuffix(f.At.File.Path, ".json") {
					t.Errorf("%s: no edit in %s for %s", name, f.At.File.Path, f.Message)
				}
				continue
			}
			edits++
			edited := maps.Clone(files)
			slices.SortFunc(comments, func(a, b rules.Edit) int { return b.Start - a.Start })
			for _, edit := range comments {
				text := string(edited[edit.File.Path].Data)
				edited[edit.File.Path] = &fstest.MapFile{Data: []byte(text[:edit.Start] + edit.NewText + text[edit.End:])}
			}
			after := checkAll(t, edited)
			isSame := func(other rules.Finding) bool { return other.Rule == f.Rule }
			if after.Ignored <= before.Ignored || len(after.Graph.Problems) != len(before.Graph.Problems) ||
				count(after.Findings, isSame) >= count(before.Findings, isSame) {
				t.Errorf("%s: %q does not silence %s", name, comments[0].NewText, f.Message)
			}
		}
	}
	if edits == 0 {
		t.Error("no case gave an edit")
	}
}

func count(findings []rules.Finding, matches func(rules.Finding) bool) int {
	return len(findings) - len(slices.DeleteFunc(slices.Clone(findings), matches))
}

func TestEditKeepsIndentAndLineEnds(t *testing.T) {
	script := "if true; then\r\n\ttrue && \\\r\n\t  terraform apply -auto-approve\r\nfi\r\n"
	result := checkAll(t, fstest.MapFS{"deploy.sh": {Data: []byte(script)}})
	i := slices.IndexFunc(result.Findings, func(f rules.Finding) bool { return f.Rule == "unreviewed-apply" })
	edits := ignore.Edits(result.Graph, result.Findings[i], "a sandbox")
	if len(edits) != 1 || edits[0].Start != strings.Index(script, "\t") || edits[0].NewText != "\t# driftvet:ignore unreviewed-apply -- a sandbox\r\n" {
		t.Errorf("got %+v", edits)
	}
}
