package vars

import (
	"path"
	"slices"
	"strings"

	"github.com/driftvet/driftvet/internal/base/parallel"
	"github.com/driftvet/driftvet/internal/base/yaml"
	"github.com/driftvet/driftvet/parser/internal/source"
)

// A Loader reads variable files. One definition always gives the same *Def, so callers may compare them by pointer.
// It is safe for concurrent use.
type Loader struct {
	tree  *source.Tree
	cache parallel.Memo[any, any]
}

// NewLoader returns a loader that has read nothing yet.
func NewLoader(tree *source.Tree) *Loader { return &Loader{tree: tree} }

// Once returns what compute gave for this key the first time. It lets other sources of variables, such as inventories,
// keep the loader's promise. As with a context, a key should have a type of the caller's own.
func Once[T any](l *Loader, key any, compute func() T) T {
	value, _ := l.cache.Get(key, func() any { return compute() }).(T)
	return value
}

type (
	fileKey   string
	folderKey string
)

// Forget starts afresh, but keeps the Defs of the variable files that did not change. Nothing may run beside it.
func (l *Loader) Forget(isChanged func(path string) bool) {
	l.cache.Forget(func(key any) bool {
		file, isFile := key.(fileKey)
		return !isFile || isChanged(string(file))
	})
}

// Load returns the variables of one file.
func (l *Loader) Load(file string) Set {
	return Once(l, fileKey(l.tree.Real(file)), func() Set {
		doc := l.tree.Use(file)
		switch {
		case doc.Vaulted:
			l.tree.NoteVaulted(doc.File)
			return Set{Sealed: true}
		case doc.Problem != nil:
			return Set{Sealed: true}
		case doc.Root.IsNull(), doc.Root.Kind == yaml.Sequence && len(doc.Root.Items) == 0:
			return Set{}
		case doc.Root.Kind != yaml.Mapping:
			// The file may be a secret that was never meant as YAML, so none of it is quoted.
			l.tree.Hide(doc.Span(doc.Root))
			l.tree.Report(doc.Span(doc.Root), "a variables file must be a mapping of names to values")
			return Set{Sealed: true}
		}
		return FromMapping(doc.File, doc.Root)
	})
}

var (
	bareFirst = []string{"", ".yml", ".yaml", ".json"}
	bareLast  = []string{".yml", ".yaml", ".json", ""}
)

// Find returns the variables of the file or folder that Ansible takes for name in dir. Only the first spelling that
// exists is read.
func (l *Loader) Find(dir, name string) Set {
	suffixes := bareFirst
	if base := path.Base(dir); name == "main" && (base == "defaults" || base == "vars") {
		suffixes = bareLast // a role's main.yml hides its main/, while group_vars/web/ hides web.yml
	}
	for _, suffix := range suffixes {
		switch found := path.Join(dir, name+suffix); {
		case l.tree.IsFile(found):
			return l.Load(found)
		case l.tree.IsDir(found):
			return Once(l, folderKey(l.tree.Real(found)), func() Set { return l.loadFolder(found, map[string]bool{}) })
		}
	}
	return Set{}
}

// Names returns the sorted names for which Find would read something in dir.
func (l *Loader) Names(dir string) []string {
	var names []string
	for _, entry := range l.tree.List(dir) {
		if isHidden(entry) {
			continue
		}
		if suffix := path.Ext(entry); slices.Contains(bareFirst, suffix) {
			entry = strings.TrimSuffix(entry, suffix)
		}
		names = append(names, entry)
	}
	slices.Sort(names)
	return slices.Compact(names)
}

func (l *Loader) loadFolder(dir string, seen map[string]bool) Set {
	dir = l.tree.Real(dir)
	if seen[dir] {
		return Set{}
	}
	seen[dir] = true
	var sets []Set
	for _, name := range l.tree.List(dir) {
		switch entry, suffix := path.Join(dir, name), path.Ext(name); {
		case isHidden(name):
		case suffix == "" && l.tree.IsDir(entry):
			sets = append(sets, l.loadFolder(entry, seen))
		case slices.Contains(bareFirst, suffix) && l.tree.IsFile(entry):
			sets = append(sets, l.Load(entry))
		}
	}
	return Merge(sets...)
}

func isHidden(name string) bool { return strings.HasPrefix(name, ".") || strings.HasSuffix(name, "~") }
