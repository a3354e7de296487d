package jinja

import (
	"math"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/driftvet/driftvet/graph"
)

var valueFilters = map[string]function{
	"default d": func(c *call) Value {
		return withDefault(c.value, c.arg(0, "default_value", ""), c.flag(1, "boolean", false))
	},
	"mandatory": func(c *call) Value {
		if definedness(c.value) == graph.Never {
			return &Unknown{Symbol: Text(c.value)} // the user must set it
		}
		return c.value
	},
	"bool": func(c *call) Value {
		if definedness(c.value) == graph.Never {
			return c.converted()
		}
		return FromCondition(BoolOf(c.value))
	},
	"ternary": func(c *call) Value {
		if none := c.arg(2, "none_val", nil); c.value == nil && none != nil {
			return none
		}
		return Either(Truth(c.value), c.arg(0, "true_val", nil), c.arg(1, "false_val", nil))
	},
	"length count": length,
	"string safe": func(c *call) Value {
		if asUnknown(c.value) != nil {
			return c.value
		}
		return Text(c.value)
	},
	"type_debug": func(c *call) Value {
		c.need(typeName(c.value) != "")
		return typeName(c.value)
	},
}

func withDefault(v, fallback Value, ifFalse bool) Value {
	keeps := definedness(v)
	if ifFalse {
		keeps = graph.And(keeps, Truth(v))
	}
	u, isUnknown := v.(*Unknown)
	if !isUnknown || keeps == graph.Never || keeps == graph.Always {
		return Either(keeps, v, fallback)
	}
	defined := *u
	defined.MaybeUndefined = false
	if Truth(fallback) == graph.Never {
		// Missing and empty fail the same tests, so they need not be told apart.
		result := u.converted(Derive(nameOf(u), u, fallback))
		result.Fields, result.Field, result.Contains = u.Fields, u.Field, u.Contains
		return result
	}
	return Either(keeps, &defined, fallback)
}

// converted returns the symbol for a conversion of an unknown input that does not change what tests say about it.
func (c *call) converted() *Unknown { return asUnknown(c.value).converted(c.derive()) }

func length(c *call) Value {
	switch v := c.value.(type) {
	case []Value:
		return len(v)
	case *Dict:
		if !v.open || v.Len() == 1 { // an unknown key may be one of the others
			return v.Len()
		}
	case string:
		if graph.Known(v) {
			return utf8.RuneCountInString(v)
		}
	}
	u := c.atMost(graph.Observed)
	u.lengthOf = c.value
	return u
}

// typeName returns "" for a value of unknown type.
func typeName(v Value) string {
	switch v := v.(type) {
	case nil:
		return "NoneType"
	case bool:
		return "bool"
	case int:
		return "int"
	case float64:
		return "float"
	case []Value:
		return "list"
	case *Dict:
		return "dict"
	case string:
		if !IsSymbol(v) {
			return "str"
		}
	}
	return ""
}

var numberFilters = map[string]function{
	"int": toInt,
	"float": func(c *call) Value {
		if asUnknown(c.value) != nil {
			return c.converted()
		}
		if f, ok := c.parsedNumber(); ok {
			return f
		}
		return c.arg(0, "default", 0.0)
	},
	"abs": func(c *call) Value {
		if n, ok := plainNumber(c.value).(int); ok && !isFloat(c.value) {
			return max(n, -n)
		}
		return math.Abs(c.number(c.value))
	},
	"round": round,
	"pow":   func(c *call) Value { return math.Pow(c.number(c.value), c.number(c.arg(0, "y", nil))) },

	"log root human_readable human_to_bytes filesizeformat": (*call).fail,
}

func (c *call) number(v Value) float64 {
	n, ok := number(v)
	c.need(ok)
	return n
}

func (c *call) parsedNumber() (float64, bool) {
	if !isText(c.value) {
		return number(c.value)
	}
	text := strings.TrimSpace(c.input())
	f, err := strconv.ParseFloat(strings.ReplaceAll(text, "_", ""), 64)
	return f, err == nil && !strings.ContainsAny(text, "xX") && strings.Trim(text, "_") == text
}

func toInt(c *call) Value {
	if asUnknown(c.value) != nil {
		return c.converted()
	}
	if n, ok := c.value.(int); ok {
		return n
	}
	if base := c.integer(1, "base", 10); isText(c.value) && c.need(base != 0) {
		digits := strings.TrimPrefix(strings.ToLower(strings.TrimSpace(c.input())), map[int]string{2: "0b", 8: "0o", 16: "0x"}[base])
		if n, err := strconv.ParseInt(digits, base, 0); err == nil {
			return int(n)
		}
	}
	if f, ok := c.parsedNumber(); ok && c.need(math.Abs(f) < maxExactInt) {
		return int(f)
	}
	return c.arg(0, "default", 0)
}

func round(c *call) Value {
	n, precision := c.number(c.value), c.integer(0, "precision", 0)
	scale := math.Pow10(precision)
	switch method := c.text(1, "method", "common"); {
	case !c.need(0 <= precision && precision < 20):
		return nil
	case method == "ceil":
		return math.Ceil(n*scale) / scale
	case method == "floor":
		return math.Floor(n*scale) / scale
	case !isFloat(c.value):
		return plainNumber(c.value)
	}
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(n, 'f', precision, 64), 64)
	return rounded
}
