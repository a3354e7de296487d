package rules

import (
	"slices"
	"strings"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/internal/base/secret"
)

// withSetup makes a finding on a feature that is off by default a warning at most, and names the settings.
func withSetup(finding Finding) Finding {
	var setup graph.Setup
	owners := finding.Owners
	if finding.needs != nil {
		owners = append(slices.Clip(owners), finding.needs)
	}
	for _, owner := range owners {
		setup = setup.With(owner.Setup)
	}
	if finding.Level == Error && (len(setup) > 0 || finding.isUnsure) {
		finding.Level = Warning
	}
	if len(setup) == 0 {
		return finding
	}
	words := make([]string, len(setup))
	for i, change := range setup {
		words[i] = describeChange(change, owners)
	}
	if last := len(words) - 1; last > 0 {
		words = []string{strings.Join(words[:last], ", "), words[last]}
	}
	finding.Message, finding.settings = "with "+strings.Join(words, " and ")+", "+finding.Message, len(setup)
	return finding
}

func describeChange(change graph.Change, owners []*graph.Owner) string {
	switch {
	case change.Kind == graph.OffSwitch:
		return change.Name + " on"
	case change.Kind == graph.OnSwitch:
		return change.Name + " off"
	case change.Word != "" && !secret.IsKey(change.Name) && slices.ContainsFunc(owners, func(owner *graph.Owner) bool { return spellsOut(owner, change.Word) }):
		return change.Name + " set to " + change.Word
	}
	return change.Name + " set"
}

// spellsOut reports whether the way to an owner holds a word as it is. Else it may come from a secret.
func spellsOut(owner *graph.Owner, word string) bool {
	for guard := owner.Guards; guard != nil; guard = guard.Outer {
		if !owner.Secret && (strings.Contains(guard.Text, "'"+word+"'") || strings.Contains(guard.Text, `"`+word+`"`)) {
			return secret.IsShort(word)
		}
	}
	return slices.ContainsFunc(owner.Chain(), func(step *graph.Step) bool { return strings.Contains(step.Name, word) })
}
