package graph

import (
	"slices"
	"strconv"
	"strings"
)

// String returns the formula with every constant hidden, since any of them may have been read from a secret.
func (c *Condition) String() string { return c.Describe(func(string) bool { return false }) }

// Describe returns the formula in the manner of a "when", such as `tls and ansible_os_family == "debian"`. A constant
// is shown only if isPublic accepts it. Constants that were compared for equality are in lower case.
func (c *Condition) Describe(isPublic func(constant string) bool) string {
	switch c {
	case nil:
		return "always"
	case Never:
		return "never"
	}
	return describer(isPublic).formula(c, false, "")
}

// A Guard is a condition as the source has it, such as a task's when. Outer is the one before it, if any.
type Guard struct {
	Outer *Guard
	Text  string
	When  *Condition
}

// maxShownTests bounds a formula that a reader can follow.
const maxShownTests = 4

// Explain is Describe in the words of the guards that c was made from, each passed through quote. What they leave out,
// such as the choice of an included file, follows as a formula, with "..." for all that the source has no name for.
func (c *Condition) Explain(guards *Guard, quote func(string) string, isPublic func(constant string) bool) string {
	if c == nil || c == Never {
		return c.String()
	}
	var terms []string
	subjects, told := c.Subjects(), Always
	for g := guards; g != nil; g = g.Outer {
		if c.abridged || slices.ContainsFunc(g.When.Subjects(), func(s string) bool { return slices.Contains(subjects, s) }) {
			terms, told = slices.Insert(terms, 0, quote(g.Text)), And(told, g.When)
		}
	}
	toldSubjects, isElided := told.Subjects(), false
	for _, term := range c.conjuncts() {
		switch text := term.Describe(isPublic); {
		case told.Implies(term):
		case term.size <= maxShownTests && !slices.ContainsFunc(term.Subjects(), isNameless):
			terms = append(terms, text)
		case slices.ContainsFunc(term.Subjects(), func(s string) bool { return !slices.Contains(toldSubjects, s) }):
			isElided = true
		}
	}
	if isElided {
		terms = append(terms, elided)
	}
	return joinTerms(terms)
}

func joinTerms(terms []string) string {
	var distinct []string
	for _, term := range terms {
		if len(terms) > 1 && (strings.Contains(term, " or ") || strings.Contains(term, " if ")) {
			term = "(" + term + ")"
		}
		if !slices.Contains(distinct, term) {
			distinct = append(distinct, term)
		}
	}
	return strings.Join(distinct, " and ")
}

func isNameless(subject string) bool {
	for piece, variability := range Pieces(subject) {
		if variability == Constant {
			return true
		}
		if name := symbolName(piece); strings.Contains(strings.ReplaceAll(name, "[...]", ""), elided) {
			return true
		}
	}
	return false
}

const definedSuffix = " is defined"

type describer func(constant string) bool

// formula moves negations down to the tests. Outer is the operator that the result is an operand of, if any.
func (d describer) formula(c *Condition, negated bool, outer string) string {
	negated = negated != c.negated
	if c.atom != nil {
		return d.test(c.atom, negated)
	}
	operator := " and "
	if negated {
		operator = " or "
	}
	var terms []string
	for _, term := range c.terms {
		if text := d.formula(term, negated, operator); !slices.Contains(terms, text) {
			terms = append(terms, text)
		}
	}
	// An Ansible variable is defined if it is true or else if a second symbol says so, and that one reads better alone.
	for _, term := range slices.Clone(terms) {
		if alone, ok := strings.CutSuffix(term, definedSuffix); ok && negated != strings.HasPrefix(term, "not ") {
			terms = slices.DeleteFunc(terms, func(other string) bool { return other == alone })
		}
	}
	if outer == "" || outer == operator || len(terms) == 1 && !strings.Contains(terms[0], operator) {
		return strings.Join(terms, operator)
	}
	return "(" + strings.Join(terms, operator) + ")"
}

var comparisons = map[testKind]struct{ holds, fails string }{
	isEqual:  {" == ", " != "},
	isBelow:  {" < ", " >= "},
	isAtMost: {" <= ", " > "},
}

func (d describer) test(test *atom, negated bool) string {
	subject, operator := d.text(test.subject), comparisons[test.kind]
	if test.setting != nil && test.setting.Kind >= OtherSetting {
		subject += " is changed"
	} else if test.setting != nil && test.setting.Kind == OnSwitch {
		negated = !negated
	}
	switch {
	case test.kind == isTruthy && negated:
		return "not " + subject
	case test.kind == isTruthy:
		return subject
	case negated:
		return subject + operator.fails + d.text(test.operand)
	}
	return subject + operator.holds + d.text(test.operand)
}

// text joins symbols and constants with ~, as Jinja does.
func (d describer) text(text string) string {
	var pieces []string
	for piece, variability := range Pieces(text) {
		switch {
		case variability != Constant:
			pieces = append(pieces, symbolName(piece))
		case d(piece):
			pieces = append(pieces, strconv.Quote(piece))
		default:
			pieces = append(pieces, "(hidden)")
		}
	}
	if pieces == nil {
		return `""`
	}
	return strings.Join(pieces, " ~ ")
}

func symbolName(symbol string) string {
	name := strings.TrimSuffix(strings.TrimPrefix(Display(symbol), "{{ "), " }}")
	if variable, ok := strings.CutSuffix(name, "_is_defined"); ok {
		return readableName(variable) + definedSuffix
	}
	if group, ok := strings.CutPrefix(name, "membership_of_"); ok {
		return "'" + group + "' in group_names"
	}
	// The symbol for a test that cannot be made, such as "in users" or "path is abs", lacks an operand.
	isTest := (strings.HasPrefix(name, "in_") || strings.Contains(name, "_is_")) && symbol != Symbol(Input, name)
	if isTest || name == "hosts" || strings.HasPrefix(name, "stat.") {
		return elided
	}
	return readableName(name)
}

// Tests reports whether c has a test of a subject that passes.
func (c *Condition) Tests(passes func(subject string) bool) bool {
	if c == nil || c.atom == nil {
		return c != nil && slices.ContainsFunc(c.terms, func(term *Condition) bool { return term.Tests(passes) })
	}
	return passes(c.atom.subject)
}
