package printable_test

import (
	"testing"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/internal/base/printable"
)

func TestLine(t *testing.T) {
	for text, want := range map[string]string{
		`it's C:\a "b" é 日本 �`:                 `it's C:\a "b" é 日本 �`,
		"a\u200cb\u200dc":                      "a\u200cb\u200dc",
		"a\nb\tc\x00\x7f":                      `a\nb\tc\x00\x7f`,
		"\x1b[31m\u009b":                       `\x1b[31m\u009b`,
		"\u202e\u2067\u061c\u2028\u200b\ufeff": `\u202e\u2067\u061c\u2028\u200b\ufeff`,
		"\xff\x9b":                             `\xff\x9b`,
		graph.Symbol(graph.Input, "d") + "/a":  "{{ d }}/a",
	} {
		if got := printable.Line(text); got != want {
			t.Errorf("Line(%q) = %s, want %s", text, got, want)
		}
	}
}
