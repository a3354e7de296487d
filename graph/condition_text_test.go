package graph_test

import (
	"testing"

	"github.com/driftvet/driftvet/graph"
)

func TestDescribe(t *testing.T) {
	t.Parallel()
	symbol := func(name string) string { return graph.Symbol(graph.Input, name) }
	a, b, c := graph.Truthy(symbol("a")), graph.Truthy(symbol("b")), graph.Truthy(symbol("c"))
	defined := graph.Or(a, graph.Truthy(symbol("a is defined")))
	for want, condition := range map[string]*graph.Condition{
		"always":                   nil,
		"never":                    graph.Never,
		"a and (b or not c)":       graph.And(a, graph.Or(b, graph.Not(c))),
		"(not a and not b) or c":   graph.Or(graph.Not(graph.Or(a, b)), c),
		`os != "debian"`:           graph.Not(graph.Equals(symbol("os"), "Debian")),
		`v >= "2" and v <= "3"`:    graph.And(graph.Not(graph.Below(symbol("v"), "2")), graph.AtMost(symbol("v"), "3")),
		`x ~ (hidden) == (hidden)`: graph.Equals(symbol("x")+"secret", "secret"),
		"a is defined and b":       graph.And(defined, b),
		"not a is defined or ...":  graph.Or(graph.Not(defined), graph.Truthy(symbol("<"))),
	} {
		if got := condition.Describe(func(constant string) bool { return constant != "secret" }); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
	if got := graph.Equals(symbol("x"), "y").String(); got != "x == (hidden)" {
		t.Errorf("String shows %s", got)
	}
}
