package ansible

import (
	"slices"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/internal/yaml"
	"github.com/driftvet/driftvet/parser/internal/ansible/syntax"
	"github.com/driftvet/driftvet/parser/internal/jinja"
)

// guard walks an assert or a fail. One that an empty default would trip does not make the rest dead: the user must
// set that variable, so from here on it is a symbol that is not empty.
func (w *walker) guard(s site, task *syntax.Task) {
	w.look(s)
	if jinja.BoolOf(w.valueOr(s.options.IgnoreErrors, false)) != graph.Never || task.FailedWhen != nil {
		return
	}
	if task.Module == "fail" {
		// The test may be on the task or on a block around it.
		w.mustBeSet(s.gates, s, w.decide(s).when, s.when)
		return
	}
	if s = w.decide(s); s.when == graph.Never {
		return
	}
	for _, that := range task.Arg("that").List() {
		w.look(s)
		fails := graph.And(s.when, graph.Not(jinja.Truth(w.test(that).value)))
		w.mustBeSet([]*yaml.Node{that}, s, fails, s.when)
	}
}

// mustBeSet finds the empty variable among those that a failing test read.
func (w *walker) mustBeSet(tests []*yaml.Node, s site, fails, reached *graph.Condition) {
	if fails == graph.Never {
		return
	}
	isCertain := reached.Implies(fails)
	for _, test := range slices.Backward(tests) {
		w.look(s)
		for _, used := range slices.Backward(w.test(test).reads) {
			// A test that only may fail often reads an unset variable in passing, but rarely an empty list.
			if isEmpty(used.result.value, isCertain) && s.scope.findLocal(used.name) == nil {
				symbol := jinja.NewUnknown(graph.Input, used.name)
				w.host.assumed[symbol.Symbol] = true
				w.setFact(used.name, fails, knownFact(symbol))
				w.host.required[used.name] = w.host.facts[used.name]
				return
			}
		}
	}
}

// isEmpty reports whether a value is or may be an empty list, or with anyType also unset or any other empty value.
func isEmpty(value jinja.Value, anyType bool) bool {
	return slices.ContainsFunc(jinja.CasesOf(value), func(c jinja.Case) bool {
		switch value := c.Value.(type) {
		case []jinja.Value:
			return len(value) == 0
		case *jinja.Dict:
			return anyType && value.Len() == 0
		case string:
			return anyType && value == ""
		case nil, jinja.Undefined:
			return anyType
		}
		return false
	})
}
