package jinja

import (
	"slices"

	"github.com/driftvet/driftvet/graph"
)

var selectionFilters = map[string]function{
	"select reject selectattr rejectattr": selection,
	"map":                                 mapFilter,
	"difference intersect":                keepMembers,
	"union": func(c *call) Value {
		a, b := c.value, c.arg(0, "b", nil)
		if sum, ok := add(a, b).(*Unknown); ok {
			return sum
		}
		return unique(slices.Concat(c.list(a), c.list(b)), itself)
	},
	"symmetric_difference": func(c *call) Value {
		a, b := c.items(), c.list(c.arg(0, "b", nil))
		c.need(len(a)*len(b) <= maxComparisons)
		return c.keep(unique(slices.Concat(a, b), itself), func(item Value) Value {
			return FromCondition(graph.Not(graph.And(In(item, a), In(item, b))))
		})
	},
	"groupby": groupBy,
}

const (
	// maxUndecidedItems keeps the lists that a selection may give within maxCases.
	maxUndecidedItems = 4
	maxComparisons    = 1 << 22
)

func itself(v Value) Value { return v }

// keepMembers keeps the order of the input, where Python's sets have none.
func keepMembers(c *call) Value {
	other := c.arg(0, "b", nil)
	if list, ok := other.([]Value); ok {
		c.need(len(list)*len(c.items()) <= maxComparisons)
	}
	return c.keep(unique(c.items(), itself), func(item Value) Value {
		return FromCondition(negatedIf(c.name == "difference", In(item, other)))
	})
}

// keep returns the items that pass a test, as a Choice of lists if it leaves a few undecided.
func (c *call) keep(items []Value, test func(Value) Value) Value {
	var candidates, verdicts []Value
	open := 0
	for _, item := range items {
		if c.failed {
			return nil
		}
		if passes := Truth(test(item)); passes != graph.Never {
			candidates, verdicts = append(candidates, item), append(verdicts, FromCondition(passes))
			open += oneIf(passes != graph.Always)
			c.need(open <= maxUndecidedItems)
		}
	}
	return Lift(verdicts, func(verdicts []Value) Value {
		kept := make([]Value, 0, len(candidates))
		for i, item := range candidates {
			if verdicts[i] != false {
				kept = append(kept, item)
			}
		}
		return kept
	})
}

func selection(c *call) Value {
	args, path := c.args, Value(nil)
	if c.name == "selectattr" || c.name == "rejectattr" {
		if !c.need(len(c.positional()) > 0) {
			return nil
		}
		args, path = args[1:], args[0]
	}
	name := "truthy"
	if len(args) > len(c.keywords) {
		name, args = shortName(c.known(args[0])), args[1:]
	}
	if tests[name] == nil {
		return c.uncomputed()
	}
	rejects := c.name[0] == 'r'
	return c.keep(c.looseItems(), func(item Value) Value {
		if path != nil {
			item = attrPath(item, path)
		}
		passes := Truth(apply(tests, " is ", name, append([]Value{item}, args...), c.keywords))
		return FromCondition(negatedIf(rejects, passes))
	})
}

// looseItems takes None as an empty list, as map and select do.
func (c *call) looseItems() []Value {
	if c.value == nil {
		return nil
	}
	return c.items()
}

func mapFilter(c *call) Value {
	var each func(Value) Value
	if len(c.positional()) == 0 {
		each = c.attributeGetter(c.arg(-1, "attribute", nil), c.arg(-1, "default", nil))
	} else {
		name := shortName(c.known(c.args[0]))
		if filters[name] == nil {
			return c.uncomputed()
		}
		each = func(item Value) Value {
			return apply(filters, "|", name, append([]Value{item}, c.args[1:]...), c.keywords)
		}
	}
	items := c.looseItems()
	results, size := make([]Value, len(items)), 0
	for i, item := range items {
		results[i] = each(item)
		if size += sizeOf(results[i]); size > 4*maxTextLength {
			return tooLarge(c.operands()...)
		}
	}
	return c.reshaped(results)
}

// sizeOf estimates the bytes that making a value took.
func sizeOf(v Value) int {
	switch v := v.(type) {
	case string:
		return len(v)
	case []Value:
		return 16 * len(v)
	case *Dict:
		return 32 * v.Len()
	case *Unknown:
		return maxTextLength * oneIf(v.exhausted)
	}
	return 0
}

func (c *call) attributeGetter(path, fallback Value) func(Value) Value {
	c.need(path != nil)
	return func(item Value) Value {
		if fallback == nil {
			return attrPath(item, path)
		}
		return Map(attrPath(item, path), func(v Value) Value { return withDefault(v, fallback, false) })
	}
}

func groupBy(c *call) Value {
	get := c.attributeGetter(c.arg(0, "attribute", nil), c.arg(1, "default", nil))
	fold := sortKey(c.flag(2, "case_sensitive", false), nil)
	key := func(item Value) Value { return fold(get(item)) }
	groups := []Value{}
	for rest := c.sorted(c.items(), key, false); len(rest) > 0 && !c.failed; {
		count := 1
		for count < len(rest) && same(key(rest[count]), key(rest[0])) {
			count++
		}
		groups, rest = append(groups, []Value{get(rest[0]), rest[:count:count]}), rest[count:]
	}
	return groups
}
