package jinja

import (
	"cmp"
	"slices"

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
// the operation is beyond the evaluator, and the result is Uncomputed.
func Derive(name string, from ...Value) *Unknown {
	d := hashOf(from)
	return d.unknown(d.derived(), name)
}

// deriveAs is Derive for an operation whose variability does not follow from its operands.
func deriveAs(variability graph.Variability, name string, from ...Value) *Unknown {
	return hashOf(from).unknown(variability, name)
}

// uncomputed is Derive for an operation that the evaluator lacks, of which not even an input gives an input.
func uncomputed(name string, from ...Value) *Unknown {
	d := hashOf(from)
	return d.unknown(d.beyondEvaluator(), name)
}

// deriveStable is Derive for a result that may stay the same while an operand changes, such as a length.
func deriveStable(name string, from ...Value) *Unknown {
	d := hashOf(from)
	return d.unknown(min(d.derived(), graph.Observed), name)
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
		if IsSymbol(v) {
			return &Unknown{Symbol: v}
		}
	}
	return nil
}

func (u Undefined) symbol() string {
	variability := graph.Input
	if u.isSetElsewhere {
		variability = graph.Observed
	}
	if u.identity == "" {
		return graph.Symbol(variability, u.Name)
	}
	return graph.Symbol(variability, u.Name, u.identity)
}

// SetElsewhere returns what a variable holds on the hosts where the task that sets it is skipped. If that is nothing,
// no test of its value is taken to hold there.
func SetElsewhere(before Value) Value {
	if choice, isChoice := before.(*Choice); isChoice && slices.ContainsFunc(choice.Cases, func(c Case) bool { return c.When.HasSettings() }) {
		return &Choice{mapped(choice.Cases, func(c Case) Case { return Case{c.When, SetElsewhere(c.Value)} })}
	}
	if u, isUndefined := before.(Undefined); isUndefined {
		u.isSetElsewhere = true
		return u
	}
	return before
}

func (u *Unknown) tested() string { return cmp.Or(u.subject, u.Symbol) }

// converted returns result, marked so that tests of it are tests of u.
func (u *Unknown) converted(result *Unknown) *Unknown {
	result.subject, result.lengthOf = u.tested(), u.lengthOf
	return result
}

// IsSymbol reports whether a text is one symbol and nothing else.
func IsSymbol(text string) bool {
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
			return graph.NameOf(piece)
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
