package graph

import "testing"

// The statements of a firewall rule nest many levels deep.
func TestCompareFinishesOnDeepMaps(t *testing.T) {
	nested := func(leaf string) Value {
		v := Text(leaf)
		for range 100 {
			v = Map(map[string]Value{"statement": v})
		}
		return v
	}
	if Compare(nested("block"), nested("block")) != Same || Compare(nested("block"), nested("count")) != Different {
		t.Error("the leaves do not decide")
	}
}
