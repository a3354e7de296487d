package workspace

import (
	"context"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/driftvet/driftvet/internal/base/tracked"
	"github.com/driftvet/driftvet/internal/project/git"
)

// Tracked asks git what it tracks and excludes now.
func (f files) Tracked() *tracked.Files {
	if !exists(filepath.Join(f.Dir, ".git")) {
		return &tracked.Files{}
	}
	return git.Repository{Dir: f.Dir}.Tracked(context.Background())
}

// InNestedRepository reports whether a file lies in a submodule, a clone or a work tree below the root of fsys.
func InNestedRepository(fsys fs.FS, name string) bool {
	for dir := path.Dir(name); dir != "." && dir != "/"; dir = path.Dir(dir) {
		if _, err := fs.Lstat(fsys, dir+"/.git"); err == nil {
			return true
		}
	}
	return false
}

// ReadSettings reads the configuration or the baseline at a path on disk. While Staged is set, it prefers the index.
func (w *Workspace) ReadSettings(file string) ([]byte, error) {
	if name, isInside := w.Name(file); isInside && w.Staged {
		// What git-crypt stores is no text.
		text, err := git.Repository{Dir: w.Dir}.Output(context.Background(), "cat-file", "blob", ":0:"+name)
		if err == nil && !strings.HasPrefix(text, "\x00") {
			return []byte(text + "\n"), nil
		}
	}
	return os.ReadFile(file)
}
