package jinja

import "slices"

func flatten(c *call) Value {
	levels := min(c.integer(0, "levels", maxNesting), maxNesting)
	flat := c.flatten([]Value{}, c.items(), levels, c.flag(1, "skip_nulls", true))
	// An unknown item may be a list of any length.
	c.need(!slices.ContainsFunc(flat, func(v Value) bool { return !isScalar(v) && asUnknown(v) != nil }))
	return flat
}

func (c *call) flatten(flat, items []Value, levels int, skipNulls bool) []Value {
	for _, item := range items {
		if c.visits++; !c.need(c.visits < maxVisits) {
			break
		}
		if inner, isList := item.([]Value); isList && levels > 0 {
			flat = c.flatten(flat, inner, levels-1, skipNulls)
		} else if !skipNulls || item != nil && item != "None" && item != "null" {
			flat = append(flat, item)
		}
	}
	return flat
}

func (c *call) operandLists() [][]Value {
	return mapped(append([]Value{c.value}, c.positional()...), c.list)
}

func longest(lists [][]Value) int {
	count := 0
	for _, list := range lists {
		count = max(count, len(list))
	}
	return count
}

func zipped(lists [][]Value, count int, fill Value) Value {
	if count*len(lists) > maxVisits {
		return tooLarge(count, lists[0])
	}
	rows := make([]Value, count)
	for i := range rows {
		row := slices.Repeat([]Value{fill}, len(lists))
		for j, list := range lists {
			if i < len(list) {
				row[j] = list[i]
			}
		}
		rows[i] = row
	}
	return rows
}

func product(lists [][]Value) Value {
	rows := []Value{[]Value{}}
	for _, list := range lists {
		if len(rows)*len(list)*len(lists) > maxVisits {
			return tooLarge(rows, list)
		}
		longer := make([]Value, 0, len(rows)*len(list))
		for _, row := range rows {
			for _, item := range list {
				longer = append(longer, add(row, []Value{item}))
			}
		}
		rows = longer
	}
	return rows
}

func (c *call) subelements(parents, path Value, skipMissing bool) Value {
	if d, ok := parents.(*Dict); ok {
		parents = d.values
	}
	pairs := []Value{}
	for _, parent := range c.list(parents) {
		children := attrPath(parent, path)
		if is[Undefined](children) && skipMissing {
			continue
		}
		list, isList := children.([]Value)
		if !c.need(isList && len(pairs) <= maxListLength) {
			return nil
		}
		for _, child := range list {
			pairs = append(pairs, []Value{parent, child})
		}
	}
	return pairs
}
