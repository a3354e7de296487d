package jinja

import (
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/driftvet/driftvet/graph"
)

type testEnv struct {
	variables  map[string]Value
	overBudget bool
}

func (e *testEnv) Var(name string) Value {
	if value, ok := e.variables[name]; ok {
		return value
	}
	return Undefined{Name: name}
}

func (e *testEnv) Lookup(plugin string, terms []Value, _ map[string]Value) (Value, bool) {
	return []Value{"text of " + Text(terms)}, plugin == "file"
}

func (e *testEnv) Template(name string) (*Template, bool) {
	source, ok := map[string]string{
		"part":   "part {{ i }}\n",
		"macros": "{% macro a() %}a{{ b() }}{% endmacro %}{% macro b() %}b{{ k }}{% endmacro %}{% set k = 1 %}",
		"self":   "{% include 'self' %}{% include 'self' %}",
	}[name]
	t, _ := ParseFile(source)
	return t, ok
}

func (e *testEnv) OverBudget() { e.overBudget = true }

func decoded(text string) Value { return fromJSON(&call{value: text}) }

func readFile(t testing.TB, name string) string {
	t.Helper()
	data, err := os.ReadFile("testdata/" + name)
	if err != nil {
		t.Fatal(err)
	}
	return strings.ReplaceAll(string(data), "\r\n", "\n")
}

func newEnv(t testing.TB) *testEnv {
	variables := map[string]Value{
		"omit": Omit{}, "x": NewUnknown(graph.Input, "x"), "y": NewUnknown(graph.Input, "y"),
		"seen": NewUnknown(graph.Observed, "seen"),
		"host": &Unknown{Symbol: graph.Symbol(graph.Input, "host"), Domain: []string{"a", "b"}},
		"found": &Deferred{Source: "find", Symbol: graph.Symbol(graph.Observed, "found"), For: func(listing Value) Value {
			return DictOf("files", listing)
		}},
	}
	for name, value := range (&call{}).dict(decoded(readFile(t, "variables.json"))).All() {
		variables[Text(name)] = value
	}
	return &testEnv{variables: variables}
}

func mustParse(t testing.TB, parse func(string) (*Template, error), source string) *Template {
	t.Helper()
	template, err := parse(source)
	if err != nil {
		t.Fatalf("%s: %v", source, err)
	}
	return template
}

func evaluated(t testing.TB, source string) Value {
	t.Helper()
	return mustParse(t, Parse, source).Eval(newEnv(t))
}

// shown prints the cases of a value, sorted.
func shown(v Value) string {
	var texts []string
	for _, c := range CasesOf(v) {
		texts = append(texts, graph.Display(Text(c.Value)))
	}
	slices.Sort(texts)
	return strings.Join(texts, " OR ")
}

func recorded(t testing.TB) (sources, results []string) {
	for line := range strings.Lines(readFile(t, "ansible.txt")) {
		source, result, _ := strings.Cut(strings.TrimSuffix(line, "\n"), " => ")
		sources, results = append(sources, strings.ReplaceAll(source, "⏎", "\n")), append(results, result)
	}
	return sources, results
}

func TestAgreesWithAnsible(t *testing.T) {
	sources, results := recorded(t)
	for i, source := range sources {
		template, err := Parse(source)
		if err != nil {
			if results[i] != "error" {
				t.Errorf("%s: %v", source, err)
			}
			continue
		}
		got := template.Eval(newEnv(t))
		if results[i] == "error" {
			if isKnown(got) {
				t.Errorf("%s = %s, but Ansible fails", source, shown(got))
			}
		} else if text := (&call{value: []Value{got}}).toJSON(-1, false); text != "["+results[i]+"]" {
			t.Errorf("%s\n got %s\nwant [%s]", source, graph.Display(Text(text)), results[i])
		}
	}
}

// Python gives each of these a value that the obvious Go does not.
func TestRareCasesAreUnknown(t *testing.T) {
	for _, source := range []string{
		"('a' if false) | default('b')", "d.values is defined", "l.count is defined", "s.title is defined",
		"(users | groupby('uid'))[0].list | default(0)", "'010' | int(base=0)", "[0.1, 0.2, 0.3] | sum", "[] is sameas []",
		"'ß' | upper", "'ǆ' | capitalize", "'ßa' | title", "'²'.isdigit()", `'a\rb'.splitlines()`, `'a\fb' | indent`, "'{:>5}'.format(true)",
		"s | regex_replace('(.*)', '-')", "lines | regex_replace('$', '!')", "s | regex_findall('l*')",
	} {
		if got := mustParse(t, ParseExpr, source).Eval(newEnv(t)); isKnown(got) {
			t.Errorf("%s = %s", source, shown(got))
		}
	}
	for _, sharing := range []string{"{'k': a}", "[a]", "a if true else []"} {
		if got := evaluated(t, "{% set a = [] %}{% set b = "+sharing+" %}{% set _ = a.append(1) %}{{ b }}"); isKnown(got) {
			t.Errorf("%s = %s after a has changed", sharing, shown(got))
		}
	}
}

func TestRender(t *testing.T) {
	for source, want := range map[string]string{
		"":                                  "",
		"{{ l }}\n":                         "[3, 1, 2]",
		"{% if n == 0 %}\na\n{% endif %}\n": "",
		"{{ '' }}\n":                        "\n",
		"{{ x }}\n":                         "{{ x }}\n",
		"\uFEFFa\r\n{{ n }}\r\n":            "a\n7\n",
		`{{ 'a\tb' }}`:                      "a\tb",
		"{% for i in [1] %}{% include 'part' %}{% endfor %}":      "part 1",
		"{% import 'macros' as m %}{{ m.a() }}":                   "ab1",
		"{% from 'macros' import a as c with context %}{{ c() }}": "ab1",
		"a\n{% include 'missing' %}":                              "a\n{{ include }}",
		"{% extends 'part' %}a":                                   "{{ template }}",
		"{% set xs = [] %}{% do xs.append(1) %}{{ xs }}":          "[1]",
		"a\n{% for i in x %}\nb {{ i }}\n{% endfor %}\nc\n":       "a\n{{ x|for }}\nc\n",
		"a\n{% if x %}\nb\n{% endif %}\nc\n":                      "a\nb\nc\n OR a\nc\n",
	} {
		if got := shown(mustParse(t, ParseFile, source).Render(newEnv(t))); got != want {
			t.Errorf("%q = %q, want %q", source, got, want)
		}
	}
}

func TestManyBranchesKeepTheLinesAroundThem(t *testing.T) {
	source := "{% for i in range(40) %}\n{% if x[i] %}\nmaybe\n{% endif %}\nsure{{ i }}\n{% endfor %}\n"
	for _, c := range CasesOf(mustParse(t, ParseFile, source).Render(newEnv(t))) {
		if got := strings.Count("\n"+Text(c.Value), "\nsure"); got != 40 {
			t.Errorf("%d whole lines, want 40", got)
		}
	}
}

func TestVariables(t *testing.T) {
	source := "{% set a = b %}{% for i in c if i %}{{ a }}{{ i.k | d(e) }}{{ loop.index }}{% endfor %}{{ range(i) }}{{ b }}"
	if got, want := mustParse(t, Parse, source).Variables(), []string{"b", "c", "e", "i"}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestBudgets(t *testing.T) {
	for _, source := range []string{
		"{{ 'a' * 10 ** 12 }}",
		"{{ range(10 ** 12) }}",
		"{% for a in range(9999) %}{% for b in range(9999) %}{{ a }}{% endfor %}{% endfor %}",
		"{% macro f() %}{{ f() }}{{ f() }}{% endmacro %}{{ f() }}",
		"{% include 'self' %}",
		"{% set v = namespace(s='ab') %}{% for i in range(99) %}{% set v.s = v.s ~ v.s %}{% endfor %}{{ v.s }}",
		"{% set v = namespace(l=[]) %}{% for i in range(99) %}{% set v.l = [v.l, v.l] %}{% endfor %}{{ v.l | flatten }}",
		"{{ range(999) | product(range(999), range(999)) }}",
	} {
		env := newEnv(t)
		if got := mustParse(t, Parse, source).Eval(env); isKnown(got) || !env.overBudget {
			t.Errorf("%s: known is %v and over budget is %v", source, isKnown(got), env.overBudget)
		}
	}
	for _, piece := range []string{"(", "[", "not ", "-", "a|", "a+", "a.", "a if a else ", "f("} {
		if _, err := ParseExpr(strings.Repeat(piece, 5000) + "a"); err == nil {
			t.Errorf("5000 times %q parses", piece)
		}
	}
}

func BenchmarkEval(b *testing.B) {
	for name, source := range map[string]string{
		"name":      "{{ s }}",
		"path":      "{{ x }}/conf.d/{{ users[0].file | default(s) | lower }}.conf",
		"condition": "{{ x | bool and y in ['a', 'b'] and l | length > 0 }}",
	} {
		env, template := newEnv(b), mustParse(b, Parse, source)
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				template.Eval(env)
			}
		})
	}
}

func BenchmarkParse(b *testing.B) {
	b.ReportAllocs()
	for b.Loop() {
		mustParse(b, Parse, "{{ x }}/conf.d/{{ item.file | default(s) | lower }}.conf")
	}
}
