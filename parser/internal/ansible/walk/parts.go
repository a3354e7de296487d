package walk

import (
	"path"
	"slices"
	"strings"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/parser/internal/ansible/syntax"
)

// isPlain reports whether the keywords of an import leave the playbook's tasks as they are.
func isPlain(k *syntax.Keywords) bool {
	return len(k.When)+len(k.Vars.Defs)+len(k.Collections)+len(k.Environment)+len(k.ModuleDefaults) == 0 && !k.Vars.Sealed &&
		k.Options == syntax.Options{} && !slices.Contains(k.Tags, "never") && !slices.Contains(k.Tags, "always")
}

// hasOwnVariables reports whether a playbook's folder has group_vars or host_vars that its importer's lacks.
func (w *walker) hasOwnVariables(dir, importer string) bool {
	return slices.ContainsFunc([]string{"group_vars", "host_vars"}, func(name string) bool {
		own := path.Join(dir, name)
		return w.Tree.IsDir(own) && w.Tree.Real(own) != w.Tree.Real(path.Join(importer, name))
	})
}

// IsOnlyAPart reports whether a playbook cannot name its hosts or resources without a variable that its importers give.
// By itself it would seem to run anywhere and to own anything.
func (b *Playbook) IsOnlyAPart(runs []*graph.Run) bool {
	if len(b.given) == 0 {
		return false
	}
	// An undefined variable becomes an input that is named after it.
	isGiven := func(symbol string) bool {
		words := strings.FieldsFunc(symbol, func(r rune) bool { return strings.ContainsRune(" {}()[]|,.", r) })
		return len(words) > 0 && slices.Contains(b.given, words[0])
	}
	for _, play := range b.plays {
		if slices.ContainsFunc(strings.Split(play.pattern, "{{")[1:], isGiven) {
			return true
		}
	}
	for _, run := range runs {
		for _, owner := range run.Owners {
			for _, claim := range owner.Claims {
				for piece, variability := range graph.Pieces(claim.Resource.Key) {
					if variability == graph.Input && !run.Hypothetical && claim.When != graph.Never && isGiven(graph.NameOf(piece)) {
						return true
					}
				}
			}
		}
	}
	return false
}
