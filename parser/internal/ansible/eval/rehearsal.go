package eval

import (
	"slices"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/internal/base/yaml"
	"github.com/driftvet/driftvet/parser/internal/ansible/syntax"
	"github.com/driftvet/driftvet/parser/internal/jinja"
)

// A Shadow is what a variable holds under --check, where a skipped task makes that differ from a real run.
type Shadow struct {
	Value jinja.Value
	// From lists the skipped tasks behind it. IsOutput tells that it is made from more than their status.
	From     []*graph.Owner
	IsOutput bool
}

// SetShadow gives a shadow to the value that a task has given a variable since a view.
func (e *Evaluator) SetShadow(name string, since View, shadow Shadow) {
	v := e.variable(name)
	if f := e.host.facts[v]; f != nil && f.clock > since.clock {
		f.shadow, e.host.shadowed = &shadow, e.host.shadowed.With(v.self)
	}
}

// ShadowFact returns a local variable that has its value only under --check.
func (e *Evaluator) ShadowFact(name string, shadow Shadow) *Fact {
	f := KnownFact(shadow.Value)
	if len(shadow.From) > 0 {
		f.shadow, e.host.shadowed = &shadow, e.host.shadowed.With(e.variable(name).self)
	}
	return f
}

// HasShadows reports whether --check has skipped a task with a result.
func (h *Host) HasShadows() bool { return h.shadowed != NameSet{} }

// ReadsShadow reports whether a result of the current view may be another under --check.
func (e *Evaluator) ReadsShadow(r *Result) bool {
	if !r.Names.Meets(e.host.shadowed) {
		return false
	}
	e.searches++
	return e.readsShadow(r)
}

func (e *Evaluator) readsShadow(r *Result) bool {
	if r.facts == (NameSet{}) && r.layers&loopLayer == 0 || !r.Names.Meets(e.host.shadowed) || r.searched == e.searches {
		return false
	}
	r.searched = e.searches
	for _, used := range r.reads {
		// A result that is shared may hold the facts of another host.
		if used.self.Meets(e.host.shadowed) && hasShadow(e.bind(used.variable)) || used.binding.definition() != nil && e.readsShadow(used.result) {
			return true
		}
	}
	return false
}

func hasShadow(b binding) bool {
	for b.fact != nil && b.fact.shadow == nil && b.isConditional {
		b = b.fact.before
	}
	return b.fact != nil && b.fact.shadow != nil
}

// definition returns the node that is evaluated wherever the variable is read, or nil.
func (b binding) definition() *yaml.Node {
	switch {
	case b.def != nil:
		return b.def.Value
	case b.fact.def != nil && b.fact.hides == nil && !b.isConditional:
		return b.fact.def.Value
	}
	return nil
}

// A Fault is a failure under --check, and the skipped tasks whose results were read last before it.
type Fault struct {
	Kind graph.MisreadingKind
	When *graph.Condition
	From []*graph.Owner
}

// A Rehearsal evaluates as --check does. It computes again only what reads a shadow, and caches nothing for others.
type Rehearsal struct {
	*Evaluator
	watch  jinja.Watch
	Faults []Fault
	// from holds the skipped tasks behind all that the current node has read, and last those behind the last variable.
	from, last []*graph.Owner
	defined    map[definedKey]Shadow
}

type definedKey struct {
	node       *yaml.Node
	isTolerant bool
}

// Rehearse returns a rehearsal that reads variables from the evaluator's view.
func (e *Evaluator) Rehearse() *Rehearsal {
	r := &Rehearsal{Evaluator: e, defined: map[definedKey]Shadow{}}
	r.watch.Fail = func(kind graph.MisreadingKind, when *graph.Condition) {
		r.Faults = append(r.Faults, Fault{kind, when, r.last})
	}
	return r
}

// LookBack makes variables be read from a scope, as they were in an earlier view.
func (r *Rehearsal) LookBack(then View, s *Scope, when *graph.Condition) {
	r.LookFrom(s, when)
	r.View.clock = then.clock
}

// Watch has Jinja tell of failures.
func (r *Rehearsal) Watch() *jinja.Watch { return &r.watch }

// UnderCheck returns what is left of a condition under --check, in the setup of the view.
func (e *Evaluator) UnderCheck(c *graph.Condition) *graph.Condition {
	return e.Settled(c).Assuming(graph.CheckMode, true)
}

func (r *Rehearsal) settle(value jinja.Value) jinja.Value {
	choice, isChoice := value.(*jinja.Choice)
	if !isChoice {
		return value
	}
	cases := slices.Clone(choice.Cases)
	for i := range cases {
		cases[i].When = r.UnderCheck(cases[i].When)
	}
	return jinja.Choose(cases...)
}

// reached evaluates something where a condition holds.
func (r *Rehearsal) reached(when *graph.Condition, compute func() jinja.Value) Shadow {
	clear(r.defined)
	r.from, r.watch.When, r.watch.Reads, r.watch.SawOutput = nil, when, 0, false
	value := r.recording(compute).Value
	return Shadow{r.settle(value), r.from, r.watch.SawOutput}
}

// Value is Evaluate under --check.
func (r *Rehearsal) Value(node *yaml.Node, when *graph.Condition) Shadow {
	return r.reached(when, func() jinja.Value { return r.value(node) })
}

func (r *Rehearsal) value(node *yaml.Node) jinja.Value {
	if plain := r.Evaluate(node); !r.ReadsShadow(plain) {
		return r.settle(plain.Value)
	}
	if node.Kind != yaml.Scalar {
		return literal(node, r.value)
	}
	return r.valueIn(r, node)
}

// Holds is Test under --check.
func (r *Rehearsal) Holds(node *yaml.Node, when *graph.Condition) Shadow {
	return r.reached(when, func() jinja.Value {
		if plain := r.Test(node); !r.ReadsShadow(plain) {
			return plain.Value
		}
		return r.expressionIn(r, node)
	})
}

// Items is LoopList under --check.
func (r *Rehearsal) Items(task *syntax.Task, kind string, when *graph.Condition) Shadow {
	return r.reached(when, func() jinja.Value {
		if plain := r.LoopList(task, kind); !r.ReadsShadow(plain) {
			return plain.Value
		}
		if task.LoopPlugin == "" {
			return r.value(task.Loop)
		}
		if isBareResult(task) {
			return r.expressionIn(r, task.Loop)
		}
		return r.lookedUpItems(task, kind, r.value(task.Loop))
	})
}

// Variable returns what a variable holds, which may be undefined.
func (r *Rehearsal) Variable(name string) Shadow {
	return r.reached(graph.Never, func() jinja.Value { return r.Var(name) })
}

// Rendered returns the text of a template file.
func (r *Rehearsal) Rendered(template *jinja.Template, when *graph.Condition) Shadow {
	return r.reached(when, func() jinja.Value { return template.Render(r) })
}

// Var implements jinja.Env.
func (r *Rehearsal) Var(name string) jinja.Value {
	v := r.variable(name)
	return r.bound(v, r.bind(v))
}

func (r *Rehearsal) bound(v *variable, b binding) jinja.Value {
	plain := r.resultOf(v, b)
	switch node := b.definition(); {
	case node != nil && !plain.isChanged && r.ReadsShadow(plain):
		return r.read(r.definedBy(node))
	case !hasShadow(b):
		return r.settle(plain.Value)
	case b.fact.shadow != nil:
		return r.read(*b.fact.shadow)
	}
	when := r.UnderCheck(b.fact.when)
	if now := r.resultOf(v, binding{fact: b.fact}).Value; when != graph.Always {
		return jinja.Either(when, r.settle(now), r.bound(v, b.fact.before))
	}
	return r.settle(plain.Value)
}

func (r *Rehearsal) definedBy(node *yaml.Node) Shadow {
	key := definedKey{node, r.watch.Tolerant}
	if _, isKnown := r.defined[key]; !isKnown {
		r.defined[key] = Shadow{Value: jinja.NewUnknown(graph.Observed, "recursive variable", node.Text)}
		outer := r.from
		r.from = nil
		value := r.value(node)
		r.defined[key], r.from = Shadow{Value: value, From: r.from}, outer
	}
	return r.defined[key]
}

func (r *Rehearsal) read(shadow Shadow) jinja.Value {
	if len(shadow.From) > 0 {
		r.from, r.last = Union(r.from, shadow.From), shadow.From
		r.watch.Reads++
		r.watch.SawOutput = r.watch.SawOutput || shadow.IsOutput
	}
	return r.settle(shadow.Value)
}

// ShadowedTemplate returns the template in a file if it names a variable with a shadow, itself or through definitions.
// It evaluates nothing, since few templates do.
func (e *Evaluator) ShadowedTemplate(name string) *jinja.Template {
	file, err := e.Tree.Read(name)
	if err != nil {
		return nil
	}
	template := e.templates.file(file, "").template
	if template == nil || !e.namesShadow(e.templates.variablesOf(template), map[string]bool{}) {
		return nil
	}
	return template
}

func (e *Evaluator) namesShadow(names []string, seen map[string]bool) bool {
	return slices.ContainsFunc(names, func(name string) bool {
		if seen[name] {
			return false
		}
		seen[name] = true
		b := e.bind(e.variable(name))
		node := b.definition()
		return hasShadow(b) || node != nil && e.namesShadow(e.templates.variablesIn(node), seen)
	})
}
