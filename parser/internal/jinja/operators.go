package jinja

import (
	"math"
	"slices"
	"strings"
)

// arithmetic applies a binary operator to operands that are no Choice or Deferred.
func arithmetic(operator string, a, b Value) Value {
	var result Value
	x, isNumber := number(a)
	y, bothNumbers := number(b)
	switch {
	case isNumber && bothNumbers:
		result = calculate(operator, x, y, !isFloat(a) && !isFloat(b))
	case operator == "+":
		result = add(a, b)
	case operator == "*" && isNumber:
		result = repeat(b, a)
	case operator == "*":
		result = repeat(a, b)
	case operator == "%":
		result = percentFormat(a, b)
	}
	if result == nil && (operator == "//" || operator == "/") {
		return deriveStable(nameOf(a)+"_div_"+nameOf(b), a, operator, b) // seconds may become days
	}
	if result == nil {
		return Derive(nameOf(a)+operator+nameOf(b), a, b)
	}
	return result
}

// maxExactInt is where a float64 starts to skip integers.
const maxExactInt = 1 << 53

// calculate returns nil for an error, and for an integer too large to be exact.
func calculate(operator string, x, y float64, integers bool) Value {
	var result float64
	switch operator {
	case "+":
		result = x + y
	case "-":
		result = x - y
	case "*":
		result = x * y
	case "/":
		result, integers = x/y, false
	case "//":
		result = math.Round((x - modulo(x, y)) / y)
	case "%":
		result = modulo(x, y)
	case "**":
		result, integers = math.Pow(x, y), integers && y >= 0
	}
	switch {
	case math.IsNaN(result) || math.IsInf(result, 0):
		return nil
	case !integers:
		return result
	case max(math.Abs(x), math.Abs(y), math.Abs(result)) >= maxExactInt:
		return nil
	}
	return int(result)
}

func modulo(x, y float64) float64 {
	rest := math.Mod(x, y)
	if rest != 0 && rest < 0 != (y < 0) {
		return rest + y
	}
	return rest
}

func add(a, b Value) Value {
	x, isList := a.([]Value)
	y, otherIsList := b.([]Value)
	switch {
	case isList && otherIsList && len(x)+len(y) > maxListLength:
		return tooLarge(a, b)
	case isList && otherIsList:
		return slices.Concat(x, y)
	case isList && asUnknown(b) != nil:
		return extended(x, b, Derive(nameOf(b)+"+", a, b))
	case otherIsList && asUnknown(a) != nil:
		return extended(y, a, Derive(nameOf(a)+"+", a, b))
	case isText(a) && (isText(b) || asUnknown(b) != nil), isText(b) && asUnknown(a) != nil:
		return concatenate([]Value{a, b})
	}
	return nil
}

func repeat(v, times Value) Value {
	n, ok := times.(int)
	if !ok {
		return nil
	}
	n = min(max(n, 0), maxTextLength+1)
	switch v := v.(type) {
	case string:
		if len(v)*n > maxTextLength {
			return tooLarge(v, times)
		}
		return strings.Repeat(v, n)
	case []Value:
		if len(v)*n > maxListLength {
			return tooLarge(v, times)
		}
		return slices.Repeat(v, n)
	}
	return nil
}
