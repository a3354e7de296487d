package source

import (
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/internal/base/tracked"
)

// A Change is a path that is no longer as it was read.
type Change struct {
	Path string
	// Reshapes tells that it came or went, or is a folder or a link. Otherwise only a file's content differs.
	Reshapes bool
	// WasUsed tells that a graph was built from the file.
	WasUsed bool
	// Before is what the file was as YAML, if it was parsed.
	Before *Document
}

// Covers reports whether a path is the changed one or lies below it.
func (c Change) Covers(name string) bool { return Within(name, c.Path) }

// Refresh makes the tree show another state of its files, in which only the named paths differ. Nothing else may use
// the tree meanwhile.
func (t *Tree) Refresh(fsys fs.FS, paths []string) []Change {
	changes := make([]Change, len(paths))
	before := t.tracked
	t.tracked = tracked.In(fsys)
	for i, name := range paths {
		name = path.Clean(name)
		was := t.resolve(name)
		is, err := fs.Lstat(fsys, name)
		isEdit := was.path == name && was.kind.IsRegular() && err == nil && is.Mode().IsRegular()
		changes[i] = t.change(name, !isEdit || path.Base(name) == ignoreFile || path.Base(name) == submodulesFile)
	}
	t.fsys = fsys
	reshaped := before.Excludes != t.tracked.Excludes || slices.ContainsFunc(paths, func(name string) bool { return before.Has(name) != t.tracked.Has(name) })
	for _, change := range changes {
		t.forget(change)
		reshaped = reshaped || change.Reshapes
	}
	for _, change := range changes {
		// The graph must not keep the old text of a file that no walk reads again.
		if t.record.files[change.Path] != nil {
			_, _ = t.Read(change.Path) // whoever needs the file reports why it cannot be read
		}
	}
	if reshaped {
		changes = append(changes, t.rediscover(changes)...)
	}
	return changes
}

// Snapshot returns a tree for reading the files as they are now, which no Refresh affects. It has a record of its own.
func (t *Tree) Snapshot() *Tree {
	s := &Tree{fsys: t.fsys, tracked: t.tracked, root: t.root, ignored: maps.Clone(t.ignored), record: newRecord()}
	t.places.CopyTo(&s.places)
	t.folders.CopyTo(&s.folders)
	t.links.CopyTo(&s.links)
	t.contents.CopyTo(&s.contents)
	return s
}

func (t *Tree) change(name string, reshapes bool) Change {
	return Change{Path: name, Reshapes: reshapes, WasUsed: t.record.files[name] != nil, Before: t.documents.Peek(name)}
}

// rediscover lists the files again. It returns those that came into sight or left it because something else changed,
// such as a .gitignore.
func (t *Tree) rediscover(known []Change) (changes []Change) {
	before, isKnown := t.files, map[string]bool{}
	t.places.Clear()
	t.discover()
	for _, change := range known {
		isKnown[change.Path] = change.Reshapes
	}
	for _, pair := range [][2][]string{{before, t.files}, {t.files, before}} {
		for _, name := range pair[0] {
			_, isSettled := slices.BinarySearch(pair[1], name)
			for above := name; !isSettled && above != "."; above = path.Dir(above) {
				isSettled = isKnown[above]
			}
			if !isSettled {
				changes = append(changes, t.change(name, true))
			}
		}
	}
	for _, change := range changes {
		t.forget(change)
	}
	return changes
}

func (t *Tree) forget(change Change) {
	t.Retract(change.Path)
	t.contents.Take(change.Path)
	t.documents.Take(change.Path)
	maps.DeleteFunc(t.record.secrets, func(at graph.Span, _ bool) bool { return change.Covers(at.File.Path) })
	maps.DeleteFunc(t.record.gaps, func(_ gapKey, gap graph.Gap) bool { return change.Covers(pathOf(gap.At)) })
	if !change.Reshapes {
		return
	}
	maps.DeleteFunc(t.record.problems, func(name string, _ graph.Problem) bool { return change.Covers(name) })
	maps.DeleteFunc(t.record.files, func(name string, _ *graph.File) bool { return change.Covers(name) })
	maps.DeleteFunc(t.record.counted, func(input label, _ bool) bool { return change.Covers(input.name) })
	t.contents.Forget(change.Covers)
	t.documents.Forget(change.Covers)
	t.links.Forget(change.Covers)
	t.folders.Forget(change.Covers)
	for dir := change.Path; dir != "."; {
		dir = path.Dir(dir)
		t.folders.Take(dir)
	}
}

// Retract takes back a file's parse error, for a parser that is about to read the file again.
func (t *Tree) Retract(name string) { delete(t.record.problems, name) }

// Within reports whether a path is dir or lies below it.
func Within(name, dir string) bool {
	rest, ok := strings.CutPrefix(name, dir)
	return dir == "." || ok && (rest == "" || rest[0] == '/')
}
