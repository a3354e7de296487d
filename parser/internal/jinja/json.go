package jinja

import (
	"encoding/json"
	"fmt"
	"strconv"
	"strings"
	"unicode/utf16"

	"github.com/driftvet/driftvet/graph"
)

type jsonWriter struct {
	*call
	out      strings.Builder
	indent   int // negative for one line
	sortKeys bool
}

func (c *call) toJSON(indent int, sortKeys bool) Value {
	for _, keyword := range c.keywords {
		c.need(keyword == "indent" || keyword == "sort_keys")
	}
	w := jsonWriter{call: c, indent: indent, sortKeys: sortKeys}
	if c.need(indent < 100 && asUnknown(c.value) == nil) {
		w.write(c.value, 0)
	}
	return w.out.String()
}

func (w *jsonWriter) write(v Value, depth int) {
	switch v := v.(type) {
	case nil:
		w.out.WriteString("null")
	case bool, int, float64:
		w.out.WriteString(strings.ToLower(Text(v)))
	case string:
		w.writeText(v)
	case []Value:
		w.writeItems("[]", v, depth, func(item Value) { w.write(item, depth+1) })
	case *Dict:
		keys := v.keys
		if w.sortKeys {
			keys = w.sorted(keys, itself, false)
		}
		w.writeItems("{}", keys, depth, func(key Value) {
			w.need(isText(key) || typeName(key) == "int")
			w.writeText(Text(key))
			w.out.WriteString(": ")
			w.write(attr(v, key, ""), depth+1)
		})
	default:
		w.need(!IsOmit(v))
		w.out.WriteString(Derive(nameAfter(v, "|", "to_json"), v).Symbol)
	}
}

func (w *jsonWriter) writeItems(brackets string, items []Value, depth int, write func(Value)) {
	w.out.WriteByte(brackets[0])
	for i, item := range items {
		if !w.need(w.out.Len() <= maxTextLength) {
			return
		}
		w.out.WriteString(","[:min(i, 1)])
		if w.indent >= 0 {
			w.out.WriteString("\n" + strings.Repeat(" ", w.indent*(depth+1)))
		} else if i > 0 {
			w.out.WriteByte(' ')
		}
		write(item)
	}
	if w.indent >= 0 && len(items) > 0 && !w.failed {
		w.out.WriteString("\n" + strings.Repeat(" ", w.indent*depth))
	}
	w.out.WriteByte(brackets[1])
}

func (w *jsonWriter) writeText(text string) {
	w.out.WriteString(`"` + graph.MapKnown(text, jsonEscaped) + `"`)
}

func jsonEscaped(text string) string {
	var out []byte
	for _, unit := range utf16.Encode([]rune(text)) {
		switch i := strings.IndexRune("\"\\\b\f\n\r\t", rune(unit)); {
		case i >= 0:
			out = append(out, '\\', `"\bfnrt`[i])
		case unit < ' ' || unit > '~':
			out = fmt.Appendf(out, `\u%04x`, unit)
		default:
			out = append(out, byte(unit))
		}
	}
	return string(out)
}

func fromJSON(c *call) Value {
	text := c.input()
	if !c.need(json.Valid([]byte(text))) {
		return nil
	}
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.UseNumber()
	return c.decodeJSON(decoder)
}

// decodeJSON reads valid JSON, and keeps the order of its keys.
func (c *call) decodeJSON(decoder *json.Decoder) Value {
	token, err := decoder.Token()
	c.need(err == nil)
	switch token := token.(type) {
	case json.Delim:
		items := []Value{}
		for !c.failed && decoder.More() {
			items = append(items, c.decodeJSON(decoder))
		}
		if _, err := decoder.Token(); token == '{' && c.need(err == nil) {
			return DictOf(items...)
		}
		return items
	case json.Number:
		if n, err := strconv.Atoi(string(token)); err == nil {
			return n
		}
		f, err := token.Float64()
		c.need(err == nil && strings.ContainsAny(string(token), ".eE"))
		return f
	}
	return token
}
