package jinja

import (
	"math"
	"strconv"
	"strings"

	"github.com/driftvet/driftvet/graph"
)

// The budgets on values. Past one, a value becomes a symbol.
const (
	maxTextLength = 1 << 21
	maxListLength = 1 << 16
	// maxVisits bounds a walk over one value, whose shared parts can make it far larger than its memory.
	maxVisits = 1 << 17
)

// NewUnknown returns an Unknown with the symbol of these arguments.
func NewUnknown(variability graph.Variability, name string, identity ...string) *Unknown {
	return &Unknown{Symbol: graph.Symbol(variability, name, identity...)}
}

// Derive returns the unknown result of an operation, which varies as much as its operands do. If they are all known,
// the operation is beyond the evaluator, and the result is Observed.
func Derive(name string, from ...Value) *Unknown {
	d := digestOf(from)
	return NewUnknown(d.derived(), name, d.identity())
}

// deriveAs is Derive for an operation whose variability does not follow from its operands.
func deriveAs(variability graph.Variability, name string, from ...Value) *Unknown {
	return NewUnknown(variability, name, digestOf(from).identity())
}

// deriveSteady is Derive for a result that may stay the same while an operand changes, such as a length.
func deriveSteady(name string, from ...Value) *Unknown {
	d := digestOf(from)
	return NewUnknown(min(d.derived(), graph.Observed), name, d.identity())
}

func tooLarge(from ...Value) *Unknown {
	u := deriveAs(graph.Observed, "too large", from...)
	u.exhausted = true
	return u
}

// undecided returns a condition that stands for a test which cannot be made.
func undecided(name string, from ...Value) *graph.Condition {
	return graph.Truthy(Derive(name, from...).Symbol)
}

// asUnknown returns the Unknown that a value acts as, or nil if something is known of its shape.
func asUnknown(v Value) *Unknown {
	switch v := v.(type) {
	case *Unknown:
		return v
	case Undefined:
		return &Unknown{Symbol: v.symbol(), undefined: true}
	case *Deferred:
		return &Unknown{Symbol: v.Symbol}
	case *Choice:
		return collapse(v.Cases)
	case string:
		if isSymbol(v) {
			return &Unknown{Symbol: v}
		}
	}
	return nil
}

func (u Undefined) symbol() string {
	if u.identity == "" {
		return graph.Symbol(graph.Input, u.Name)
	}
	return graph.Symbol(graph.Input, u.Name, u.identity)
}

func (u *Unknown) tested() string {
	if u.subject != "" {
		return u.subject
	}
	return u.Symbol
}

// respelled returns result, marked so that tests of it are tests of u.
func (u *Unknown) respelled(result *Unknown) *Unknown {
	result.subject, result.Equals, result.lengthOf = u.tested(), u.Equals, u.lengthOf
	return result
}

func isSymbol(text string) bool {
	if graph.Known(text) {
		return false
	}
	for piece := range graph.Pieces(text) {
		return len(piece) == len(text)
	}
	return false
}

// knownEnds returns the text before the first symbol and after the last.
func knownEnds(text string) (prefix, suffix string) {
	first := true
	for piece, variability := range graph.Pieces(text) {
		if suffix = ""; variability == graph.Constant {
			suffix = piece
		}
		if first {
			prefix, first = suffix, false
		}
	}
	return prefix, suffix
}

// nameOf returns the name of the first symbol that a value is or holds as text, to build other names from.
func nameOf(v Value) string {
	text := ""
	switch v := v.(type) {
	case Undefined:
		return v.Name
	case *Unknown:
		text = v.Symbol
	case *Deferred:
		text = v.Symbol
	case string:
		text = v
	}
	for piece, variability := range graph.Pieces(text) {
		if variability != graph.Constant {
			return strings.TrimSuffix(strings.TrimPrefix(graph.Display(piece), "{{ "), " }}")
		}
	}
	return ""
}

// nameAfter names the result of an operation on v: "x|lower", or "lower" if v has no name.
func nameAfter(v Value, separator, operation string) string {
	if name := nameOf(v); name != "" {
		return name + separator + operation
	}
	return operation
}

// A digest is the hash of some values and the greatest variability in them.
type digest struct {
	hash        uint64
	variability graph.Variability
	visits      int
}

func digestOf(v Value) *digest {
	d := &digest{hash: 14695981039346656037}
	d.add(v)
	return d
}

func isKnown(v Value) bool {
	switch v := v.(type) {
	case nil, bool, int, float64:
		return true
	case string:
		return graph.Known(v)
	case []Value, *Dict:
		return digestOf(v).variability == graph.Constant
	}
	return false
}

func (d *digest) identity() string { return strconv.FormatUint(d.hash, 36) }

func (d *digest) derived() graph.Variability {
	if d.variability == graph.Constant {
		return graph.Observed
	}
	return d.variability
}

func (d *digest) mix(kind byte, n uint64) {
	d.hash = (d.hash ^ uint64(kind)) * 1099511628211
	d.hash = (d.hash ^ n) * 0x9e3779b97f4a7c15
	d.hash ^= d.hash >> 32
}

func (d *digest) addText(text string) {
	for i := range len(text) {
		d.hash = (d.hash ^ uint64(text[i])) * 1099511628211
	}
	d.mix('s', uint64(len(text)))
	d.visits += len(text) / 64
	d.variability = max(d.variability, graph.VariabilityOf(text))
}

func (d *digest) add(v Value) {
	if d.visits++; d.visits > maxVisits {
		d.variability = max(d.variability, graph.Observed)
		return
	}
	switch v := v.(type) {
	case nil:
		d.mix('n', 0)
	case Omit:
		d.mix('o', 0)
	case bool:
		d.mix('b', uint64(oneIf(v)))
	case int:
		d.mix('i', uint64(v))
	case float64:
		d.mix('f', math.Float64bits(v))
	case string:
		d.addText(v)
	case []Value:
		d.addAll('l', v)
	case *Dict:
		d.addAll('k', v.keys)
		d.addAll('v', v.values)
	case *Choice:
		d.addCases(v.Cases)
	case *Unknown, Undefined, *Deferred:
		d.addText(asUnknown(v).Symbol)
	}
}

func (d *digest) addAll(kind byte, values []Value) {
	d.mix(kind, uint64(len(values)))
	for i := 0; i < len(values) && d.visits <= maxVisits; i++ {
		d.add(values[i])
	}
}

// addCases counts a choice as Volatile only if every case is.
func (d *digest) addCases(cases []Case) {
	before, least, greatest := d.variability, graph.Volatile, graph.Input
	for _, c := range cases {
		d.variability = graph.Constant
		d.mix('c', c.When.ID())
		d.add(c.Value)
		least, greatest = min(least, d.variability), max(greatest, d.variability)
		if greatest < graph.Observed && graph.Meet(c.When, nil) == graph.MayOverlap {
			greatest = graph.Observed
		}
	}
	d.variability = max(before, least, min(greatest, graph.Observed))
}

func oneIf(b bool) int {
	if b {
		return 1
	}
	return 0
}
