package jinja

import (
	"slices"

	"github.com/driftvet/driftvet/graph"
)

var functions = tableOf(map[string]function{
	"range":          rangeOf,
	"dict namespace": func(c *call) Value { return c.updated(NewDict()) },
	"now":            now,
	"undef":          func(*call) Value { return Undefined{Name: "undef"} },
})

func (s *state) function(n *node, operands []Value) Value {
	if b := s.local(n.name); b != nil && macroIn(b.value) != nil {
		return s.callMacro(macroIn(b.value), b.value, n.args, operands, n.keywords)
	}
	switch {
	case n.name == "lookup" || n.name == "query" || n.name == "q":
		return s.lookup(n, operands)
	case n.name == "namespace" && !slices.ContainsFunc(n.keywords, isSplat):
		return (&call{name: n.name, args: operands, keywords: n.keywords}).run(functions[n.name])
	}
	return apply(functions, "", n.name, append([]Value{nil}, operands...), n.keywords)
}

func (s *state) method(n *node, operands []Value) Value {
	if module, ok := operands[0].(*Dict); ok {
		if callee, _ := module.Get(n.name); macroIn(callee) != nil {
			return s.callMacro(macroIn(callee), callee, n.args[1:], operands[1:], n.keywords)
		}
	}
	if isMutation(n) {
		return s.mutate(n, operands)
	}
	s.charge(operands[0])
	return apply(methods, ".", n.name, operands, n.keywords)
}

func rangeOf(c *call) Value {
	start, stop, step := 0, c.integer(0, "", 0), c.integer(2, "", 1)
	if len(c.args) > 1 {
		start, stop = stop, c.integer(1, "", 0)
	}
	return c.numbersBetween(start, stop, step)
}

func (c *call) numbersBetween(start, stop, step int) Value {
	if !c.need(step != 0) {
		return nil
	}
	numbers := []Value{}
	for i := start; step > 0 && i < stop || step < 0 && i > stop; i += step {
		if numbers = append(numbers, i); len(numbers) > maxListLength {
			return tooLarge(start, stop, step)
		}
	}
	return numbers
}

// updated returns a copy of d with the entries that dict() makes of the call's arguments.
func (c *call) updated(d *Dict) Value {
	d = d.clone()
	for _, arg := range c.positional() {
		if other, ok := arg.(*Dict); ok {
			d = merged(d, other)
			continue
		}
		for _, pair := range c.list(arg) {
			if items := c.list(pair); c.need(len(items) == 2) {
				d.Set(items[0], items[1])
			}
		}
	}
	return merged(d, c.named())
}

// merged sets the entries of other in d, which no value may hold yet.
func merged(d, other *Dict) *Dict {
	for key, value := range other.All() {
		d.Set(key, value)
	}
	return d
}

func now(c *call) Value {
	if format := c.arg(1, "fmt", nil); format != nil {
		return c.as(clockVariability(Text(format)))
	}
	u := c.as(graph.Volatile)
	u.Field = func(key Value) (Value, bool) {
		return NewUnknown(graph.Volatile, attrName("now", key)), key == "minute" || key == "second" || key == "microsecond"
	}
	return u
}
