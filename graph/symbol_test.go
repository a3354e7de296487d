package graph

import (
	"math/rand/v2"
	"strings"
	"testing"
)

func TestSymbols(t *testing.T) {
	dir, now := Symbol(Input, "app dir/a,b\n"), Symbol(Volatile, "now")
	if dir != Symbol(Input, "app dir/a,b\n") || Symbol(Input, "x", "a", "b") == Symbol(Input, "x", "ab") {
		t.Error("symbols must be equal exactly when their arguments are")
	}
	if strings.ContainsAny(dir, "/, \n") {
		t.Errorf("%q holds a separator", dir)
	}
	for _, test := range []struct {
		text, shown string
		variability Variability
	}{
		{"", "", Constant},
		{"/etc", "/etc", Constant},
		{dir + "/a", "{{ app_dir_a_b_ }}/a", Input},
		{"a" + now + dir, "a{{ now }}{{ app_dir_a_b_ }}", Volatile},
		{Symbol(Observed, "out", "secret"), "{{ out }}", Observed},
		{Symbol(Input, strings.Repeat("n", maxNameBytes+1)), "{{ " + strings.Repeat("n", maxNameBytes) + "... }}", Input},
		{symbolOpen + "x", "{{ ? }}x", Observed},
		{symbolOpen + "cut-from-a-symbol/" + now, "{{ ? }}cut-from-a-symbol/{{ now }}", Volatile},
	} {
		if Display(test.text) != test.shown || VariabilityOf(test.text) != test.variability || Known(test.text) != (test.variability == Constant) {
			t.Errorf("%q shows as %q, with variability %d", test.text, Display(test.text), VariabilityOf(test.text))
		}
	}
}

func TestCompare(t *testing.T) {
	d, e := Symbol(Input, "d"), Symbol(Input, "e")
	list := func(a, b string) Value { return List([]Value{Text(a), Text(b)}) }
	entry := func(key, value string) Value { return Map(map[string]Value{key: Text(value)}) }
	choice := Choice([]Case{{Truthy(d), Text("a")}, {Not(Truthy(d)), Value{}}})
	for _, test := range []struct {
		a, b Value
		want Likeness
	}{
		{Value{}, Value{}, Same},
		{Value{}, Text(""), Different},
		{Value{}, Text(d), Undecided},
		{Text(d + "/a"), Text(d + "/a"), Same},
		{Text(d + "/a"), Text(d + "/b"), Different},
		{Text(d + "/a"), Text(e + "/b"), Different},
		{Text(d + "/a"), Text(e + "/a"), Undecided},
		{Text(d + "/a"), Text("/etc/a"), Undecided},
		{Text(d + "x" + e), Text("abc"), Different},
		{Text(d), Text(d + "/a"), Different},
		{Text(d), list("a", "b"), Undecided},
		{list("a", d), list("a", e), Undecided},
		{list("a", d), list("b", e), Different},
		{list("a", "b"), List(nil), Different},
		{entry("k", "a"), entry("k", "a"), Same},
		{entry("k", "a"), entry("l", "a"), Different},
		{entry(d, "a"), entry("k", "a"), Undecided},
		{choice, choice, Same},
		{choice, Text("a"), Undecided},
	} {
		if Compare(test.a, test.b) != test.want || Compare(test.b, test.a) != test.want {
			t.Errorf("%v and %v give %d, want %d", test.a, test.b, Compare(test.a, test.b), test.want)
		}
	}
}

func TestDifferentTextsAreNeverEqual(t *testing.T) {
	d, e := Symbol(Input, "d"), Symbol(Input, "e")
	random := rand.New(rand.NewPCG(1, 2))
	text := func() (text string) {
		for range random.IntN(5) {
			text += []string{"a", "b", d, e}[random.IntN(4)]
		}
		return text
	}
	fillings := []string{"", "a", "b", "ab", "ba", "aa"}
	for range 2000 {
		a, b := text(), text()
		if Compare(Text(a), Text(b)) != Different {
			continue
		}
		for i := range len(fillings) * len(fillings) {
			fill := strings.NewReplacer(d, fillings[i%len(fillings)], e, fillings[i/len(fillings)])
			if fill.Replace(a) == fill.Replace(b) {
				t.Fatalf("%s and %s can both be %q", Display(a), Display(b), fill.Replace(a))
			}
		}
	}
}

func TestSecretsStayHidden(t *testing.T) {
	secret := Map(map[string]Value{"k": List([]Value{Text("hunter2")})}).AsSecret()
	fields, _ := secret.Fields()
	items, _ := fields["k"].Items()
	for _, value := range []Value{secret, fields["k"], items[0], List([]Value{secret}), Choice([]Case{{Value: secret}})} {
		if !value.IsSecret() || strings.Contains(value.String(), "hunter2") {
			t.Errorf("%v is not hidden", value)
		}
	}
}

func TestAnAddressIsShownWholeAndStoredShort(t *testing.T) {
	address := "aws_s3_bucket." + strings.Repeat("n", 80) + ".id"
	shown, stored := Display("/"+Symbol(Input, address)), "/{{ "+address[:60]+"... }}"
	if shown != "/{{ "+address+" }}" || Stored(shown) != stored || Stored(stored) != stored {
		t.Errorf("shown as %s, stored as %s", shown, Stored(shown))
	}
}
