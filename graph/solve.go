package graph

import "slices"

// An Overlap answers whether two conditions can hold together.
type Overlap int8

// The overlaps, from weakest to strongest.
const (
	// Disjoint conditions exclude each other, or are too large to tell.
	Disjoint Overlap = iota
	// MayOverlap needs another setting, two unrelated unknowns to coincide, or something that is only observed while running.
	MayOverlap
	// Overlaps holds on a host that can exist.
	Overlaps
)

// Meet tells whether a and b hold together on a real run, outside check mode. What needs a setting to be changed is no
// more than MayOverlap.
func Meet(a, b *Condition) Overlap { return meet(a, b, Input, nil) }

// MeetIfComputed is Meet where what is beyond the evaluator is taken for an input, and what both need to find is taken to
// be there. What only this finds is never certain.
func MeetIfComputed(a, b *Condition) Overlap { return MeetIfSteady(a, b, nil) }

// A Steadiness reports whether a test of an observed symbol turns out the same on the next run. isThere tells that the
// test needs the symbol to be true.
type Steadiness func(symbol string, isThere bool) bool

func (s Steadiness) keeps(test *atom, positive bool) bool {
	if s == nil || test.variability != Observed {
		return false
	}
	for piece, variability := range Pieces(test.subject) {
		if variability > Uncomputed && !s(piece, positive && test.kind == isTruthy) {
			return false
		}
	}
	return true
}

// MeetIfSteady is MeetIfComputed where the steady tests are taken for inputs too. The Steadiness may be nil.
func MeetIfSteady(a, b *Condition, isSteady Steadiness) Overlap {
	if a.Variability() > Uncomputed && b.Variability() > Uncomputed {
		a, b = a.onceFound(b), b.onceFound(a)
	}
	return meet(a, b, Uncomputed, isSteady)
}

// onceFound returns c where all is there that a part which other has too looks for.
func (c *Condition) onceFound(other *Condition) (rest *Condition) {
	for _, term := range c.conjuncts() {
		if other.Implies(term) {
			term = term.rewrite(observedSubjects, true, func(test *atom, positive bool) verdict {
				// To have found a version is to have found one above some limit.
				if isThere := test.kind == isTruthy || test.kind == isEqual; test.variability == Found && positive == isThere {
					return verdictOf(positive)
				}
				return unsettled
			})
		}
		rest = And(rest, term)
	}
	return rest
}

// meet takes symbols up to a variability to be fixed for a host.
func meet(a, b *Condition, fixed Variability, isSteady Steadiness) Overlap {
	if a == nil && b == nil {
		return Overlaps
	}
	if isSteady != nil {
		return overlapOf(a, b, fixed, isSteady)
	}
	return met.get(mix(mix(uint64(fixed), a.key()), b.key()), func() Overlap { return overlapOf(a, b, fixed, nil) })
}

var met recent[Overlap]

func overlapOf(a, b *Condition, fixed Variability, isSteady Steadiness) Overlap {
	if a.HasSettings() || b.HasSettings() {
		if usual := meet(a.In(nil), b.In(nil), fixed, isSteady); usual != Disjoint || solve(And(a, b).Assuming(CheckMode, false)) != yes {
			return usual
		}
		return MayOverlap
	}
	a, b = a.Assuming(CheckMode, false), b.Assuming(CheckMode, false)
	if solve(And(a, b)) != yes {
		return Disjoint
	}
	a, b = a.whateverVaries(fixed, isSteady), b.whateverVaries(fixed, isSteady)
	if solve(And(a, b)) != yes {
		return MayOverlap
	}
	if solve(And(a, Not(b))) == no || solve(And(b, Not(a))) == no || differInOneSubject(a, b) {
		return Overlaps
	}
	return MayOverlap
}

// Variability returns the greatest among the subjects of c.
func (c *Condition) Variability() Variability {
	if c == nil {
		return Constant
	}
	return c.variability
}

// IsUndecidable reports whether c is too large to reason about in full. Meet then may miss that it holds.
func (c *Condition) IsUndecidable() bool {
	const alwaysSolved = 8 // tests, which have fewer combinations than the solver has steps
	return c != nil && (c.abridged || c.size > alwaysSolved && solve(c) == unsettled)
}

// whateverVaries returns the part of c that holds however the values above a variability turn out.
func (c *Condition) whateverVaries(fixed Variability, isSteady Steadiness) *Condition {
	return c.rewrite(observedSubjects, true, func(test *atom, positive bool) verdict {
		if test.variability <= fixed || isSteady.keeps(test, positive) {
			return unsettled
		}
		return verdictOf(!positive)
	})
}

// CanHoldByInputs reports whether inputs alone can make c hold where another condition does.
func (c *Condition) CanHoldByInputs(given *Condition) bool {
	return solve(And(given, c.whateverVaries(Input, nil))) == yes
}

// NeedsObserved reports whether c plainly holds only if some subject that is no input turns out one way, other than those that
// isExempt accepts.
func (c *Condition) NeedsObserved(isExempt func(subject string) bool) bool {
	return Never == c.rewrite(observedSubjects, true, func(test *atom, positive bool) verdict {
		if test.variability <= Input || isExempt(test.subject) {
			return unsettled
		}
		return verdictOf(!positive)
	})
}

// Granting returns c where each test of what a run finds or observes turns out as c needs it, unless isDoubtful accepts
// the test: that one turns out the other way. isTrue tells that c needs the test to pass.
func (c *Condition) Granting(isDoubtful func(subject string, isTrue bool) bool) *Condition {
	return c.rewrite(observedSubjects, true, func(test *atom, positive bool) verdict {
		if test.variability <= Uncomputed {
			return unsettled
		}
		return verdictOf(positive != isDoubtful(test.subject, positive))
	})
}

func differInOneSubject(a, b *Condition) bool {
	subjects := map[string]bool{}
	for _, pair := range [][2]*Condition{{a, b}, {b, a}} {
		for _, term := range pair[0].conjuncts() {
			if !pair[1].Implies(term) {
				term.rewrite(allSubjects, true, func(test *atom, _ bool) verdict {
					subjects[test.subject] = true
					return unsettled
				})
			}
		}
	}
	return len(subjects) <= 1
}

type verdict int8

const (
	no        verdict = -1
	unsettled verdict = 0
	yes       verdict = 1
)

func verdictOf(truth bool) verdict {
	if truth {
		return yes
	}
	return no
}

const maxSolverSteps = 300

// solve tells whether anything satisfies c. Parts that share no subject are solved apart, so that their costs add up
// and do not multiply.
func solve(c *Condition) verdict {
	if c == Never {
		return no
	}
	return solved.get(c.key(), func() verdict { return solveApart(c) })
}

var solved, satisfied recent[verdict]

func solveApart(c *Condition) verdict {
	result := yes
	for rest := slices.Clone(c.conjuncts()); len(rest) > 0 && result != no; {
		size, subjects := 1, rest[0].subjects
		for i := 1; i < len(rest); i++ {
			if rest[i].subjects.meets(subjects) {
				subjects |= rest[i].subjects
				rest[size], rest[i] = rest[i], rest[size]
				size++
				i = size - 1
			}
		}
		if size > 1 || rest[0].atom == nil {
			part := conjunction(rest[:size])
			result = min(result, satisfied.get(part.key(), func() verdict { return satisfy(part) }))
		}
		rest = rest[size:]
	}
	return result
}

// satisfy tries each test both ways. It is unsettled past its step budget.
func satisfy(c *Condition) verdict {
	steps := 0
	// stack holds the conjuncts that are left at each depth.
	stack := make([]*Condition, 0, 4*len(c.terms)+8)
	var search func(given premises, conjuncts []*Condition, news subjectSet) verdict
	search = func(given premises, conjuncts []*Condition, news subjectSet) verdict {
		base := len(stack)
		defer func() { stack = stack[:base] }()
		for _, term := range conjuncts {
			found := unsettled
			if term.subjects.meets(news) {
				found = given.decide(term)
			}
			switch found {
			case no:
				return no
			case unsettled:
				stack = append(stack, term)
			case yes:
			}
		}
		open := stack[base:]
		if len(open) == 0 {
			return yes
		}
		if steps++; steps > maxSolverSteps {
			return unsettled
		}
		test := openTest(&given, slices.MinFunc(open, func(a, b *Condition) int { return int(a.size - b.size) }))
		first := search(given.with(test), open, test.subjects)
		if first == yes {
			return yes
		}
		return max(first, search(given.with(Not(test)), open, test.subjects))
	}
	// A test that is a conjunct by itself leaves no choice, and so costs no step.
	var forced premises
	for _, term := range c.conjuncts() {
		if term.atom != nil && forced.decide(term) == unsettled {
			forced = forced.with(term)
		}
	}
	return search(forced, c.conjuncts(), allSubjects)
}

// openTest returns a test that c still depends on, preferring one that is a conjunct by itself.
func openTest(given *premises, c *Condition) *Condition {
	for c.atom == nil {
		var next *Condition
		for _, term := range c.terms {
			if (next == nil || term.size < next.size) && given.decide(term) == unsettled {
				next = term
			}
		}
		c = next
	}
	return c
}
