package terraform

import (
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/driftvet/driftvet/graph"
)

type entry struct {
	key, value value
}

// entriesOf returns the members of a collection in Terraform's order, if they can be listed.
func entriesOf(collection value) ([]entry, bool) {
	var entries []entry
	if fields, ok := fieldsOf(collection); ok {
		for _, name := range fields.keys() {
			entries = append(entries, entry{name, fields[name]})
		}
		return entries, true
	}
	items, ok := itemsOf(collection)
	for i, item := range items {
		if is[set](collection) {
			entries = append(entries, entry{item, item})
		} else {
			entries = append(entries, entry{float64(i), item})
		}
	}
	return entries, ok
}

// isCollection reports whether a value is or may be a collection.
func isCollection(v value) bool {
	return v != nil && !is[string](v) && !is[float64](v) && !is[bool](v) && !is[failure](v)
}

// anyMember returns symbols for one member of a collection that cannot be listed. Loops over the same collection get
// the same symbols: whichever member one of them meets, the other meets it too.
func anyMember(collection value) (key, member value) {
	if f, ok := collection.(family); ok {
		return f.key, f.member
	}
	whole, ok := symbolOf(collection)
	if !ok {
		whole = derive("map", collection)
	}
	key = string(derivePart("each.key", whole))
	return key, whole.part(key)
}

// nonEmpty returns the condition that a collection which cannot be listed has a member.
func nonEmpty(collection value) *graph.Condition { return less(0.0, derivePart("length", collection)) }

// A yield is what one turn of a for expression gives, and the condition of its if clause.
type yield struct {
	entry
	when *graph.Condition
}

func (e env) iterate(expr *hclsyntax.ForExpr, member entry) (y yield, ok bool) {
	e = e.with(expr.ValVar, member.value)
	if expr.KeyVar != "" {
		e = e.with(expr.KeyVar, member.key)
	}
	if expr.CondExpr != nil {
		condition := e.eval(expr.CondExpr)
		if is[failure](condition) {
			return y, false
		}
		if y.when = e.truth(condition); y.when == graph.Never {
			return y, true
		}
	}
	y.value = e.under(y.when, func() value {
		if expr.KeyExpr != nil {
			if y.key, ok = keyOf(e.eval(expr.KeyExpr)); !ok {
				return failure{}
			}
		}
		return e.eval(expr.ValExpr)
	})
	if is[failure](y.value) && y.when != graph.Always {
		y.value = e.mayFail(e.opaque("element"))
	}
	return y, !is[failure](y.value)
}

func (e env) loop(expr *hclsyntax.ForExpr, collection value) value {
	if !isCollection(collection) {
		return failure{}
	}
	members, listed := entriesOf(collection)
	if !listed {
		key, member := anyMember(collection)
		y, ok := e.iterate(expr, entry{key, member})
		switch {
		case !ok:
			return e.mayFail(e.opaque("for"))
		case y.when == graph.Never:
			return collect(expr, nil)
		}
		return e.mayFail(derive("for", derivePart("source", collection), y.key, y.value, boolean(y.when), expr.Group))
	}
	var yields []yield
	for _, member := range members {
		y, ok := e.iterate(expr, member)
		switch {
		case !ok:
			return failure{}
		case e.steps > maxSteps:
			return e.overBudget(stepLimit)
		case y.when != graph.Never:
			yields = append(yields, y)
		}
	}
	return e.collectUnder(expr, yields)
}

// collectUnder makes one option for each way in which the undecided if clauses can turn out.
func (r *run) collectUnder(expr *hclsyntax.ForExpr, yields []yield) value {
	var tests []value
	position := map[uint64]int{}
	for _, y := range yields {
		if _, seen := position[y.when.ID()]; !seen {
			position[y.when.ID()] = len(tests)
			tests = append(tests, boolean(y.when))
		}
	}
	return r.spread(tests, func(outcomes []value) value {
		if slices.ContainsFunc(outcomes, is[unknown]) {
			return r.opaque("for")
		}
		return collect(expr, slices.DeleteFunc(slices.Clone(yields), func(y yield) bool {
			return outcomes[position[y.when.ID()]] == false
		}))
	})
}

func collect(expr *hclsyntax.ForExpr, yields []yield) value {
	if expr.KeyExpr == nil {
		items := make(list, len(yields))
		for i, y := range yields {
			items[i] = y.value
		}
		return items
	}
	fields := make(object, len(yields))
	for _, y := range yields {
		key, _ := y.key.(string)
		old, isDuplicate := fields[key]
		switch group, _ := old.(list); {
		case expr.Group:
			fields[key] = append(group, y.value)
		case isDuplicate:
			return failure{}
		default:
			fields[key] = y.value
		}
	}
	return fields
}
