package graph

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
)

// premises are conditions that are taken to hold, with summaries that spare most searches among them.
type premises struct {
	terms []*Condition
	// tested holds the subjects of the terms that are one test.
	subjects, tested subjectSet
	// ids has a bit for each term, which its negation shares.
	ids uint64
}

func premisesOf(terms []*Condition) premises {
	given := premises{terms: terms}
	for _, term := range terms {
		given.summarize(term)
	}
	return given
}

func (p premises) with(term *Condition) premises {
	p.terms = append(p.terms, term)
	p.summarize(term)
	return p
}

func (p *premises) summarize(term *Condition) {
	p.subjects |= term.subjects
	p.ids |= term.idBit()
	if term.atom != nil {
		p.tested |= term.subjects
	}
}

// Excludes reports whether c and other are sure not to hold together.
func (c *Condition) Excludes(other *Condition) bool {
	if c == Never || other == Never {
		return true
	}
	return c != nil && other != nil && c.subjects.meets(other.subjects) && solve(And(c, other)) == no
}

// Entails is Implies with a search, which misses less.
func (c *Condition) Entails(other *Condition) bool { return c.Implies(other) || c.Excludes(Not(other)) }

// Subjects returns what c tests, in order and with repeats.
func (c *Condition) Subjects() (subjects []string) {
	c.rewrite(allSubjects, true, func(test *atom, _ bool) verdict {
		subjects = append(subjects, test.subject)
		return unsettled
	})
	return subjects
}

func (c *Condition) idBit() uint64 { return 1 << (min(c.id, ^c.id) >> 8 % 64) }

// decide tells what the premises say about c, without searching.
func (p *premises) decide(c *Condition) verdict {
	if !p.subjects.meets(c.subjects) {
		return unsettled
	}
	if p.ids&c.idBit() != 0 {
		for _, fact := range p.terms {
			if fact.id == c.id || fact.id == ^c.id {
				return verdictOf(fact.id == c.id)
			}
		}
	}
	result := yes
	if c.atom != nil {
		if !p.tested.meets(c.subjects) {
			return unsettled
		}
		result = decideTest(p.terms, c)
	}
	for _, term := range c.terms {
		if result = min(result, p.decide(term)); result == no {
			break
		}
	}
	if c.negated {
		return -result
	}
	return result
}

func decideTest(given []*Condition, c *Condition) verdict {
	test := c.atom
	if test.platform != nil {
		if result := test.platform.decide(given); result != unsettled {
			return result
		}
	}
	var atLimit [isAtMost + 1]verdict // what is given about the test's own operand
	for _, fact := range given {
		if fact.subjects == c.subjects && fact.atom != nil && fact.atom.subject == test.subject {
			if result := entails(fact.atom, !fact.negated, test); result != unsettled {
				return result
			}
			if fact.atom.operand == test.operand {
				atLimit[fact.atom.kind] = verdictOf(!fact.negated)
			}
		}
	}
	// At most means below or equal, so two of the three can settle the third.
	switch {
	case test.kind == isAtMost && atLimit[isBelow] == no && atLimit[isEqual] == no:
		return no
	case test.kind == isBelow && atLimit[isAtMost] == yes && atLimit[isEqual] == no,
		test.kind == isEqual && atLimit[isAtMost] == yes && atLimit[isBelow] == no:
		return yes
	}
	return unsettled
}

// entails tells what one test of a subject, known to be true or false, says about another.
func entails(fact *atom, holds bool, test *atom) verdict {
	if fact.kind == isEqual {
		if !holds {
			return unsettled
		}
		return test.on(fact.operand)
	}
	if test.kind == isEqual {
		if fact.on(test.operand) == verdictOf(!holds) {
			return no
		}
		return unsettled
	}
	// To a bound, a subject that is not truthy is zero.
	switch {
	case fact.kind == isTruthy && test.kind != isTruthy && !holds:
		return test.on("0")
	case fact.kind != isTruthy && test.kind == isTruthy && fact.on("0") != verdictOf(holds):
		return yes
	case fact.kind == isTruthy || test.kind == isTruthy:
		return unsettled
	}
	// Both are upper bounds: the tighter one implies the looser.
	order := cmp.Or(compareVersions(fact.operand, test.operand), cmp.Compare(fact.kind, test.kind))
	switch {
	case holds && order <= 0:
		return yes
	case !holds && order >= 0:
		return no
	}
	return unsettled
}

// on applies the test to a known value.
func (a *atom) on(value string) verdict {
	switch a.kind {
	case isTruthy:
		return verdictOf(!slices.Contains([]string{"0", "no", "off"}, value))
	case isEqual:
		return verdictOf(value == a.operand)
	case isBelow:
		return verdictOf(compareVersions(value, a.operand) < 0)
	default:
		return verdictOf(compareVersions(value, a.operand) <= 0)
	}
}

func compareVersions(a, b string) int {
	return slices.CompareFunc(versionParts(a), versionParts(b), func(x, y string) int {
		m, errX := strconv.Atoi(x)
		n, errY := strconv.Atoi(y)
		if errX != nil || errY != nil {
			return cmp.Compare(x, y)
		}
		return cmp.Compare(m, n)
	})
}

func versionParts(version string) []string {
	parts := strings.Split(strings.TrimPrefix(version, "v"), ".")
	for len(parts) > 1 && parts[len(parts)-1] == "0" {
		parts = parts[:len(parts)-1]
	}
	return parts
}
