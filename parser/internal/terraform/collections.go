package terraform

import (
	"slices"

	"github.com/rivo/uniseg"

	"github.com/driftvet/driftvet/graph"
)

// notListed is the result of a function that needs the members of v and cannot have them.
func notListed(v value) value {
	if isCollection(v) {
		return undecided{}
	}
	return failure{}
}

func length(_ *run, args []value) value {
	if text, ok := args[0].(string); ok {
		if !graph.Known(text) {
			return undecided{}
		}
		return float64(uniseg.GraphemeClusterCount(text))
	}
	if items, ok := itemsOf(args[0]); ok {
		return float64(len(items))
	}
	if fields, ok := fieldsOf(args[0]); ok {
		return float64(len(fields))
	}
	return notListed(args[0])
}

func concat(_ *run, args []value) value {
	joined := list{}
	for _, arg := range args {
		items, ok := itemsOf(arg)
		if !ok {
			return notListed(arg)
		}
		joined = append(joined, items...)
	}
	return joined
}

// merge keeps the entries that follow an unknown map, since nothing can override them.
func merge(_ *run, args []value) value {
	merged := object{}
	for _, arg := range args {
		if arg == nil {
			continue
		}
		if !isCollection(arg) {
			return failure{}
		}
		fields, isListed := fieldsOf(arg)
		if !isListed {
			whole := derive("map", arg)
			if rest, isOpen := fields[otherKeys]; isOpen {
				whole = derive("map", rest)
			}
			for name, field := range merged {
				merged[name] = derive("merge(...)", field, whole, name)
			}
			merged[otherKeys] = derive("merge(...)", merged[otherKeys], whole)
		}
		for name, field := range fields {
			if name != otherKeys {
				merged[name] = field
			}
		}
	}
	return merged
}

func lookup(r *run, args []value) value {
	if !isCollection(args[0]) {
		return failure{}
	}
	if len(args) == 2 {
		return r.index(args[0], args[1])
	}
	found, exists := r.attempt(func() value { return r.index(args[0], args[1]) })
	return r.either(exists, func() value { return found }, func() value { return args[2] })
}

func project(part func(entry) value) func(*run, []value) value {
	return func(_ *run, args []value) value {
		entries, ok := entriesOf(args[0])
		if !ok {
			return notListed(args[0])
		}
		parts := make(list, len(entries))
		for i, e := range entries {
			parts[i] = part(e)
		}
		return parts
	}
}

func zipmap(_ *run, args []value) value {
	keys, hasKeys := itemsOf(args[0])
	values, hasValues := itemsOf(args[1])
	if !hasKeys || !hasValues {
		return undecided{}
	}
	fields := object{}
	for i, key := range keys {
		name, ok := keyOf(key)
		if !ok || len(keys) != len(values) {
			return failure{}
		}
		fields[name] = values[i]
	}
	return fields
}

func contains(r *run, args []value) value {
	items, ok := itemsOf(args[0])
	if !ok {
		return notListed(args[0])
	}
	when := graph.Never
	for _, item := range items {
		when = graph.Or(when, r.truth(r.each(item, func(item value) value { return boolean(equal(item, args[1])) })))
	}
	return boolean(when)
}

func element(_ *run, args []value) value {
	items, isList := itemsOf(args[0])
	i, isNumber := numberOf(args[1])
	switch {
	case isList && len(items) == 0:
		return failure{}
	case isList && len(items) == 1:
		return items[0]
	case isList && isNumber && isExact(i):
		return items[(int(i)%len(items)+len(items))%len(items)]
	}
	return undecided{}
}

func slice(_ *run, args []value) value {
	items, isList := itemsOf(args[0])
	from, hasFrom := numberOf(args[1])
	to, hasTo := numberOf(args[2])
	switch {
	case !isList || !hasFrom || !hasTo:
		return undecided{}
	case from < 0 || to < from || to > float64(len(items)):
		return failure{}
	}
	return list(items[int(from):int(to)])
}

func one(_ *run, args []value) value {
	switch items, ok := itemsOf(args[0]); {
	case !ok:
		return notListed(args[0])
	case len(items) == 0:
		return nil
	case len(items) == 1:
		return items[0]
	}
	return failure{}
}

func coalesceList(_ *run, args []value) value {
	for _, arg := range args {
		if items, ok := itemsOf(arg); len(items) > 0 {
			return list(items)
		} else if !ok && arg != nil {
			return notListed(arg)
		}
	}
	return failure{}
}

// onItems applies an operation to every combination of the options among a list's items.
func onItems(r *run, v value, operation func(items []value) value) value {
	items, ok := itemsOf(v)
	if !ok {
		return notListed(v)
	}
	return r.spread(slices.Clone(items), operation)
}

func compact(r *run, args []value) value {
	return onItems(r, args[0], func(items []value) value {
		kept := slices.DeleteFunc(slices.Clone(items), func(item value) bool { return item == nil || item == "" })
		if slices.ContainsFunc(kept, func(item value) bool { return equal(item, "") != graph.Never }) {
			return derive("compact(...)", kept...)
		}
		return list(kept)
	})
}

func flatten(r *run, args []value) value {
	return onItems(r, args[0], func(items []value) value {
		parts := make([]value, len(items))
		for i, item := range items {
			switch item.(type) {
			case list, set:
				parts[i] = flatten(r, []value{item})
			case unknown, family:
				return derive("flatten(...)", items...)
			default:
				parts[i] = list{item}
			}
		}
		return r.apply("concat", parts)
	})
}

func toList(_ *run, args []value) value {
	if items, ok := itemsOf(args[0]); ok {
		return list(items)
	}
	if args[0] == nil {
		return nil
	}
	return notListed(args[0])
}
