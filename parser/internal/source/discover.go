package source

import (
	"io/fs"
	"maps"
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
}

// A visit is a file or folder under the name by which the walk reached it.
type visit struct {
	name    string
	at      place
	ignores ignores
	// isIgnored marks a folder that is entered only for the tracked files in it.
	isIgnored bool
}

func (t *Tree) discover() {
	w := walk{tree: t, realRoot: t.Real(t.root), focus: map[string]bool{}, seen: map[string]bool{}}
	for _, named := range t.focus {
		for _, name := range []string{path.Clean(named), t.Real(named)} {
			for ; !w.focus[name]; name = path.Dir(name) {
				w.focus[name] = true
			}
		}
	}
	t.files, t.ignored, t.skipped = nil, map[string]bool{}, map[string]bool{}
	w.descend(visit{name: t.root, at: place{w.realRoot, fs.ModeDir}, ignores: t.ignoresAbove(t.root)})
	// Links come last, so that a file is listed under its real path where it can be.
	for i := 0; i < len(w.links); i++ {
		w.descend(w.links[i])
	}
	slices.Sort(t.files)
	t.files = slices.Clip(t.files)
}

func (w *walk) add(v visit) {
	if w.seen[v.at.path] {
		return
	}
	w.seen[v.at.path] = true
	switch {
	case v.at.kind.IsRegular():
		w.tree.files = append(w.tree.files, v.name)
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
	if dir.name != w.tree.root && !w.focus[dir.name] {
		if listing.find("pyvenv.cfg") != nil { // a virtualenv
			return
		}
		if w.tree.isOtherProject(dir.at.path) {
			w.skip(dir, true)
			return
		}
	}
	if listing.find(ignoreFile) != nil {
		dir.ignores = w.tree.withIgnoreFile(dir.ignores, dir.name)
	}
	for _, entry := range listing.entries {
		w.addEntry(dir, entry)
	}
}

func (w *walk) addEntry(dir visit, entry fs.DirEntry) {
	v := visit{name: join(dir.name, entry.Name()), at: place{join(dir.at.path, entry.Name()), entry.Type()}, ignores: dir.ignores}
	isIgnored := dir.isIgnored || v.ignores.match(v.name, entry.IsDir())
	if isIgnored && !w.tree.tracked.Has(v.at.path) {
		w.tree.ignored[v.at.path] = true
	}
	if slices.ContainsFunc(w.tree.exclude, func(glob string) bool { return doublestar.MatchUnvalidated(glob, v.name) }) {
		return
	}
	if isIgnored {
		switch {
		case w.focus[v.name]:
			v.ignores = nil // they would hide everything inside what was asked for
		case w.tree.tracked.Has(v.at.path):
			v.isIgnored = true
		default:
			if w.tree.tracked.Unknown { // it may be tracked all the same
				w.tree.Gap("unreadable git index", gitEntry, graph.Span{})
			}
			return
		}
	}
	isLink := entry.Type()&fs.ModeSymlink != 0
	if isLink {
		if v.at = w.tree.resolve(v.at.path); v.at == nowhere || !w.inProject(v.at.path) && !w.focus[v.name] {
			return
		}
	}
	switch {
	case belongsToTool(entry.Name()) && !w.focus[v.name]:
	case v.at.kind.IsDir() && !w.focus[v.name] && w.tree.isTestMaterial(v.name):
		w.skip(v, false)
	case isLink:
		w.links = append(w.links, v)
	default:
		w.add(v)
	}
}

func (w *walk) skip(dir visit, isOtherProject bool) {
	if w.tree.holdsCode(dir.at.path) {
		w.tree.skipped[dir.name] = isOtherProject
	}
}

// skippedBeside returns, sorted, the skipped folders that hold code. A clone that some of these files lie in is a
// dependency, such as a role, and was read for what the project uses of it.
func (t *Tree) skippedBeside(used map[string]*graph.File) (names []string) {
	paths := slices.Collect(maps.Keys(used))
	for dir, isOtherProject := range t.skipped {
		if !isOtherProject || !slices.ContainsFunc(paths, func(name string) bool { return Within(name, dir) }) {
			names = append(names, dir)
		}
	}
	slices.Sort(names)
	return names
}

func (w *walk) inProject(realPath string) bool {
	return w.realRoot == "." || strings.HasPrefix(realPath, w.realRoot+"/")
}

// isUntracked reports whether git ignores a real path, or it lies outside the repository.
func (t *Tree) isUntracked(name string) bool {
	for path.Dir(name) != "." && !t.ignored[name] {
		name = path.Dir(name)
	}
	return t.ignored[name] || name == graph.OutsideDir
}
