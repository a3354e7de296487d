package modules

import (
	"slices"
	"strings"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/internal/base/secret"
	"github.com/driftvet/driftvet/parser/internal/cloud"
)

// usualSettings are taken for names and short settings in a module that has no record.
const usualSettings = "name path dest state mode owner group"

// Shows reports whether an argument is a name or a short setting.
func (m *Module) Shows(argument string) bool {
	return hasWord(m.shows, argument) || m.Facts == nil && hasWord(usualSettings, argument)
}

// Hides reports whether no output may quote an argument.
func (m *Module) Hides(argument string) bool {
	return m.IsContent(argument) || hasWord(m.secrets, argument)
}

// IsContent reports whether an argument goes into a file. Its variables are not secret for that.
func (m *Module) IsContent(argument string) bool { return argument != "" && argument == m.content }

// HidesValue reports whether no output may quote an argument because of what it holds.
func (m *Module) HidesValue(argument string, value graph.Value) bool {
	return argument == m.manifest && cloud.HoldsSecret(value)
}

// Withhold takes out of a claim's wording what may not be printed: the free text of the argument that makes it, and the
// task's hidden words.
func (t *Task) Withhold(claim *graph.Claim, argument string) {
	claim.Hidden = claim.Hidden || t.revealsHidden(claim.Resource.Key) || t.revealsHidden(string(claim.Aspect))
	text, _ := t.Owner.Args[argument].Value.Text()
	switch {
	case text != "" && (!t.Module.Shows(argument) || !secret.IsShort(text)) && strings.Contains(claim.Says, " "+graph.Display(text)):
		claim.Demand, claim.Says = claim.Demand.AsSecret(), "gets its "+claim.AspectName()
	case t.revealsHidden(claim.Says):
		claim.Demand, claim.Says = claim.Demand.AsSecret(), "gets a hidden "+claim.AspectName()
	}
}

// revealsHidden allows for a module that folds a word's case, or keeps only its end.
func (t *Task) revealsHidden(text string) bool {
	const distinctive = 6
	if len(t.HiddenWords) == 0 {
		return false
	}
	for word := range secret.Words(strings.ToLower(text)) {
		if slices.ContainsFunc(t.HiddenWords, func(hidden string) bool {
			return strings.EqualFold(hidden, word) || len(word) >= distinctive && strings.Contains(strings.ToLower(hidden), word)
		}) {
			return true
		}
	}
	return false
}
