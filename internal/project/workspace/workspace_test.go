package workspace_test

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/driftvet/driftvet/internal/project/workspace"
)

// layout makes files that hold their own names; "a -> b" is a link, and $TOP the folder that is returned.
func layout(t *testing.T, entries ...string) string {
	t.Helper()
	top, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	for _, entry := range entries {
		name, target, isLink := strings.Cut(entry, " -> ")
		path := filepath.Join(top, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			t.Fatal(err)
		}
		if isLink {
			err = os.Symlink(strings.ReplaceAll(target, "$TOP", top), path)
		} else {
			err = os.WriteFile(path, []byte(name), 0o644)
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	return top
}

func TestOpen(t *testing.T) {
	top := layout(t, "git/.git/HEAD", "git/a/x.yml", "git/p/.driftvet.yaml", "git/p/q/x.yml", "link -> git/a",
		"plain/a/x.yml", "plain/b/x.yml", "conf/.driftvet.yaml", "conf/a/x.yml", "conf/tree/.git", "conf/tree/a/x.yml")
	for _, test := range []struct{ from, paths, want string }{ // want is Dir, Root and Paths, or the error
		{"git/a", "", "git . a"},
		{"git/a", "x.yml ..", "git . a/x.yml ."},
		{"plain", "../git/p/q", "git p p/q"},
		{"git", "p/q a", "git . p/q a"},
		{".", "link", "git . a"},
		{"link", "..", "git . ."},
		{"conf/a", "", "conf . a"},
		{"conf", "tree/a", "conf/tree . a"},
		{".", "plain/a/x.yml", "plain/a . x.yml"},
		{"plain", "a b/x.yml", "plain . a b/x.yml"},
		{"conf", "../plain/a ../plain", "plain . a ."},
		{".", "git plain", "the paths are not in one project"},
		{"conf", "../plain/a ../plain/b", "the paths are not in one project"},
		{"git", "a nope", "nope: no such file"},
	} {
		var got string
		if w, err := workspace.Open(filepath.Join(top, test.from), strings.Fields(test.paths)); err != nil {
			got = err.Error()[:min(len(err.Error()), len(test.want))]
		} else {
			got = strings.Join(append([]string{strings.TrimPrefix(w.Dir, top+"/"), w.Root}, w.Paths...), " ")
		}
		if got != test.want {
			t.Errorf("%q from %s gives %q, want %q", test.paths, test.from, got, test.want)
		}
	}
}

func TestInputs(t *testing.T) {
	top := layout(t, "repo/.git", "repo/sub/in", "repo/sub/out -> ../../one/inv/vars.yml",
		"one/inv/hosts", "one/inv/vars.yml", "one/inv/neighbour.yml", "one/inv/group_vars/all.yml",
		"one/inv/group_vars/cycle -> .", "one/inv/host_vars/h -> ../vars.yml", "one/inv/host_vars/dangling -> nope",
		"two/inv/folder/hosts")
	w, err := workspace.Open(filepath.Join(top, "repo/sub"), nil)
	if err != nil {
		t.Fatal(err)
	}
	for _, test := range []struct {
		name        func(string) (string, error)
		typed, want string
	}{
		{w.Inventory, "in", "sub/in"},
		{w.Inventory, "../../one/inv/hosts", "(outside)/inv/hosts"},
		{w.Input, filepath.Join(top, "one/inv/vars.yml"), "(outside)/inv/vars.yml"},
		{w.Inventory, "../../two/inv/folder/", "(outside)/inv-2/folder"},
		{w.Input, "out", "(outside)/sub/out"},
		{w.Input, "nope", "nope: no such file or directory"},
		{w.Input, "..", "..: is a folder, not a file"},
	} {
		got, err := test.name(test.typed)
		if err != nil {
			got = err.Error()
		}
		if got != test.want {
			t.Errorf("%s gives %q, want %q", test.typed, got, test.want)
		}
	}

	var mounted []string
	err = fs.WalkDir(w.FS(), ".", func(name string, entry fs.DirEntry, err error) error {
		if short, ok := strings.CutPrefix(name, workspace.Outside+"/"); ok && !entry.IsDir() {
			mounted = append(mounted, short)
		}
		return err
	})
	want := []string{"inv/group_vars/all.yml", "inv/host_vars/h", "inv/hosts", "inv/vars.yml", "inv-2/folder/hosts", "sub/out"}
	if err != nil || !slices.Equal(mounted, want) {
		t.Errorf("mounted %q (%v), want %q", mounted, err, want)
	}
	if text, err := fs.ReadFile(w.FS(), "(outside)/inv/host_vars/h"); string(text) != "one/inv/vars.yml" {
		t.Errorf("a mounted link reads as %q (%v)", text, err)
	}
}

func TestReadLink(t *testing.T) {
	top := layout(t, "repo/a/relative -> ../b", "repo/a/absolute -> $TOP/repo/b/c", "repo/a/away -> $TOP/x")
	w, err := workspace.Open(top, []string{"repo"})
	if err != nil {
		t.Fatal(err)
	}
	for link, want := range map[string]string{"a/relative": "../b", "a/absolute": "../b/c", "a/away": top + "/x"} {
		if got, err := fs.ReadLink(w.FS(), link); got != want {
			t.Errorf("%s leads to %q (%v), want %q", link, got, err, want)
		}
	}
}
