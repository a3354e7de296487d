package eval

import (
	"slices"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/parser/internal/jinja"
)

// proxy returns a value that stays the same for every host, and asks about the current one only when a part of it is
// used. What read it can then be reused wherever the answers are the same.
func (e *Evaluator) proxy(variability graph.Variability, name string, equip func(*jinja.Unknown)) *jinja.Unknown {
	symbol := graph.Symbol(variability, name)
	if e.proxies[symbol] == nil {
		e.proxies[symbol] = &jinja.Unknown{Symbol: symbol}
		equip(e.proxies[symbol])
	}
	return e.proxies[symbol]
}

// ask notes a question and its answer as it would the read of a variable, so that it is put again before a result is
// reused. The question has a space in it, which no variable has.
func (e *Evaluator) ask(question string, answer func() jinja.Value) jinja.Value {
	if v := e.variable(question); v.answer == nil {
		v.answer = answer
	}
	return e.Var(question)
}

// answerFact settles an answer that tests settings in the setup of each reader. A feature's group_by gives such a one.
func (e *Evaluator) answerFact(answer jinja.Value) *Fact {
	if !jinja.IsBool(answer) || !jinja.Truth(answer).HasSettings() {
		return KnownFact(answer)
	}
	open := jinja.Truth(answer)
	names := e.settingsIn(open)
	in := func(s *setup) *Result { return &Result{Value: jinja.FromCondition(e.settledIn(s, open)), Names: names} }
	return &Fact{result: in(nil), again: func() *Result { return in(e.View.setup) }}
}

// byName makes the Field or Contains of an unknown, which answers only for a key that is known text.
func byName[T any](answer func(name string) T) func(key jinja.Value) (T, bool) {
	return func(key jinja.Value) (none T, ok bool) {
		if name, isText := key.(string); isText && graph.Known(name) {
			return answer(name), true
		}
		return none, false
	}
}

func (e *Evaluator) isInGroup(group string) *graph.Condition {
	return jinja.Truth(e.ask("is in "+group, func() jinja.Value { return jinja.FromCondition(e.host.inGroup(group)) }))
}

func (e *Evaluator) isOwnName(name jinja.Value) bool {
	return jinja.Text(name) == e.ask("own name", func() jinja.Value { return jinja.Text(e.host.Name()) })
}

func (e *Evaluator) groupNames() jinja.Value {
	if !e.host.IsAssumed() && len(e.host.groupings) == 0 {
		return jinja.ListOf(e.host.Class.Groups)
	}
	return e.proxy(graph.Uncomputed, "group_names", func(names *jinja.Unknown) { names.Contains = byName(e.isInGroup) })
}

func (e *Evaluator) groups() jinja.Value {
	return e.proxy(graph.Uncomputed, "groups", func(all *jinja.Unknown) {
		all.Field = byName(func(group string) jinja.Value {
			return e.ask("members of "+group, func() jinja.Value { return e.members(group) })
		})
		all.Contains = func(key jinja.Value) (*graph.Condition, bool) {
			group := jinja.Text(key)
			return graph.Always, e.ask("has group "+group, func() jinja.Value {
				_, listed := e.host.Inventory.Groups[group]
				return listed || slices.Contains(e.host.Class.Groups, group)
			}) == true
		}
	})
}

func (e *Evaluator) members(group string) jinja.Value {
	h := e.host
	hasGrown := h.Matches(group) != h.Selects(group)
	if hosts, listed := h.Inventory.Groups[group]; listed && !hasGrown && !h.IsAssumed() && !h.Inventory.Assumed {
		return jinja.ListOf(hosts)
	}
	variability := graph.Uncomputed
	if h.Matches(group) == graph.Always {
		variability = graph.Input // the host may well be the first of its own group
	}
	return e.proxy(variability, "groups."+group, func(hosts *jinja.Unknown) {
		hosts.Contains = func(member jinja.Value) (*graph.Condition, bool) {
			if !e.isOwnName(member) {
				return nil, false
			}
			return e.isInGroup(group), true
		}
	})
}

// variables returns a mapping of all variables.
func (e *Evaluator) variables(name string) *jinja.Unknown {
	return e.proxy(graph.Observed, name, func(all *jinja.Unknown) {
		all.Field = func(key jinja.Value) (jinja.Value, bool) {
			variable, ok := key.(string)
			if !ok || !graph.Known(variable) || e.View.scope == nil {
				return nil, false
			}
			return e.Var(variable), true
		}
		all.Contains = func(key jinja.Value) (*graph.Condition, bool) {
			value, ok := all.Field(key)
			return isDefined(value), ok
		}
	})
}

func isDefined(value jinja.Value) *graph.Condition {
	return jinja.When(value, func(v jinja.Value) *graph.Condition {
		_, undefined := v.(jinja.Undefined)
		return graph.If(!undefined)
	})
}
