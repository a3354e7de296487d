// Package tracked carries what git knows of a work tree, and its .gitignore files do not say, along with a file system.
package tracked

import (
	"io/fs"
	"iter"
	"path"
)

// Files is one state of git's knowledge. Its zero value knows of nothing.
type Files struct {
	// Excludes holds the lines of core.excludesFile and of info/exclude, the stronger last.
	Excludes string
	// Unknown tells that there is a repository, and git could not read it.
	Unknown bool
	// isFolder holds each tracked file, and the folders above.
	isFolder map[string]bool
}

// New returns the state in which git tracks the named files.
func New(names iter.Seq[string], excludes string) *Files {
	f := &Files{Excludes: excludes, isFolder: map[string]bool{}}
	for name := range names {
		f.isFolder[name] = false
		for dir := path.Dir(name); !f.isFolder[dir]; dir = path.Dir(dir) {
			f.isFolder[dir] = true
		}
	}
	return f
}

// Has reports whether git tracks a file, or something in a folder.
func (f *Files) Has(name string) bool {
	_, ok := f.isFolder[name]
	return ok
}

// HasFolder reports whether git tracks something in a folder.
func (f *Files) HasFolder(name string) bool { return f.isFolder[name] }

// Differences returns the files that only one of two states tracks.
func Differences(a, b *Files) (names []string) {
	for _, pair := range [][2]*Files{{a, b}, {b, a}} {
		for name, isFolder := range pair[0].isFolder {
			if !isFolder && !pair[1].Has(name) {
				names = append(names, name)
			}
		}
	}
	return names
}

// In returns what a file system with the method Tracked knows. Any other knows of nothing.
func In(fsys fs.FS) *Files {
	if tree, ok := fsys.(interface{ Tracked() *Files }); ok {
		return tree.Tracked()
	}
	return &Files{}
}
