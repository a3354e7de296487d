package modules

import (
	"cmp"
	_ "embed"
	"slices"
	"strings"

	"github.com/driftvet/driftvet/graph"
)

// argumentLists has a line for each module that manages something: its name, and each argument with its aliases, as in
// "path=dest=name". An argument that is listed here and that the record does not name has no bearing on which object
// is meant. TestArgumentsAreThoseOfAnsible writes the file.
//
//go:embed arguments.txt
var argumentLists string

var argumentsOf = func() map[string]string {
	lists := map[string]string{}
	for line := range strings.Lines(argumentLists) {
		name, list, _ := strings.Cut(line, " ")
		lists[name] = list
	}
	return lists
}()

// spellings maps each known argument, and each of its aliases, to the name under which it is kept.
func (m *Module) spellings(shared Module) map[string]string {
	all := map[string]string{}
	for name := range strings.FieldsSeq(shared.formerly + " " + m.formerly) {
		all[name] = name
	}
	aliases := merged(shared.aliases, m.aliases)
	// A module that hands over to another takes that one's arguments.
	for _, module := range append(slices.Clip(m.DefaultsFrom), m.Name) {
		for argument := range strings.FieldsSeq(argumentsOf[module]) {
			canonical, _, _ := strings.Cut(argument, "=")
			for name := range strings.SplitSeq(argument, "=") {
				all[name] = cmp.Or(aliases[canonical], canonical)
			}
		}
	}
	for alias, canonical := range aliases {
		all[alias], all[canonical] = canonical, canonical
	}
	return all
}

// knows reports whether an argument's bearing on the object is known.
func (m *Module) knows(argument string) bool {
	return m.canonical[argument] != "" || m.Facts.Has(graph.RunsCommand)
}
