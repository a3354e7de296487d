package jinja

import (
	"slices"
	"strings"

	"github.com/driftvet/driftvet/graph"
)

// In returns the condition of "member in container".
func In(member, container Value) *graph.Condition {
	if choice, ok := container.(*Choice); ok {
		return choice.holds(func(container Value) *graph.Condition { return In(member, container) })
	}
	if choice, ok := member.(*Choice); ok {
		return choice.holds(func(member Value) *graph.Condition { return In(member, container) })
	}
	if u := asUnknown(container); u != nil {
		if u.Contains != nil {
			if condition, ok := u.Contains(member); ok {
				return condition
			}
		}
		return undecided("in "+nameOf(u), member, u)
	}
	switch container := container.(type) {
	case []Value:
		return inList(member, container)
	case *Dict:
		if _, found := container.Get(member); found || !container.open && isKnown(member) {
			return graph.If(found)
		}
		return inList(member, container.keys)
	case string:
		if part, isText := member.(string); isText && isKnown(part) {
			if found := inKnownText(part, container); found || graph.Known(container) {
				return graph.If(found)
			}
		}
	}
	return undecided("in", member, container)
}

// maxAlternatives is the most undecided comparisons that a membership test keeps apart.
const maxAlternatives = 64

func inList(member Value, items []Value) *graph.Condition {
	if text, ok := member.(string); ok && slices.Contains(items, Value(text)) {
		return graph.Always
	}
	some, open, visits := graph.Never, 0, 0
	for _, item := range items {
		switch condition := equal(member, item, &visits); condition {
		case graph.Always:
			return graph.Always
		case graph.Never:
		default:
			if open++; open <= maxAlternatives {
				some = graph.Or(some, condition)
			}
		}
	}
	if open > maxAlternatives {
		return undecided("in", member, items)
	}
	return some
}

func inKnownText(part, text string) bool {
	for piece, variability := range graph.Pieces(text) {
		if variability == graph.Constant && strings.Contains(piece, part) {
			return true
		}
	}
	return part == ""
}

// extended returns the sum of a known list and an unknown one: it holds at least the known items.
func extended(known []Value, rest Value, sum *Unknown) Value {
	if len(known) == 0 {
		return rest
	}
	sum.nonEmpty = true
	sum.Contains = func(member Value) (*graph.Condition, bool) {
		return graph.Or(inList(member, known), In(member, rest)), true
	}
	return sum
}
