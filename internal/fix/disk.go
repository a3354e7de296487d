package fix

import (
	"cmp"
	"crypto/rand"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"unicode/utf8"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/internal/workspace"
)

const byteOrderMark = "\uFEFF"

// ErrOutside is the cause for a file that is not the project's to edit.
var ErrOutside = errors.New("it is outside the project")

var (
	errEncoding = errors.New("it is not valid UTF-8")
	errChanged  = errors.New("it has changed since it was read")
)

// A Disk is the files of a workspace.
type Disk struct{ *workspace.Workspace }

// onDisk is a file that still holds the text which the check read.
type onDisk struct {
	path string // with no link in it
	mark string // the byte order mark, if it has one
	info fs.FileInfo
}

// Allow says why a file cannot be edited, if it cannot. It suits NewPlan.
func (d Disk) Allow(file *graph.File) error {
	_, err := d.find(file)
	return err
}

func (d Disk) find(file *graph.File) (found onDisk, err error) {
	if strings.HasPrefix(file.Path, workspace.Outside+"/") {
		return found, ErrOutside
	}
	if found.path, err = filepath.EvalSymlinks(filepath.Join(d.Dir, filepath.FromSlash(file.Path))); err != nil {
		return found, withoutPath(err)
	}
	if name, err := filepath.Rel(d.RootDir(), found.path); err != nil || !filepath.IsLocal(name) {
		return found, ErrOutside
	}
	if found.info, err = os.Stat(found.path); err != nil || !found.info.Mode().IsRegular() {
		return found, errChanged
	}
	data, err := os.ReadFile(found.path)
	text, marked := strings.CutPrefix(string(data), byteOrderMark)
	switch {
	case err != nil:
		return found, withoutPath(err)
	case !utf8.Valid(data): // spans are offsets into decoded text, and UTF-16's mark is not valid UTF-8
		return found, errEncoding
	case text != file.Text:
		return found, errChanged
	case marked:
		found.mark = byteOrderMark
	}
	return found, nil
}

// Write replaces the file in one step, behind any link and with its mode. The error is a Refusal.
func (d Disk) Write(change Change) error {
	if err := d.write(change); err != nil {
		return Refusal{change.File.Path, withoutPath(err)}
	}
	return nil
}

func (d Disk) write(change Change) error {
	old, err := d.find(change.File)
	if err != nil {
		return err
	}
	name := filepath.Join(filepath.Dir(old.path), ".driftvet-"+rand.Text())
	temporary, err := os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	defer func() { _ = os.Remove(name) }()
	_, err = temporary.WriteString(old.mark + change.Text())
	keepOwner(temporary, old.info)
	// The last look narrows the time in which an editor's save could be lost to the rename itself.
	if err := cmp.Or(err, temporary.Chmod(old.info.Mode()), temporary.Sync(), temporary.Close(), d.Allow(change.File)); err != nil {
		return err
	}
	return os.Rename(name, old.path)
}

func withoutPath(err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return pathErr.Err
	}
	if linkErr, ok := errors.AsType[*os.LinkError](err); ok {
		return linkErr.Err
	}
	return err
}
