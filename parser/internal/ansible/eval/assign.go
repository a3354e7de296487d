package eval

import (
	"maps"
	"slices"
	"strconv"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/internal/base/yaml"
	"github.com/driftvet/driftvet/parser/internal/ansible/project"
	"github.com/driftvet/driftvet/parser/internal/ansible/syntax"
	"github.com/driftvet/driftvet/parser/internal/ansible/vars"
	"github.com/driftvet/driftvet/parser/internal/jinja"
	"github.com/driftvet/driftvet/parser/internal/source"
)

// A Fact is a value that the walk gave a variable: by set_fact, register, include_vars or a loop.
type Fact struct {
	clock int
	// when is the condition under which it was set; otherwise the variable keeps what it had before.
	when    *graph.Condition
	trail   *Trail
	earlier *Fact
	before  binding
	// openBefore counts the facts that may be what it held before, and undecidedBefore those of them that may be so with
	// the repository's values.
	openBefore, undecidedBefore int
	// seen holds the last answers for a plain and for an open value.
	seen [2]factVisibility

	// def is evaluated where it is read, as include_vars does. Otherwise compute runs once, to fill in result.
	def     *vars.Def
	compute func() *Result
	result  *Result
	at      graph.Span
	// resultOf is the task that registers it, and itemOf the one whose loop has it.
	resultOf, itemOf *syntax.Task
	// again computes the value anew, from view with another setup. bySetup holds what it gave.
	again   func() *Result
	view    View
	bySetup map[*setup]*Result
	// node is set where the value is that of one in view, and open holds its open value.
	node *yaml.Node
	open *Result
	// shadow is what the variable holds under --check, if that is something else.
	shadow *Shadow
	// isOfPlace marks a magic variable that depends on where the walk is.
	isOfPlace bool
	// isOverlooked marks the symbol for a variable in which the hosts of the class differ.
	isOverlooked bool
	// isUnset marks what stands for a variable that surely has no definition, and isUnknown what SetUnknown gave.
	isUnset, isUnknown bool
	// isRequired marks one that no task sets: a guard only shows that the user has.
	isRequired bool
	// A fact that merges is blended with what it hides. blend is the last such result.
	merges bool
	hides  *read
	blend  *Result
}

// A factVisibility tells whether a fact's condition holds where another does.
type factVisibility struct {
	where                   *graph.Condition
	setup                   *setup
	isKnown, holds, mayHold bool
}

// visibility keeps its last answer, since each expression of a task asks again.
func (e *Evaluator) visibility(f *Fact) factVisibility {
	where, when, last := e.View.when, f.when, &f.seen[0]
	if e.seesEverySetup {
		last = &f.seen[1]
	}
	if last.isKnown && last.where == where && last.setup == e.View.setup {
		return *last
	}
	if !e.seesEverySetup {
		where, when = e.Settled(where), e.Settled(when)
	}
	holds := when != graph.Never && where.Implies(when)
	*last = factVisibility{e.View.when, e.View.setup, true, holds, holds || graph.And(where, when) != graph.Never}
	return *last
}

// knownValue is nil for a fact that is missing or yet to be computed.
func (f *Fact) knownValue() jinja.Value {
	if f == nil || f.result == nil {
		return nil
	}
	return f.result.Value
}

// KnownFact returns a fact that depends on nothing.
func KnownFact(value jinja.Value) *Fact { return &Fact{result: &Result{Value: value}} }

// unknownFact stands for whatever a variable holds at one moment of the walk.
func unknownFact(name string, clock int) *Fact {
	return KnownFact(unknownAt(graph.Observed, name, clock))
}

func unknownAt(variability graph.Variability, name string, clock int) jinja.Value {
	value := jinja.NewUnknown(variability, name, "at", strconv.Itoa(clock))
	value.MaybeUndefined = true
	return value
}

// ResultFact returns what a task registers. It is lazy, since no task reads most results.
func ResultFact(task *syntax.Task, value func() jinja.Value) *Fact {
	return &Fact{resultOf: task, compute: func() *Result {
		return &Result{Value: value(), Registered: []graph.Result{{Name: task.Register, At: task.At}}}
	}}
}

// DerivedFact returns a fact that is computed from the same variables as a result.
func DerivedFact(from *Result, value jinja.Value, at graph.Span) *Fact {
	return &Fact{at: at, result: &Result{Value: value, reads: from.reads, Registered: from.Registered, Names: from.Names}}
}

// LazyFact returns a fact that is evaluated when it is first read, with the variables as they are now.
func (e *Evaluator) LazyFact(node *yaml.Node, at graph.Span) *Fact {
	f := &Fact{at: at, view: e.View, node: node, again: func() *Result { return e.Evaluate(node) }}
	f.compute = func() *Result { return e.in(f.view, f.again) }
	return f
}

// AfterUnknownRounds makes a fact unknown if it builds on its own variable, for a loop whose rounds cannot be counted.
func (e *Evaluator) AfterUnknownRounds(name string, f *Fact) *Fact {
	r := e.FactResult(f)
	if !slices.ContainsFunc(r.reads, func(used read) bool { return used.name == name }) {
		return f
	}
	text := jinja.Text(r.Value)
	variability := min(max(graph.VariabilityOf(text), graph.Uncomputed), graph.Observed)
	return &Fact{result: &Result{Value: jinja.NewUnknown(variability, name, text), Registered: r.Registered}}
}

// SetFact gives a variable a value from now on, under a condition.
func (e *Evaluator) SetFact(name string, when *graph.Condition, f *Fact) {
	e.push(factLevel, name, when, f)
}

// SetUnknown makes a variable unknown from now on.
func (e *Evaluator) SetUnknown(name string, when *graph.Condition) {
	f := unknownFact(name, e.host.clock)
	f.isUnknown = true
	e.SetFact(name, when, f)
}

// IsOnlyUnknown reports whether SetUnknown, and nothing else, has set a variable on a host.
func (e *Evaluator) IsOnlyUnknown(h *Host, name string) bool {
	f := h.facts[e.variable(name)]
	for f != nil && f.isUnknown && f.earlier != nil {
		f = f.earlier
	}
	return f != nil && f.isUnknown
}

// SetUnknownLike makes a variable unknown from now on, for tasks that are not walked again. If the data that they left in
// another view held nothing observed, so does this. A constant or a truth tells too little of where it comes from.
func (e *Evaluator) SetUnknownLike(then View, name string, when *graph.Condition) {
	clock := e.host.clock
	e.SetFact(name, when, &Fact{compute: func() *Result {
		left, variability := e.in(then, func() *Result { return e.ReadAll(name) }).Value, graph.Observed
		if text := jinja.Text(left); !jinja.IsBool(left) && jinja.IsSymbol(text) && graph.VariabilityOf(text) == graph.Found {
			variability = graph.Found
		}
		return &Result{Value: unknownAt(variability, name, clock)}
	}})
}

// Require gives a value to a variable that the user must set. It also replaces an empty parameter.
func (e *Evaluator) Require(name string, when *graph.Condition, value jinja.Value) {
	f := KnownFact(value)
	f.isRequired = true
	e.SetFact(name, when, f)
	e.host.required[e.variable(name)] = true
}

// IncludeSet defines variables as include_vars does.
func (e *Evaluator) IncludeSet(set vars.Set, when *graph.Condition, merges bool) {
	e.SealIf(set.Sealed)
	for _, name := range slices.Sorted(maps.Keys(set.Defs)) {
		def := set.Defs[name]
		e.push(includedLevel, name, when, &Fact{def: def, merges: merges && def.Value.Kind == yaml.Mapping})
	}
}

// IncludeAs defines one variable as a whole file. Without one the value is unknown.
func (e *Evaluator) IncludeAs(name string, doc *source.Document, when *graph.Condition, merges bool) {
	f := KnownFact(jinja.NewUnknown(graph.Input, name))
	if doc != nil && doc.Root != nil {
		f = &Fact{def: &vars.Def{Name: name, File: doc.File, Value: doc.Root}, merges: merges}
	}
	e.push(includedLevel, name, when, f)
}

// Publish shows a role's variables to the rest of a play.
func (e *Evaluator) Publish(play *PlayScope, r *project.Role) {
	outer := e.View
	e.LookFrom(NewScope(play), graph.Always)
	changes := e.noteRole(r, true)
	e.View = outer
	// A publication has every result checked again, and most roles are imported many times.
	if e.host.clock++; changes || len(play.published) == 0 {
		play.published = append(play.published, publication{e.host.clock, r})
	}
}

// Tentatively runs f, and takes back the facts that it sets.
func (e *Evaluator) Tentatively(f func()) {
	start, undone := e.host.clock, NameSet{}
	f()
	for _, level := range []map[*variable]*Fact{e.host.facts, e.host.included} {
		for v, f := range level {
			for ; f != nil && f.clock > start; f = f.earlier {
				level[v], undone = f.earlier, undone.With(v.self)
			}
		}
	}
	e.host.clock++
	e.host.sets = append(e.host.sets, setEntry{e.host.clock, undone})
}

func (e *Evaluator) push(l level, name string, when *graph.Condition, f *Fact) {
	if when == graph.Never {
		return
	}
	if j := e.host.journal; j != nil {
		if j.assignments = append(j.assignments, Assignment{name, l, f, when}); j.withholds {
			return
		}
	}
	if set := e.host.Assigned; set != nil {
		set[name] = true
	}
	v := e.variable(name)
	f.trail = e.Trail
	if !v.hasFacts {
		v.hasFacts = true
		e.outdateIf(v.isRead)
	}
	if f.merges {
		f.hides = e.hiddenBy(v, when)
	}
	if when != graph.Always {
		now := e.View
		e.View.clock, e.View.when = e.host.clock, graph.Not(when)
		e.seesEverySetup = true
		f.before = e.bindBelowParams(v)
		e.View, e.seesEverySetup = now, false
		e.cutLongChain(f, name, when)
		e.host.guarded[v] = e.host.guarded[v].With(e.settingsIn(when))
	}
	e.host.clock++
	e.host.sets = append(e.host.sets, setEntry{e.host.clock, v.self})
	// Views from before this moment still read the earlier values.
	f.clock, f.when, f.earlier = e.host.clock, when, e.host.at(l)[v]
	e.host.at(l)[v] = f
}

// maxOpenFacts bounds the choices that one read of a variable goes through.
const maxOpenFacts = 64

// cutLongChain makes what a variable held before unknown, once it has been set under that many open conditions in a row.
// One that the repository's values settle leaves no choice.
func (e *Evaluator) cutLongChain(f *Fact, name string, when *graph.Condition) {
	if !f.before.isConditional {
		return
	}
	f.openBefore, f.undecidedBefore = f.before.fact.openBefore+1, f.before.fact.undecidedBefore
	if usual := e.settledIn(nil, when); usual != graph.Always && usual != graph.Never {
		f.undecidedBefore++
	}
	if f.undecidedBefore == maxOpenFacts {
		f.before, f.openBefore, f.undecidedBefore = binding{fact: unknownFact(name, f.before.fact.clock)}, 0, 0
		e.Tree.GapAt("overlong fact chain", e.At)
	}
}

// SealIf notes that a file which cannot be read has come into sight. A feature that is off casts no doubt on the rest.
func (e *Evaluator) SealIf(isUnreadable bool) {
	if isUnreadable && !e.host.Sealed && e.View.setup == nil {
		e.host.Sealed = true
		e.epoch++
	}
}

// ItemFact returns one item of a loop. In another setup it is the item that the list has there, in the same place.
func (e *Evaluator) ItemFact(task *syntax.Task, kind string, list *Result, from View, index int, item jinja.Value) *Fact {
	f := DerivedFact(list, item, graph.Span{})
	f.itemOf = task
	items, _ := list.Value.([]jinja.Value)
	if len(list.reads) == 0 || index >= len(items) {
		return f
	}
	if written := task.Loop.Items; len(written) == len(items) && written[index].Kind != yaml.Sequence && (task.LoopPlugin == "" || task.LoopPlugin == "items") {
		f.node = written[index]
	}
	f.view, f.again = from, func() *Result {
		there := e.LoopList(task, kind)
		value := jinja.Value(jinja.NewUnknown(graph.Observed, task.LoopVar, "in another list"))
		if others, isList := there.Value.([]jinja.Value); len(others) == len(items) {
			value = others[index]
		} else if slices.ContainsFunc(others, func(other jinja.Value) bool { return jinja.Identical(other, item) }) {
			value = item
		} else if !isList && jinja.IsSymbol(jinja.Text(there.Value)) {
			value = jinja.Derive("item", there.Value)
		}
		return DerivedFact(there, value, graph.Span{}).result
	}
	return f
}
