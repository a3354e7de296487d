package jinja

import (
	"slices"

	"github.com/driftvet/driftvet/graph"
)

// The budgets of one evaluation.
const (
	maxSteps     = 1_000_000
	maxCallDepth = 24
)

// A state is one evaluation of a template.
type state struct {
	env Env
	// watch is nil unless the Env asks where Ansible would fail.
	watch *Watch
	// bindings are in rising order of level.
	bindings []binding
	level    int
	// spare holds the room of branches that have been merged.
	spare [][]binding

	steps, calls int
	overBudget   bool
	// isSketch marks the evaluation that outlines a template which cannot be run.
	isSketch bool
	// running lists the macros in progress, and unknownLoops counts the loops over unknown items.
	running      []*node
	unknownLoops int

	// postponed is the Deferred that a statement depended on, and lists what its entries were tested against.
	postponed *Deferred
	lists     []TestedList
}

// envLevel holds the template's own changed copies of the Env's variables.
const envLevel = -1

type binding struct {
	name  string
	level int
	value Value
	// aliases are the variables that may hold the same Python object.
	aliases []string
}

// spend charges work, and reports whether the budget still holds.
func (s *state) spend(steps int) bool {
	s.steps += steps
	return s.steps <= maxSteps
}

func (s *state) local(name string) *binding {
	s.steps += len(s.bindings) / 32
	for i := len(s.bindings) - 1; i >= 0; i-- {
		if s.bindings[i].name == name {
			return &s.bindings[i]
		}
	}
	return nil
}

func (s *state) variable(name string) Value {
	if b := s.local(name); b != nil {
		return b.value
	}
	return s.env.Var(name)
}

func (s *state) bind(name string, value Value, aliases ...string) {
	if b := s.local(name); b != nil && b.level == s.level {
		b.value, b.aliases = value, aliases
		return
	}
	s.bindings = append(s.bindings, binding{name, s.level, value, aliases})
}

// owned returns the binding of a variable, so that it can be changed for the rest of the template.
func (s *state) owned(name string) *binding {
	if b := s.local(name); b != nil {
		return b
	}
	s.bindings = slices.Insert(s.bindings, 0, binding{name: name, level: envLevel, value: s.env.Var(name)})
	return &s.bindings[0]
}

func (s *state) enter() { s.level++ }

func (s *state) leave() {
	s.level--
	s.bindings = s.bindings[:s.countUpTo(s.level)]
}

func (s *state) countUpTo(level int) int {
	count := len(s.bindings)
	for count > 0 && s.bindings[count-1].level > level {
		count--
	}
	return count
}

// branch runs one or both of two alternatives, and merges their results and the variables that they set.
func (s *state) branch(when *graph.Condition, then, otherwise func() Value) Value {
	switch when {
	case graph.Always:
		return then()
	case graph.Never:
		return otherwise()
	}
	s.spend(20 + len(s.bindings))
	before := s.copyOfBindings()
	first := s.under(when, true, then)
	before, s.bindings = s.bindings, before
	second := s.under(when, false, otherwise)
	s.merge(before, func(a, b Value) Value { return Either(when, a, b) })
	s.spare = append(s.spare, before)
	return Either(when, first, second)
}

func (s *state) copyOfBindings() (room []binding) {
	if last := len(s.spare) - 1; last >= 0 {
		room, s.spare = s.spare[last][:0], s.spare[:last]
	}
	return append(room, s.bindings...)
}

// merge joins the bindings of another branch into the current ones, where they differ.
func (s *state) merge(other []binding, join func(other, current Value) Value) {
	current := s.bindings
	if slices.EqualFunc(current, other, func(a, b binding) bool { return a.name == b.name && a.level == b.level }) {
		for i, old := range other {
			if !same(old.value, current[i].value) {
				current[i].value = join(old.value, current[i].value)
			}
		}
		s.spend(len(current) * len(current) / 32)
		return
	}
	merged := make([]binding, 0, len(current)+1)
	for _, b := range current {
		if old := s.valueIn(other, b); !same(old, b.value) {
			b.value = join(old, b.value)
		}
		merged = append(merged, b)
	}
	for _, b := range other {
		if !slices.ContainsFunc(current, func(c binding) bool { return c.name == b.name && c.level == b.level }) {
			b.value = join(b.value, s.valueIn(current, b))
			merged = append(merged, b)
		}
	}
	s.spend(len(merged) * len(merged) / 32)
	slices.SortStableFunc(merged, func(a, b binding) int { return a.level - b.level })
	s.bindings = merged
}

func (s *state) valueIn(bindings []binding, wanted binding) Value {
	for _, b := range slices.Backward(bindings) {
		if b.name == wanted.name && b.level <= wanted.level {
			return b.value
		}
	}
	return s.env.Var(wanted.name)
}
