package lsp

import (
	"io/fs"
	"maps"
	"os"
	"path"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing/fstest"

	"github.com/driftvet/driftvet/internal/base/tracked"
)

// files is the disk with buffers laid over it. It notes what was read from the disk, so that it can tell what has
// changed there. Reading is safe for concurrent use.
type files struct {
	disk fs.FS
	// These are replaced and never changed, since a comparison that was abandoned may still be reading.
	shown   atomic.Pointer[fstest.MapFS]
	tracked atomic.Pointer[tracked.Files]

	mu       sync.Mutex
	stamps   map[string]fs.FileInfo
	listings map[string]listing
}

// A listing describes each entry of a folder by its type and, for a link, its target.
type listing map[string]string

func newFiles(disk fs.FS) *files {
	f := &files{disk: disk, stamps: map[string]fs.FileInfo{}, listings: map[string]listing{}}
	f.shown.Store(&fstest.MapFS{})
	f.tracked.Store(tracked.In(disk))
	return f
}

func (f *files) buffers() fstest.MapFS { return *f.shown.Load() }

// lay puts a buffer over a file, or with nil takes it away.
func (f *files) lay(name string, buffer *fstest.MapFile) {
	buffers := maps.Clone(f.buffers())
	if buffers[name] = buffer; buffer == nil {
		delete(buffers, name)
	}
	f.shown.Store(&buffers)
}

// Tracked returns what git knew at the last look for changes.
func (f *files) Tracked() *tracked.Files { return f.tracked.Load() }

func (f *files) Open(name string) (fs.File, error) {
	if f.buffers()[name] != nil {
		return f.buffers().Open(name)
	}
	f.stamp(name)
	return f.disk.Open(name)
}

// stamp notes a file's state, and reports whether it is a regular file.
func (f *files) stamp(name string) bool {
	info, err := fs.Stat(f.disk, name)
	if err != nil || !info.Mode().IsRegular() {
		return false
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.stamps[name] == nil {
		f.stamps[name] = info
	}
	return true
}

// saved returns a file's text on disk.
func (f *files) saved(name string) (string, bool) {
	if !f.stamp(name) {
		return "", false
	}
	data, err := fs.ReadFile(f.disk, name)
	return string(data), err == nil
}

func (f *files) ReadDir(name string) ([]fs.DirEntry, error) {
	entries, err := fs.ReadDir(f.disk, name)
	now := f.describe(name, entries)
	f.mu.Lock()
	if f.listings[name] == nil {
		f.listings[name] = now
	}
	f.mu.Unlock()
	unsaved, _ := f.buffers().ReadDir(name)
	for _, entry := range unsaved {
		if _, isSaved := now[entry.Name()]; !isSaved {
			entries, err = append(entries, entry), nil
		}
	}
	slices.SortFunc(entries, func(a, b fs.DirEntry) int { return strings.Compare(a.Name(), b.Name()) })
	return entries, err
}

func (f *files) describe(dir string, entries []fs.DirEntry) listing {
	l := listing{}
	for _, entry := range entries {
		var target string
		if entry.Type()&fs.ModeSymlink != 0 {
			target, _ = fs.ReadLink(f.disk, path.Join(dir, entry.Name()))
		}
		l[entry.Name()] = entry.Type().String() + target
	}
	return l
}

func (f *files) Stat(name string) (fs.FileInfo, error) {
	if info, err := fs.Stat(f.disk, name); err == nil {
		return info, nil
	}
	return f.buffers().Stat(name)
}

func (f *files) Lstat(name string) (fs.FileInfo, error) {
	if info, err := fs.Lstat(f.disk, name); err == nil {
		return info, nil
	}
	return f.buffers().Lstat(name)
}

func (f *files) ReadLink(name string) (string, error) { return fs.ReadLink(f.disk, name) }

// changes returns what is no longer as it was read. So a change to what nothing reads, such as a commit, costs no reload.
func (f *files) changes() (changed []string) {
	latest := tracked.In(f.disk)
	known := f.tracked.Swap(latest)
	f.mu.Lock()
	defer f.mu.Unlock()
	if changed = tracked.Differences(known, latest); known.Excludes != latest.Excludes {
		changed = append(changed, ".git/info/exclude")
	}
	for name, before := range f.stamps {
		now, _ := fs.Stat(f.disk, name)
		if isUnchanged(before, now) {
			continue
		}
		// The loader may keep what it knows of the file and not open it again.
		if f.stamps[name] = now; now == nil {
			delete(f.stamps, name)
		}
		if f.buffers()[name] == nil {
			changed = append(changed, name)
		}
	}
	for dir, before := range f.listings {
		entries, err := fs.ReadDir(f.disk, dir)
		now := f.describe(dir, entries)
		either := maps.Clone(before)
		maps.Copy(either, now)
		for name := range either {
			if before[name] != now[name] && !isScratch(name) {
				changed = append(changed, path.Join(dir, name))
			}
		}
		if f.listings[dir] = now; err != nil {
			delete(f.listings, dir)
		}
	}
	return changed
}

// isScratch recognises the swap, lock and backup files that editors keep beside a file.
func isScratch(name string) bool {
	return strings.HasSuffix(name, "~") || strings.HasPrefix(name, ".#") || name[0] == '.' && strings.HasPrefix(path.Ext(name), ".sw")
}

// isUnchanged takes nil for a missing file.
func isUnchanged(before, now fs.FileInfo) bool {
	if before == nil || now == nil {
		return before == nil && now == nil
	}
	return before.Size() == now.Size() && before.Mode() == now.Mode() && before.ModTime().Equal(now.ModTime())
}

func statOrNil(name string) fs.FileInfo {
	info, _ := os.Stat(name)
	return info
}
