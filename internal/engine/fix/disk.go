package fix

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"unicode/utf8"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/internal/base/atomicfile"
	"github.com/driftvet/driftvet/internal/project/workspace"
)

const byteOrderMark = "\uFEFF"

// ErrOutside is the cause for a file that is not the project's to edit.
var ErrOutside = errors.New("it is outside the project")

var errChanged = errors.New("it has changed since it was read")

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
	if strings.HasPrefix(file.Path, workspace.Outside+"/") || workspace.InNestedRepository(d.FS(), file.Path) {
		return found, ErrOutside
	}
	if found.path, err = filepath.EvalSymlinks(filepath.Join(d.Dir, filepath.FromSlash(file.Path))); err != nil {
		return found, workspace.WithoutPath(err)
	}
	if _, isInside := workspace.Relative(d.RootDir(), found.path); !isInside {
		return found, ErrOutside
	}
	if found.info, err = os.Stat(found.path); err != nil || !found.info.Mode().IsRegular() {
		return found, errChanged
	}
	data, err := os.ReadFile(found.path)
	text, marked := strings.CutPrefix(string(data), byteOrderMark)
	switch {
	case err != nil:
		return found, workspace.WithoutPath(err)
	case !utf8.Valid(data): // spans are offsets into decoded text, and UTF-16's mark is not valid UTF-8
		return found, errors.New("it is not valid UTF-8")
	case text != file.Text:
		return found, errChanged
	case marked:
		found.mark = byteOrderMark
	}
	return found, nil
}

// AllowWrite is Allow for a plan that is to be written, and not only shown.
func (d Disk) AllowWrite(file *graph.File) error {
	found, err := d.find(file)
	if err != nil {
		return err
	}
	return workspace.WithoutPath(atomicfile.Writable(found.path, found.info))
}

// Write replaces the file in one step, behind any link and with its owner and mode. The error is a Refusal.
func (d Disk) Write(change Change) error {
	old, err := d.find(change.File)
	if err == nil {
		// The last look narrows the time in which an editor's save could be lost to the rename itself.
		err = atomicfile.Write(old.path, []byte(old.mark+change.Text()), func() error { return d.Allow(change.File) })
	}
	if err != nil {
		return Refusal{change.File.Path, workspace.WithoutPath(err)}
	}
	return nil
}
