package terraform

import (
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/driftvet/driftvet/graph"
)

// A value is nil (null), a bool, a float64, a string (which may hold symbols), an *instance or one of the types below.
// Values never change once they are made.
type value any

type (
	list   []value
	set    []value // sorted, with no two alike
	object map[string]value
	// An unknown is a symbol for a value of any type, null included.
	unknown string
	// A choice has two options or more, whose conditions exclude each other and whose values are not choices.
	choice []option
	// A family is the instances of a block whose count or for_each is unknown. One member stands for them all.
	family struct {
		all         unknown
		key, member value
	}
	// A failure is what Terraform would refuse. It spreads outward to the nearest try or can, and no value holds one.
	failure struct{}
	// undecided is a function's answer when the result is to be a symbol made from the call.
	undecided struct{}
)

type option struct {
	when  *graph.Condition
	value value
}

// otherKeys is the key under which an object holds the unknown map that was merged into it.
var otherKeys = graph.Symbol(graph.Input, "...")

// chosen ends the identity of a choice, so that what is derived from one is Observed: its conditions may be on anything.
var chosen = graph.Symbol(graph.Observed, "")

func is[T any](v value) bool {
	_, ok := v.(T)
	return ok
}

func optionsOf(v value) []option {
	if options, ok := v.(choice); ok {
		return options
	}
	return []option{{value: v}}
}

func itemsOf(v value) ([]value, bool) {
	switch items := v.(type) {
	case list:
		return items, true
	case set:
		return items, true
	}
	return nil, false
}

// fieldsOf returns an object all of whose entries are listed.
func fieldsOf(v value) (object, bool) {
	fields, ok := v.(object)
	_, isOpen := fields[otherKeys]
	return fields, ok && !isOpen
}

func (o object) keys() []string {
	names := make([]string, 0, len(o))
	for name := range o {
		names = append(names, name)
	}
	slices.Sort(names)
	return names
}

// textOf converts a scalar as a template does.
func textOf(v value) (string, bool) {
	switch v := v.(type) {
	case string:
		return v, true
	case unknown:
		return string(v), true
	case bool:
		return strconv.FormatBool(v), true
	case float64:
		return strconv.FormatFloat(v, 'f', -1, 64), true
	}
	return "", false
}

func knownText(v value) (string, bool) {
	text, ok := textOf(v)
	return text, ok && graph.Known(text)
}

func numberOf(v value) (float64, bool) {
	if text, ok := v.(string); ok && !strings.ContainsAny(text, "xXnN_") {
		number, err := strconv.ParseFloat(text, 64)
		return number, err == nil
	}
	number, ok := v.(float64)
	return number, ok
}

// symbolOf returns the symbol that stands for a value whose shape is not known.
func symbolOf(v value) (unknown, bool) {
	switch v := v.(type) {
	case unknown:
		return v, true
	case family:
		return v.all, true
	case *instance:
		return v.symbol(), true
	}
	return "", false
}

// isKnown reports whether a value holds no symbol and no choice.
func isKnown(v value) bool {
	switch v := v.(type) {
	case nil, bool, float64:
		return true
	case string:
		return graph.Known(v)
	case object:
		for name, field := range v {
			if !graph.Known(name) || !isKnown(field) {
				return false
			}
		}
		return true
	}
	items, ok := itemsOf(v)
	return ok && !slices.ContainsFunc(items, func(item value) bool { return !isKnown(item) })
}

// identity returns text that is equal for values that are certainly equal. It keeps their symbols.
func identity(v value) string {
	buffer, _ := buffers.Get().(*[]byte)
	defer buffers.Put(buffer)
	*buffer = appendIdentity((*buffer)[:0], v)
	return string(*buffer)
}

var buffers = sync.Pool{New: func() any { return new([]byte) }}

func appendIdentity(text []byte, v value) []byte {
	switch v := v.(type) {
	case nil:
		return append(text, '~')
	case string:
		return appendText(text, v)
	case object:
		text = append(text, '{')
		for _, name := range v.keys() {
			text = append(appendIdentity(append(appendText(text, name), '='), v[name]), ',')
		}
		return append(text, '}')
	case choice:
		for _, o := range v {
			text = appendIdentity(append(strconv.AppendUint(append(text, '?'), o.when.ID(), 16), ':'), o.value)
		}
		return append(text, chosen...)
	}
	if items, ok := itemsOf(v); ok {
		text = append(text, '[')
		for _, item := range items {
			text = append(appendIdentity(text, item), ',')
		}
		return append(text, ']')
	}
	if symbol, ok := symbolOf(v); ok {
		return append(text, symbol...)
	}
	scalar, _ := textOf(v)
	return append(text, scalar...)
}

func appendText(text []byte, v string) []byte {
	if graph.Known(v) {
		text = append(strconv.AppendInt(text, int64(len(v)), 10), '"')
	}
	return append(text, v...)
}

// derive returns the symbol for the result of an operation. Where the operands are known, it is the operation that is
// beyond the evaluator.
func derive(name string, operands ...value) unknown {
	return derived(withOperands(graph.NewStem(name), operands...))
}

func withOperands(stem graph.Stem, operands ...value) graph.Stem {
	for _, operand := range operands {
		if symbol, isSymbol := operand.(unknown); isSymbol {
			stem = stem.With(string(symbol)).With(",")
		} else {
			stem = stem.With(identity(operand)).With(",")
		}
	}
	return stem
}

func derived(stem graph.Stem) unknown {
	if stem.Variability == graph.Constant {
		stem.Variability = graph.Observed
	}
	return unknown(stem.Symbol())
}

// name returns what users see of a symbol.
func (u unknown) name() string {
	return strings.TrimSuffix(strings.TrimPrefix(graph.Display(string(u)), "{{ "), " }}")
}

// weight measures a value, and stops once it is past the limit. Shared parts count each time, as every walk meets them.
func weight(v value, limit int) int {
	const bytesPerUnit = 16
	total := 1
	switch v := v.(type) {
	case string:
		total += len(v) / bytesPerUnit
	case object:
		for name, field := range v {
			if total += len(name)/bytesPerUnit + weight(field, limit-total); total > limit {
				break
			}
		}
	case choice:
		for _, o := range v {
			total += weight(o.value, limit-total)
		}
	case list, set:
		items, _ := itemsOf(v)
		for i := 0; i < len(items) && total <= limit; i++ {
			total += weight(items[i], limit-total)
		}
	}
	return total
}

// export returns a value in the graph's terms.
func export(v value) graph.Value {
	switch v := v.(type) {
	case nil:
		return graph.Value{}
	case object:
		fields := make(map[string]graph.Value, len(v))
		for name, field := range v {
			fields[name] = export(field)
		}
		return graph.Map(fields)
	case choice:
		cases := make([]graph.Case, len(v))
		for i, o := range v {
			cases[i] = graph.Case{When: o.when, Value: export(o.value)}
		}
		return graph.Choice(cases)
	}
	if items, ok := itemsOf(v); ok {
		exported := make([]graph.Value, len(items))
		for i, item := range items {
			exported[i] = export(item)
		}
		return graph.List(exported)
	}
	if symbol, ok := symbolOf(v); ok {
		v = symbol
	}
	text, _ := textOf(v)
	return graph.Text(text)
}
