package revision

import (
	"io"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"
	"testing/fstest"
	"time"
)

// maxLinks ends a cycle of symlinks. It is the limit of Linux.
const maxLinks = 40

// Open implements fs.FS.
func (r *Revision) Open(name string) (fs.File, error) {
	name, info, err := r.resolve(name, true)
	if err != nil {
		return nil, err
	}
	if info.IsDir() {
		entries, err := r.ReadDir(name)
		return &folder{info, entries}, err
	}
	old, isHeld := r.entries[name]
	if !isHeld {
		return r.work.Open(name)
	}
	data, err := r.content(name, old)
	if err != nil {
		return nil, err
	}
	return fstest.MapFS{info.Name(): {Data: data, Mode: info.Mode()}}.Open(info.Name())
}

// ReadDir implements fs.ReadDirFS.
func (r *Revision) ReadDir(name string) ([]fs.DirEntry, error) {
	dir, _, err := r.resolve(name, true)
	if err != nil {
		return nil, err
	}
	held, isHeld := r.folders[dir]
	var present []fs.DirEntry
	if !r.added[dir] {
		if present, err = fs.ReadDir(r.work, dir); err != nil && !isHeld {
			return nil, err
		}
	}
	entries := map[string]fs.DirEntry{}
	for _, e := range present {
		if !r.added[path.Join(dir, e.Name())] {
			entries[e.Name()] = e
		}
	}
	for _, base := range held {
		entries[base] = fs.FileInfoToDirEntry(heldInfo{r, path.Join(dir, base)})
	}
	return slices.SortedFunc(maps.Values(entries), func(a, b fs.DirEntry) int { return strings.Compare(a.Name(), b.Name()) }), nil
}

// Stat implements fs.StatFS.
func (r *Revision) Stat(name string) (fs.FileInfo, error) {
	_, info, err := r.resolve(name, true)
	return info, err
}

// Lstat implements fs.ReadLinkFS.
func (r *Revision) Lstat(name string) (fs.FileInfo, error) {
	_, info, err := r.resolve(name, false)
	return info, err
}

// ReadLink implements fs.ReadLinkFS.
func (r *Revision) ReadLink(name string) (string, error) {
	name, _, err := r.resolve(name, false)
	if err != nil {
		return "", err
	}
	old, isHeld := r.entries[name]
	switch {
	case !isHeld:
		return fs.ReadLink(r.work, name)
	case old.mode.IsRegular():
		return "", &fs.PathError{Op: "readlink", Path: name, Err: fs.ErrInvalid}
	}
	target, err := r.content(name, old)
	return string(target), err
}

// resolve follows the links on the way to a path, and the path itself if asked. None leads out of the tree.
func (r *Revision) resolve(name string, follow bool) (string, fs.FileInfo, error) {
	at, rest := ".", name
	for links := 0; fs.ValidPath(rest) && links <= maxLinks; {
		step, below, _ := strings.Cut(rest, "/")
		at = path.Join(at, step)
		info, err := r.describe(at)
		if err != nil {
			return "", nil, err
		}
		if rest = below; info.Mode().Type() == fs.ModeSymlink && (follow || below != "") {
			target, err := r.ReadLink(at)
			if err != nil || path.IsAbs(target) {
				break
			}
			at, rest, links = ".", path.Join(path.Dir(at), target, below), links+1
		} else if below == "" {
			return at, info, nil
		}
	}
	return "", nil, &fs.PathError{Op: "open", Path: name, Err: fs.ErrNotExist}
}

func (r *Revision) describe(name string) (fs.FileInfo, error) {
	_, isEntry := r.entries[name]
	if _, isFolder := r.folders[name]; isEntry || isFolder {
		return heldInfo{r, name}, nil
	}
	if r.added[name] {
		return nil, &fs.PathError{Op: "open", Path: name, Err: fs.ErrNotExist}
	}
	return fs.Lstat(r.work, name)
}

// heldInfo describes a file or a folder of the revision.
type heldInfo struct {
	revision *Revision
	path     string
}

func (i heldInfo) Name() string       { return path.Base(i.path) }
func (i heldInfo) IsDir() bool        { return i.Mode().IsDir() }
func (i heldInfo) ModTime() time.Time { return time.Time{} }
func (i heldInfo) Sys() any           { return nil }

func (i heldInfo) Mode() fs.FileMode {
	if old, isEntry := i.revision.entries[i.path]; isEntry {
		return old.mode
	}
	return fs.ModeDir | 0o755
}

func (i heldInfo) Size() int64 {
	if i.IsDir() {
		return 0
	}
	data, _ := i.revision.content(i.path, i.revision.entries[i.path])
	return int64(len(data))
}

// A folder is an open folder and the entries that are yet to be read.
type folder struct {
	info    fs.FileInfo
	entries []fs.DirEntry
}

func (f *folder) Stat() (fs.FileInfo, error) { return f.info, nil }
func (f *folder) Read([]byte) (int, error)   { return 0, fs.ErrInvalid }
func (f *folder) Close() error               { return nil }

func (f *folder) ReadDir(n int) ([]fs.DirEntry, error) {
	if n > 0 && len(f.entries) == 0 {
		return nil, io.EOF
	}
	if n <= 0 || n > len(f.entries) {
		n = len(f.entries)
	}
	read := f.entries[:n:n]
	f.entries = f.entries[n:]
	return read, nil
}
