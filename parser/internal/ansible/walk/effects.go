package walk

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/internal/base/yaml"
	"github.com/driftvet/driftvet/parser/internal/ansible/eval"
	"github.com/driftvet/driftvet/parser/internal/ansible/modules"
	"github.com/driftvet/driftvet/parser/internal/ansible/syntax"
	"github.com/driftvet/driftvet/parser/internal/jinja"
)

// option evaluates an argument that the walk itself acts on, by the first of its names that the task or module_defaults has.
func (w *walker) option(s site, task *syntax.Task, usual jinja.Value, names ...string) jinja.Value {
	defaults := syntax.Task{Args: s.Defaults["ansible.builtin."+task.Module].Args}
	if value := w.ValueOr(cmp.Or(task.Arg(names...), defaults.Arg(names...)), nil); value != nil {
		return value
	}
	return usual
}

// eachVariable calls set for the arguments of a module that takes any name. The node is nil for those out of a mapping.
func (w *walker) eachVariable(task *syntax.Task, set func(name string, f *eval.Fact, node *yaml.Node, at graph.Span)) {
	for _, node := range task.ArgsFrom {
		r := w.Evaluate(node)
		if mapping, isKnown := r.Value.(*jinja.Dict); isKnown {
			for name, value := range mapping.All() {
				set(jinja.Text(name), eval.DerivedFact(r, value, graph.Span{}), nil, task.At)
			}
		} else {
			w.SealIf(true)
			w.countUnknown("unknown variable", task)
		}
	}
	for _, arg := range task.Args {
		if name := w.TextOf(arg.Name); graph.Known(name) {
			set(name, w.LazyFact(arg.Value, arg.At), arg.Value, arg.At)
		} else {
			w.countUnknown("unknown variable", task)
		}
	}
}

func (w *walker) setFacts(s site, task *syntax.Task) {
	w.eachVariable(task, func(name string, f *eval.Fact, node *yaml.Node, at graph.Span) {
		// Facts that a playbook corrects are still facts, and their tests must keep their one subject.
		if name == "cacheable" || name == "ansible_facts" {
			return
		}
		when := s.condition()
		if strings.Contains(node.String(), "omit") {
			when = graph.And(when, jinja.When(w.FactResult(f).Value, func(v jinja.Value) *graph.Condition { return graph.If(!jinja.IsOmit(v)) }))
		}
		if s.loop != nil {
			// Each item builds on the last, and a chain as long as the list is too deep to unwind later.
			w.FactResult(f)
		}
		if listed, ok := w.afterListedRounds(s, name, f, at); ok {
			w.SetFact(name, s.when, listed)
			return
		}
		if s.someItems != nil || len(s.listed) > 0 {
			// The walk saw one of many rounds, so whatever they accumulate is unknown.
			f = w.AfterUnknownRounds(name, f)
		}
		w.SetFact(name, when, f.Merging(s.scope.Play.Settings.MergeHashes))
	})
}

// recallCached comes before the condition of a set_fact, which often asks whether an earlier run has set the variable.
func (w *walker) recallCached(s site, task *syntax.Task) {
	if !s.scope.Play.Settings.CachesFacts {
		return
	}
	if w.look(s); jinja.BoolOf(w.option(s, task, false, "cacheable")) != graph.Never {
		for _, arg := range task.Args {
			w.MayBeCached(arg.Name)
		}
	}
}

func (w *walker) groupBy(s site, task *syntax.Task) {
	key := w.option(s, task, nil, "key")
	// A group that is named after a switch turns plays on and off.
	if written := task.Arg("key"); written != nil && w.Open(written).IsOpen() {
		isUnknown := func(c jinja.Case) bool { return !graph.Known(jinja.Text(c.Value)) }
		if cases := slices.DeleteFunc(slices.Clone(jinja.CasesOf(w.Open(written).Value)), isUnknown); len(cases) > 1 && graph.Known(jinja.Text(key)) {
			for _, c := range cases {
				w.AddToGroup(strings.ReplaceAll(jinja.Text(c.Value), " ", "-"), graph.And(s.when, c.When))
			}
			key = nil
		}
	}
	for _, name := range eval.Flatten([]jinja.Value{w.option(s, task, nil, "parents"), key}) {
		if text, isText := name.(string); isText && graph.Known(text) {
			name = strings.ReplaceAll(text, " ", "-")
		}
		if name != nil && name != "all" {
			w.AddToGroup(name, s.when)
		}
	}
}

func (w *walker) meta(s site, task *syntax.Task) {
	switch jinja.Text(w.option(s, task, "", syntax.FreeForm)) {
	case "flush_handlers":
		w.flushHandlers(s.condition())
	case "end_play":
		w.endLaterBatches(s, task)
		w.endPlay(s.condition())
	case "end_host", "end_batch":
		w.endPlay(s.condition())
	case "end_role":
		w.play.running = graph.And(w.play.running, graph.Not(s.condition()))
	case "clear_facts":
		w.host.hasFacts = false
	}
}

func (w *walker) endPlay(when *graph.Condition) {
	w.play.running, w.play.notEnded = graph.And(w.play.running, graph.Not(when)), graph.And(w.play.notEnded, graph.Not(when))
}

// withGroupDefaults makes the module_defaults of the project's own action groups those of a module that is in them.
func (w *walker) withGroupDefaults(s site, module string) site {
	if len(s.Defaults) == 0 {
		return s
	}
	for _, key := range slices.Sorted(maps.Keys(s.Defaults)) {
		if w.IsInActionGroup(module, key, s.scope.Play.Dir) {
			group, own := s.Defaults[key], s.Defaults[module]
			s.Defaults = maps.Clone(s.Defaults)
			s.Defaults[module] = syntax.Defaults{Args: slices.Concat(group.Args, own.Args), ArgsFrom: slices.Concat(group.ArgsFrom, own.ArgsFrom)}
		}
	}
	return s
}

// guard walks an assert, a fail, or a debug with failed_when. One that an empty default would trip does not make the rest
// dead: the user must set that variable, so from here on it is a symbol, and not empty unless the guard lets false through.
func (w *walker) guard(s site, task *syntax.Task, effect modules.Effect) {
	switch {
	case task.Module == "debug" && task.FailedWhen != nil && task.Register == "":
		s.gates, effect = slices.Concat(s.gates, task.FailedWhen.List()), modules.Fails
	case effect != modules.Asserts && effect != modules.Fails || task.FailedWhen != nil:
		return
	}
	if w.look(s); jinja.BoolOf(w.ValueOr(s.options.IgnoreErrors, false)) != graph.Never {
		return
	}
	if effect == modules.Fails {
		// The test may be on the task or on a block around it.
		if s.when = w.guardedSetup(s); s.when == graph.Never {
			return
		}
		// A test may ask for several variables, and stops at the first that is empty.
		var required []string
		for fails := w.decidePlainly(s).when; len(required) == 0 || s.when.Implies(fails); fails = w.decidePlainly(s).when {
			name := w.mustBeSet(s.gates, s, fails, func(s site) bool { return w.decidePlainly(s).when == graph.Never })
			if name == "" || slices.Contains(required, name) {
				break
			}
			required = append(required, name)
		}
		return
	}
	if s = w.decide(s); s.when == graph.Never {
		return
	}
	s.when = w.Narrowed(s.when)
	fails := func(s site, that *yaml.Node) *graph.Condition {
		w.look(s)
		return graph.And(s.when, graph.Not(jinja.Truth(w.Test(that).Value)))
	}
	for _, that := range task.Expressions {
		w.mustBeSet([]*yaml.Node{that}, s, fails(s, that), func(s site) bool {
			return !slices.ContainsFunc(task.Expressions, func(that *yaml.Node) bool { return fails(s, that) != graph.Never })
		})
	}
}

// guardedSetup returns the condition of a fail, in the setup that the gates before its last one need.
func (w *walker) guardedSetup(s site) *graph.Condition {
	outer := s
	outer.gates = s.gates[:max(0, len(s.gates)-1)]
	return w.Narrowed(graph.And(s.when, w.Needs(w.decide(outer).when)))
}

// mustBeSet finds the empty variable among those that a failing test read, and returns its name.
func (w *walker) mustBeSet(tests []*yaml.Node, s site, fails *graph.Condition, passes func(site) bool) string {
	if fails == graph.Never {
		return ""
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
		return name
	}
	return ""
}
