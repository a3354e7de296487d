package fix_test

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/internal/engine/fix"
	"github.com/driftvet/driftvet/internal/project/workspace"
	"github.com/driftvet/driftvet/rules"
)

func replace(file *graph.File, old, with string) rules.Fix {
	start := strings.Index(file.Text, old)
	return rules.Fix{Edits: []rules.Edit{{Span: graph.Span{File: file, Start: start, End: start + len(old)}, NewText: with}}}
}

func TestOverlappingAndRepeatedFixes(t *testing.T) {
	file := &graph.File{Path: "a.yml", Text: "a: one two\nb: three\n"}
	both := rules.Fix{Edits: append(replace(file, "b:", "c:").Edits, replace(file, "two", "2").Edits...)}
	plan := fix.NewPlan([]rules.Fix{replace(file, "three", "3"), replace(file, "one two", "1"), both, replace(file, "three", "3")}, nil)
	if got := plan.Changes[0].Text(); got != "a: 1\nb: 3\n" || len(plan.Fixes) != 2 {
		t.Errorf("%d fixes give %q", len(plan.Fixes), got)
	}
}

func TestAResultThatDoesNotParseTakesItsWholeFixAlong(t *testing.T) {
	good := &graph.File{Path: "good.tf", Text: "a = 1\nb = 2\n"}
	for _, bad := range []*graph.File{{Path: "a.yml", Text: "a: 1\n"}, {Path: "a.tf", Text: "a = 1\n"}, {Path: "a.tf.json", Text: `{"a": 1}`}} {
		both := rules.Fix{Edits: append(replace(good, "1", "7").Edits, replace(bad, "1", "[").Edits...)}
		plan := fix.NewPlan([]rules.Fix{both, replace(good, "2", "8")}, nil)
		if len(plan.Refused) != 1 || plan.Refused[0].Path != bad.Path || len(plan.Changes) != 1 || plan.Changes[0].Text() != "a = 1\nb = 8\n" {
			t.Errorf("%s: got %+v", bad.Path, plan)
		}
	}
}

func TestWriteRefuses(t *testing.T) {
	dir := t.TempDir()
	disk := fix.Disk{Workspace: &workspace.Workspace{Dir: dir, Root: "project"}}
	if err := errors.Join(os.Mkdir(filepath.Join(dir, "project"), 0o755), os.Symlink("../b.yml", filepath.Join(dir, "project/link.yml"))); err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct{ path, onDisk, want string }{
		{"project/a.yml", "a: 1 # saved meanwhile\n", "has changed"},
		{"project/a.yml", "\xff\xfea\x00:\x00 \x001\x00\n\x00", "not valid UTF-8"},
		{"b.yml", "a: 1\n", "outside the project"},
		{"project/link.yml", "a: 1\n", "outside the project"},
	} {
		path := filepath.Join(dir, c.path)
		if err := os.WriteFile(path, []byte(c.onDisk), 0o644); err != nil {
			t.Fatal(err)
		}
		plan := fix.NewPlan([]rules.Fix{replace(&graph.File{Path: c.path, Text: "a: 1\n"}, "1", "2")}, nil)
		err := disk.Write(plan.Changes[0])
		if after, _ := os.ReadFile(path); err == nil || !strings.Contains(err.Error(), c.want) || string(after) != c.onDisk {
			t.Errorf("%s: got %v and %q, want %q", c.path, err, after, c.want)
		}
	}
}
