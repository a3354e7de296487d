package terraform

import (
	"maps"
	"path"
	"slices"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/internal/base/parallel"
	"github.com/driftvet/driftvet/parser/internal/source"
	"github.com/driftvet/driftvet/parser/internal/terraform/syntax"
)

// A cachedRoot is the runs of one root module, and what they were made from.
type cachedRoot struct {
	runs []*graph.Run
	// dependencies holds the folders of the modules that were called, and the paths given to file functions.
	dependencies map[string]bool
	// borrowed holds the dependencies of the other roots whose outputs were read.
	borrowed map[string]bool
	// first holds the first replays until the load has ended.
	first map[*graph.Run]*firstReplay
}

func (o *cachedRoot) borrowFrom(others map[string]*scope) {
	for _, other := range others {
		maps.Copy(o.borrowed, other.dependencies)
	}
}

// Forget drops what depends on the changed paths, so that the next Load makes only that again.
func (l *Loader) Forget(changes []source.Change) {
	l.templates.Clear()
	evaluated := maps.Clone(l.cache)
	defer l.tree.RetractLimits(func(gap graph.Gap) bool { return evaluated[gap.Name] != l.cache[gap.Name] })
	for _, change := range changes {
		maps.DeleteFunc(l.cache, func(root string, o *cachedRoot) bool { return l.alters(change.Path, root, o) })
		isStale := func(folder string) bool {
			return (syntax.IsConfig(change.Path) || isLoadedByDefault(change.Path)) && folder == path.Dir(change.Path) || source.Within(folder, change.Path)
		}
		maps.DeleteFunc(l.calls, func(folder string, _ []string) bool { return isStale(folder) })
		maps.DeleteFunc(l.variables, func(folder string, _ []string) bool { return isStale(folder) })
		l.modules.Forget(isStale)
		if syntax.IsConfig(change.Path) {
			// One file's error may be a duplicate of what another declared.
			for _, name := range syntax.ConfigFiles(l.tree, path.Dir(change.Path)) {
				l.tree.Retract(name)
			}
		}
		if change.Reshapes || !syntax.IsConfig(change.Path) {
			maps.DeleteFunc(l.cache, func(root string, _ *cachedRoot) bool { return l.units[root] != "" })
			l.units = nil // a Terragrunt file may read any other
		}
		if !syntax.IsConfig(change.Path) {
			l.documents = &parallel.Memo[string, value]{} // or an editor would keep each state of a file
		}
		if change.Reshapes {
			l.varFiles = nil
		}
	}
}

// alters reports whether a changed path may alter the runs of a root module.
func (l *Loader) alters(changed, root string, o *cachedRoot) bool {
	return o.dependencies[anyFile] || o.borrowed[anyFile] || o.borrowed[path.Dir(changed)] || l.bearsOn(changed, root, o)
}

// bearsOn reports whether a path is among the modules, the variable files and the other files that a root module reads itself.
func (l *Loader) bearsOn(changed, root string, o *cachedRoot) bool {
	if syntax.IsConfig(changed) {
		return o.dependencies[path.Dir(changed)]
	}
	for touched := range o.dependencies {
		isModule := l.calls[touched] != nil
		if source.Within(touched, changed) || !isModule && source.Within(changed, touched) {
			return true
		}
	}
	isInput := isVarFile(changed) || path.Base(changed) == "modules.json" || path.Base(changed) == syntax.LockFile
	return isInput && source.Within(changed, root) || slices.Contains(l.options.VarFiles, changed)
}
