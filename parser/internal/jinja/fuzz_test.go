package jinja

import (
	"maps"
	"strings"
	"testing"

	"github.com/driftvet/driftvet/graph"
)

// twoValued are the two values of each variable that is a Choice.
var twoValued = map[string][2]Value{
	"word": {"a b", "c"}, "size": {0, 2}, "list": {[]Value{"c", 1}, []Value{}}, "map": {dictOf("a", 1), dictOf("b", "c")},
	"maybe": {nil, Undefined{Name: "maybe"}},
}

func FuzzTemplate(f *testing.F) {
	sources, _ := recorded(f)
	for _, source := range sources {
		f.Add(source)
		f.Add(strings.NewReplacer("s |", "(x ~ '/a') |", "s.", "(x ~ ' a').", "l |", "found |", "d |", "x |", "n ", "y ").Replace(source))
		f.Add(strings.NewReplacer("s |", "word |", "s.", "word.", "l |", "list |", "d |", "map |", " n ", " size ", "nothing", "maybe").Replace(source))
	}
	first := graph.Truthy(graph.Symbol(graph.Input, "first"))
	open := newEnv(f).variables
	settled := [2]map[string]Value{maps.Clone(open), maps.Clone(open)}
	for name, values := range twoValued {
		open[name], settled[0][name], settled[1][name] = either(first, values[0], values[1]), values[0], values[1]
	}
	f.Fuzz(func(t *testing.T, source string) {
		for _, run := range runsOf(source) {
			evaluate := func(variables map[string]Value) Value {
				return resolve(run(&testEnv{variables: variables}), "find", []Value{dictOf("path", "/a")})
			}
			result := evaluate(open)
			if once, again := Text(result), Text(evaluate(open)); once != again {
				t.Errorf("%q, and then %q", once, again)
			}
			checkCase(t, result, first, evaluate(settled[0]))
			checkCase(t, result, graph.Not(first), evaluate(settled[1]))
		}
	})
}

// runsOf reads a text as a YAML value, a template file and a condition.
func runsOf(source string) (runs []func(Env) Value) {
	if template, err := Parse(source); err == nil {
		runs = append(runs, template.Eval)
	}
	if template, err := ParseFile(source); err == nil {
		runs = append(runs, template.Render)
	}
	if template, err := ParseExpr(strings.Trim(source, "{}")); err == nil {
		runs = append(runs, template.Eval)
	}
	return runs
}

// checkCase checks that what a result says for one course of events is what evaluating that course alone gives.
func checkCase(t *testing.T, result Value, given *graph.Condition, want Value) {
	t.Helper()
	for _, c := range CasesOf(result) {
		applies := graph.Meet(given, graph.Not(c.When)) == graph.Disjoint
		if applies && isKnown(c.Value) && isKnown(want) && Text(c.Value) != Text(want) {
			t.Errorf("the choice says %q, but that case alone gives %q", Text(c.Value), Text(want))
		}
	}
}
