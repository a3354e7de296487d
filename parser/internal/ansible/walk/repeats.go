package walk

import (
	"maps"
	"slices"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/parser/internal/ansible/eval"
)

// maxDoubtfulRepeats is how often one host enters task files again under a condition that only a run can decide. Such
// includes multiply, since every branch is taken, and what is found in them is no more than possible.
const maxDoubtfulRepeats = 200

// doubts is what a host has walked under such conditions.
type doubts struct {
	repeats int
	// setBy holds the names that each task file gave a value, through its includes too.
	setBy map[string][]string
}

// isDoubtful reports whether a condition needs something observed that the second run will not settle.
func (h *host) isDoubtful(when *graph.Condition) bool {
	return when.NeedsObserved(func(subject string) bool {
		_, isAssumed := h.assumed[subject]
		return isAssumed || eval.IsOneSymbol(subject) && graph.NameOf(subject) == statExists
	})
}

// doubtfulFile walks a task file under a doubtful condition. Past the bound, a file that has been walked so before only
// makes the variables that it sets unknown.
func (w *walker) doubtfulFile(s site, name string) {
	d := &w.host.doubts
	names, isRepeat := d.setBy[name]
	if isRepeat {
		d.repeats++
	}
	if isRepeat && d.repeats > maxDoubtfulRepeats {
		w.Tree.Gap("repeated include", name, w.At)
		w.look(s)
		for _, variable := range names {
			w.SetUnknown(variable, s.condition())
		}
		return
	}
	outer, set := w.host.Assigned, map[string]bool{}
	for _, variable := range names {
		set[variable] = true
	}
	w.host.Assigned = set
	w.tasks(s, w.TasksIn(name))
	d.setBy[name], w.host.Assigned = slices.Sorted(maps.Keys(set)), outer
	if outer != nil {
		maps.Copy(outer, set)
	}
}
