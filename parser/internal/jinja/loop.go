package jinja

import (
	"slices"
	"strings"

	"github.com/driftvet/driftvet/graph"
)

func (s *state) forStatement(out []Value, n *node) []Value {
	items := s.eval(n.args[0])
	if choice, ok := items.(*Choice); ok && len(choice.Cases) <= 4 {
		return append(out, s.loopOverCases(n, choice.Cases))
	}
	return s.loop(out, n, items)
}

func (s *state) loopOverCases(n *node, cases []Case) Value {
	first := func() Value { return s.joined(s.loop(nil, n, cases[0].Value)) }
	if len(cases) == 1 {
		return first()
	}
	return s.alternatives(cases[0].When, first, func() Value { return s.loopOverCases(n, cases[1:]) })
}

func (s *state) loop(out []Value, n *node, iterable Value) []Value {
	items, known := itemsOf(iterable)
	if !known {
		return append(out, s.unknownLoop(n, iterable))
	}
	kept, conditions := items, []*graph.Condition(nil)
	if len(n.args) > 1 {
		kept, conditions = s.loopItems(n, items)
	}
	if slices.ContainsFunc(conditions, func(c *graph.Condition) bool { return c != graph.Always }) {
		if n.value == true || len(n.otherwise) > 0 {
			return append(out, s.unknownLoop(n, iterable))
		}
		for i, item := range kept {
			pass := func() Value { return s.joined(s.pass(nil, n, item, nil)) }
			out = append(out, s.alternatives(conditions[i], pass, func() Value { return nil }))
		}
		return out
	}
	if len(kept) == 0 {
		return append(out, s.scoped(n.otherwise))
	}
	for i := 0; i < len(kept) && s.spend(1); i++ {
		var loop Value
		if n.value == true {
			loop = loopVariable(kept, i)
		}
		out = s.pass(out, n, kept[i], loop)
	}
	return out
}

// loopItems returns the items that may pass a loop's test, each with the condition that it does.
func (s *state) loopItems(n *node, items []Value) (kept []Value, conditions []*graph.Condition) {
	for i := 0; i < len(items) && s.spend(1); i++ {
		if when := s.loopTest(n, items[i]); when != graph.Never {
			kept, conditions = append(kept, items[i]), append(conditions, when)
		}
	}
	return kept, conditions
}

func (s *state) loopTest(n *node, item Value) *graph.Condition {
	s.enter()
	defer s.leave()
	s.assign(n.target, item, n.args[0])
	passes := s.eval(n.args[1])
	s.postpone(passes)
	return Truth(passes)
}

func (s *state) pass(out []Value, n *node, item, loop Value) []Value {
	s.enter()
	defer s.leave()
	if s.assign(n.target, item, n.args[0]); loop != nil {
		s.bind("loop", loop)
	}
	return s.execute(out, n.body)
}

var loopKeys = []Value{"index", "index0", "revindex", "revindex0", "first", "last", "length", "depth", "depth0", "previtem", "nextitem"}

func loopVariable(items []Value, i int) *Dict {
	n := len(items)
	previous, next := Value(Undefined{Name: "loop.previtem"}), Value(Undefined{Name: "loop.nextitem"})
	if i > 0 {
		previous = items[i-1]
	}
	if i < n-1 {
		next = items[i+1]
	}
	return &Dict{keys: loopKeys, values: []Value{i + 1, i, n - i, n - i - 1, i == 0, i == n-1, n, 1, 0, previous, next}}
}

// unknownLoop runs the body once on an unknown item. What that prints or changes becomes a symbol.
func (s *state) unknownLoop(n *node, iterable Value) Value {
	s.postpone(iterable)
	var item Value = Derive(nameOf(iterable)+"[]", iterable)
	if d := firstDeferred(iterable); d != nil {
		item = d // so that the body's tests of it are recorded
	}
	before := slices.Clone(s.bindings)
	passes := ""
	if len(n.args) > 1 {
		passes = Derive("", FromCondition(s.loopTest(n, item))).Symbol
	}
	s.unknownLoops++
	printed := s.joined(s.pass(nil, n, item, Derive("loop", iterable)))
	s.unknownLoops--
	otherwise := s.scoped(n.otherwise)
	name := nameAfter(iterable, "|", "for")
	samples := anyOf(printed, otherwise)
	s.merge(before, func(old, changed Value) Value {
		if !inEveryCase(printed, isBlank) {
			samples = anyOf(printed, otherwise, anyText) // later passes may print what the first does not
		}
		return uncomputed(name, old, changed, iterable, passes)
	})
	if printed == nil && otherwise == nil {
		return nil
	}
	symbol := deriveStable(name, iterable, passes, printed, otherwise)
	if text := s.standFor(withLineEnds(symbol, printed), samples, true); text != symbol.Symbol {
		return text
	}
	return symbol
}

func isBlank(v Value) bool { return isSilent(v) || strings.TrimSpace(Text(v)) == "" }
