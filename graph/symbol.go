package graph

import (
	"iter"
	"strconv"
	"strings"

	"github.com/driftvet/driftvet/internal/base/lazy"
	"github.com/driftvet/driftvet/internal/base/secret"
)

// A Variability tells how an unknown value behaves from one run to the next. A value made from several unknowns has
// the greatest of their variabilities.
type Variability byte

// The variabilities, in rising order.
const (
	// Constant is the variability of known text.
	Constant Variability = iota
	// Input is fixed for a host or a root module: a fact, a vault value, a variable that the user must set.
	Input
	// Uncomputed is as fixed as an input, but is beyond the evaluator: the result of a filter plugin, say.
	Uncomputed
	// Found is something that is there when a run looks: a local fact, a listing, a file on the controller. What a task
	// finds it goes on to find, but what it misses it often makes.
	Found
	// Observed is seen only while running, or may be. A condition on it is never taken to hold.
	Observed
	// Volatile differs on every run: a timestamp, an unseeded random number.
	Volatile
)

// A symbol travels inside ordinary strings, between two Unicode noncharacters, so that part-known text can be joined,
// used as a map key and split at slashes and line ends like any other.
const (
	symbolOpen  = "\uFDD0"
	symbolClose = "\uFDD1"
	// The header is one digit for the variability and the identity's hash.
	hashDigits   = 13
	headerLength = 1 + hashDigits
	// maxNameBytes leaves room for any address, and stops a name that grows with each step of a computation.
	maxNameBytes = 500
)

// Symbol returns text that stands for one unknown value. Symbols made from equal arguments are equal.
//
// The name is shown to users, so it must hold no value. The identity is only hashed. The result holds no slash, comma,
// blank or line end.
func Symbol(variability Variability, name string, identity ...string) string {
	hash := hashOn(fnvOffset, name)
	for _, part := range identity {
		hash = hashOn(hashOn(hash, "\x00"), part)
	}
	return symbolOf(variability, name, hash)
}

// A Stem is a symbol whose identity, of one part, is still being written. Symbols that share a long start share its cost.
type Stem struct {
	name string
	hash uint64
	// Variability is the greatest among the symbols in the identity.
	Variability Variability
}

// NewStem returns one with an empty identity.
func NewStem(name string) Stem {
	return Stem{name: name, hash: hashOn(hashOn(fnvOffset, name), "\x00")}
}

// With returns the stem with more text at the end of its identity.
func (s Stem) With(text string) Stem {
	s.hash = hashOn(s.hash, text)
	if !Known(text) {
		s.Variability = max(s.Variability, VariabilityOf(text))
	}
	return s
}

// Symbol returns what the function Symbol makes of the name and the identity.
func (s Stem) Symbol() string { return symbolOf(s.Variability, s.name, s.hash) }

const fnvOffset, fnvPrime = 14695981039346656037, 1099511628211

// hashOn continues an FNV-1a hash.
func hashOn(hash uint64, text string) uint64 {
	for i := range len(text) {
		hash = (hash ^ uint64(text[i])) * fnvPrime
	}
	return hash
}

func symbolOf(variability Variability, name string, hash uint64) string {
	var buffer [len(symbolOpen) + headerLength + maxNameBytes + len("...") + len(symbolClose)]byte
	var digits [hashDigits]byte
	id := strconv.AppendUint(digits[:0], hash, 32)
	text := append(append(buffer[:0], symbolOpen...), '0'+byte(variability))
	text = append(append(text, "0000000000000"[len(id):]...), id...)
	for _, r := range name {
		if len(text) == len(symbolOpen)+headerLength+maxNameBytes {
			text = append(text, "..."...)
			break
		}
		text = append(text, byte(nameRune(r)))
	}
	return string(append(text, symbolClose...))
}

func nameRune(r rune) rune {
	if r <= ' ' || r > '~' || r == '/' || r == ',' {
		return '_'
	}
	return r
}

// Pieces splits text into its known stretches and its symbols, each with its variability.
func Pieces(text string) iter.Seq2[string, Variability] {
	return func(yield func(string, Variability) bool) {
		for rest := text; rest != ""; {
			piece, variability := firstPiece(rest)
			if !yield(piece, variability) {
				return
			}
			rest = rest[len(piece):]
		}
	}
}

func firstPiece(text string) (string, Variability) {
	switch start := strings.Index(text, symbolOpen); {
	case start < 0:
		return text, Constant
	case start > 0:
		return text[:start], Constant
	}
	// Both marks begin with the same byte, and all between them is ASCII.
	end := len(symbolOpen) + strings.IndexByte(text[len(symbolOpen):], symbolClose[0])
	if end < len(symbolOpen)+headerLength || !strings.HasPrefix(text[end:], symbolClose) {
		return symbolOpen, Observed // a symbol that was cut, or a stray noncharacter
	}
	return text[:end+len(symbolClose)], min(max(Variability(text[len(symbolOpen)]-'0'), Input), Volatile)
}

// MapKnown changes the known stretches of a text, and leaves its symbols whole.
func MapKnown(text string, change func(string) string) string { return mapPieces(text, true, change) }

// MapSymbols replaces each symbol in a text.
func MapSymbols(text string, replace func(string) string) string {
	return mapPieces(text, false, replace)
}

// ReplaceSymbols puts one text in place of every symbol.
func ReplaceSymbols(text, with string) string {
	return MapSymbols(text, func(string) string { return with })
}

func mapPieces(text string, ofKnown bool, change func(string) string) string {
	var changed strings.Builder
	for piece, variability := range Pieces(text) {
		if (variability == Constant) == ofKnown {
			piece = change(piece)
		}
		changed.WriteString(piece)
	}
	return changed.String()
}

// StartsWithSymbol reports whether the start of a text is unknown.
func StartsWithSymbol(text string) bool { return strings.HasPrefix(text, symbolOpen) }

// VariabilityOf returns the greatest variability among the symbols in text: Constant when all of it is known.
func VariabilityOf(text string) Variability {
	greatest := Constant
	for _, variability := range Pieces(text) {
		greatest = max(greatest, variability)
	}
	return greatest
}

// Known reports whether text holds no symbol.
func Known(text string) bool { return !strings.Contains(text, symbolOpen) }

// NameOf returns the name of a symbol that Pieces gave.
func NameOf(symbol string) string {
	if symbol == symbolOpen {
		return "?"
	}
	return symbol[len(symbolOpen)+headerLength : len(symbol)-len(symbolClose)]
}

// Display returns text with each symbol written as {{ name }}, and without the credentials in its URLs.
func Display(text string) string {
	if !Known(text) {
		text = MapSymbols(text, func(symbol string) string { return "{{ " + NameOf(symbol) + " }}" })
	}
	return secret.MaskURLs(text)
}

var longName = lazy.Regexp(`\{\{ (\S{60})\S+ \}\}`)

// Stored returns displayed text as fingerprints and baselines hold it, with the name of each symbol cut to 60 bytes.
func Stored(displayed string) string { return longName().ReplaceAllString(displayed, "{{ ${1}... }}") }
