package jinja

import (
	"slices"
	"strings"

	"github.com/driftvet/driftvet/graph"
)

var listFilters = map[string]function{
	"list": func(c *call) Value {
		if u, ok := c.value.(*Unknown); ok {
			return u
		}
		return c.reshaped(c.items())
	},
	"first": func(c *call) Value { return c.end(0) },
	"last":  func(c *call) Value { return c.end(-1) },
	"join": func(c *call) Value {
		return joinWith(attributes(c.items(), c.arg(1, "attribute", nil)), Text(c.arg(0, "d", "")))
	},
	"reverse": func(c *call) Value {
		if isText(c.value) {
			return concatenate(reversed(c.items()))
		}
		return c.reshaped(reversed(c.items()))
	},
	"sort": func(c *call) Value {
		key := sortKey(c.flag(1, "case_sensitive", false), c.arg(2, "attribute", nil))
		return c.reshaped(c.sorted(c.items(), key, c.flag(0, "reverse", false)))
	},
	"min max": func(c *call) Value {
		key := sortKey(c.flag(0, "case_sensitive", false), c.arg(1, "attribute", nil))
		return Attr(c.sorted(c.items(), key, c.name == "max"), 0)
	},
	"sum": func(c *call) Value {
		total, items := c.arg(1, "start", 0), attributes(c.items(), c.arg(0, "attribute", nil))
		c.need(len(items) < 3 || !slices.ContainsFunc(items, isFloat)) // the rounding depends on Python's version
		for _, item := range items {
			total = lift2(total, item, func(a, b Value) Value { return arithmetic("+", a, b) })
		}
		return total
	},
	"unique": func(c *call) Value {
		return c.reshaped(unique(c.items(), sortKey(c.flag(0, "case_sensitive", false), c.arg(1, "attribute", nil))))
	},
	"flatten": func(c *call) Value {
		return liftShapes(c.items(), func(items []Value) Value { return c.on(items).run(flatten) })
	},
	"zip zip_longest": func(c *call) Value {
		lists := c.operandLists()
		count := longest(lists)
		for _, list := range lists {
			if c.name == "zip" {
				count = min(count, len(list))
			}
		}
		return zipped(lists, count, c.arg(-1, "fillvalue", nil))
	},
	"product": func(c *call) Value {
		c.need(len(c.keywords) == 0)
		return product(c.operandLists())
	},
	"batch": func(c *call) Value {
		batches, size, fill := []Value{}, c.integer(0, "linecount", 0), c.arg(1, "fill_with", nil)
		if !c.need(0 < size && size <= maxListLength) {
			return nil
		}
		for batch := range slices.Chunk(c.items(), size) {
			batches = append(batches, append(batch, slices.Repeat([]Value{fill}, (size-len(batch))*oneIf(fill != nil))...))
		}
		return batches
	},
	"subelements": func(c *call) Value {
		return c.subelements(c.value, c.arg(0, "subelements", nil), c.flag(1, "skip_missing", false))
	},

	"slice permutations combinations": (*call).fail,
}

// reshaped returns the result of a filter that keeps a list empty or filled, or else a symbol that says so.
func (c *call) reshaped(result []Value) Value {
	u := asUnknown(c.value)
	if u == nil {
		return result
	}
	c.failed = false
	reshaped := c.derive()
	reshaped.subject, reshaped.nonEmpty = u.tested(), u.nonEmpty
	if c.name != "map" {
		reshaped.Contains = func(member Value) (*graph.Condition, bool) { return In(member, u), true }
	}
	return reshaped
}

func (c *call) end(index int) Value {
	if d, ok := c.value.(*Dict); ok {
		return Attr(d.keys, index)
	}
	return Attr(c.value, index)
}

func attributes(items []Value, path Value) []Value {
	if path == nil {
		return items
	}
	return mapped(items, func(item Value) Value { return attrPath(item, path) })
}

func joinWith(items []Value, separator string) Value {
	parts := make([]Value, 0, 2*len(items))
	for i, item := range items {
		if i > 0 {
			parts = append(parts, separator)
		}
		parts = append(parts, item)
	}
	return liftText(parts, concatenate)
}

func reversed(items []Value) []Value {
	items = slices.Clone(items)
	slices.Reverse(items)
	return items
}

func sortKey(caseSensitive bool, attribute Value) func(Value) Value {
	return func(v Value) Value {
		if paths, ok := attribute.(string); ok && strings.Contains(paths, ",") {
			return mapped(strings.Split(paths, ","), func(path string) Value { return sortKey(caseSensitive, path)(v) })
		}
		if attribute != nil {
			v = attrPath(v, attribute)
		}
		if text, ok := v.(string); ok && !caseSensitive && graph.Known(text) {
			return strings.ToLower(text)
		}
		return v
	}
}

func (c *call) sorted(items []Value, key func(Value) Value, reverse bool) []Value {
	keyed := mapped(items, func(item Value) [2]Value { return [2]Value{key(item), item} })
	slices.SortStableFunc(keyed, func(a, b [2]Value) int {
		if c.failed {
			return 0
		}
		sign, ok := order(a[0], b[0])
		c.need(ok)
		return sign * (1 - 2*oneIf(reverse))
	})
	return mapped(keyed, func(pair [2]Value) Value { return pair[1] })
}

// unique takes different symbols to be different values.
func unique(items []Value, key func(Value) Value) []Value {
	kept, seen := []Value{}, map[uint64]bool{}
	for _, item := range items {
		if hash := hashOf(plainNumber(key(item))).hash; !seen[hash] {
			kept, seen[hash] = append(kept, item), true
		}
	}
	return kept
}
