package ansible

import (
	"fmt"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/parser/internal/jinja"
)

// maxSteps bounds the work of one playbook on one class of hosts. A step is one of Jinja's, and the rest is weighed
// against it by time and memory.
const (
	maxSteps     = 3_000_000
	stepsPerTask = 8
	stepsPerRole = 2  // of each role whose variables come into sight
	stepsPerPart = 12 // of an argument
	// stepsPerOwner includes what the rules will do with it.
	stepsPerOwner = 32
	bytesPerStep  = 32
)

var stepLimit = fmt.Sprint(maxSteps, " steps in a playbook")

// exceed tells the summary of a limit that the current task or variable has met.
func (e *evaluator) exceed(limit string) {
	at := e.at
	if e.defining != nil {
		at = e.defining.At()
	}
	e.exceedAt(at, limit)
}

func (e *evaluator) exceedAt(at graph.Span, limit string) { e.tree.Exceed(e.host.run.Entry, at, limit) }

// OverBudget hears from Jinja that a value was given up on.
func (e *evaluator) OverBudget() { e.exceed(jinja.Limits) }

// Spend charges work to the host, that of Jinja too.
func (e *evaluator) Spend(steps int) {
	wasSpent := e.host.isSpent()
	if e.host.steps += steps; e.host.isSpent() && !wasSpent {
		e.exceedAt(e.at, stepLimit)
	}
}

func (h *host) isSpent() bool { return h.steps > maxSteps }

// isExhausted charges one task, and reports whether the walk must end.
func (w *walker) isExhausted() bool {
	select {
	case <-w.done:
		return true
	default:
	}
	w.Spend(stepsPerTask)
	return w.host.isSpent()
}
