package eval

import (
	"slices"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/internal/base/yaml"
	"github.com/driftvet/driftvet/parser/internal/ansible/vars"
	"github.com/driftvet/driftvet/parser/internal/jinja"
)

// isBlended reports whether hash_behaviour = merge mixes a mapping with another definition of its name.
func (e *Evaluator) isBlended(name string, def *vars.Def) bool {
	s := e.View.scope
	if !s.Play.Settings.MergeHashes || def.Value.Kind != yaml.Mapping {
		return false
	}
	sets := []vars.Set{s.Play.Defaults, s.Play.Inventory, s.Play.Vars, s.Play.RoleVars}
	for _, r := range s.Roles {
		sets = append(sets, r.Defaults, r.Vars)
	}
	for _, p := range s.Play.published {
		sets = append(sets, p.role.Defaults, p.role.Vars)
	}
	for _, f := range [...]*frame{s.defaults, s.roleVars, s.taskVars, s.params} {
		for ; f != nil; f = f.outer {
			sets = append(sets, vars.Set{Defs: f.defs})
		}
	}
	isBlended := e.host.Class.PerHost[name] ||
		slices.ContainsFunc(sets, func(set vars.Set) bool { return def.Blends(set.Defs[name]) || slices.Contains(set.Blended, name) })
	if isBlended {
		e.Tree.Gap("blended mapping", name, def.At())
	}
	return isBlended
}

// unlessBlended binds a variable to a definition, or to a symbol if that is only a part of its value.
func (e *Evaluator) unlessBlended(v *variable, b binding) binding {
	if e.isBlended(v.name, b.def) {
		return binding{fact: e.host.input(v.name)}
	}
	return b
}

// Merging makes a fact that is a mapping blend with the one that it would hide.
func (f *Fact) Merging(merges bool) *Fact {
	f.merges = merges
	return f
}

// hiddenBy returns what a variable means below set_fact, where a condition holds.
func (e *Evaluator) hiddenBy(v *variable, when *graph.Condition) *read {
	view, fact := e.View, e.host.facts[v]
	e.View.clock, e.View.when, e.host.facts[v] = e.host.clock, when, nil
	defer func() { e.View, e.host.facts[v] = view, fact }()
	return &read{variable: v, binding: e.bindBelowParams(v)}
}

// blendedResult is the value of a fact that merges.
func (e *Evaluator) blendedResult(f *Fact) *Result {
	own, hidden := e.ownResult(f), *f.hides
	hidden.result = e.resultOf(hidden.variable, hidden.binding)
	if f.blend == nil || f.blend.reads[0].result != own || f.blend.reads[1].result != hidden.result {
		f.blend = &Result{
			Value:      blend(hidden.result.Value, own.Value),
			reads:      []read{{hidden.variable, binding{fact: f}, own, false}, hidden},
			Registered: Union(own.Registered, hidden.result.Registered),
		}
	}
	e.noteReads(f.blend)
	return f.blend
}

func blend(low, high jinja.Value) jinja.Value {
	return jinja.Lift([]jinja.Value{low, high}, func(pair []jinja.Value) jinja.Value {
		upper, isMapping := pair[1].(*jinja.Dict)
		lower, areMappings := pair[0].(*jinja.Dict)
		if _, isUnknown := pair[0].(*jinja.Unknown); isMapping && isUnknown {
			return jinja.Derive("combine", pair...)
		}
		if !isMapping || !areMappings {
			return pair[1]
		}
		both := jinja.NewDict()
		for key, value := range lower.All() {
			both.Set(key, value)
		}
		for key, value := range upper.All() {
			below, _ := lower.Get(key)
			both.Set(key, blend(below, value))
		}
		return both
	})
}
