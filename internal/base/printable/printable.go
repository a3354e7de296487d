// Package printable keeps text from a repository from acting on the terminal or viewer that shows it.
package printable

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/driftvet/driftvet/graph"
)

// Line returns a message, name or path as one safe line, with its symbols written as {{ name }}.
func Line(text string) string { return Escape(graph.Readable(graph.Display(text))) }

// Escape spells out control characters, invisible formatting and invalid UTF-8 as in a Go string.
func Escape(text string) string {
	var shown strings.Builder
	for text != "" {
		r, size := utf8.DecodeRuneInString(text)
		switch {
		case r == utf8.RuneError && size == 1:
			fmt.Fprintf(&shown, `\x%02x`, text[0])
		case misleads(r):
			shown.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		default:
			shown.WriteRune(r)
		}
		text = text[size:]
	}
	return shown.String()
}

func misleads(r rune) bool {
	if r < unicode.MaxASCII {
		return r < ' '
	}
	// The joiners are part of ordinary spelling in Persian and in emoji.
	return !unicode.Is(unicode.Join_Control, r) &&
		unicode.In(r, unicode.Cc, unicode.Cf, unicode.Zl, unicode.Zp, unicode.Noncharacter_Code_Point)
}

// List joins names as a sentence does: "a, b and c".
func List(names []string) string {
	last := len(names) - 1
	if last < 1 {
		return strings.Join(names, "")
	}
	return strings.Join(names[:last], ", ") + " and " + names[last]
}
