package walk

import (
	"slices"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/internal/yaml"
	"github.com/driftvet/driftvet/parser/internal/ansible/eval"
	"github.com/driftvet/driftvet/parser/internal/ansible/modules"
	"github.com/driftvet/driftvet/parser/internal/ansible/syntax"
	"github.com/driftvet/driftvet/parser/internal/jinja"
)

// guard walks an assert or a fail. One that an empty default would trip does not make the rest dead: the user must
// set that variable, so from here on it is a symbol, and not empty unless the guard lets false through.
func (w *walker) guard(s site, task *syntax.Task, effect modules.Effect) {
	w.look(s)
	if jinja.BoolOf(w.ValueOr(s.options.IgnoreErrors, false)) != graph.Never || task.FailedWhen != nil {
		return
	}
	if effect == modules.Fails {
		// The test may be on the task or on a block around it.
		w.mustBeSet(s.gates, s, w.decide(s).when, func(s site) bool { return w.decide(s).when == graph.Never })
		return
	}
	if s = w.decide(s); s.when == graph.Never {
		return
	}
	tests := task.Expressions
	fails := func(s site, that *yaml.Node) *graph.Condition {
		w.look(s)
		return graph.And(s.when, graph.Not(jinja.Truth(w.Test(that).Value)))
	}
	for _, that := range tests {
		w.mustBeSet([]*yaml.Node{that}, s, fails(s, that), func(s site) bool {
			return !slices.ContainsFunc(tests, func(that *yaml.Node) bool { return fails(s, that) != graph.Never })
		})
	}
}

// mustBeSet finds the empty variable among those that a failing test read.
func (w *walker) mustBeSet(tests []*yaml.Node, s site, fails *graph.Condition, passes func(site) bool) {
	if fails == graph.Never {
		return
	}
	isCertain := s.when.Implies(fails)
	for _, test := range slices.Backward(tests) {
		w.look(s)
		// A test that only may fail often reads an unset variable in passing, but rarely an empty list.
		name, value := w.EmptyVariable(test, isCertain)
		if name == "" {
			continue
		}
		symbol := jinja.NewUnknown(graph.Input, name)
		switchedOff := s
		switchedOff.scope = s.scope.WithLocal(name, eval.KnownFact(false))
		if _, isUnset := value.(jinja.Undefined); !isUnset || !passes(switchedOff) {
			w.host.assumed[symbol.Symbol] = true
		}
		w.look(s)
		w.Require(name, fails, symbol)
		return
	}
}
