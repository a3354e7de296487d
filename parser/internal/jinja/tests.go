package jinja

import (
	"slices"
	"strings"

	"github.com/driftvet/driftvet/graph"
)

var builtInTests = map[string]function{
	"defined":   condition(definedness),
	"undefined": condition(func(v Value) *graph.Condition { return graph.Not(definedness(v)) }),
	"none":      condition(func(v Value) *graph.Condition { return Equal(v, nil) }),
	"true":      func(c *call) Value { return sameAs(c, true) },
	"false":     func(c *call) Value { return sameAs(c, false) },
	"sameas":    func(c *call) Value { return sameAs(c, c.arg(0, "other", nil)) },
	"truthy":    func(c *call) Value { return FromCondition(truthy(c)) },
	"falsy":     func(c *call) Value { return FromCondition(graph.Not(truthy(c))) },

	"== eq equalto":    comparison("=="),
	"!= ne":            comparison("!="),
	"< lt lessthan":    comparison("<"),
	"<= le":            comparison("<="),
	"> gt greaterthan": comparison(">"),
	">= ge":            comparison(">="),
	"in":               comparison("in"),
	"contains":         func(c *call) Value { return FromCondition(In(c.arg(0, "value", nil), c.value)) },

	"version version_compare": versionTest,
	"match search regex":      regexTest,

	"even":        func(c *call) Value { return FromCondition(Equal(arithmetic("%", c.value, 2), 0)) },
	"odd":         func(c *call) Value { return FromCondition(isOdd(c.value)) },
	"divisibleby": func(c *call) Value { return FromCondition(Equal(arithmetic("%", c.value, c.arg(0, "num", nil)), 0)) },
	"lower":       func(c *call) Value { return isCased(c.input(), strings.ToLower, strings.ToUpper) },
	"upper":       func(c *call) Value { return isCased(c.input(), strings.ToUpper, strings.ToLower) },
	"abs is_abs":  func(c *call) Value { return c.hasEdge("/", true) },

	"subset issubset":     func(c *call) Value { return c.isSubset(c.value, c.arg(0, "b", nil)) },
	"superset issuperset": func(c *call) Value { return c.isSubset(c.arg(0, "b", nil), c.value) },
	"all":                 func(c *call) Value { return FromCondition(c.every(c.value, Truth)) },
	"any": func(c *call) Value {
		return FromCondition(graph.Not(c.every(c.value, func(v Value) *graph.Condition { return graph.Not(Truth(v)) })))
	},

	"string":            hasType("str"),
	"boolean":           hasType("bool"),
	"integer":           hasType("int"),
	"float":             hasType("float"),
	"number":            hasType("int", "float", "bool"),
	"mapping":           hasType("dict"),
	"sequence iterable": hasType("str", "list", "dict"),

	"failed failure":               outcome("failed", true),
	"succeeded success successful": outcome("failed", false),
	"changed change":               outcome("changed", true),
	"skipped skip":                 outcome("skipped", true),
	"unreachable":                  outcome("unreachable", true),
	"reachable":                    outcome("unreachable", false),
}

func condition(of func(Value) *graph.Condition) function {
	return func(c *call) Value { return FromCondition(of(c.value)) }
}

func comparison(operator string) function {
	return func(c *call) Value { return FromCondition(relation(operator, c.value, c.arg(0, "", nil))) }
}

// undecided returns the choice of bools for a test that cannot be made.
func (c *call) undecided() Value {
	c.failed = false
	return FromCondition(graph.Truthy(c.derive().Symbol))
}

func isOdd(v Value) *graph.Condition {
	if isFloat(v) {
		return Equal(arithmetic("%", v, 2), 1)
	}
	return graph.Not(Equal(arithmetic("%", v, 2), 0))
}

func sameAs(c *call, other Value) Value {
	if a, b := typeName(c.value), typeName(other); a != "" && b != "" && a != b {
		return false
	}
	equal := Equal(c.value, other)
	if isMutable(other) && equal != graph.Never {
		return c.undecided() // equal lists may be two objects
	}
	return FromCondition(equal)
}

func truthy(c *call) *graph.Condition {
	if text, ok := c.value.(string); ok && c.flag(0, "convert_bool", false) {
		if slices.Contains([]string{"n", "no", "off", "0", "false", "f"}, strings.ToLower(strings.TrimSpace(text))) {
			return graph.Never
		}
	}
	return Truth(c.value)
}

func isCased(text string, wanted, opposite func(string) string) bool {
	return wanted(text) == text && opposite(text) != text
}

func (c *call) every(list Value, test func(Value) *graph.Condition) *graph.Condition {
	all := graph.Always
	open := 0
	for _, item := range c.list(list) {
		holds := test(item)
		if open += oneIf(holds != graph.Always); all == graph.Never || !c.need(open <= maxAlternatives) {
			break
		}
		all = graph.And(all, holds)
	}
	return all
}

func (c *call) isSubset(part, whole Value) Value {
	return FromCondition(c.every(part, func(item Value) *graph.Condition { return In(item, whole) }))
}

// hasType makes the types of one unknown exclude each other.
func hasType(names ...string) function {
	return func(c *call) Value {
		u := asUnknown(c.value)
		if u == nil || u.undefined {
			return slices.Contains(names, typeName(c.value))
		}
		subject, some := uncomputed(nameAfter(u, "|", "type_debug"), u).Symbol, graph.Never
		for _, name := range names {
			some = graph.Or(some, graph.Equals(subject, name))
		}
		return FromCondition(some)
	}
}

// outcome reads a flag of a task's result, where a missing one is false.
func outcome(flag string, wanted bool) function {
	isSet := func(v Value) *graph.Condition { return graph.And(definedness(v), Truth(v)) }
	return func(c *call) Value {
		if is[Undefined](c.value) {
			c.value = NewUnknown(graph.Observed, nameOf(c.value))
		}
		set := (&Choice{CasesOf(Attr(c.value, flag))}).holds(isSet)
		if d, ok := c.value.(*Dict); ok && flag == "changed" && d.find(flag) < 0 && d.find("results") >= 0 {
			set = graph.Not(c.every(Attr(d, "results"), func(item Value) *graph.Condition { return graph.Not(isSet(Attr(item, flag))) }))
		}
		return FromCondition(negatedIf(!wanted, set))
	}
}
