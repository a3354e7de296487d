package workspace

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"testing/fstest"

	"github.com/driftvet/driftvet/graph"
)

// Outside is the folder in which the inputs from outside the workspace appear.
const Outside = graph.OutsideDir

// The most that one input from outside may hold.
const (
	maxMountEntries = 100_000
	maxMountBytes   = 256 << 20
)

var errTooLarge = errors.New("too large to be an inventory, a module or a variable file")

// Input returns the workspace's name for a variable file that the user typed, mounting it if it lies outside.
func (w *Workspace) Input(typed string) (string, error) {
	if info, err := os.Stat(w.Abs(typed)); err == nil && info.IsDir() {
		return "", PathError(typed, errors.New("is a folder, not a file"))
	}
	return w.input(typed)
}

// Inventory is Input for an inventory, which may be a folder and which brings the variables beside it.
func (w *Workspace) Inventory(typed string) (string, error) {
	return w.input(typed, "group_vars", "host_vars")
}

// Module is Input for the folder of a Terraform module.
func (w *Workspace) Module(typed string) (string, error) {
	if info, err := os.Stat(w.Abs(typed)); err == nil && !info.IsDir() {
		return "", PathError(typed, errors.New("not a folder"))
	}
	return w.input(typed)
}

func (w *Workspace) input(typed string, siblings ...string) (string, error) {
	if typed == "" {
		return "", PathError(typed, fs.ErrNotExist)
	}
	// The last element stays unresolved: Ansible looks for group_vars beside a link, not beside its target.
	folder, base := filepath.Split(w.Abs(typed))
	folder, err := filepath.EvalSymlinks(folder)
	if err != nil {
		return "", PathError(typed, err)
	}
	name, inside := Relative(w.Dir, filepath.Join(folder, base))
	if _, targetInside := w.Name(typed); inside && targetInside {
		return name, nil
	}
	mount := w.mountPoint(folder)
	c := &copier{to: w.outside}
	if err := c.copy(filepath.Join(folder, base), path.Join(mount, base), nil); err != nil {
		return "", PathError(typed, err)
	}
	for _, sibling := range siblings {
		if err := c.copyEntry(filepath.Join(folder, sibling), path.Join(mount, sibling), nil); err != nil {
			return "", PathError(typed, fmt.Errorf("%s beside it: %w", sibling, err))
		}
	}
	return path.Join(mount, base), nil
}

// mountPoint names a folder by its last element only, so that reports are the same on every machine.
func (w *Workspace) mountPoint(folder string) string {
	if mount, ok := w.mounts[folder]; ok {
		return mount
	}
	first := path.Join(Outside, filepath.ToSlash(filepath.Base(folder)))
	mount := first
	for n := 2; w.outside[mount] != nil; n++ {
		mount = fmt.Sprintf("%s-%d", first, n)
	}
	w.mounts[folder], w.outside[mount] = mount, &fstest.MapFile{Mode: fs.ModeDir | 0o755}
	return mount
}

// copier reads files into memory. Unlike a view of their folder, a copy exposes no neighbour to discovery, and it
// works for a pipe, as in -e @<(command).
type copier struct {
	to             fstest.MapFS
	entries, bytes int
}

func (c *copier) copy(from, to string, parents []fs.FileInfo) error {
	if c.entries++; c.entries > maxMountEntries {
		return errTooLarge
	}
	file, err := os.Open(from)
	if err != nil {
		return err
	}
	defer func() { _ = file.Close() }()
	info, err := file.Stat()
	if err != nil {
		return err
	}
	if info.IsDir() {
		return c.copyFolder(file, to, append(parents, info))
	}
	data, err := io.ReadAll(io.LimitReader(file, int64(maxMountBytes-c.bytes+1)))
	if c.bytes += len(data); c.bytes > maxMountBytes {
		return errTooLarge
	}
	c.to[to] = &fstest.MapFile{Data: data, Mode: info.Mode().Perm()}
	return err
}

func (c *copier) copyFolder(folder *os.File, to string, parents []fs.FileInfo) error {
	c.to[to] = &fstest.MapFile{Mode: fs.ModeDir | 0o755}
	names, err := folder.Readdirnames(0)
	if err != nil {
		return err
	}
	for _, name := range names {
		if name[0] == '.' { // Ansible skips hidden entries, and .git may be large
			continue
		}
		if err := c.copyEntry(filepath.Join(folder.Name(), name), path.Join(to, name), parents); err != nil {
			return err
		}
	}
	return nil
}

// copyEntry copies what the user did not name, so it passes over dangling links, pipes and cycles.
func (c *copier) copyEntry(from, to string, parents []fs.FileInfo) error {
	info, err := os.Stat(from)
	usable := err == nil && (info.IsDir() || info.Mode().IsRegular())
	if !usable || slices.ContainsFunc(parents, func(parent fs.FileInfo) bool { return os.SameFile(parent, info) }) {
		return nil
	}
	return c.copy(from, to, parents)
}
