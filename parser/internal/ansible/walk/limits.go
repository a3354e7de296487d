package walk

import (
	"fmt"

	"github.com/driftvet/driftvet/graph"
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
	select {
	case <-w.done:
		return true
	default:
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
