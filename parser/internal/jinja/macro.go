package jinja

import (
	"slices"
	"strings"

	"github.com/driftvet/driftvet/graph"
)

// A macro travels as an Unknown, so that it is harmless outside its template.
type macro struct {
	definition *node
	// closure holds the variables around its definition. Those at the top level it sees as they are when it is called.
	closure []binding
}

func (s *state) define(n *node) Value {
	u := NewUnknown(graph.Observed, n.name)
	u.macro = &macro{definition: n, closure: slices.Clone(s.bindings[s.countUpTo(0):])}
	s.spend(len(u.macro.closure))
	return u
}

func macroIn(v Value) *macro {
	if u, ok := v.(*Unknown); ok {
		return u.macro
	}
	return nil
}

// nested runs the body of a macro or another template, unless calls are too deep.
func (s *state) nested(run func() Value) Value {
	if s.calls >= maxCallDepth {
		s.spend(maxSteps)
		return outOfSteps
	}
	s.calls++
	s.enter()
	result := run()
	s.leave()
	s.calls--
	return result
}

func (s *state) callMacro(m *macro, self Value, args []*node, values []Value, keywords []string) Value {
	// A macro that walks an unknown tree would never reach its leaves.
	if slices.ContainsFunc(keywords, isSplat) || s.unknownLoops > 0 && slices.Contains(s.running, m.definition) {
		return deriveAs(graph.Observed, m.definition.name, values...)
	}
	s.running = append(s.running, m.definition)
	defer func() { s.running = s.running[:len(s.running)-1] }()
	visible := s.countUpTo(0)
	hidden := slices.Clone(s.bindings[visible:])
	s.bindings = s.bindings[:visible]
	s.spend(len(hidden) + len(m.closure))
	result := s.nested(func() Value {
		for _, b := range m.closure {
			s.bind(b.name, b.value)
		}
		s.bind(m.definition.name, self)
		s.bindParameters(m.definition, values, keywords)
		return s.capture(m.definition.body)
	})
	s.bindings = append(s.bindings, hidden...)
	if contains(m.definition.body, isMutation) {
		s.forgetReachable(m, args)
	}
	return result
}

// forgetReachable forgets the lists and dicts that a macro which changes some may have changed unseen.
func (s *state) forgetReachable(m *macro, args []*node) {
	var names []string
	for _, arg := range args {
		if root, ok := arg.root(); ok {
			names = append(names, root)
		}
	}
	for _, b := range m.closure {
		names = append(names, b.name)
	}
	for _, name := range names {
		if v := s.variable(name); isMutable(v) && macroIn(v) == nil {
			s.forget(name, s.steps)
		}
	}
}

func (s *state) bindParameters(definition *node, values []Value, keywords []string) {
	c := call{args: values, keywords: keywords}
	for i, parameter := range definition.keywords {
		value, given := c.find(i, parameter)
		if !given {
			value = s.eval(definition.args[i])
		}
		s.bind(parameter, value)
	}
	named := c.named()
	if caller, given := named.Get("caller"); given {
		s.bind("caller", caller)
	}
	s.bind("kwargs", named.where(func(name, _ Value) bool {
		return name != "caller" && !slices.Contains(definition.keywords, Text(name))
	}))
	s.bind("varargs", c.positional()[min(len(definition.keywords), len(c.positional())):])
}

func isSplat(keyword string) bool { return strings.HasPrefix(keyword, "*") }

func (s *state) load(name Value) (*Template, bool) {
	if text, ok := name.(string); ok && graph.Known(text) {
		return s.env.Template(text)
	}
	return nil, false
}

func (s *state) include(n *node) Value {
	name := s.eval(n.args[0])
	t, ok := s.load(name)
	if !ok {
		return deriveAs(graph.Observed, "include", name)
	}
	return s.nested(func() Value { return s.template(t) })
}

func (s *state) importStatement(n *node) {
	name := s.eval(n.args[0])
	var module Value = deriveAs(graph.Observed, "import", name)
	if t, ok := s.load(name); ok && t.opaque == "" {
		module = s.nested(func() Value { return s.exports(t) })
	}
	if n.name != "" {
		s.bind(n.name, module)
	}
	for pair := range slices.Chunk(n.keywords, 2) {
		s.bind(pair[1], Attr(module, pair[0]))
	}
}

// exports runs a template for the variables and macros that it sets.
func (s *state) exports(t *Template) Value {
	s.capture(t.body)
	own := slices.Clone(s.bindings[s.countUpTo(s.level-1):])
	module := NewDict()
	for _, b := range own {
		if m := macroIn(b.value); m != nil && slices.ContainsFunc(t.body, func(n *node) bool { return slices.Contains(n.args, m.definition) }) {
			m.closure = own // a macro may call one that is defined after it
		}
		module.Set(b.name, b.value)
	}
	return module
}
