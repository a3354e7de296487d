package eval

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
	stepsPerPart = 12 // of an argument
	bytesPerStep = 32
)

var stepLimit = fmt.Sprint(maxSteps, " steps in a playbook")

// A Budget keeps where a limit falls from depending on what an evaluator has cached from other playbooks, which varies with
// the number of cores. What is cached costs no steps, and does not meet its limits again.
type Budget struct {
	// IsWarm tells that the walker has walked before. IsLastWalk keeps it from walking again.
	IsWarm, IsLastWalk bool
	// MustRedo asks for the playbook to be walked again: by a new walker if it turns out heavy, and with every host if a
	// task is now delegated to one that was not walked.
	MustRedo bool
}

// heavySteps is far enough below maxSteps that what lighter playbooks left behind cannot make up the difference.
const heavySteps = maxSteps / 4

// exceed records a limit that the current task or variable has met.
func (e *Evaluator) exceed(limit string) {
	at := e.At
	if e.defining != nil {
		at = e.defining.At()
	}
	e.ExceedAt(at, limit)
}

// ExceedAt records a limit that was met at a position.
func (e *Evaluator) ExceedAt(at graph.Span, limit string) {
	// A limit with no position is the whole playbook's, and is told of where it first bites.
	if at.File != nil || !e.host.MetLimit {
		e.exceedOn(e.host, cmp.Or(at, e.At), limit)
	}
}

func (e *Evaluator) exceedOn(h *Host, at graph.Span, limit string) {
	if e.IsLastWalk, h.MetLimit = true, true; e.IsWarm {
		e.MustRedo = true
	} else {
		e.Tree.Exceed(h.Run.Entry, at, limit)
	}
}

// convertBounded converts an environment, or an argument of a module that makes no claims. Cutting one of set_fact
// loses nothing, since the variable keeps the whole value.
func (e *Evaluator) convertBounded(owner *graph.Owner, value jinja.Value) graph.Value {
	var used size
	converted := convert(value, &used, maxUnmodelledParts)
	if used.parts > maxUnmodelledParts && !owner.ReadOnly {
		e.Tree.GapAt("oversized argument", owner.At)
	}
	return converted
}

// OverBudget hears from Jinja that a value was given up on.
func (e *Evaluator) OverBudget() { e.exceed(jinja.Limits) }

// Spend charges work to the host, that of Jinja too.
func (e *Evaluator) Spend(steps int) {
	wasSpent := e.host.IsSpent()
	if e.host.steps += steps; e.host.IsSpent() && !wasSpent {
		e.ExceedAt(e.At, stepLimit)
	}
	if e.host.steps > heavySteps {
		e.IsLastWalk, e.MustRedo = true, e.MustRedo || e.IsWarm
	}
}

// Exhaust ends the work on the host, at a limit other than that of steps.
func (e *Evaluator) Exhaust(limit string) {
	e.ExceedAt(e.At, limit)
	e.host.steps = maxSteps + 1
}

// IsSpent reports whether the host has used up its steps.
func (h *Host) IsSpent() bool { return h.steps > maxSteps }
