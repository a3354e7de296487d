package yaml

import (
	"errors"
	"slices"
	"strings"
	"testing"
)

// Runs of comment lines at the margin are hidden from the lexer, wherever they stand.
var remarkSeeds = []string{
	"# a\n# b\n# c\nk: v\n# d\n# e\n",
	"k: |\n  text\n# a\n# b\n# c\nl: >+\n  text\n\n# d\n# e\n",
	"--- |\n# a\n# b\n# c\ntext\n",
	"k: \"one\n# a\n# b \\\n# c\"\n# d\n# e\nl: 1\n",
	"k: 'one\n# a\n# it''s\n# b\n# c\n  two'\n# d\n# e\n",
	"k: [a,\n# a ]\n# b {\n  c]\nl: plain\n# d\n\n# e\n# f\n- x\n",
}

func FuzzParse(f *testing.F) {
	for _, test := range validTexts {
		f.Add(test.text)
	}
	for _, test := range invalidTexts {
		f.Add(strings.ReplaceAll(test.text, "‸", ""))
	}
	for _, text := range remarkSeeds {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		want := checkedReading(t, text)
		if strings.Contains(text, "\r") || strings.HasPrefix(text, byteOrderMark) {
			return
		}
		if got := checkedReading(t, byteOrderMark+strings.ReplaceAll(text, "\n", "\r\n")); got != want {
			t.Fatalf("with CRLF and a byte order mark the text is %q, and without %q", got, want)
		}
	})
}

// checkedReading parses a text, checks that every position lies inside it, and spells out the documents or the fault.
func checkedReading(t *testing.T, text string) string {
	t.Helper()
	documents, err := Parse(text)
	if fault, ok := errors.AsType[*Error](err); ok {
		if fault.Offset < 0 || fault.Offset > len(text) {
			t.Fatalf("error at %d of %d bytes", fault.Offset, len(text))
		}
		return fault.Cause
	}
	for nodes := slices.Clone(documents); len(nodes) > 0; nodes = nodes[1:] {
		n := nodes[0]
		if n.Start < 0 || n.Start > n.End || n.End > len(text) {
			t.Fatalf("node spans %d to %d of %d bytes", n.Start, n.End, len(text))
		}
		nodes = append(nodes, n.Items...)
		for _, pair := range n.Pairs {
			nodes = append(nodes, pair.Key, pair.Value)
		}
	}
	var shown []string
	for _, document := range documents {
		shown = append(shown, show(document))
	}
	return strings.Join(shown, "\n")
}
