package revision

import (
	"encoding/hex"
	"errors"
	"hash"
	"io"
	"io/fs"
	"sync"

	"github.com/driftvet/driftvet/internal/base/tracked"
)

// A Watched is a work tree that notes what is read from it, so that Changes need not read it again.
type Watched struct {
	fs.FS
	// ids holds each file that was opened, with its SHA-1 id as a blob once it was read to the end.
	ids      sync.Map
	listings sync.Map
	tracked  func() *tracked.Files
}

// Watch returns a work tree from which nothing has been read.
func Watch(work fs.FS) *Watched {
	return &Watched{FS: work, tracked: sync.OnceValue(func() *tracked.Files { return tracked.In(work) })}
}

// Tracked returns what git knew of the work tree when it was first asked.
func (w *Watched) Tracked() *tracked.Files { return w.tracked() }

// Open implements fs.FS.
func (w *Watched) Open(name string) (fs.File, error) {
	_, isKnown := w.ids.LoadOrStore(name, "")
	file, err := w.FS.Open(name)
	if err != nil || isKnown {
		return file, err
	}
	if info, err := file.Stat(); err == nil && info.Mode().IsRegular() {
		file = &hashedFile{file, newBlobHash(sha1Digits, info.Size()), func(id string) { w.ids.Store(name, id) }}
	}
	return file, nil
}

// ReadDir implements fs.ReadDirFS.
func (w *Watched) ReadDir(name string) ([]fs.DirEntry, error) {
	entries, err := fs.ReadDir(w.FS, name)
	w.listings.Store(name, entries)
	return entries, err
}

// Stat implements fs.StatFS.
func (w *Watched) Stat(name string) (fs.FileInfo, error) { return fs.Stat(w.FS, name) }

// Lstat implements fs.ReadLinkFS.
func (w *Watched) Lstat(name string) (fs.FileInfo, error) { return fs.Lstat(w.FS, name) }

// ReadLink implements fs.ReadLinkFS.
func (w *Watched) ReadLink(name string) (string, error) { return fs.ReadLink(w.FS, name) }

// mayDiffer reports whether a file was opened, and was not then seen to be the entry's blob.
func (w *Watched) mayDiffer(name string, old entry) bool {
	id, wasOpened := w.ids.Load(name)
	return wasOpened && id != old.id
}

func (w *Watched) listing(dir string) []fs.DirEntry {
	seen, _ := w.listings.Load(dir)
	entries, wasListed := seen.([]fs.DirEntry)
	if !wasListed {
		entries, _ = fs.ReadDir(w.FS, dir)
	}
	return entries
}

type hashedFile struct {
	fs.File
	hash  hash.Hash
	atEnd func(id string)
}

func (f *hashedFile) Read(buffer []byte) (int, error) {
	n, err := f.File.Read(buffer)
	if _, _ = f.hash.Write(buffer[:n]); errors.Is(err, io.EOF) {
		f.atEnd(hex.EncodeToString(f.hash.Sum(nil)))
	}
	return n, err
}
