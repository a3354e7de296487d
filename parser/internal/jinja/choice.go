package jinja

import (
	"slices"

	"github.com/driftvet/driftvet/graph"
)

const (
	maxCases = 16
	// maxCombinations bounds how many times Lift applies one operation.
	maxCombinations = 64
)

// Choose returns the value that is each case's under its condition. The conditions must exclude each other.
func Choose(cases ...Case) Value {
	var buffer [maxCases]Case
	merged := buffer[:0]
	for _, c := range cases {
		if inner, isChoice := c.Value.(*Choice); isChoice {
			for _, nested := range inner.Cases {
				merged = addCase(merged, graph.And(c.When, nested.When), nested.Value)
			}
		} else {
			merged = addCase(merged, c.When, c.Value)
		}
	}
	switch {
	case len(merged) == 1:
		return merged[0].Value
	case len(merged) == 0 || len(merged) > maxCases:
		return collapse(slices.Concat(merged))
	}
	return &Choice{slices.Concat(merged)}
}

func addCase(cases []Case, when *graph.Condition, value Value) []Case {
	if when == graph.Never {
		return cases
	}
	for i, c := range cases[:min(len(cases), maxCases+1)] {
		if same(c.Value, value) {
			cases[i].When = graph.Or(c.When, when)
			return cases
		}
	}
	return append(cases, Case{when, value})
}

func collapse(cases []Case) *Unknown {
	u := Derive("choice", &Choice{cases})
	u.MaybeUndefined = slices.ContainsFunc(cases, func(c Case) bool { return definedness(c.Value) != graph.Always })
	return u
}

// Either returns the choice between two values.
func Either(when *graph.Condition, then, otherwise Value) Value {
	switch when {
	case graph.Always:
		return then
	case graph.Never:
		return otherwise
	}
	return Choose(Case{when, then}, Case{graph.Not(when), otherwise})
}

// FromCondition returns the bool, or the Choice of bools, that is true when c holds.
func FromCondition(c *graph.Condition) Value {
	if c == graph.Always || c == graph.Never {
		return c == graph.Always
	}
	both := &struct {
		Choice
		cases [2]Case
	}{cases: [2]Case{{c, true}, {graph.Not(c), false}}}
	both.Cases = both.cases[:]
	return &both.Choice
}

// CasesOf returns a Choice's cases, and any other value as one case that always holds.
func CasesOf(v Value) []Case {
	if choice, isChoice := v.(*Choice); isChoice {
		return choice.Cases
	}
	return []Case{{graph.Always, v}}
}

// When returns the condition that a value, which may be a Choice, passes a test.
func When(v Value, test func(Value) *graph.Condition) *graph.Condition {
	some := graph.Never
	for _, c := range CasesOf(v) {
		some = graph.Or(some, graph.And(c.When, test(c.Value)))
	}
	return some
}

// holds returns the condition that test holds for whichever case of a choice applies.
func (c *Choice) holds(test func(Value) *graph.Condition) *graph.Condition {
	var buffer [maxCases]*graph.Condition
	results, all := buffer[:0], true
	for _, alternative := range c.Cases {
		result := test(alternative.Value)
		results, all = append(results, result), all && result == graph.Always
	}
	if all {
		return graph.Always
	}
	some := graph.Never
	for i, alternative := range c.Cases {
		some = graph.Or(some, graph.And(alternative.When, results[i]))
	}
	return some
}

// Map applies op to a value, to each case of a Choice, and later to a Deferred.
func Map(v Value, op func(Value) Value) Value {
	if !needsLift(v) {
		return op(v)
	}
	return Lift([]Value{v}, func(operands []Value) Value { return op(operands[0]) })
}

func needsLift(v Value) bool { return isChoice(v) || IsDeferred(v) }

// Lift applies op across the Choice and Deferred operands, so that op sees neither. It may keep the slice it is given.
func Lift(operands []Value, op func([]Value) Value) Value {
	if !slices.ContainsFunc(operands, isChoice) {
		return liftDeferred(operands, op)
	}
	if first := slices.IndexFunc(operands, isChoice); !slices.ContainsFunc(operands[first+1:], isChoice) {
		return liftOne(operands, first, op)
	}
	return liftMany(operands, maxCombinations, func(c *Choice) Value { return collapse(c.Cases) }, op)
}

// liftOne is Lift for the usual operands, of which one is a Choice.
func liftOne(operands []Value, position int, op func([]Value) Value) Value {
	var buffer [maxCases]Case
	cases, size := append(buffer[:0], CasesOf(operands[position])...), len(operands)
	copies := slices.Repeat(operands, len(cases))
	for i, c := range cases {
		own := copies[i*size : (i+1)*size : (i+1)*size]
		own[position] = c.Value
		cases[i].Value = liftDeferred(own, op)
	}
	return Choose(cases...)
}

// A combination is one case of each operand.
type combination struct {
	when     *graph.Condition
	operands []Value
}

// liftMany applies op to the combinations that can occur. A choice that would take them past the limit is given up on.
func liftMany(operands []Value, limit int, giveUp func(*Choice) Value, op func([]Value) Value) Value {
	combinations := []combination{{graph.Always, slices.Clone(operands)}}
	for i, operand := range operands {
		choice, isChoice := operand.(*Choice)
		if !isChoice {
			continue
		}
		if split := splitBy(combinations, i, choice, limit); split != nil {
			combinations = split
			continue
		}
		symbol := giveUp(choice)
		for _, c := range combinations {
			c.operands[i] = symbol
		}
	}
	return Choose(mapped(combinations, func(c combination) Case { return Case{c.when, liftDeferred(c.operands, op)} })...)
}

func splitBy(combinations []combination, position int, choice *Choice, limit int) []combination {
	var split []combination
	var values []Value
	for _, before := range combinations {
		for _, c := range choice.Cases {
			if when := graph.And(before.when, c.When); when != graph.Never {
				split, values = append(split, combination{when, before.operands}), append(values, c.Value)
			}
		}
		if len(split) > limit {
			return nil
		}
	}
	for i := range split {
		split[i].operands = slices.Clone(split[i].operands)
		split[i].operands[position] = values[i]
	}
	return split
}

func lift2(a, b Value, op func(a, b Value) Value) Value {
	if !needsLift(a) && !needsLift(b) {
		return op(a, b)
	}
	return Lift([]Value{a, b}, func(operands []Value) Value { return op(operands[0], operands[1]) })
}

// liftShapes is Lift for an operation that only looks for lists and nulls, and so can leave choices of scalars in place.
func liftShapes(items []Value, op func([]Value) Value) Value {
	var positions []int
	var lifted []Value
	for i, item := range items {
		if needsLift(item) && !isScalar(item) {
			positions, lifted = append(positions, i), append(lifted, item)
		}
	}
	return Lift(lifted, func(lifted []Value) Value {
		filled := slices.Clone(items)
		for i, position := range positions {
			filled[position] = lifted[i]
		}
		return op(filled)
	})
}

// IsBool reports whether a value is true or false in every case.
func IsBool(v Value) bool { return inEveryCase(v, is[bool]) }
