package jinja

import (
	"slices"

	"github.com/driftvet/driftvet/graph"
)

// liftDeferred postpones op if an operand is Deferred. Choices among the operands are passed to op as they are.
func liftDeferred(operands []Value, op func([]Value) Value) Value {
	first := slices.IndexFunc(operands, IsDeferred)
	if first < 0 {
		return op(operands)
	}
	result := &Deferred{Source: firstDeferred(operands[first]).Source}
	now, mixed := slices.Clone(operands), false
	for i, operand := range operands {
		if d, ok := operand.(*Deferred); ok {
			now[i], mixed = asUnknown(d), mixed || d.Source != result.Source
			result.Lists = mergeLists(result.Lists, d.Lists...)
		}
	}
	approximate := op(now)
	if mixed {
		return approximate
	}
	result.Symbol = symbolFor(approximate, now[first])
	operands = slices.Clone(operands)
	result.For = func(listing Value) Value {
		resolved := mapped(operands, func(operand Value) Value { return resolve(operand, result.Source, listing) })
		return resolve(Lift(resolved, op), result.Source, listing)
	}
	return result
}

func symbolFor(approximate, operand Value) string {
	if u, ok := approximate.(*Unknown); ok {
		return u.Symbol
	}
	return Derive(nameOf(operand), approximate, operand).Symbol
}

// firstDeferred returns v, or the first case of v, that is Deferred.
func firstDeferred(v Value) *Deferred {
	for _, c := range CasesOf(v) {
		if d, ok := c.Value.(*Deferred); ok {
			return d
		}
	}
	return nil
}

// AsDeferred returns a value that depends on a listing, in any of its cases, as one Deferred. It returns nil for others.
func AsDeferred(v Value) *Deferred {
	first := firstDeferred(v)
	if first == nil || !isChoice(v) {
		return first
	}
	whole := &Deferred{Source: first.Source, Symbol: Derive(nameOf(first), v, first).Symbol}
	whole.For = func(listing Value) Value { return resolve(v, first.Source, listing) }
	for _, c := range CasesOf(v) {
		if d, ok := c.Value.(*Deferred); ok {
			whole.Lists = mergeLists(whole.Lists, d.Lists...)
		}
	}
	return whole
}

// resolve returns v as it is for one listing of a source.
func resolve(v Value, source any, listing Value) Value {
	return mapDeferred(v, func(d *Deferred) Value {
		if d.Source != source {
			return asUnknown(d)
		}
		return d.For(listing)
	})
}

func mapDeferred(v Value, op func(*Deferred) Value) Value {
	if d, ok := v.(*Deferred); ok {
		return op(d)
	}
	if firstDeferred(v) == nil {
		return v
	}
	return Choose(mapped(CasesOf(v), func(c Case) Case { return Case{c.When, mapDeferred(c.Value, op)} })...)
}

func mergeLists(lists []TestedList, more ...TestedList) []TestedList {
	for _, list := range more {
		if !slices.ContainsFunc(lists, func(old TestedList) bool {
			return old.Empty.ID() == list.Empty.ID() && slices.Equal(old.Variables, list.Variables)
		}) {
			lists = append(slices.Clip(lists), list)
		}
	}
	return lists
}

// testedAgainst records in a Deferred result the list that its entries were tested against.
func (s *state) testedAgainst(result, entries, list Value, expression *node) Value {
	if firstDeferred(entries) == nil {
		return result
	}
	tested := TestedList{freeVariables([]*node{expression}), graph.Not(Truth(list))}
	s.lists = mergeLists(s.lists, tested)
	return mapDeferred(result, func(d *Deferred) Value {
		return &Deferred{d.Source, d.Symbol, d.For, mergeLists(d.Lists, tested)}
	})
}

// postpone notes that a statement depends on a listing, so that the whole template must be run again for each.
func (s *state) postpone(v Value) {
	if d := firstDeferred(v); d != nil {
		s.postponed, s.lists = d, mergeLists(s.lists, d.Lists...)
	}
}

// replayable returns the Deferred that runs a template again, on the variables as they are now.
func (s *state) replayable(t *Template, approximate Value, run func(*Template, Env) Value) Value {
	variables := map[string]Value{}
	for _, name := range t.Variables() {
		variables[name] = s.env.Var(name)
	}
	source := s.postponed.Source
	return &Deferred{
		Source: source,
		Symbol: Derive(nameOf(s.postponed), approximate, s.postponed).Symbol,
		Lists:  s.lists,
		For:    func(listing Value) Value { return run(t, replay{variables, source, listing}) },
	}
}

// A replay is the Env of a template that is run again after the walk.
type replay struct {
	variables map[string]Value
	source    any
	listing   Value
}

func (r replay) Var(name string) Value {
	if value, ok := r.variables[name]; ok {
		return resolve(value, r.source, r.listing)
	}
	return NewUnknown(graph.Observed, name)
}

func (replay) Lookup(string, []Value, map[string]Value) (Value, bool) { return nil, false }

func (replay) Template(string) (*Template, bool) { return nil, false }
