// Package workspace finds the project around the paths that a user names, and presents it as a file system.
package workspace

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"testing/fstest"
)

const configFile = ".driftvet.yaml"

// A Workspace is one project on disk. Its paths are slash-separated and relative to Dir.
type Workspace struct {
	// Dir is the real path of the git root, or else of the project root.
	Dir string
	// Root is the project root.
	Root string
	// IsMarked tells that a configuration or a repository marks the root.
	IsMarked bool
	// Paths holds the user's paths in their order, or the working folder when there were none.
	Paths []string
	// Staged tells that the project is to be judged as it is in git's index.
	Staged bool

	workDir string
	outside fstest.MapFS      // copies of the inputs that lie outside Dir
	mounts  map[string]string // where in outside each folder on disk is shown
	hidden  map[string]bool   // what FS leaves out
	onOpen  func(name string)
}

// Open finds the project that holds the paths, which are relative to the absolute workDir.
func Open(workDir string, paths []string) (*Workspace, error) {
	// The system resolves ".." from the real folder, not from the link that led to it.
	realDir, err := filepath.EvalSymlinks(workDir)
	if err != nil {
		return nil, PathError(workDir, err)
	}
	w := &Workspace{workDir: realDir, outside: fstest.MapFS{}, mounts: map[string]string{}, hidden: map[string]bool{}}
	if len(paths) == 0 {
		paths = []string{"."}
	}
	reals, folders := make([]string, len(paths)), make([]string, len(paths))
	for i, path := range paths {
		if reals[i], folders[i], err = w.locate(path); err != nil {
			return nil, PathError(path, err)
		}
	}
	common := commonFolder(folders)
	config, git := markedRoots(common)
	if w.IsMarked = config != "" || git != ""; !w.IsMarked && !w.formOneProject(common, folders) {
		return nil, errors.New("the paths are not in one project; check each by itself, or name a folder that holds them all")
	}
	root := cmp.Or(config, git, common)
	w.Dir = cmp.Or(git, root)
	w.Root, _ = Relative(w.Dir, root)
	for _, resolved := range reals {
		name, _ := Relative(w.Dir, resolved)
		w.Paths = append(w.Paths, name)
	}
	return w, nil
}

// Abs returns the absolute form of a path that the user typed.
func (w *Workspace) Abs(path string) string {
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(w.workDir, path)
}

// Name returns what the workspace calls the file that a typed path leads to, or false if that is missing or outside.
func (w *Workspace) Name(path string) (string, bool) {
	resolved, err := filepath.EvalSymlinks(w.Abs(path))
	if err != nil {
		return "", false
	}
	return Relative(w.Dir, resolved)
}

// PathError words a failure with the path as the user typed it, and without the name of the system call.
func PathError(path string, err error) error {
	return fmt.Errorf("%s: %w", cmp.Or(path, `""`), WithoutPath(err))
}

// WithoutPath returns the cause of a failed system call.
func WithoutPath(err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return pathErr.Err
	}
	if linkErr, ok := errors.AsType[*os.LinkError](err); ok {
		return linkErr.Err
	}
	return err
}

// locate returns a typed path's real form, and the folder that it is or that holds it.
func (w *Workspace) locate(path string) (resolved, folder string, err error) {
	if path == "" { // an unset shell variable must not mean the whole project
		return "", "", fs.ErrNotExist
	}
	if resolved, err = filepath.EvalSymlinks(w.Abs(path)); err != nil {
		return "", "", err
	}
	info, err := os.Stat(resolved)
	switch {
	case err != nil:
		return "", "", err
	case info.IsDir():
		return resolved, resolved, nil
	case info.Mode().IsRegular():
		return resolved, filepath.Dir(resolved), nil
	}
	return "", "", errors.New("not a file or a folder")
}

// markedRoots returns the nearest folders upward with a configuration and with .git, which is a file in a linked
// work tree or a submodule. A configuration above the repository is not the repository's.
func markedRoots(folder string) (config, git string) {
	for {
		if config == "" && exists(filepath.Join(folder, configFile)) {
			config = folder
		}
		if exists(filepath.Join(folder, ".git")) {
			return config, folder
		}
		parent := filepath.Dir(folder)
		if parent == folder {
			return config, ""
		}
		folder = parent
	}
}

// formOneProject tells whether an unmarked common folder may be the root. Two unrelated paths must not start a walk
// of everything between them.
func (w *Workspace) formOneProject(common string, folders []string) bool {
	if slices.Contains(folders, common) {
		return true
	}
	_, belowWorkDir := Relative(w.workDir, common)
	return belowWorkDir && filepath.Dir(common) != common && !slices.ContainsFunc(folders, func(folder string) bool {
		config, git := markedRoots(folder)
		return config != "" || git != ""
	})
}

func commonFolder(folders []string) string {
	common := folders[0]
	for _, folder := range folders[1:] {
		for filepath.Dir(common) != common {
			if _, inside := Relative(common, folder); inside {
				break
			}
			common = filepath.Dir(common)
		}
	}
	return common
}

// Relative returns the slash-separated path from folder to path, and whether it stays inside.
func Relative(folder, path string) (string, bool) {
	name, err := filepath.Rel(folder, path)
	return filepath.ToSlash(name), err == nil && filepath.IsLocal(name)
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// RootDir returns the project root on disk.
func (w *Workspace) RootDir() string { return filepath.Join(w.Dir, w.Root) }
