package terraform

import (
	"maps"
	"path"
	"slices"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/parser/internal/source"
	"github.com/driftvet/driftvet/parser/internal/terraform/syntax"
)

// An outcome is the runs of one root module, and what they were made from.
type outcome struct {
	runs []*graph.Run
	// touched holds the folders of the modules that were called, and the paths given to file functions.
	touched map[string]bool
}

// Forget drops what depends on the changed paths, so that the next Load makes only that again.
func (l *Loader) Forget(changes []source.Change) {
	for _, change := range changes {
		dir := path.Dir(change.Path)
		isCode := syntax.IsConfig(change.Path)
		if slices.Contains(l.options.VarFiles, change.Path) {
			clear(l.outcomes)
		}
		maps.DeleteFunc(l.outcomes, func(root string, o *outcome) bool {
			if isCode {
				return o.touched[dir]
			}
			isInput := isVarFile(change.Path) || path.Base(change.Path) == "modules.json"
			for touched := range o.touched {
				isModule := touched == root || l.calls[touched] != nil
				if source.Within(touched, change.Path) || !isModule && source.Within(change.Path, touched) {
					return true
				}
			}
			return isInput && source.Within(change.Path, root)
		})
		if isCode {
			// One file's error may be a duplicate of what another declared.
			for _, name := range syntax.ConfigFiles(l.tree, dir) {
				l.tree.Retract(name)
			}
		}
		for folder := range l.calls {
			if isCode && folder == dir || source.Within(folder, change.Path) {
				delete(l.calls, folder)
			}
		}
		maps.DeleteFunc(l.modules, func(folder string, _ func() *syntax.Module) bool {
			return isCode && folder == dir || source.Within(folder, change.Path)
		})
		if change.Reshapes {
			l.varFiles = nil
		}
	}
}
