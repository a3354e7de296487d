package pipeline

import (
	"cmp"
	"slices"
	"strconv"

	"mvdan.cc/sh/v3/syntax"

	"github.com/driftvet/driftvet/graph"
)

// orders lists, for each comparison, the results of cmp.Compare that make it true.
var orders = map[string][]int{
	"=": {0}, "==": {0}, "-eq": {0}, "!=": {-1, 1}, "-ne": {-1, 1},
	"-lt": {-1}, "<": {-1}, "-le": {-1, 0}, "<=": {-1, 0}, "-gt": {1}, ">": {1}, "-ge": {0, 1}, ">=": {0, 1},
}

// compare returns the status of a comparison.
func (t *trial) compare(a value, op string, b value, at graph.Span) value {
	t.compared(a, b, at)
	accepted, ok := orders[op]
	if slices.Equal(accepted, []int{0}) {
		t.awaits(a, b, at)
	}
	if !ok || !a.known() || !b.known() {
		return derived(a, b)
	}
	order := cmp.Compare(a.text, b.text)
	if x, err := strconv.Atoi(a.text); err == nil {
		if y, err := strconv.Atoi(b.text); err == nil {
			order = cmp.Compare(x, y)
		}
	}
	return statusOf(slices.Contains(accepted, order))
}

// test runs the test builtin.
func (s *shell) test(args []value, at graph.Span) value {
	for _, op := range []string{"-o", "-a"} {
		if i := slices.Index(args, value{text: op}); i > 0 && len(args) > 3 {
			left, right := s.test(args[:i], at), s.test(args[i+1:], at)
			if op == "-o" {
				return anyOf(left, right)
			}
			return allOf(left, right)
		}
	}
	switch {
	case len(args) > 1 && args[0].text == "!":
		return negated(s.test(args[1:], at))
	case len(args) == 3:
		return s.compare(args[0], args[1].text, args[2], at)
	case len(args) == 2 && args[1].known() && (args[0].text == "-z" || args[0].text == "-n"):
		return statusOf((args[1].text == "") == (args[0].text == "-z"))
	}
	return derived(args...)
}

func (s *shell) testExpression(x syntax.TestExpr) value {
	switch x := x.(type) {
	case *syntax.ParenTest:
		return s.testExpression(x.X)
	case *syntax.UnaryTest:
		if x.Op == syntax.TsNot {
			return negated(s.testExpression(x.X))
		}
		return s.test([]value{{text: x.Op.String()}, s.operand(x.X)}, s.script.span(x))
	case *syntax.BinaryTest:
		switch x.Op {
		case syntax.AndTest:
			return allOf(s.testExpression(x.X), s.testExpression(x.Y))
		case syntax.OrTest:
			return anyOf(s.testExpression(x.X), s.testExpression(x.Y))
		}
		a, b := s.operand(x.X), s.operand(x.Y)
		status := s.compare(a, x.Op.String(), b, s.script.span(x))
		switch x.Op {
		case syntax.TsMatch, syntax.TsMatchShort:
			return match(a, b)
		case syntax.TsNoMatch:
			return negated(match(a, b))
		}
		return status
	}
	return derived(s.operand(x))
}

func (s *shell) operand(x syntax.TestExpr) value {
	if word, ok := x.(*syntax.Word); ok {
		return s.word(word)
	}
	return s.opaque(x)
}

// arithmetic evaluates numbers, variables and comparisons; anything else is an unknown function of its variables.
func (s *shell) arithmetic(x syntax.ArithmExpr) value {
	switch x := x.(type) {
	case nil:
		return success
	case *syntax.ParenArithm:
		return s.arithmetic(x.X)
	case *syntax.Word:
		v := s.word(x)
		if syntax.ValidName(v.text) {
			values, _ := s.lookup(v.text, nil)
			return joined(values)
		}
		return v
	case *syntax.BinaryArithm:
		if op := x.Op.String(); op != "=" && orders[op] != nil {
			return negated(s.compare(s.arithmetic(x.X), op, s.arithmetic(x.Y), s.script.span(x)))
		}
	}
	return s.opaque(x)
}

// opaque stands for arithmetic that may read and change every variable that it names.
func (s *shell) opaque(x syntax.Node) value {
	inputs := []value{s.status}
	var names []string
	syntax.Walk(x, func(n syntax.Node) bool {
		if lit, ok := n.(*syntax.Lit); ok && syntax.ValidName(lit.Value) {
			inputs, names = append(inputs, s.vars[lit.Value]...), append(names, lit.Value)
		}
		return true
	})
	result := derived(inputs...)
	for _, name := range names {
		s.vars[name] = []value{derived(append([]value{{text: name}}, inputs...)...)}
	}
	return result
}
