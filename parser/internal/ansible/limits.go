package ansible

import (
	"cmp"
	"fmt"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/parser/internal/jinja"
)

// maxSteps bounds the work of one playbook on one class of hosts. A step is one of Jinja's, and the rest is weighed
// against it by time and memory.
const (
	maxSteps     = 10_000_000
	stepsPerTask = 8
	stepsPerRole = 2  // of each role whose variables come into sight
	stepsPerPart = 12 // of an argument
	// stepsPerOwner includes what the rules will do with it.
	stepsPerOwner = 32
	bytesPerStep  = 32
)

// maxOwners bounds the memory of one playbook, on all its classes of hosts together.
const maxOwners = 2_000_000

var (
	stepLimit  = fmt.Sprint(maxSteps, " steps in a playbook")
	ownerLimit = fmt.Sprint(maxOwners, " tasks on all hosts in a playbook")
)

// A budget keeps where a limit falls from depending on what a walker remembers of other playbooks, which varies with
// the number of cores. What is remembered costs no steps, and does not meet its limits again.
type budget struct {
	owners int
	// isWarm tells that the walker has walked before. isLastWalk keeps it from walking again.
	isWarm, isLastWalk bool
	// mustRedo asks for the playbook to be walked again: by a new walker if it turns out heavy, and with every host if a
	// task is now delegated to one that was not walked.
	mustRedo bool
}

// heavySteps is far enough below maxSteps that what lighter playbooks left behind cannot make up the difference.
const heavySteps = maxSteps / 4

// exceed records a limit that the current task or variable has met.
func (e *evaluator) exceed(limit string) {
	at := e.at
	if e.defining != nil {
		at = e.defining.At()
	}
	e.exceedAt(at, limit)
}

func (e *evaluator) exceedAt(at graph.Span, limit string) {
	// A limit with no position is the whole playbook's, and is told of where it first bites.
	if at.File != nil || !e.host.metLimit {
		e.exceedOn(e.host, cmp.Or(at, e.at), limit)
	}
}

func (e *evaluator) exceedOn(h *host, at graph.Span, limit string) {
	if e.isLastWalk, h.metLimit = true, true; e.isWarm {
		e.mustRedo = true
	}
	// Rules may evaluate more after the walk, when nothing can be redone.
	if !e.isWarm || h.run.Owners != nil {
		e.tree.Exceed(h.run.Entry, at, limit)
	}
}

// OverBudget hears from Jinja that a value was given up on.
func (e *evaluator) OverBudget() { e.exceed(jinja.Limits) }

// Spend charges work to the host, that of Jinja too.
func (e *evaluator) Spend(steps int) {
	wasSpent := e.host.isSpent()
	if e.host.steps += steps; e.host.isSpent() && !wasSpent {
		e.exceedAt(e.at, stepLimit)
	}
	if e.host.steps > heavySteps {
		e.isLastWalk, e.mustRedo = true, e.mustRedo || e.isWarm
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
	if w.Spend(stepsPerTask); w.owners > maxOwners && !w.host.isSpent() {
		w.exceedAt(w.at, ownerLimit)
		w.host.steps = maxSteps + 1
	}
	return w.host.isSpent() || w.isWarm && w.isLastWalk
}
