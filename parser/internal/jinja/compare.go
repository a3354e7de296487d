package jinja

import (
	"slices"
	"strings"

	"github.com/driftvet/driftvet/graph"
)

// Truth returns the condition that Python takes a value as true.
func Truth(v Value) *graph.Condition {
	switch v := v.(type) {
	case nil:
		return graph.Never
	case bool, int, float64:
		n, _ := number(v)
		return graph.If(n != 0)
	case string:
		return textTruth(v)
	case []Value:
		return graph.If(len(v) > 0)
	case *Dict:
		return graph.If(v.Len() > 0)
	case *Choice:
		return v.holds(Truth)
	}
	switch u := asUnknown(v); {
	case u == nil || u.nonEmpty:
		return graph.Always
	case u.lengthOf != nil:
		return Truth(u.lengthOf)
	default:
		return graph.Truthy(u.tested())
	}
}

func textTruth(text string) *graph.Condition {
	some := graph.Never
	for piece, variability := range graph.Pieces(text) {
		if variability == graph.Constant {
			return graph.Always
		}
		some = graph.Or(some, graph.Truthy(piece))
	}
	return some
}

// BoolOf returns the condition that Ansible's bool filter takes a value as true.
func BoolOf(v Value) *graph.Condition {
	switch v := v.(type) {
	case *Choice:
		return v.holds(BoolOf)
	case string:
		if !graph.Known(v) {
			return graph.Truthy(v)
		}
		return graph.If(slices.Contains([]string{"yes", "on", "true", "1"}, strings.ToLower(v)))
	case *Unknown:
		if v.nonEmpty { // a list
			return graph.Never
		}
		return Truth(v)
	case Undefined, *Deferred:
		return Truth(v)
	}
	n, _ := number(v)
	return graph.If(n == 1)
}

// definedness returns the condition of "is defined".
func definedness(v Value) *graph.Condition {
	switch v := v.(type) {
	case Undefined:
		return graph.Never
	case *Choice:
		return v.holds(definedness)
	case *Unknown:
		if v.MaybeUndefined {
			// Nothing says that a host on which it is missing exists.
			return graph.Or(Truth(v), graph.Truthy(uncomputed(nameOf(v)+" is defined", v).Symbol))
		}
		return graph.If(!v.undefined)
	}
	return graph.Always
}

func number(v Value) (float64, bool) {
	switch v := v.(type) {
	case bool:
		return float64(oneIf(v)), true
	case int:
		return float64(v), true
	case float64:
		return v, true
	}
	return 0, false
}

// Equal returns the condition of a == b.
func Equal(a, b Value) *graph.Condition { return equal(a, b, new(int)) }

func equal(a, b Value, visits *int) *graph.Condition {
	if *visits++; *visits > maxVisits {
		return graph.Truthy(outOfSteps.Symbol)
	}
	if x, ok := a.(string); ok {
		if y, ok := b.(string); ok {
			return equalTexts(x, y)
		}
	}
	if isChoice(b) {
		a, b = b, a
	}
	if choice, ok := a.(*Choice); ok {
		return choice.holds(func(a Value) *graph.Condition { return equal(a, b, visits) })
	}
	switch x, y := asUnknown(a), asUnknown(b); {
	case x != nil && y != nil:
		return equalTexts(x.Symbol, y.Symbol)
	case x != nil:
		return x.equal(b)
	case y != nil:
		return y.equal(a)
	}
	return equalShapes(a, b, visits)
}

func equalShapes(a, b Value, visits *int) *graph.Condition {
	switch a := a.(type) {
	case []Value:
		b, ok := b.([]Value)
		all := graph.If(ok && len(a) == len(b))
		for i := 0; i < len(a) && all != graph.Never; i++ {
			all = graph.And(all, equal(a[i], b[i], visits))
		}
		return all
	case *Dict:
		b, ok := b.(*Dict)
		if ok && (a.open || b.open) && !same(a, b) {
			return undecided("==", a, b)
		}
		all := graph.If(ok && a.Len() == b.Len())
		for i := 0; i < a.Len() && all != graph.Never; i++ {
			other, found := b.Get(a.keys[i])
			all = graph.And(graph.If(found), graph.And(all, equal(a.values[i], other, visits)))
		}
		return all
	}
	if a == b {
		return graph.Always
	}
	x, isNumber := number(a)
	y, bothNumbers := number(b)
	return graph.If(isNumber && bothNumbers && x == y && (!is[int](a) || !is[int](b)))
}

func (u *Unknown) equal(other Value) *graph.Condition {
	if n, isNumber := number(other); isNumber && n == 0 && u.lengthOf != nil {
		return graph.Not(Truth(u))
	}
	switch other.(type) {
	case nil:
		return graph.And(graph.Not(Truth(u)), undecided(nameOf(u)+" is none", u))
	case Omit:
		return graph.Never
	case []Value, *Dict:
		if Truth(other) == graph.Never {
			return graph.Not(Truth(u))
		}
		return undecided(nameOf(u)+" ==", u, other)
	}
	switch constant := Text(other); {
	case !graph.Known(constant):
		return equalTexts(u.Symbol, constant)
	case len(u.Domain) > 0 && !slices.Contains(u.Domain, constant):
		return graph.Never
	case u.lengthOf != nil:
		return graph.And(Truth(u), graph.Equals(u.tested(), constant))
	default:
		return graph.Equals(u.tested(), constant)
	}
}

func equalTexts(a, b string) *graph.Condition {
	if a == b {
		return graph.Always
	}
	if graph.Known(a) {
		a, b = b, a
	}
	if graph.Known(a) {
		return graph.Never
	}
	prefix, suffix := knownEnds(a)
	if graph.Known(b) {
		rest, starts := strings.CutPrefix(b, prefix)
		rest, ends := strings.CutSuffix(rest, suffix)
		if !starts || !ends {
			return graph.Never
		}
		return graph.Equals(a[len(prefix):len(a)-len(suffix)], rest)
	}
	otherPrefix, otherSuffix := knownEnds(b)
	if !strings.HasPrefix(prefix, otherPrefix) && !strings.HasPrefix(otherPrefix, prefix) ||
		!strings.HasSuffix(suffix, otherSuffix) && !strings.HasSuffix(otherSuffix, suffix) {
		return graph.Never
	}
	// Two unknowns are not taken to coincide.
	return graph.Truthy(uncomputed("==", min(a, b), max(a, b)).Symbol)
}

func negatedIf(negates bool, c *graph.Condition) *graph.Condition {
	if negates {
		return graph.Not(c)
	}
	return c
}
