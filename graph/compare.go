package graph

import (
	"slices"
	"strings"
)

// A Likeness is the result of comparing two values that may be part unknown.
type Likeness int

// The likenesses. Comparing containers gives the greatest among their parts.
const (
	Same Likeness = iota
	Undecided
	Different
)

// Compare tells whether two values are equal whatever their symbols stand for, differ whatever they stand for, or neither.
func Compare(a, b Value) Likeness {
	switch x := a.data.(type) {
	case nil:
		if b.data == nil {
			return Same
		}
	case string:
		if y, ok := b.data.(string); ok {
			return compareText(x, y)
		}
	case []Value:
		if y, ok := b.data.([]Value); ok {
			return compareLists(x, y)
		}
	case map[string]Value:
		if y, ok := b.data.(map[string]Value); ok {
			return compareMaps(x, y)
		}
	case []Case:
		if y, ok := b.data.([]Case); ok && slices.EqualFunc(x, y, sameCase) {
			return Same
		}
	}
	if a.hasUnknownShape() || b.hasUnknownShape() {
		return Undecided
	}
	return Different
}

func sameCase(a, b Case) bool { return a.When.ID() == b.When.ID() && Compare(a.Value, b.Value) == Same }

func (v Value) hasUnknownShape() bool {
	text, _ := v.Text()
	_, isChoice := v.data.([]Case)
	return isChoice || !Known(text)
}

func compareLists(a, b []Value) Likeness {
	if len(a) != len(b) {
		return Different
	}
	likeness := Same
	for i := range a {
		likeness = max(likeness, Compare(a[i], b[i]))
	}
	return likeness
}

func compareMaps(a, b map[string]Value) Likeness {
	likeness := Same
	for side, fields := range []map[string]Value{a, b} {
		for name := range fields {
			if _, isDone := a[name]; side == 1 && isDone {
				continue // a second look would double the cost with each level
			}
			if !Known(name) && (!a[name].IsSet() || !b[name].IsSet()) {
				return Undecided
			}
			likeness = max(likeness, Compare(a[name], b[name]))
		}
	}
	return likeness
}

func compareText(a, b string) Likeness {
	switch {
	case a == b:
		return Same
	case Known(a) && Known(b):
		return Different
	}
	var first, second [16]string
	x, y := appendPieces(first[:0], a), appendPieces(second[:0], b)
	x, y, clash := trimCommon(x, y, strings.CutPrefix)
	if clash {
		return Different
	}
	slices.Reverse(x)
	slices.Reverse(y)
	x, y, clash = trimCommon(x, y, strings.CutSuffix)
	if clash || cannotFit(x, y) || cannotFit(y, x) {
		return Different
	}
	return Undecided
}

func appendPieces(pieces []string, text string) []string {
	for piece := range Pieces(text) {
		pieces = append(pieces, piece)
	}
	return pieces
}

// trimCommon drops what both texts have at one end, and reports whether known text there disagrees.
func trimCommon(a, b []string, cut func(text, end string) (string, bool)) (restA, restB []string, clash bool) {
	for len(a) > 0 && len(b) > 0 {
		if a[0] == b[0] {
			a, b = a[1:], b[1:]
			continue
		}
		if !Known(a[0]) || !Known(b[0]) {
			break
		}
		if rest, ok := cut(a[0], b[0]); ok {
			a[0], b = rest, b[1:]
		} else if rest, ok := cut(b[0], a[0]); ok {
			a, b[0] = a[1:], rest
		} else {
			return a, b, true
		}
	}
	return a, b, false
}

// cannotFit reports whether known text lacks a stretch that the other text is known to hold.
func cannotFit(known, other []string) bool {
	text := strings.Join(known, "")
	return Known(text) && slices.ContainsFunc(other, func(piece string) bool {
		return Known(piece) && !strings.Contains(text, piece)
	})
}
