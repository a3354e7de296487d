package terraform

import (
	"cmp"
	"slices"
	"strings"
)

func distinct(_ *run, args []value) value {
	if items, ok := itemsOf(args[0]); ok {
		return list(withoutRepeats(items))
	}
	return notListed(args[0])
}

func withoutRepeats(items []value) []value {
	seen := make(map[string]bool, len(items))
	return slices.DeleteFunc(slices.Clone(items), func(item value) bool {
		id := identity(item)
		repeated := seen[id]
		seen[id] = true
		return repeated
	})
}

func setOf(items []value) set {
	members := withoutRepeats(items)
	slices.SortStableFunc(members, func(a, b value) int {
		if x, ok := a.(float64); ok {
			y, _ := b.(float64)
			return cmp.Compare(x, y)
		}
		x, _ := textOf(a)
		y, _ := textOf(b)
		return strings.Compare(x, y)
	})
	return members
}

func toSet(r *run, args []value) value {
	if args[0] == nil {
		return nil
	}
	return onItems(r, args[0], func(items []value) value { return setOf(items) })
}

func setUnion(r *run, args []value) value {
	if all := concat(r, args); is[list](all) {
		return toSet(r, []value{all})
	}
	return undecided{}
}

// setFilter keeps the members of the first set that are in all the others, or that are in none.
func setFilter(shared bool) func(*run, []value) value {
	return func(_ *run, args []value) value {
		if !isKnown(list(args)) {
			return undecided{}
		}
		first, _ := itemsOf(args[0])
		kept := setOf(first)
		for _, arg := range args[1:] {
			others, _ := itemsOf(arg)
			present := map[string]bool{}
			for _, other := range others {
				present[identity(other)] = true
			}
			kept = slices.DeleteFunc(kept, func(member value) bool { return present[identity(member)] != shared })
		}
		return kept
	}
}

func setProduct(r *run, args []value) value {
	rows := []list{nil}
	for _, arg := range args {
		items, ok := itemsOf(arg)
		if !ok {
			return notListed(arg)
		}
		if len(rows)*len(items)*len(args) > maxWeight {
			return r.overBudget(weightLimit)
		}
		var longer []list
		for _, row := range rows {
			for _, item := range items {
				longer = append(longer, append(slices.Clip(row), item))
			}
		}
		rows = longer
	}
	product := make(list, len(rows))
	for i, row := range rows {
		product[i] = row
	}
	return product
}
