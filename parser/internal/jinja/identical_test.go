package jinja

import (
	"testing"

	"github.com/driftvet/driftvet/graph"
)

func TestIdenticalLooksPastTheSymbol(t *testing.T) {
	nested := func(change func(*Unknown)) Value {
		u := NewUnknown(graph.Input, "groups")
		change(u)
		return DictOf("a", []Value{Either(graph.Truthy(graph.Symbol(graph.Input, "on")), u, 1)})
	}
	unchanged := func(*Unknown) {}
	if !Identical(nested(unchanged), nested(unchanged)) {
		t.Error("equal values that were made apart must be identical")
	}
	first, second := nested(unchanged), nested(unchanged)
	if QuickHash(first) != QuickHash(second) || QuickHash(first) == QuickHash(DictOf("a", []Value{1})) {
		t.Error("a quickHasher must follow the value, not its address")
	}
	for name, change := range map[string]func(*Unknown){
		"field":           func(u *Unknown) { u.Field = func(Value) (Value, bool) { return nil, false } },
		"fields":          func(u *Unknown) { u.Fields = DictOf("changed", true) },
		"domain":          func(u *Unknown) { u.Domain = []string{"a"} },
		"maybe undefined": func(u *Unknown) { u.MaybeUndefined = true },
		"filled":          func(u *Unknown) { u.nonEmpty = true },
	} {
		if Identical(nested(unchanged), nested(change)) {
			t.Errorf("%s makes no difference", name)
		}
	}
}
