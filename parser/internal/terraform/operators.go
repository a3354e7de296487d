package terraform

import (
	"math"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/driftvet/driftvet/graph"
)

var arithmetic = map[*hclsyntax.Operation]struct {
	name  string
	apply func(a, b float64) float64
}{
	hclsyntax.OpAdd:      {"sum", func(a, b float64) float64 { return a + b }},
	hclsyntax.OpSubtract: {"difference", func(a, b float64) float64 { return a - b }},
	hclsyntax.OpMultiply: {"product", func(a, b float64) float64 { return a * b }},
	hclsyntax.OpDivide:   {"quotient", func(a, b float64) float64 { return a / b }},
	hclsyntax.OpModulo:   {"remainder", math.Mod},
}

func (e env) unary(expr *hclsyntax.UnaryOpExpr) value {
	operand := e.eval(expr.Val)
	if expr.Op == hclsyntax.OpLogicalNot && !is[failure](operand) {
		return boolean(graph.Not(e.truth(operand)))
	}
	return e.each(operand, func(v value) value { return operate(hclsyntax.OpSubtract, 0.0, v) })
}

func (e env) binary(expr *hclsyntax.BinaryOpExpr) value {
	left := e.eval(expr.LHS)
	if is[failure](left) {
		return left
	}
	if expr.Op != hclsyntax.OpLogicalAnd && expr.Op != hclsyntax.OpLogicalOr {
		return e.spread([]value{left, e.eval(expr.RHS)}, func(v []value) value { return operate(expr.Op, v[0], v[1]) })
	}
	isOr := expr.Op == hclsyntax.OpLogicalOr
	open := e.truth(left) // the condition under which the right side decides
	if isOr {
		open = graph.Not(open)
	}
	return e.either(open, func() value {
		right := e.eval(expr.RHS)
		if is[failure](right) {
			return right
		}
		return boolean(e.truth(right))
	}, func() value { return isOr })
}

func operate(op *hclsyntax.Operation, a, b value) value {
	switch op {
	case hclsyntax.OpEqual:
		return boolean(equal(a, b))
	case hclsyntax.OpNotEqual:
		return boolean(graph.Not(equal(a, b)))
	}
	if a == nil || b == nil {
		return failure{}
	}
	switch op {
	case hclsyntax.OpLessThan:
		return boolean(less(a, b))
	case hclsyntax.OpGreaterThan:
		return boolean(less(b, a))
	case hclsyntax.OpLessThanOrEqual:
		return boolean(graph.Not(less(b, a)))
	case hclsyntax.OpGreaterThanOrEqual:
		return boolean(graph.Not(less(a, b)))
	}
	x, knownX := numberOf(a)
	y, knownY := numberOf(b)
	if knownX && knownY {
		if result := arithmetic[op].apply(x, y); isExact(result) {
			return result + 0 // turns -0 into 0
		}
	}
	return derive(arithmetic[op].name, a, b)
}

// isExact reports whether a float64 can be trusted to agree with Terraform's wider numbers.
func isExact(number float64) bool {
	const fractions = 1 << 20
	return math.Abs(number) < 1<<53 && number*fractions == math.Trunc(number*fractions)
}

func less(a, b value) *graph.Condition {
	x, knownX := numberOf(a)
	y, knownY := numberOf(b)
	left, _ := textOf(a)
	right, _ := textOf(b)
	switch {
	case knownX && knownY:
		return graph.If(x < y)
	case knownY && !graph.Known(left):
		return graph.Below(left, right)
	case knownX && !graph.Known(right):
		return graph.Not(graph.AtMost(right, left))
	}
	return graph.Truthy(string(derive("less", a, b)))
}

// equal returns the condition under which two values are equal.
func equal(a, b value) *graph.Condition {
	if is[unknown](b) || isKnown(a) && !isKnown(b) || a == nil {
		a, b = b, a
	}
	left, isScalar := textOf(a)
	right, bothScalar := textOf(b)
	switch {
	case is[choice](a) || is[choice](b):
	case b == nil && is[unknown](a):
		return graph.Truthy(string(derive("is null", a)))
	case b == nil:
		return graph.If(a == nil)
	case isScalar && bothScalar:
		switch {
		case graph.Known(left) && graph.Known(right):
			return graph.If(a == b)
		case left == right:
			return graph.Always
		case graph.Compare(graph.Text(left), graph.Text(right)) == graph.Different:
			return graph.Never
		case graph.Known(right):
			return graph.Equals(left, right)
		}
	case graph.Compare(export(a), export(b)) == graph.Different:
		return graph.Never
	}
	// Collections with the same members are still unequal if their types differ, and types are not tracked.
	x, y := identity(a), identity(b)
	return graph.Truthy(string(derive("equal", min(x, y), max(x, y))))
}
