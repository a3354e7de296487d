package jinja

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/driftvet/driftvet/graph"
)

// Text returns a value as Python's str prints it, with symbols for what is not known.
func Text(v Value) string {
	switch v := v.(type) {
	case string:
		return v
	case nil:
		return "None"
	case bool:
		return [...]string{"False", "True"}[oneIf(v)]
	case int:
		return strconv.Itoa(v)
	case float64:
		return floatText(v)
	case []Value, *Dict:
		var out strings.Builder
		if writeRepr(&out, v); out.Len() > maxTextLength {
			return tooLarge(v).Symbol
		}
		return out.String()
	}
	if u := asUnknown(v); u != nil {
		return u.Symbol
	}
	return graph.Symbol(graph.Observed, "omit")
}

func floatText(f float64) string {
	switch size := math.Abs(f); {
	case math.IsNaN(f) || math.IsInf(f, 0):
		return strings.ToLower(strings.TrimPrefix(fmt.Sprint(f), "+"))
	case size >= 1e16 || size < 1e-4 && f != 0:
		return strconv.FormatFloat(f, 'e', -1, 64)
	case f == math.Trunc(f):
		return strconv.FormatFloat(f, 'f', 1, 64)
	}
	return strconv.FormatFloat(f, 'f', -1, 64)
}

func writeRepr(out *strings.Builder, v Value) {
	switch v := v.(type) {
	case string:
		writeQuoted(out, v)
	case []Value:
		writeItems(out, "[]", len(v), func(i int) { writeRepr(out, v[i]) })
	case *Dict:
		writeItems(out, "{}", v.Len(), func(i int) {
			writeRepr(out, v.keys[i])
			out.WriteString(": ")
			writeRepr(out, v.values[i])
		})
	case nil, bool, int, float64:
		out.WriteString(Text(v))
	default:
		out.WriteString(Derive(nameAfter(v, "|", "repr"), v).Symbol)
	}
}

func writeItems(out *strings.Builder, brackets string, count int, write func(int)) {
	out.WriteByte(brackets[0])
	for i := 0; i < count && out.Len() <= maxTextLength; i++ {
		if i > 0 {
			out.WriteString(", ")
		}
		write(i)
	}
	out.WriteByte(brackets[1])
}

func writeQuoted(out *strings.Builder, text string) {
	quote := '\''
	if strings.Contains(text, "'") && !strings.Contains(text, `"`) {
		quote = '"'
	}
	out.WriteRune(quote)
	for piece, variability := range graph.Pieces(text) {
		if variability != graph.Constant {
			out.WriteString(piece)
			continue
		}
		for _, r := range piece {
			switch i := strings.IndexRune("\n\r\t", r); {
			case r == quote || r == '\\':
				out.WriteString(`\` + string(r))
			case i >= 0:
				out.WriteString(`\` + "nrt"[i:i+1])
			case unicode.IsPrint(r):
				out.WriteRune(r)
			case r <= 0xff:
				fmt.Fprintf(out, `\x%02x`, r)
			default:
				out.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
			}
		}
	}
	out.WriteRune(quote)
}

// concatenate joins the text of parts, which are no Choice or Deferred.
func concatenate(parts []Value) Value {
	var buffer [16]string
	texts, length := buffer[:0], 0
	for _, part := range parts {
		text := Text(part)
		if texts, length = append(texts, text), length+len(text); length > maxTextLength {
			return tooLarge(parts...)
		}
	}
	return strings.Join(texts, "")
}

// liftText is Lift for an operation that joins its operands as text. Choices past the first few become symbols one by
// one, so that the text around them stays known.
func liftText(parts []Value, join func([]Value) Value) Value {
	if !slices.ContainsFunc(parts, isChoice) {
		return liftDeferred(parts, join)
	}
	return liftMany(parts, maxCases, func(c *Choice) Value { return withLineEnds(collapse(c.Cases), c) }, join)
}

// withLineEnds returns the text of a symbol that stands for any number of samples, with the line ends that they all have at
// their edges, so that it does not run into the lines beside it.
func withLineEnds(symbol *Unknown, samples Value) string {
	opens, closes, seen := true, true, false
	for _, c := range CasesOf(samples) {
		if c.Value == nil || c.Value == "" {
			continue
		}
		text, _ := c.Value.(string)
		opens, closes, seen = opens && strings.HasPrefix(text, "\n"), closes && strings.HasSuffix(text, "\n"), true
	}
	return strings.Repeat("\n", oneIf(seen && opens)) + symbol.Symbol + strings.Repeat("\n", oneIf(seen && closes))
}
