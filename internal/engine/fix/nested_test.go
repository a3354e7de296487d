package fix_test

import (
	"errors"
	"os"
	"testing"
	"testing/fstest"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/internal/engine/fix"
	"github.com/driftvet/driftvet/internal/project/workspace"
)

func TestASubmoduleIsNotTheProjectsToEdit(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	if err := os.CopyFS(dir, fstest.MapFS{".git": {}, "own/main.tf": {}, "sub/.git": {}, "sub/a/main.tf": {}}); err != nil {
		t.Fatal(err)
	}
	w, err := workspace.Open(dir, nil)
	if err != nil {
		t.Fatal(err)
	}
	for name, want := range map[string]error{"own/main.tf": nil, "sub/a/main.tf": fix.ErrOutside} {
		if err := (fix.Disk{Workspace: w}).Allow(&graph.File{Path: name}); !errors.Is(err, want) {
			t.Errorf("%s gives %v, want %v", name, err, want)
		}
	}
}
