package jinja

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/internal/base/lazy"
)

// relation returns the condition of a comparison. Its operands are no Choice.
func relation(operator string, a, b Value) *graph.Condition {
	switch operator {
	case "==", "!=":
		return negatedIf(operator == "!=", Equal(a, b))
	case "in", "not in":
		return negatedIf(operator == "not in", In(a, b))
	case ">", "<=":
		return negatedIf(operator == "<=", below(b, a))
	}
	return negatedIf(operator == ">=", below(a, b))
}

func below(a, b Value) *graph.Condition {
	if sign, ok := order(a, b); ok {
		return graph.If(sign < 0)
	}
	if u := asUnknown(a); u != nil && isLimit(b) {
		return u.bounded(b, false)
	}
	if u := asUnknown(b); u != nil && isLimit(a) {
		return graph.Not(u.bounded(a, true))
	}
	return graph.Truthy(uncomputed("<", a, b).Symbol)
}

func isLimit(v Value) bool { return (is[int](v) || isFloat(v) || isText(v)) && isKnown(v) }

// bounded returns the condition that u is below a limit, or, if inclusive, at most the limit.
func (u *Unknown) bounded(limit Value, inclusive bool) *graph.Condition {
	if n, isInt := limit.(int); isInt && u.lengthOf != nil {
		most := n - oneIf(!inclusive)
		if most <= 0 {
			return graph.And(graph.If(most == 0), graph.Not(Truth(u)))
		}
		return graph.Or(graph.Not(Truth(u)), graph.AtMost(u.tested(), strconv.Itoa(most)))
	}
	if inclusive {
		return graph.AtMost(u.tested(), Text(limit))
	}
	return graph.Below(u.tested(), Text(limit))
}

// order compares two known values as Python does.
func order(a, b Value) (int, bool) { return orderWithin(a, b, new(int)) }

func orderWithin(a, b Value, visits *int) (int, bool) {
	switch a := a.(type) {
	case string:
		b, ok := b.(string)
		return strings.Compare(a, b), ok && graph.Known(a) && graph.Known(b)
	case []Value:
		b, ok := b.([]Value)
		for i := 0; ok && i < min(len(a), len(b)); i++ {
			if equal(a[i], b[i], visits) != graph.Always {
				sign, ok := orderWithin(a[i], b[i], visits)
				return sign, ok && *visits <= maxVisits
			}
		}
		return cmp.Compare(len(a), len(b)), ok
	}
	x, isNumber := number(a)
	y, bothNumbers := number(b)
	return cmp.Compare(x, y), isNumber && bothNumbers
}

var versionOperators = map[string]string{
	"==": "==", "=": "==", "eq": "==", "!=": "!=", "<>": "!=", "ne": "!=",
	"<": "<", "lt": "<", "<=": "<=", "le": "<=", ">": ">", "gt": ">", ">=": ">=", "ge": ">=",
}

func versionTest(c *call) Value {
	limit, operator := c.arg(0, "version", nil), versionOperators[c.text(1, "operator", "eq")]
	if operator == "" || !isLimit(limit) {
		return c.fail()
	}
	if asUnknown(c.value) != nil {
		return FromCondition(relation(operator, c.value, limit))
	}
	a, b := looseVersion(c.input()), looseVersion(Text(limit))
	if c.flag(2, "strict", false) || c.text(3, "version_type", "loose") != "loose" {
		// The stricter schemes agree with the loose one on plain numbers only, and pad them with zeros.
		if slices.ContainsFunc(slices.Concat(a, b), isText) {
			return c.fail()
		}
		for len(a) < len(b) {
			a = append(a, 0)
		}
		for len(b) < len(a) {
			b = append(b, 0)
		}
	}
	if _, ordered := order(a, b); !ordered || len(a) == 0 {
		return c.fail()
	}
	return FromCondition(relation(operator, a, b))
}

var versionPart = lazy.Regexp(`\d+|[a-z]+|[^\da-z.]+`)

func looseVersion(version string) []Value {
	return mapped(versionPart().FindAllString(version, -1), intOrText)
}
