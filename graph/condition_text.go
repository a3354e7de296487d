package graph

import (
	"slices"
	"strconv"
	"strings"
	"unicode"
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
		return variable + definedSuffix
	}
	if !strings.ContainsFunc(name, unicode.IsLetter) {
		return "(? " + name + " ?)" // an operator whose operands are both unknown
	}
	return name
}
