package source

import (
	"io/fs"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/driftvet/driftvet/graph"
)

// A walk collects the files that discovery may look at.
type walk struct {
	tree     *Tree
	realRoot string
	focus    map[string]bool // each focus path and the folders above it
	seen     map[string]bool // real paths
	links    []visit
	folders  []visit // yet to be entered, while other cores are listing them
	listing  sync.WaitGroup
	files    []string
}

// A visit is a file or folder under the name by which the walk reached it.
type visit struct {
	name    string
	at      place
	ignores ignores
}

func discover(t *Tree, focus []string) []string {
	w := walk{tree: t, realRoot: t.Real(t.root), focus: map[string]bool{}, seen: map[string]bool{}}
	for _, named := range focus {
		for _, name := range []string{path.Clean(named), t.Real(named)} {
			for ; !w.focus[name]; name = path.Dir(name) {
				w.focus[name] = true
			}
		}
	}
	w.descend(visit{t.root, place{w.realRoot, fs.ModeDir}, t.ignoresAbove(t.root)})
	// Links come last, so that a file is listed under its real path where it can be.
	for i := 0; i < len(w.links); i++ {
		w.descend(w.links[i])
	}
	slices.Sort(w.files)
	return slices.Clip(w.files)
}

func (w *walk) add(v visit) {
	if w.seen[v.at.path] {
		return
	}
	w.seen[v.at.path] = true
	switch {
	case v.at.kind.IsRegular():
		w.files = append(w.files, v.name)
	case v.at.kind.IsDir():
		w.folders = append(w.folders, v)
		w.listing.Go(func() { w.tree.readFolder(v.at.path) })
	}
}

// descend adds all that is below a file or folder, a level at a time.
func (w *walk) descend(v visit) {
	for w.add(v); len(w.folders) > 0; w.folders = w.folders[1:] {
		w.addEntries(w.folders[0])
	}
	w.listing.Wait()
}

func (w *walk) addEntries(dir visit) {
	listing := w.tree.readFolder(dir.at.path)
	if listing.err != nil {
		w.tree.Gap("unreadable folder", dir.name, graph.Span{})
	}
	if _, isVirtualenv := listing.find("pyvenv.cfg"); isVirtualenv && dir.name != w.tree.root && !w.focus[dir.name] {
		return
	}
	if _, ok := listing.find(ignoreFile); ok {
		dir.ignores = w.tree.withIgnoreFile(dir.ignores, dir.name)
	}
	for _, entry := range listing.entries {
		w.addEntry(dir, entry)
	}
}

func (w *walk) addEntry(dir visit, entry fs.DirEntry) {
	v := visit{join(dir.name, entry.Name()), place{join(dir.at.path, entry.Name()), entry.Type()}, dir.ignores}
	if slices.ContainsFunc(w.tree.exclude, func(glob string) bool { return doublestar.MatchUnvalidated(glob, v.name) }) {
		return
	}
	if v.ignores.match(v.name, entry.IsDir()) {
		if !w.focus[v.name] {
			return
		}
		v.ignores = nil // they would hide everything inside what was asked for
	}
	isLink := entry.Type()&fs.ModeSymlink != 0
	if isLink {
		var ok bool
		if v.at, ok = w.tree.resolve(v.at.path); !ok || !w.inProject(v.at.path) && !w.focus[v.name] {
			return
		}
	}
	switch {
	case isSkipped(dir.name, entry.Name(), v.at.kind.IsDir()) && !w.focus[v.name]:
	case isLink:
		w.links = append(w.links, v)
	default:
		w.add(v)
	}
}

func (w *walk) inProject(realPath string) bool {
	return w.realRoot == "." || strings.HasPrefix(realPath, w.realRoot+"/")
}

// isSkipped reports whether an entry belongs to a tool, or holds code that is never applied to real hosts.
func isSkipped(parent, name string, isDir bool) bool {
	switch name {
	case ".git", ".terraform", ".terragrunt-cache", "node_modules":
		return true
	case "molecule", "test", "tests", "testdata", "docs", "examples":
		return isDir && path.Base(parent) != "roles"
	}
	return false
}
