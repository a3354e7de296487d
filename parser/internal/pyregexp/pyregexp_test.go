package pyregexp

import (
	"slices"
	"testing"

	"github.com/driftvet/driftvet/graph"
)

func TestSub(t *testing.T) {
	for _, test := range [][4]string{
		{`(\w+)=(?P<v>\d+)`, `\g<v>\t\1\g<0>`, "é=1", "1\téé=1"},
		{`a$`, "b", "a\na\n", "a\nb\n"},
		{`(a|c$)(.*)$`, `[\1\2]`, "c\n", "[c]\n"},
		{`(?m)a$`, "b", "a\na\n", "b\nb\n"},
		{`a\Z`, "b", "a\n", "a\n"},
		{`\Aa`, "b", "aa", "ba"},
		{`(?i)A{,2}b`, "-", "aaab", "a-"},
		{`a{b}`, `$1\.`, "a{b}", `$1\.`},
		{`[[:alpha:]]`, "-", "a] b", "- b"},
		{`[]\s]+`, "-", "a] \vb", "a-b"},
		{`[^\S\n]`, "-", "a b\n", "a-b\n"},
		{"(?x) a \\  b # c", "-", "a b", "-"},
		{`\u00e9(?#c)\-`, `\101`, "é-", "A"},
		{`^.*$`, "b", "a\n", "b\n"},
	} {
		re, ok := Compile(test[0], 0)
		if !ok {
			t.Errorf("%q does not compile", test[0])
		} else if got, ok := re.Sub(test[1], test[2], 0); !ok || got != test[3] {
			t.Errorf("%q: got %q, %v", test, got, ok)
		}
	}
}

func TestRefusals(t *testing.T) {
	for _, pattern := range []string{
		`(?=a)`, `(?<!a)b`, `(a)\1`, `(?P<a>a)(?P=a)`, `a*+`, `(?>a)`, `\pL`, `\Qa`, `(`, `[a`, `a\`, `a$\n`, `(?<a>b)`, graph.Symbol(graph.Input, "x"),
	} {
		if _, ok := Compile(pattern, 0); ok {
			t.Errorf("%q compiles", pattern)
		}
	}
	re, _ := Compile("(a)", 0)
	for _, replacement := range []string{`\2`, `\g<b>`, `\g<1`, `\d`, `\`} {
		if _, ok := re.Sub(replacement, "a", 0); ok {
			t.Errorf("%q is accepted", replacement)
		}
	}
}

func TestMatching(t *testing.T) {
	re, _ := Compile(`b(.)$`, IgnoreCase|Multiline)
	if !re.Search("aB1\n") || re.Match("aB1") || !re.Match("b1\nc") {
		t.Error("Search must look anywhere, and Match only at the start")
	}
	if got := re.FindAll("b1\nb2"); len(got) != 2 || !slices.Equal(got[1], []string{"b2", "2"}) {
		t.Errorf("FindAll = %q", got)
	}
	if got, ok := re.Expand(`<\1>`, "ab1"); !ok || got != "<1>" {
		t.Errorf("Expand = %q, %v", got, ok)
	}
	if got := Escape("a.b c_é/"); got != `a\.b\ c_é/` {
		t.Errorf("Escape = %q", got)
	}
}
