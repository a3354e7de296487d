package source

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"strings"
	"sync"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/driftvet/driftvet/graph"
)

const maxFileSize = 8 << 20

const unreadableFile = "unreadable file"

var (
	sizeLimit   = fmt.Sprint(maxFileSize>>20, " MiB in a file")
	errTooLarge = fmt.Errorf("it is larger than the limit of %d MiB", maxFileSize>>20)
	errNotFile  = errors.New("it is not a regular file")
)

// ErrEncrypted is the cause for a file that git-crypt has not unlocked. It is unknown, as a vault is, and no fault.
var ErrEncrypted = errors.New("git-crypt has encrypted it")

const gitCryptMark = "\x00GITCRYPT\x00"

type content struct {
	file *graph.File
	err  error
}

// Read returns the text of a file, under its real path, and lists it in the graph's Files. The error is an *fs.PathError.
func (t *Tree) Read(name string) (*graph.File, error) {
	file, err := t.peek(name)
	switch {
	case err == nil:
		t.noteFile(file)
	case errors.Is(err, ErrEncrypted):
		t.noteEncrypted(t.Real(name))
	case errors.Is(err, errTooLarge):
		t.Exceed(t.Real(name), graph.Span{}, sizeLimit)
	case errors.Is(err, fs.ErrPermission):
		t.Gap(unreadableFile, t.Real(name), graph.Span{})
	}
	return file, err
}

func (t *Tree) noteEncrypted(name string) {
	file := &graph.File{Path: name}
	t.noteFile(file)
	t.NoteVaulted(file)
}

// NoteVaulted records that a file's content is unknown because it is encrypted.
func (t *Tree) NoteVaulted(file *graph.File) {
	t.Gap("vaulted file", file.Path, graph.Span{File: file})
}

// IsVaulted reports whether Ansible Vault has encrypted a whole file.
func IsVaulted(file *graph.File) bool { return strings.HasPrefix(file.Text, "$ANSIBLE_VAULT") }

// peek is Read for a file that may not be ours.
func (t *Tree) peek(name string) (*graph.File, error) {
	found := t.resolve(name)
	switch {
	case found == nowhere:
		return nil, readError(name, fs.ErrNotExist)
	case !found.kind.IsRegular():
		return nil, readError(name, errNotFile)
	}
	result := t.contents.Get(found.path, func() content {
		text, err := readText(t.fsys, found.path)
		if err != nil {
			return content{err: readError(found.path, err)}
		}
		return content{file: &graph.File{Path: found.path, Text: text, Untracked: t.isUntracked(found.path)}}
	})
	return result.file, result.err
}

// readText gives the start of a file that is too large, with the error.
func readText(fsys fs.FS, name string) (string, error) {
	file, err := fsys.Open(name)
	if err != nil {
		return "", err
	}
	defer func() { _ = file.Close() }()
	buffer, _ := buffers.Get().(*bytes.Buffer)
	defer buffers.Put(buffer)
	buffer.Reset()
	if _, err := buffer.ReadFrom(io.LimitReader(file, maxFileSize+1)); err != nil {
		return "", err
	}
	if bytes.HasPrefix(buffer.Bytes(), []byte(gitCryptMark)) {
		return "", ErrEncrypted
	}
	size := buffer.Len()
	if size > maxFileSize {
		return buffer.String(), errTooLarge
	}
	buffer.Grow(size)
	text, _, err := transform.Append(unicode.BOMOverride(unicode.UTF8.NewDecoder()), buffer.AvailableBuffer(), buffer.Bytes())
	return string(text), err
}

var buffers = sync.Pool{New: func() any { return new(bytes.Buffer) }}

func readError(name string, err error) error {
	return &fs.PathError{Op: "read", Path: name, Err: withoutPath(err)}
}

// withoutPath keeps the reason alone: the operating system's path would differ from one machine to the next.
func withoutPath(err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return pathErr.Err
	}
	return err
}

// Peek returns the text of a file that may not be ours, or "" if it cannot be read. Of a file that is too large it
// returns the start, which tells whose it is. It keeps nothing.
func (t *Tree) Peek(name string) string {
	found := t.resolve(name)
	if !found.kind.IsRegular() {
		return ""
	}
	text, err := readText(t.fsys, found.path)
	if errors.Is(err, fs.ErrPermission) {
		t.Gap(unreadableFile, found.path, graph.Span{})
	} else if errors.Is(err, ErrEncrypted) && IsYAML(name) {
		t.noteEncrypted(found.path) // it may be a playbook
	}
	return text
}

// Touch opens a file whose content counts although it is not read yet, so that whoever watches the file system knows of it.
func (t *Tree) Touch(name string) {
	if found := t.resolve(name); found != nowhere && found.kind.IsRegular() {
		if file, err := t.fsys.Open(found.path); err == nil {
			_ = file.Close()
		}
	}
}
