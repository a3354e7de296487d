// Package source is the parser's view of the project: which files it has, their text, and what went wrong with them.
//
// A Tree is safe for concurrent use. Paths are clean, slash-separated and relative to the root of the file system.
package source

import (
	"cmp"
	"fmt"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/driftvet/driftvet/internal/base/parallel"
	"github.com/driftvet/driftvet/internal/base/tracked"
)

// The limits of Linux. maxLinks ends a cycle of symlinks.
const (
	maxLinks      = 40
	maxPathLength = 4096
)

// A Tree is one project inside a file system. It reads each folder and each file once.
type Tree struct {
	fsys  fs.FS
	root  string
	focus []string
	files []string
	// tracked is what git knows of fsys.
	tracked *tracked.Files
	// ignored holds the real paths that git ignores, where discovery met them.
	ignored map[string]bool
	skipped []skippedFolder
	// exclude holds the globs of what discovery skips, even under a focus path.
	exclude []string

	// places holds what each name that was asked for leads to. The path is empty if that is nowhere.
	places    parallel.Memo[string, place]
	folders   parallel.Memo[string, folder]
	links     parallel.Memo[string, string]
	contents  parallel.Memo[string, content]
	documents parallel.Memo[string, *Document]
	record    *record
}

// Open lists the project at root. A folder that is normally skipped is listed if a focus path names it or lies in it.
func Open(fsys fs.FS, root string, focus []string, exclude ...string) (*Tree, error) {
	t := &Tree{fsys: fsys, tracked: tracked.In(fsys), root: path.Clean(root), focus: focus, exclude: exclude, record: newRecord()}
	if err := t.folder(t.Real(t.root)).err; err != nil {
		return nil, fmt.Errorf("cannot list the project folder %s: %w", t.root, withoutPath(err))
	}
	t.discover()
	return t, nil
}

// Root returns the project's root folder.
func (t *Tree) Root() string { return t.root }

// Files returns, sorted, the files that discovery may look at. A file with several names is there once, under its real
// path if that is not skipped. The caller must not change the slice.
func (t *Tree) Files() []string { return t.files }

// IsFocus reports whether the user named this very path.
func (t *Tree) IsFocus(name string) bool { return slices.Contains(t.focus, name) }

// IsFile reports whether name is a regular file, or a link to one.
func (t *Tree) IsFile(name string) bool {
	found, ok := t.resolve(name)
	return ok && found.kind.IsRegular()
}

// IsDir reports whether name is a folder, or a link to one.
func (t *Tree) IsDir(name string) bool {
	found, ok := t.resolve(name)
	return ok && found.kind.IsDir()
}

// List returns the sorted names in a folder.
func (t *Tree) List(dir string) []string {
	var names []string
	for _, entry := range t.folder(t.Real(dir)).entries {
		names = append(names, entry.Name())
	}
	return names
}

// Real returns name with its symlinks resolved, or name itself if it leads nowhere.
func (t *Tree) Real(name string) string {
	if found, ok := t.resolve(name); ok {
		return found.path
	}
	return name
}

// Perm returns the permission bits of a file or folder.
func (t *Tree) Perm(name string) (fs.FileMode, bool) {
	found, ok := t.resolve(name)
	if !ok || !found.kind.IsRegular() && !found.kind.IsDir() {
		return 0, false
	}
	info, err := fs.Stat(t.fsys, found.path)
	if err != nil {
		return 0, false
	}
	return info.Mode().Perm(), true
}

type folder struct {
	entries []fs.DirEntry
	err     error
}

// folder lists a real path. It opens nothing but a folder: opening a FIFO would block.
func (t *Tree) folder(dir string) folder {
	if !t.IsDir(dir) {
		return folder{err: fs.ErrNotExist}
	}
	return t.readFolder(dir)
}

func (t *Tree) readFolder(dir string) folder {
	return t.folders.Get(dir, func() folder {
		entries, err := fs.ReadDir(t.fsys, dir)
		return folder{entries, err}
	})
}

func (f folder) find(name string) (fs.DirEntry, bool) {
	i, ok := slices.BinarySearchFunc(f.entries, name, func(entry fs.DirEntry, name string) int {
		return strings.Compare(entry.Name(), name)
	})
	if !ok {
		return nil, false
	}
	return f.entries[i], true
}

// A place is a path with no symlink in it, and the type of what is there.
type place struct {
	path string
	kind fs.FileMode
}

func (t *Tree) resolve(name string) (place, bool) {
	if name == "" || path.IsAbs(name) || len(name) > maxPathLength {
		return place{}, false
	}
	found := t.places.Get(name, func() place {
		at, last := place{".", fs.ModeDir}, name
		if slash := strings.LastIndexByte(name, '/'); slash >= 0 {
			at, _ = t.resolve(name[:slash])
			last = name[slash+1:]
		}
		if found, ok := t.follow(at, cmp.Or(last, ".")); ok {
			return found
		}
		return place{}
	})
	return found, found.path != ""
}

// follow resolves symlinks itself, since the operating system would follow them out of the file system.
func (t *Tree) follow(at place, name string) (place, bool) {
	for links := 0; name != ""; {
		var step string
		step, name, _ = strings.Cut(name, "/")
		switch {
		case !at.kind.IsDir(), step == ".." && at.path == ".":
			return at, false
		case step == "..":
			at.path = path.Dir(at.path)
			continue
		case step == "." || step == "":
			continue
		}
		entry, ok := t.readFolder(at.path).find(step)
		if !ok {
			return at, false
		}
		if entry.Type()&fs.ModeSymlink == 0 {
			at = place{join(at.path, step), entry.Type()}
			continue
		}
		target := t.linkTarget(join(at.path, step))
		if links++; links > maxLinks || target == "" || path.IsAbs(target) {
			return at, false
		}
		name = target + "/" + name
	}
	return at, true
}

// linkTarget returns "" for a link that cannot be read.
func (t *Tree) linkTarget(link string) string {
	return t.links.Get(link, func() string {
		target, _ := fs.ReadLink(t.fsys, link)
		return filepath.ToSlash(target)
	})
}

// join is path.Join for a clean folder and one name, without the cost of cleaning.
func join(dir, name string) string {
	if dir == "." {
		return name
	}
	return dir + "/" + name
}
