package walk

import (
	"fmt"
	"maps"
	"path"
	"slices"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/parser/internal/ansible/eval"
	"github.com/driftvet/driftvet/parser/internal/ansible/syntax"
	"github.com/driftvet/driftvet/parser/internal/jinja"
)

// The prices of the walk's own work, in the evaluator's steps.
const (
	stepsPerTask = 8
	stepsPerRole = 2 // of each role whose variables come into sight
	// stepsPerOwner includes what the rules will do with its claims.
	stepsPerOwner = 32
)

var ownerLimit = fmt.Sprint(maxOwners, " tasks on all hosts in a playbook")

// isExhausted charges one task, and reports whether the walk must end.
func (w *walker) isExhausted() bool {
	if w.isCancelled() {
		return true
	}
	if w.Spend(stepsPerTask); w.owners > maxOwners && !w.host.IsSpent() {
		w.Exhaust(ownerLimit)
	}
	return w.host.IsSpent() || w.IsWarm && w.IsLastWalk
}

// maxOwners bounds the memory of one playbook, on all its classes of hosts together.
const maxOwners = 2_000_000

// maxIncludeDepth is far above what real projects nest.
const maxIncludeDepth = 64

func (w *walker) mayNest(depth int, at graph.Span) bool {
	if depth >= maxIncludeDepth {
		w.ExceedAt(at, fmt.Sprint(maxIncludeDepth, " levels of includes, roles or imports"))
	}
	return depth < maxIncludeDepth
}

// maxRepeatedIncludes is how often one host enters task files again under a condition that only a run can decide. Such
// includes multiply, since every branch is taken, and what is found in them is no more than possible.
const maxRepeatedIncludes = 200

// maxExtraWalks is how often a file is still entered past that bound, for the branches that no call has taken yet. A role
// is often called once to install and once to remove.
const maxExtraWalks = 2

// includesNewFile reports whether a task file plainly names one beside it that has not been walked under such a condition.
func (w *walker) includesNewFile(name string) (found bool) {
	syntax.Visit(w.TasksIn(name), func(task *syntax.Task) {
		if !found && task.Module == "include_tasks" {
			other := path.Join(path.Dir(name), task.Arg("file", syntax.FreeForm).String())
			_, isWalked := w.host.setBy[other]
			found = !isWalked && w.Tree.IsFile(other)
		}
	})
	return found
}

// isDecidedAtRunTime reports whether a condition needs something observed that the second run will not settle.
func (h *host) isDecidedAtRunTime(when *graph.Condition) bool {
	return when.NeedsObserved(func(subject string) bool {
		_, isAssumed := h.assumed[subject]
		return isAssumed || jinja.IsSymbol(subject) && graph.NameOf(subject) == graph.StatExists
	})
}

// factsLeft holds the variables that a task file has set, and the view after its last walk.
type factsLeft struct {
	names []string
	view  eval.View
	// extraWalks counts those past the bound.
	extraWalks int
}

// repeatableFile walks a task file under such a condition. Past the bound, a file that has been walked so before only
// makes the variables that it sets unknown.
func (w *walker) repeatableFile(s site, name string) {
	last, isRepeat := w.host.setBy[name]
	// Features that are off use up a share of their own.
	isOn := w.Needs(s.when) == graph.Always
	if isRepeat {
		w.host.repeats[isOn]++
	}
	isPast := isRepeat && w.host.repeats[isOn] > maxRepeatedIncludes
	if isPast && last.extraWalks < maxExtraWalks && w.includesNewFile(name) {
		isPast = false
		last.extraWalks++
	}
	if isPast {
		w.missTasks("repeated include", name, w.At)
		w.look(s)
		for _, variable := range last.names {
			w.SetUnknownLike(last.view, variable, s.condition())
		}
		return
	}
	outer, set := w.host.Assigned, map[string]bool{}
	for _, variable := range last.names {
		set[variable] = true
	}
	w.host.Assigned = set
	w.tasks(s, w.TasksIn(name))
	w.look(s)
	w.host.setBy[name], w.host.Assigned = factsLeft{slices.Sorted(maps.Keys(set)), w.View, last.extraWalks}, outer
	if outer != nil {
		maps.Copy(outer, set)
	}
}

// isCancelled tells that the load has ended, and that no one will read the outcome.
func (w *walker) isCancelled() bool {
	select {
	case <-w.done:
		return true
	default:
		return false
	}
}
