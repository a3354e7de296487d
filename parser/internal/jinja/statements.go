package jinja

import (
	"slices"

	"github.com/driftvet/driftvet/graph"
)

// template returns what a template prints, or a symbol for one that cannot be run.
func (s *state) template(t *Template) Value {
	if t.opaque != "" {
		return s.sketched(t, deriveAs(graph.Observed, "template", append([]Value{t.opaque}, mapped(t.Variables(), s.variable)...)...))
	}
	return s.capture(t.body)
}

// capture returns what statements print: None for nothing, a lone value as it is, and otherwise text.
func (s *state) capture(body []*node) Value {
	if len(body) == 1 && body[0].kind < ifNode {
		return s.eval(body[0])
	}
	return s.joined(s.execute(make([]Value, 0, len(body)), body))
}

func (s *state) joined(parts []Value) Value {
	if !slices.ContainsFunc(parts, isChoice) {
		return s.charge(liftDeferred(parts, joinOutput))
	}
	giveUp := func(c *Choice) Value { return s.standFor(withLineEnds(collapse(c.Cases), c), c, false) }
	return s.charge(liftMany(parts, maxCases, giveUp, joinOutput))
}

func (s *state) scoped(body []*node) Value {
	s.enter()
	defer s.leave()
	return s.capture(body)
}

func isSilent(v Value) bool { return v == nil || IsOmit(v) }

func joinOutput(parts []Value) Value {
	if slices.ContainsFunc(parts, isSilent) {
		asText := len(parts) > 1 && slices.ContainsFunc(parts, IsOmit) // unlike None, omit counts as a part
		if parts = slices.DeleteFunc(slices.Clone(parts), isSilent); asText && len(parts) > 0 {
			return concatenate(parts)
		}
	}
	switch len(parts) {
	case 0:
		return nil
	case 1:
		return parts[0]
	}
	return concatenate(parts)
}

// execute appends what statements print to out.
func (s *state) execute(out []Value, body []*node) []Value {
	for _, n := range body {
		if !s.spend(1) {
			break
		}
		switch n.kind {
		case ifNode:
			out = s.ifStatement(out, n)
		case forNode:
			out = s.forStatement(out, n)
		case setNode:
			s.assign(n.target, s.unjudged(n.args[0]), n.args[0])
		case doNode:
			s.eval(n.args[0])
		case scopeNode:
			out = append(out, s.scoped(n.body))
		case includeNode:
			out = append(out, s.include(n))
		case importNode:
			s.importStatement(n)
		default:
			out = append(out, s.eval(n))
		}
	}
	return out
}

func (s *state) ifStatement(out []Value, n *node) []Value {
	condition := s.eval(n.args[0])
	s.postpone(condition)
	switch when := Truth(condition); when {
	case graph.Always:
		return s.execute(out, n.body)
	case graph.Never:
		return s.execute(out, n.otherwise)
	default:
		return append(out, s.alternatives(when, func() Value { return s.capture(n.body) }, func() Value { return s.capture(n.otherwise) }))
	}
}

// alternatives is branch for printed text, which keeps its line ends if there are too many cases.
func (s *state) alternatives(when *graph.Condition, then, otherwise func() Value) Value {
	var first, second Value
	result := s.branch(when, func() Value { first = then(); return first }, func() Value { second = otherwise(); return second })
	if u, collapsed := result.(*Unknown); collapsed && (isChoice(first) || isChoice(second)) {
		both := anyOf(first, second)
		return s.standFor(withLineEnds(u, both), both, false)
	}
	return result
}

// assign binds a target to a value that the expression source gave.
func (s *state) assign(target *node, value Value, source *node) {
	switch target.kind {
	case nameNode:
		if root, ok := source.root(); ok && isMutable(value) {
			s.bindAlias(target.name, value, root)
		} else {
			s.noteHeld([]*node{source}, target.name)
			s.bind(target.name, value)
		}
	case tupleNode:
		if d, ok := value.(*Dict); ok {
			value = d.keys
		}
		for i, part := range target.args {
			s.assign(part, Attr(value, i), source)
		}
	default:
		s.change(target.args[0], func(namespace Value) Value {
			if d, ok := namespace.(*Dict); ok {
				return d.with(target.args[1].value, value)
			}
			return Derive("namespace", namespace, target.args[1].value, value)
		})
	}
}
