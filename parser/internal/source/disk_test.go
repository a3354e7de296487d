//go:build unix

package source

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"syscall"
	"testing"
)

func write(name, text string) error {
	return errors.Join(os.MkdirAll(filepath.Dir(name), 0o700), os.WriteFile(name, []byte(text), 0o600))
}

func TestDiskWithPipesAndLinksThatLeave(t *testing.T) {
	t.Chdir(t.TempDir())
	outside, err := filepath.Abs("outside.yml")
	if err := errors.Join(
		err, write(outside, "a: 1"), write("project/site.yml", "a: 1"),
		os.Symlink(outside, "project/absolute.yml"), os.Symlink("../outside.yml", "project/relative.yml"),
		os.Symlink("..", "project/up"), os.Symlink(".", "project/self"), os.Symlink("pipe.yml", "project/to-pipe.yml"),
		syscall.Mkfifo("project/pipe.yml", 0o600), syscall.Mkfifo("project/.gitignore", 0o600),
	); err != nil {
		t.Fatal(err)
	}
	tree := open(t, os.DirFS("project"), ".")
	if got := tree.Files(); !slices.Equal(got, []string{"site.yml"}) {
		t.Errorf("Files gives %q", got)
	}
	if tree.YAML("self/self/site.yml").Root == nil {
		t.Error("a link inside the project was not followed")
	}
	for _, name := range []string{"absolute.yml", "relative.yml", "up", "up/outside.yml", "pipe.yml", "to-pipe.yml"} {
		_, hasPerm := tree.Perm(name)
		if tree.IsFile(name) || tree.IsDir(name) || hasPerm || tree.List(name) != nil || tree.YAML(name).Problem == nil {
			t.Errorf("%s can be reached", name)
		}
	}
}

func BenchmarkOpen(b *testing.B) {
	dir := b.TempDir()
	err := write(dir+"/.gitignore", "*.retry\n*.tfstate\n/build/\n**/secrets/*\n!keep.retry\n")
	for i := 0; i < 25_000 && err == nil; i++ {
		err = write(fmt.Sprintf("%s/roles/r%d/tasks/t%d.yml", dir, i/10, i%10), "")
	}
	if err != nil {
		b.Fatal(err)
	}
	for b.Loop() {
		open(b, os.DirFS(dir), ".")
	}
}
