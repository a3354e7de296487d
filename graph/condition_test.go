package graph

import (
	"math/rand/v2"
	"strconv"
	"testing"
)

func TestMeet(t *testing.T) {
	family, release := Symbol(Input, "family"), Symbol(Input, "release")
	tls, debug, seen := Truthy(Symbol(Input, "tls")), Truthy(Symbol(Input, "debug")), Truthy(Symbol(Observed, "rc"))
	debian, redHat := Equals(family, "Debian"), Equals(family, "RedHat")
	for name, test := range map[string]struct {
		a, b *Condition
		want Overlap
	}{
		"always":             {nil, nil, Overlaps},
		"never":              {nil, Never, Disjoint},
		"one unknown":        {nil, tls, Overlaps},
		"opposites":          {tls, Not(tls), Disjoint},
		"unrelated":          {tls, debug, MayOverlap},
		"narrower":           {And(tls, debug), tls, Overlaps},
		"two constants":      {debian, redHat, Disjoint},
		"letter case":        {debian, Not(Equals(family, "debian")), Disjoint},
		"one subject":        {Not(debian), Not(redHat), Overlaps},
		"alternatives":       {Or(debian, redHat), Equals(family, "Suse"), Disjoint},
		"false is not true":  {Equals(family, "False"), Truthy(family), Disjoint},
		"versions":           {Below(release, "9.10"), Not(Below(release, "9.9")), Overlaps},
		"versions apart":     {Below(release, "9.9"), Not(Below(release, "9.10")), Disjoint},
		"trailing zero":      {Equals(release, "8"), Below(release, "8.0"), Disjoint},
		"pinched":            {And(AtMost(release, "8"), Not(Below(release, "8"))), Not(Equals(release, "8")), Disjoint},
		"zero is not above":  {Not(Truthy(release)), Not(AtMost(release, "0")), Disjoint},
		"observed":           {seen, nil, MayOverlap},
		"observed opposites": {seen, Not(seen), Disjoint},
		"observed or not":    {Or(seen, tls), tls, Overlaps},
		"only in check mode": {Truthy(CheckMode), nil, Disjoint},
		"in a real run":      {Not(Truthy(CheckMode)), tls, Overlaps},
	} {
		if Meet(test.a, test.b) != test.want || Meet(test.b, test.a) != test.want {
			t.Errorf("%s: got %d, want %d", name, Meet(test.a, test.b), test.want)
		}
	}
}

// A formula is a condition with its truth in every world.
type formula struct {
	*Condition
	holds [worlds]bool
}

// A world gives values to three flags and to a number from 1 to 9. Tests name even numbers only, so that there is
// one in every gap between them.
const worlds = 8 * 9

var (
	flags  = []string{Symbol(Input, "a"), Symbol(Input, "b"), Symbol(Input, "c")}
	number = Symbol(Input, "n")
)

func tabulate(c *Condition, holds func(world int) bool) formula {
	f := formula{Condition: c}
	for world := range worlds {
		f.holds[world] = holds(world)
	}
	return f
}

func randomTest(random *rand.Rand) formula {
	flag, limit := random.IntN(3), 2+2*random.IntN(4)
	switch random.IntN(6) {
	case 0:
		return tabulate(Equals(number, strconv.Itoa(limit)), func(w int) bool { return w/8+1 == limit })
	case 1:
		return tabulate(Below(number, strconv.Itoa(limit)), func(w int) bool { return w/8+1 < limit })
	case 2:
		return tabulate(AtMost(number, strconv.Itoa(limit)), func(w int) bool { return w/8+1 <= limit })
	}
	return tabulate(Truthy(flags[flag]), func(w int) bool { return w>>flag&1 == 1 })
}

func randomFormula(random *rand.Rand, depth int) formula {
	if depth == 0 {
		return randomTest(random)
	}
	a, b := randomFormula(random, depth-1), randomFormula(random, random.IntN(depth))
	switch random.IntN(3) {
	case 0:
		return tabulate(Not(a.Condition), func(w int) bool { return !a.holds[w] })
	case 1:
		return tabulate(Or(a.Condition, b.Condition), func(w int) bool { return a.holds[w] || b.holds[w] })
	}
	return tabulate(And(a.Condition, b.Condition), func(w int) bool { return a.holds[w] && b.holds[w] })
}

func somewhere(holds func(world int) bool) bool { return tabulate(nil, holds).holds != [worlds]bool{} }

func TestSolverAgreesWithBruteForce(t *testing.T) {
	compareWithBruteForce(t, rand.New(rand.NewPCG(3, 4)), 10000, 6)
}

// FuzzSolver takes the seed of some formulas.
func FuzzSolver(f *testing.F) {
	f.Add(uint64(1), uint64(2))
	f.Fuzz(func(t *testing.T, a, b uint64) { compareWithBruteForce(t, rand.New(rand.NewPCG(a, b)), 20, 7) })
}

func compareWithBruteForce(t *testing.T, random *rand.Rand, rounds, depth int) {
	meanings := map[uint64][worlds]bool{}
	given := Given(map[string]bool{flags[0]: false, flags[1]: true})
	for i := range rounds {
		a, b := randomFormula(random, random.IntN(depth)), randomFormula(random, random.IntN(depth))
		if meaning, seen := meanings[a.ID()]; seen && meaning != a.holds {
			t.Fatalf("round %d: two meanings share an id", i)
		}
		meanings[a.ID()] = a.holds
		together := somewhere(func(w int) bool { return a.holds[w] && b.holds[w] })
		if got := Meet(a.Condition, b.Condition); (got != Disjoint) != together || got != Meet(b.Condition, a.Condition) {
			t.Fatalf("round %d: Meet gives %d, but brute force %v", i, got, together)
		}
		if a.Implies(b.Condition) && somewhere(func(w int) bool { return a.holds[w] && !b.holds[w] }) {
			t.Fatalf("round %d: Implies is wrong", i)
		}
		if (solve(a.Assuming(flags[0], true)) == yes) != somewhere(func(w int) bool { return a.holds[w|1] }) {
			t.Fatalf("round %d: Assuming is wrong", i)
		}
		if (solve(given(a.Condition)) == yes) != somewhere(func(w int) bool { return a.holds[w&^1|2] }) {
			t.Fatalf("round %d: Given is wrong", i)
		}
	}
}

func TestHugeFormulaIsNeverTakenToHold(t *testing.T) {
	var all *Condition
	for i := range 2 * maxFormulaSize {
		all = And(all, Truthy(Symbol(Input, strconv.Itoa(i))))
	}
	if got := Meet(Not(all), nil); got != MayOverlap {
		t.Errorf("its negation gives %d", got)
	}
	if got := Meet(Not(all), all); got == Overlaps {
		t.Error("it overlaps its negation")
	}
	if got := Meet(all, all); got != Overlaps {
		t.Errorf("with itself it gives %d", got)
	}
}

func TestFormulasStaySmallHoweverTheyAreBuilt(t *testing.T) {
	var chain *Condition
	for i := range 5000 {
		either := Or(Truthy(Symbol(Input, "a", strconv.Itoa(i))), And(chain, Truthy(Symbol(Input, "b", strconv.Itoa(i)))))
		if chain = And(chain, Not(either)); chain != nil && chain.size > maxConjunctionSize {
			t.Fatalf("round %d: the size is %d", i, chain.size)
		}
	}
	if !chain.IsUndecidable() || Meet(chain, nil) == Overlaps {
		t.Error("an abridged formula must be undecidable, and never be taken to hold")
	}
}

func TestManyPlainTestsAreSolved(t *testing.T) {
	var all *Condition
	for i := range maxSolverSteps + 100 {
		all = And(all, Not(Equals(number, strconv.Itoa(i))))
	}
	if all.IsUndecidable() || Meet(all, nil) != Overlaps {
		t.Error("the solver gave up on tests that leave it no choice")
	}
}
