package terraform

import (
	"slices"

	"github.com/driftvet/driftvet/graph"
)

// choose returns the value that is one of the options. Those that fail are dropped: no run that gets applied takes them.
func (r *run) choose(options []option) value {
	var flat choice
	for _, outer := range options {
		if is[failure](outer.value) {
			if r.trace.trying {
				r.trace.succeeds = graph.And(r.trace.succeeds, graph.Not(outer.when))
			}
			continue
		}
		for _, inner := range optionsOf(outer.value) {
			flat = flat.with(graph.And(outer.when, inner.when), inner.value)
		}
	}
	switch {
	case len(flat) == 0:
		return failure{}
	case len(flat) == 1:
		return flat[0].value
	case len(flat) > maxOptions:
		return derivePart("one of many", flat)
	}
	return r.bounded(flat)
}

func (c choice) with(when *graph.Condition, v value) choice {
	if when == graph.Never {
		return c
	}
	if i := slices.IndexFunc(c, func(o option) bool { return plainlySame(o.value, v) }); i >= 0 {
		c[i].when = graph.Or(c[i].when, when)
		return c
	}
	return append(c, option{when, v})
}

func plainlySame(a, b value) bool {
	switch a := a.(type) {
	case nil, bool, float64, string, unknown, *instance:
		return a == b
	case list:
		other, ok := b.(list)
		return ok && slices.EqualFunc(a, other, plainlySame)
	}
	return false
}

// either evaluates the branches that a condition leaves open.
func (r *run) either(when *graph.Condition, yes, no func() value) value {
	switch when {
	case graph.Always:
		return yes()
	case graph.Never:
		return no()
	}
	otherwise := graph.Not(when)
	return r.choose([]option{{when, r.under(when, yes)}, {otherwise, r.under(otherwise, no)}})
}

// each applies an operation to every option of a value.
func (r *run) each(v value, operation func(value) value) value {
	switch v := v.(type) {
	case failure:
		return v
	case choice:
		results := make([]option, len(v))
		for i, o := range v {
			results[i] = option{o.when, r.under(o.when, func() value { return operation(o.value) })}
		}
		return r.choose(results)
	}
	return operation(v)
}

// spread applies an operation to every combination of its operands' options. If there are too many, it applies it once,
// to symbols.
func (r *run) spread(operands []value, operation func([]value) value) value {
	combinations := 1
	for _, operand := range operands {
		switch operand := operand.(type) {
		case failure:
			return operand
		case choice:
			combinations = min(combinations*len(operand), maxOptions+1)
		}
	}
	if combinations > maxOptions {
		for i, operand := range operands {
			if is[choice](operand) {
				operands[i] = derivePart("one of many", operand)
			}
		}
	}
	i := slices.IndexFunc(operands, is[choice])
	if i < 0 {
		return operation(operands)
	}
	return r.each(operands[i], func(chosen value) value {
		narrowed := slices.Clone(operands)
		narrowed[i] = chosen
		return r.spread(narrowed, operation)
	})
}

// boolean returns the value that is true when the condition holds.
func boolean(when *graph.Condition) value {
	if when == graph.Always || when == graph.Never {
		return when == graph.Always
	}
	return choice{{when, true}, {graph.Not(when), false}}
}

// truth returns the condition under which a value is true.
func (r *run) truth(v value) *graph.Condition {
	if options, ok := v.(choice); ok {
		when := graph.Never
		for _, o := range options {
			when = graph.Or(when, graph.And(o.when, r.truth(o.value)))
		}
		return when
	}
	switch text, _ := textOf(v); {
	case text == "true" || text == "1":
		return graph.Always
	case text == "false" || text == "0":
		return graph.Never
	case !graph.Known(text):
		return graph.Truthy(text)
	}
	return graph.Truthy(string(r.mayFail(r.opaque("condition"))))
}

// attempt evaluates an argument of try or can, and returns the condition under which that succeeds.
func (r *run) attempt(compute func() value) (value, *graph.Condition) {
	trying, before := r.trace.trying, r.trace.succeeds
	r.trace.trying, r.trace.succeeds = true, graph.Always
	v := compute()
	succeeds := r.trace.succeeds
	r.trace.trying, r.trace.succeeds = trying, before
	if is[failure](v) {
		return v, graph.Never
	}
	return v, succeeds
}
