// Package atomicfile replaces a file in one step, so that no reader sees half of it and a failure leaves the old one.
package atomicfile

import (
	"cmp"
	"crypto/rand"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
)

var (
	errReadOnly   = errors.New("it is read-only")
	errHardLinked = errors.New("it has other hard links")
)

// Writable says why a regular file must be left alone, if it must. It holds for root too. A rename would not refuse,
// since it asks only the folder.
func Writable(path string, info fs.FileInfo) error {
	switch {
	case info.Mode()&0o200 == 0:
		return errReadOnly
	case isHardLinked(info):
		return errHardLinked
	}
	file, err := os.OpenFile(path, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	return file.Close()
}

// Write creates a file, or replaces one with its owner, group and mode. The path must not end in a link. LastLook may
// be nil, and can call the replacement off just before it happens.
func Write(path string, content []byte, lastLook func() error) error {
	mode := fs.FileMode(0o666)
	old, err := os.Stat(path)
	if err == nil {
		mode, err = 0o600, Writable(path, old)
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	name := filepath.Join(filepath.Dir(path), ".driftvet-"+rand.Text())
	temporary, err := os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return err
	}
	defer func() { _ = os.Remove(name) }()
	_, err = temporary.Write(content)
	if old != nil {
		// A change of owner clears the setuid bit, so the mode comes second.
		err = cmp.Or(err, keepOwner(temporary, old), temporary.Chmod(old.Mode()))
	}
	if err = cmp.Or(err, temporary.Sync(), temporary.Close()); err == nil && lastLook != nil {
		err = lastLook()
	}
	if err != nil {
		return err
	}
	return os.Rename(name, path)
}
