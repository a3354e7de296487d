package yaml

import "testing"

func TestEqualIgnoresOnlyTheLayout(t *testing.T) {
	root := func(text string) *Node {
		documents, err := Parse(text)
		if err != nil {
			t.Fatal(err)
		}
		return documents[0]
	}
	for text, want := range map[string]bool{
		"# moved\na:\n  - 1\n  - x\n": true,
		"a: [1, 'x']":                 true,
		"a: ['1', x]":                 false,
		"a: [01, x]":                  false,
		"a: [1, !unsafe x]":           false,
		"a: [1, x, y]":                false,
		"b: [1, x]":                   false,
		"a: {1: x}":                   false,
	} {
		if Equal(root("a: [1, x]"), root(text)) != want {
			t.Errorf("%q: want %v", text, want)
		}
	}
}
