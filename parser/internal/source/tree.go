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
	// skipped holds the folders with code that discovery does not look at, and whether each is another project.
	skipped map[string]bool
	// exclude holds the globs of what discovery skips, even under a focus path.
	exclude []string

	// places holds what each name that was asked for leads to.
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
func (t *Tree) IsFile(name string) bool { return t.resolve(name).kind.IsRegular() }

// IsDir reports whether name is a folder, or a link to one.
func (t *Tree) IsDir(name string) bool { return t.resolve(name).kind.IsDir() }

// Exists reports whether name is a regular file or a folder, or a link to one.
func (t *Tree) Exists(name string) bool { return t.IsFile(name) || t.IsDir(name) }

// List returns the sorted names in a folder.
func (t *Tree) List(dir string) []string {
	var names []string
	for _, entry := range t.folder(t.Real(dir)).entries {
		names = append(names, entry.Name())
	}
	return names
}

// Real returns name with its symlinks resolved, or name itself if it leads nowhere.
func (t *Tree) Real(name string) string { return cmp.Or(t.resolve(name).path, name) }

// Perm returns the permission bits of a file or folder.
func (t *Tree) Perm(name string) (fs.FileMode, bool) {
	if !t.Exists(name) {
		return 0, false
	}
	info, err := fs.Stat(t.fsys, t.Real(name))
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

// find returns the entry of a name, or nil.
func (f folder) find(name string) fs.DirEntry {
	i, ok := slices.BinarySearchFunc(f.entries, name, func(entry fs.DirEntry, name string) int {
		return strings.Compare(entry.Name(), name)
	})
	if !ok {
		return nil
	}
	return f.entries[i]
}

// A place is a path with no symlink in it, and the type of what is there.
type place struct {
	path string
	kind fs.FileMode
}

// nowhere is where a name leads that does not exist. It is neither a file nor a folder.
var nowhere = place{kind: fs.ModeIrregular}

func (t *Tree) resolve(name string) place {
	if name == "" || path.IsAbs(name) || len(name) > maxPathLength {
		return nowhere
	}
	return t.places.Get(name, func() place {
		if slash := strings.LastIndexByte(name, '/'); slash >= 0 {
			return t.follow(t.resolve(name[:slash]), cmp.Or(name[slash+1:], "."))
		}
		return t.follow(place{".", fs.ModeDir}, name)
	})
}

// follow resolves symlinks itself, since the operating system would follow them out of the file system.
func (t *Tree) follow(at place, name string) place {
	for links := 0; name != ""; {
		var step string
		step, name, _ = strings.Cut(name, "/")
		switch {
		case !at.kind.IsDir(), step == ".." && at.path == ".":
			return nowhere
		case step == "..":
			at.path = path.Dir(at.path)
			continue
		case step == "." || step == "":
			continue
		}
		entry := t.readFolder(at.path).find(step)
		if entry == nil {
			return nowhere
		}
		if entry.Type()&fs.ModeSymlink == 0 {
			at = place{join(at.path, step), entry.Type()}
			continue
		}
		link := join(at.path, step)
		target := t.links.Get(link, func() string {
			target, _ := fs.ReadLink(t.fsys, link) // empty if it cannot be read
			return filepath.ToSlash(target)
		})
		if links++; links > maxLinks || target == "" || path.IsAbs(target) {
			return nowhere
		}
		name = target + "/" + name
	}
	return at
}

// join is path.Join for a clean folder and one name, without the cost of cleaning.
func join(dir, name string) string {
	if dir == "." {
		return name
	}
	return dir + "/" + name
}
