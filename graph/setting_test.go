package graph

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func TestSetup(t *testing.T) {
	tls, cache, store := Setting{"tls", OffSwitch}, Setting{"cache", OffSwitch}, Setting{"store", OtherSetting}
	debian := Equals(Symbol(Input, "family"), "Debian")
	for name, test := range map[string]struct {
		when *Condition
		want Setup
	}{
		"on by default":         {Or(Not(tls.Changed()), cache.Changed()), nil},
		"a host may do":         {Or(tls.Changed(), debian), nil},
		"both":                  {And(tls.Changed(), cache.Changed()), Setup{{Setting: cache}, {Setting: tls}}},
		"the first of two":      {Or(tls.Changed(), cache.Changed()), Setup{{Setting: tls}}},
		"the one that is left":  {And(Or(tls.Changed(), cache.Changed()), Not(tls.Changed())), Setup{{Setting: cache}}},
		"a word keeps its case": {And(store.Changed(), Equals(store.Symbol(), "Redis")), Setup{{store, "Redis"}}},
	} {
		if got, ok := test.when.Setup(); !ok || !slices.Equal(got, test.want) {
			t.Errorf("%s: got %v, %t; want %v", name, got, ok, test.want)
		}
	}
}

// A setup is found just where one exists, and none of its settings can be spared.
func TestSetupAgreesWithTryingAll(t *testing.T) {
	settings := []Setting{{"a", OffSwitch}, {"b", OnSwitch}, {"c", OffSwitch}, {"d", OtherSetting}}
	random := rand.New(rand.NewPCG(1, 2))
	var formula func(depth int) *Condition
	formula = func(depth int) *Condition {
		switch kind := random.IntN(4); {
		case depth == 0:
			return settings[random.IntN(len(settings))].Changed()
		case kind == 0:
			return Not(formula(depth - 1))
		case kind == 1:
			return Or(formula(depth-1), formula(depth-1))
		}
		return And(formula(depth-1), formula(depth-1))
	}
	for range 2000 {
		when := formula(4)
		found, ok := when.Setup()
		if ok && when.In(found) != Always {
			t.Fatalf("%s does not hold in %v", when, found)
		}
		for bits := range 1 << len(settings) {
			var other Setup
			for i, setting := range settings {
				if bits>>i&1 == 1 {
					other = append(other, Change{Setting: setting})
				}
			}
			isSmaller := len(other) < len(found) && len(found.With(other)) == len(found)
			if when.In(other) == Always && (!ok || isSmaller) {
				t.Fatalf("%s holds in %v, and Setup gives %v, %t", when, other, found, ok)
			}
		}
	}
}

func TestALargeFormulaStaysExactForTheDefaults(t *testing.T) {
	some := Never
	for i := range 2 * maxFormulaSize {
		some = Or(some, And(Setting{string(rune('A' + i)), OffSwitch}.Changed(), Truthy(Symbol(Input, "fact"))))
	}
	if got := Not(some).In(nil); got != Always {
		t.Errorf("with no setting changed, none of them holds when %s", got)
	}
}
