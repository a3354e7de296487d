package graph

import (
	"iter"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/driftvet/driftvet/internal/base/secret"
)

// A Value is text, a list, a map, or a choice of values under conditions. The zero Value is unset: omitted or null.
//
// Every scalar is text, since both tools convert scalars to the type that an argument needs: booleans are "true" and
// "false", numbers are decimal. Text may hold symbols, and a wholly unknown value of any type is text that is one symbol.
type Value struct {
	data   any // nil, string, []Value, map[string]Value or []Case
	secret bool
}

// A Case is one alternative of a choice.
type Case struct {
	When  *Condition
	Value Value
}

// Text returns a scalar.
func Text(text string) Value { return Value{data: text} }

// List returns a list.
func List(items []Value) Value { return Value{data: items} }

// Map returns a map.
func Map(fields map[string]Value) Value { return Value{data: fields} }

// Choice returns the value that is one of the cases, whose conditions must exclude each other.
func Choice(cases []Case) Value {
	var flat []Case
	for _, outer := range cases {
		for _, inner := range outer.Value.Cases() {
			if when := And(outer.When, inner.When); when != Never {
				flat = append(flat, Case{when, inner.Value})
			}
		}
	}
	switch len(flat) {
	case 0:
		return Value{}
	case 1:
		return flat[0].Value
	}
	return Value{data: flat}
}

// AsSecret returns the value marked so that String hides it and its parts.
func (v Value) AsSecret() Value {
	v.secret = true
	return v
}

// IsSet reports whether the value is anything but omitted or null.
func (v Value) IsSet() bool { return v.data != nil }

// IsSecret reports whether the value or a part of it must not be printed.
func (v Value) IsSecret() bool {
	return v.secret || slices.ContainsFunc(v.parts(), Value.IsSecret)
}

// Text returns a scalar's text, which may hold symbols.
func (v Value) Text() (string, bool) {
	text, ok := v.data.(string)
	return text, ok
}

// Is reports whether the value is exactly this text.
func (v Value) Is(text string) bool {
	own, ok := v.data.(string)
	return ok && own == text
}

// Items returns a list's items.
func (v Value) Items() ([]Value, bool) {
	items, ok := v.data.([]Value)
	if v.secret {
		items = slices.Clone(items)
		for i := range items {
			items[i].secret = true
		}
	}
	return items, ok
}

// Field returns one entry of a map, or the unset value.
func (v Value) Field(name string) Value {
	fields, _ := v.data.(map[string]Value)
	if field := fields[name]; !v.secret || !field.IsSet() {
		return field
	}
	return fields[name].AsSecret()
}

// Fields returns a map's entries.
func (v Value) Fields() (map[string]Value, bool) {
	fields, ok := v.data.(map[string]Value)
	if v.secret {
		fields = maps.Clone(fields)
		for name, field := range fields {
			fields[name] = field.AsSecret()
		}
	}
	return fields, ok
}

// Cases returns the alternatives of a choice, or else the value itself under no condition.
func (v Value) Cases() []Case {
	cases, ok := v.data.([]Case)
	if !ok {
		return []Case{{Value: v}}
	}
	if v.secret {
		cases = slices.Clone(cases)
		for i := range cases {
			cases[i].Value.secret = true
		}
	}
	return cases
}

// When returns the condition under which the value, which may be a choice, passes a test.
func (v Value) When(test func(Value) *Condition) *Condition {
	when := Never
	for _, c := range v.Cases() {
		when = Or(when, And(c.When, test(c.Value)))
	}
	return when
}

// WhenIs returns the condition under which the value is exactly this text.
func (v Value) WhenIs(text string) *Condition {
	return v.When(func(alternative Value) *Condition { return If(alternative.Is(text)) })
}

// Variability returns the greatest variability among the value's symbols.
func (v Value) Variability() Variability {
	text, _ := v.Text()
	greatest := VariabilityOf(text)
	for _, part := range v.parts() {
		greatest = max(greatest, part.Variability())
	}
	return greatest
}

// Texts yields every scalar in the value, and every key of its maps.
func (v Value) Texts() iter.Seq[string] {
	return func(yield func(string) bool) { v.eachText(yield) }
}

func (v Value) eachText(yield func(string) bool) bool {
	if text, isText := v.data.(string); isText {
		return yield(text)
	}
	fields, _ := v.data.(map[string]Value)
	for name := range fields {
		if !yield(name) {
			return false
		}
	}
	return !slices.ContainsFunc(v.parts(), func(part Value) bool { return !part.eachText(yield) })
}

func (v Value) parts() []Value {
	switch data := v.data.(type) {
	case []Value:
		return data
	case map[string]Value:
		return slices.Collect(maps.Values(data))
	case []Case:
		values := make([]Value, len(data))
		for i, c := range data {
			values[i] = c.Value
		}
		return values
	}
	return nil
}

// String returns the value for a message, with secrets hidden.
func (v Value) String() string {
	if v.secret {
		return secret.Mask
	}
	var shown []string
	switch data := v.data.(type) {
	case string:
		return strconv.Quote(Display(data))
	case []Value:
		for _, item := range data {
			shown = append(shown, item.String())
		}
		return "[" + strings.Join(shown, ", ") + "]"
	case map[string]Value:
		for _, name := range slices.Sorted(maps.Keys(data)) {
			shown = append(shown, Display(name)+": "+data[name].String())
		}
		return "{" + strings.Join(shown, ", ") + "}"
	case []Case:
		for _, c := range data {
			shown = append(shown, c.Value.String())
		}
		return strings.Join(shown, " or ")
	}
	return "unset"
}
