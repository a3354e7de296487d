package workspace

import (
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing/fstest"
)

// FS returns the workspace's files, with the inputs that were mounted. It implements fs.ReadLinkFS.
func (w *Workspace) FS() fs.FS { return files{w, os.DirFS(w.Dir)} }

type files struct {
	*Workspace
	disk fs.FS
}

func (f files) holderOf(name string) fs.FS {
	if top, _, _ := strings.Cut(name, "/"); top == Outside && len(f.outside) > 0 {
		return f.outside
	}
	if f.hides(name) {
		return fstest.MapFS{}
	}
	return f.disk
}

// OnOpen has notify called, from any goroutine, for each file that is opened through FS. Call it between checks.
func (w *Workspace) OnOpen(notify func(name string)) { w.onOpen = notify }

func (f files) Open(name string) (fs.File, error) {
	if f.onOpen != nil {
		f.onOpen(name)
	}
	return f.holderOf(name).Open(name)
}

func (f files) ReadFile(name string) ([]byte, error)   { return fs.ReadFile(f.holderOf(name), name) }
func (f files) Stat(name string) (fs.FileInfo, error)  { return fs.Stat(f.holderOf(name), name) }
func (f files) Lstat(name string) (fs.FileInfo, error) { return fs.Lstat(f.holderOf(name), name) }

func (f files) ReadDir(name string) ([]fs.DirEntry, error) {
	entries, err := fs.ReadDir(f.holderOf(name), name)
	entries = slices.DeleteFunc(entries, func(entry fs.DirEntry) bool { return f.hidden[path.Join(name, entry.Name())] })
	if name != "." || err != nil {
		return entries, err
	}
	mounted, err := f.outside.ReadDir(".")
	entries = append(entries, mounted...)
	slices.SortFunc(entries, func(a, b fs.DirEntry) int { return strings.Compare(a.Name(), b.Name()) })
	return entries, err
}

// ReadLink makes an absolute link into the workspace relative, since the parser does not know where Dir is.
func (f files) ReadLink(name string) (string, error) {
	target, err := fs.ReadLink(f.holderOf(name), name)
	if err != nil {
		return "", err
	}
	if _, inside := Relative(f.Dir, target); filepath.IsAbs(target) && inside {
		target, _ = Relative(filepath.Dir(filepath.Join(f.Dir, name)), target)
	}
	return filepath.ToSlash(target), nil
}

// Hide takes a file or a folder on disk out of FS.
func (w *Workspace) Hide(name string) { w.hidden[name] = true }

func (w *Workspace) hides(name string) bool {
	for ; len(w.hidden) > 0 && name != "." && name != "/"; name = path.Dir(name) {
		if w.hidden[name] {
			return true
		}
	}
	return false
}
