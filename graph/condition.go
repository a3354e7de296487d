package graph

import (
	"hash/fnv"
	"hash/maphash"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
)

// A Condition is a formula over symbols. One that plainly holds is Always, and one that plainly cannot is Never.
type Condition struct {
	atom  *atom        // a test of one subject; nil for a conjunction
	terms []*Condition // the conjuncts
	// id ignores the order of terms and the letter case of constants, and shape does not.
	id, shape   uint64
	size        int32
	negated     bool
	variability Variability
	// abridged tells that a part was too large, and an opaque test stands for it.
	abridged bool
	// subjects has a bit for each subject, one for all that are more than inputs and one for all settings. Formulas that share no
	// subject say nothing about each other.
	subjects subjectSet
	// opposite is the negation, once it has been asked for.
	opposite atomic.Pointer[Condition]
}

type subjectSet uint64

const (
	observedSubjects subjectSet = 1 << 63
	settingSubjects  subjectSet = 1 << 62
	allSubjects                 = ^subjectSet(0)
)

// hashOf is the same in every process, so that the solver's limits fall in the same places.
func hashOf(subject string) uint32 {
	hash := fnv.New32a()
	_, _ = hash.Write([]byte(subject))
	return hash.Sum32()
}

func subjectBit(subject string) subjectSet { return bitOf(hashOf(subject)) }

// bitOf gives the facts that tell the kind of system one bit, since they say something about each other.
func bitOf(hash uint32) subjectSet {
	if platformFactWith(hash) != nil {
		return 1
	}
	return 1 << (hash % 62)
}

func (s subjectSet) meets(other subjectSet) bool {
	return s&other&^(observedSubjects|settingSubjects) != 0
}

type testKind byte

const (
	isTruthy testKind = iota
	isEqual
	isBelow
	isAtMost
)

type atom struct {
	subject string
	operand string
	// spelled is the operand of an equality, in its own letter case.
	spelled string
	// setting is set for the test of whether one is changed.
	setting     *Setting
	platform    *platformTest
	subjectHash uint32
	kind        testKind
	variability Variability
}

// Always is the condition that holds everywhere. It is nil, and so the default of every field.
var Always *Condition

// If returns Always or Never.
func If(holds bool) *Condition {
	if holds {
		return Always
	}
	return Never
}

// Never is the condition that cannot hold.
var Never = &Condition{negated: true, id: ^uint64(0), shape: ^uint64(0)}

// StatExists is the name of the symbols for whether stat found its path.
const StatExists = "stat.exists"

// CheckMode is the symbol for ansible_check_mode.
var CheckMode = Symbol(Input, "ansible_check_mode")

// A larger alternative or conjunction becomes one opaque test. Sizes count a shared part each time it occurs, so they
// bound every walk over a formula.
const (
	maxFormulaSize     = 150
	maxConjunctionSize = 4 * maxFormulaSize
)

// opaque returns what stands for a formula past a size: a test that is never sure to hold or to fail. One that tests
// settings is first narrowed to the setup that it needs, which keeps it exact for the repository's values.
func opaque(c *Condition, maxSize int) *Condition {
	if c.HasSettings() {
		setup, ok := c.Setup()
		if !ok {
			return Never
		}
		needs, rest := setup.Condition(), c.In(setup)
		if needs.Size()+rest.Size() > maxSize {
			rest = opaque(rest, maxSize)
		}
		if needs.Size() < maxSize {
			return And(needs, rest)
		}
	}
	variability := Observed
	if c.Variability() <= Found {
		variability = Uncomputed
	}
	test := newTest(Symbol(variability, "condition", strconv.FormatUint(c.ID(), 32)), isTruthy, "")
	test.abridged, test.shape = true, mix(test.shape, 1)
	return test
}

// Truthy returns the condition that subject, text with symbols, is neither empty, zero nor false.
func Truthy(subject string) *Condition {
	return tests.get(maphash.String(seed, subject), func() *Condition { return newTest(subject, isTruthy, "") })
}

var tests recentConditions

// Equals returns the condition that subject is this constant. Letter case is ignored, so that a fact and its
// lower-cased spelling are one subject.
func Equals(subject, constant string) *Condition {
	lowered := strings.ToLower(constant)
	switch lowered {
	case "true":
		return Truthy(subject)
	case "false", "":
		return Not(Truthy(subject))
	}
	spelling := maphash.String(seed, constant)
	return tests.get(mix(maphash.String(seed, subject), spelling), func() *Condition {
		c := newTest(subject, isEqual, lowered)
		c.atom.spelled, c.shape = constant, mix(c.shape, spelling)
		return c
	})
}

// Below returns the condition that subject is less than limit, a number or a dotted version.
func Below(subject, limit string) *Condition { return newTest(subject, isBelow, limit) }

// AtMost returns the condition that subject is no more than limit, a number or a dotted version.
func AtMost(subject, limit string) *Condition { return newTest(subject, isAtMost, limit) }

func newTest(subject string, kind testKind, operand string) *Condition {
	hash := fnv.New64a()
	_, _ = hash.Write([]byte(subject))
	_, _ = hash.Write([]byte{byte(kind)})
	_, _ = hash.Write([]byte(operand))
	// One allocation serves both.
	both := &struct {
		Condition
		test atom
	}{test: atom{subject: subject, subjectHash: hashOf(subject), kind: kind, operand: operand, variability: VariabilityOf(subject)}}
	both.test.platform = platformTestOf(&both.test)
	c := &both.Condition
	c.atom, c.id, c.shape, c.size, c.variability = &both.test, hash.Sum64(), mix(0, hash.Sum64()), 1, max(both.test.variability, Input)
	if c.subjects = bitOf(c.atom.subjectHash); c.atom.variability > Input {
		c.subjects |= observedSubjects
	}
	return c
}

// ID is equal for conditions that are the same formula.
func (c *Condition) ID() uint64 {
	if c == nil {
		return 0
	}
	return c.id
}

// Not returns the opposite of c.
func Not(c *Condition) *Condition {
	switch {
	case c == nil:
		return Never
	case c == Never:
		return nil
	case c.size > maxFormulaSize:
		return Not(opaque(c, maxFormulaSize))
	}
	opposite := c.opposite.Load()
	if opposite == nil {
		opposite = &Condition{
			atom: c.atom, terms: c.terms, negated: !c.negated, id: ^c.id, shape: ^c.shape,
			size: c.size, variability: c.variability, abridged: c.abridged, subjects: c.subjects,
		}
		opposite.opposite.Store(c)
		c.opposite.Store(opposite)
	}
	return opposite
}

// Or returns the condition that at least one of a and b holds.
func Or(a, b *Condition) *Condition {
	if a == Never && (b == nil || b.size <= maxFormulaSize) {
		return b
	}
	return Not(And(Not(a), Not(b)))
}

// And returns the condition that both a and b hold. It finds plain contradictions only; Meet finds all.
func And(a, b *Condition) *Condition {
	switch {
	case a == nil || b == Never:
		return b
	case b == nil || a == Never || a.id == b.id:
		return a
	}
	return joined.get(mix(a.shape, b.shape), func() *Condition { return join(a, b) })
}

var joined recentConditions

func join(a, b *Condition) *Condition {
	// Most results are one of the operands or Never, so the terms leave the stack only at the end.
	var buffer [16]*Condition
	terms := append(buffer[:0], a.conjuncts()...)
	if !a.subjects.meets(b.subjects) {
		return conjunction(slices.Concat(terms, b.conjuncts()))
	}
	known, given := len(terms), premisesOf(terms)
	for _, term := range b.conjuncts() {
		switch given.decide(term) {
		case no:
			return Never
		case unsettled:
			// The terms of b have met before, and in a long chain of facts it would cost their square to meet again.
			if terms = append(terms, term); b.size <= maxFormulaSize {
				given.terms = terms
				given.summarize(term)
			}
		case yes:
		}
	}
	if len(terms) == known {
		return a
	}
	// The new terms may settle alternatives among the old ones.
	later := premisesOf(terms[known:])
	for i, added := known-1, later.subjects; i >= 0; i-- {
		old, found := terms[i], unsettled
		if later.terms = terms[i+1:]; old.atom == nil && old.subjects.meets(added) {
			found = later.decide(old)
		}
		switch found {
		case no:
			return Never
		case yes:
			terms = slices.Delete(terms, i, i+1)
		case unsettled:
			later.summarize(old)
		}
	}
	if len(terms) == 1 {
		return terms[0]
	}
	return conjunction(slices.Concat(terms))
}

// Implies reports whether c plainly entails other. It is quick, and may miss an entailment that needs reasoning.
func (c *Condition) Implies(other *Condition) bool {
	if c == Never || other == nil {
		return true
	}
	given := premisesOf(c.conjuncts())
	return other != Never && given.decide(other) == yes
}

// Beyond returns the conjuncts of c that do not plainly follow from another condition, which must be able to hold.
func (c *Condition) Beyond(given *Condition) (more *Condition) {
	if c == Never || given == Never {
		return c
	}
	for _, term := range c.conjuncts() {
		if !given.Implies(term) {
			more = And(more, term)
		}
	}
	return more
}

// Assuming returns c with the truth of one subject filled in.
func (c *Condition) Assuming(subject string, truth bool) *Condition {
	return c.rewrite(subjectBit(subject), true, func(test *atom, _ bool) verdict {
		if test.subject != subject || test.kind != isTruthy {
			return unsettled
		}
		return verdictOf(truth)
	})
}

// Given returns a function that fills in the truth of several subjects. It is not safe for concurrent use.
func Given(truths map[string]bool) func(*Condition) *Condition {
	var among subjectSet
	byHash := make(map[uint32]bool, len(truths))
	for subject := range truths {
		among |= subjectBit(subject)
		byHash[hashOf(subject)] = true
	}
	settle := func(test *atom, _ bool) verdict {
		if test.kind != isTruthy || !byHash[test.subjectHash] {
			return unsettled
		}
		if truth, known := truths[test.subject]; known {
			return verdictOf(truth)
		}
		return unsettled
	}
	settled := map[*Condition]*Condition{}
	return func(c *Condition) *Condition {
		if c == nil || c.subjects&among == 0 {
			return c
		}
		result, seen := settled[c]
		if !seen {
			result = c.rewrite(among, true, settle)
			settled[c] = result
		}
		return result
	}
}

func (c *Condition) conjuncts() []*Condition {
	switch {
	case c == nil:
		return nil
	case c.atom == nil && !c.negated:
		return c.terms
	}
	return []*Condition{c}
}

func conjunction(terms []*Condition) *Condition {
	switch len(terms) {
	case 0:
		return nil
	case 1:
		return terms[0]
	}
	c := &Condition{terms: terms}
	for _, term := range terms {
		// The sum ignores order; the mixing keeps a term and its negation from cancelling out.
		mixed := (term.id ^ term.id>>31) * 0x9e3779b97f4a7c15
		c.id += mixed ^ mixed>>29 + term.id
		c.shape, c.variability = mix(c.shape, term.shape), max(c.variability, term.variability)
		c.size += term.size
		c.subjects |= term.subjects
		c.abridged = c.abridged || term.abridged
	}
	if c.size > maxConjunctionSize {
		return opaque(c, maxConjunctionSize)
	}
	return c
}

// rewrite replaces the tests among some subjects that settle decides. Its second argument tells whether the test helps c to hold.
func (c *Condition) rewrite(among subjectSet, positive bool, settle func(test *atom, positive bool) verdict) *Condition {
	if c == nil || c.subjects&among == 0 {
		return c
	}
	positive = positive != c.negated
	var result *Condition
	if c.atom != nil {
		switch settle(c.atom, positive) {
		case unsettled:
			return c
		case no:
			result = Never
		case yes:
		}
	} else {
		changed := false
		for i, term := range c.terms {
			rewritten := term.rewrite(among, positive, settle)
			if !changed && rewritten != term {
				changed, result = true, conjunction(c.terms[:i:i])
			}
			if changed {
				result = And(result, rewritten)
			}
		}
		if !changed {
			return c
		}
	}
	if c.negated {
		return Not(result)
	}
	return result
}
