package eval

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/parser/internal/ansible/vars"
	"github.com/driftvet/driftvet/parser/internal/jinja"
)

// A level is where a variable that a task sets ranks.
type level int

const (
	factLevel level = iota
	includedLevel
	inventoryLevel
)

func (h *Host) at(l level) map[*variable]*Fact {
	return [...]map[*variable]*Fact{h.facts, h.included, h.grouped}[l]
}

// An Assignment is a variable that a task set, in a form that holds on another host too.
type Assignment struct {
	Name  string
	level level
	fact  *Fact
	When  *graph.Condition
}

// A journal collects assignments. One that withholds them keeps them from the host itself.
type journal struct {
	assignments []Assignment
	withholds   bool
}

// Record returns the variables that do sets on a host where given holds. Symbols and open conditions mean something
// else on another host, so what has them becomes unknown.
func (e *Evaluator) Record(given *graph.Condition, withhold bool, do func()) []Assignment {
	outer, j := e.host.journal, &journal{withholds: withhold}
	e.host.journal = j
	do()
	e.host.journal = outer
	for i := range j.assignments {
		a := &j.assignments[i]
		own := a.fact
		a.When, a.fact = e.Elsewhere(given, a.When), &Fact{def: own.def, merges: own.merges, at: own.at}
		if own.def != nil {
			continue
		}
		view := e.View
		view.setup = own.view.setup
		if a.fact.result = e.in(view, func() *Result { return e.ownResult(own) }); !graph.Known(jinja.Text(a.fact.result.Value)) {
			a.fact.result = &Result{Value: jinja.NewUnknown(graph.Observed, a.Name, "on", e.host.Class.Label, strconv.Itoa(e.host.clock), strconv.Itoa(i))}
		}
	}
	return j.assignments
}

// Elsewhere returns what other hosts can tell of a condition on this one, where given holds. They share its settings.
func (e *Evaluator) Elsewhere(given, when *graph.Condition) *graph.Condition {
	needed := e.setupOf(graph.And(given, when))
	if !needed.exists {
		return graph.Never
	}
	needs := e.Needs(graph.And(given, when))
	if e.settledIn(needed.setup, given).Implies(e.settledIn(needed.setup, when)) {
		return needs
	}
	e.host.clock++
	return graph.And(needs, graph.Truthy(graph.Symbol(graph.Observed, "a condition on another host", e.host.Class.Label, strconv.Itoa(e.host.clock))))
}

// Receive sets what another host recorded.
func (e *Evaluator) Receive(assignments []Assignment, when *graph.Condition) {
	for _, a := range assignments {
		e.push(a.level, a.Name, graph.And(when, a.When), new(*a.fact))
	}
}

// SetHostVariable defines a variable as an inventory file does for one host.
func (e *Evaluator) SetHostVariable(name string, when *graph.Condition, f *Fact) {
	e.push(inventoryLevel, name, when, f)
}

// Adopt gives the host the inventory variables of another.
func (e *Evaluator) Adopt(set vars.Set) {
	for _, name := range slices.Sorted(maps.Keys(set.Defs)) {
		e.push(inventoryLevel, name, graph.Always, &Fact{def: set.Defs[name]})
	}
}

// MayBeCached lets a variable hold what an earlier run left in the fact cache.
func (e *Evaluator) MayBeCached(name string) {
	e.push(inventoryLevel, name, graph.Always, unknownFact(name, 0))
}

// isInHostVars reports whether a file in host_vars defines a variable, which beats all that a task adds to the inventory.
func (h *Host) isInHostVars(name string) bool {
	def := h.Class.Vars.Defs[name]
	return def != nil && strings.Contains(def.File.Path, "host_vars/")
}
