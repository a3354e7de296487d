package ansible

import (
	"fmt"
	"slices"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/internal/yaml"
	"github.com/driftvet/driftvet/parser/internal/ansible/vars"
	"github.com/driftvet/driftvet/parser/internal/jinja"
)

// maxVariableDepth bounds a chain of variables that are defined by one another.
const maxVariableDepth = 200

// An evaluator is the jinja.Env of one playbook. It remembers each node's last result with the variables it read,
// so a result is reused across tasks, loop items and classes of hosts for as long as those mean the same.
type evaluator struct {
	*project
	host *host
	view view

	results map[*yaml.Node]*result
	byItem  map[itemKey]*result
	known   map[string]*variable
	// reads collects what the evaluations in progress have read, and busy finds cycles among them.
	reads         []read
	busy          []evaluation
	templateDepth int
	// at is the task or the template file being evaluated, and defining the innermost variable, if any.
	at       graph.Span
	defining *vars.Def
}

type evaluation struct {
	node  *yaml.Node
	clock int
}

// A result is a value and what it was computed from.
type result struct {
	value jinja.Value
	reads []read
	// checked is the last view in which the reads were found to hold.
	checked view
	// origins is computed when first needed.
	origins []graph.Origin
}

// A read is one use of a variable.
type read struct {
	*variable
	binding binding
	result  *result
}

// in runs f with variables read from another view.
func (e *evaluator) in(v view, f func() *result) *result {
	outer := e.view
	e.view = v
	defer func() { e.view = outer }()
	return f()
}

// later computes a value for a host and a view that the walk has left.
func (e *evaluator) later(h *host, v view, compute func() jinja.Value) jinja.Value {
	current := e.host
	e.host = h
	defer func() { e.host = current }()
	return e.in(v, func() *result { return e.recording(compute) }).value
}

// evaluate returns the value of a YAML node, with the templates in it evaluated.
func (e *evaluator) evaluate(node *yaml.Node) *result {
	return e.remembered(node, (*evaluator).nodeValue)
}

// test returns the value of a bare expression, as in when.
func (e *evaluator) test(node *yaml.Node) *result {
	return e.remembered(node, (*evaluator).expressionValue)
}

func (e *evaluator) remembered(node *yaml.Node, compute func(*evaluator, *yaml.Node) jinja.Value) *result {
	last := e.results[node]
	if last != nil && (len(last.reads) == 0 || last.checked == e.view) {
		return last
	}
	current := evaluation{node, e.view.clock}
	if e.isTooDeep() || slices.Contains(e.busy, current) {
		return &result{value: jinja.NewUnknown(graph.Observed, "recursive variable", node.Text)}
	}
	e.busy = append(e.busy, current)
	if last == nil || !e.stillHolds(last) {
		last = e.forItem(node, last, compute)
		e.results[node] = last
	}
	e.busy = e.busy[:len(e.busy)-1]
	last.checked = e.view
	return last
}

func (e *evaluator) isTooDeep() bool {
	if len(e.busy) <= maxVariableDepth {
		return false
	}
	e.exceed(fmt.Sprint(maxVariableDepth, " variables defined by one another"))
	return true
}

// An itemKey is a node in one round of a loop.
type itemKey struct {
	node *yaml.Node
	item jinja.Value
}

// forItem replaces a stale result. Each round of a loop displaces the last one's, so those are also kept by item.
func (e *evaluator) forItem(node *yaml.Node, stale *result, compute func(*evaluator, *yaml.Node) jinja.Value) *result {
	key := itemKey{node: node}
	if s := e.view.scope; s != nil && s.locals != nil {
		switch item := s.locals.fact.result.value; item.(type) {
		case string, *jinja.Dict, *jinja.Unknown:
			key.item = item
		}
	}
	if key.item == nil {
		return e.recording(func() jinja.Value { return compute(e, node) })
	}
	r := e.byItem[key]
	if r == nil || r == stale || !e.stillHolds(r) {
		if r = e.recording(func() jinja.Value { return compute(e, node) }); len(r.reads) > 0 {
			e.byItem[key] = r
		}
	}
	return r
}

func (e *evaluator) stillHolds(r *result) bool {
	for i, old := range r.reads {
		b := e.bind(old.variable)
		if b.def != old.binding.def {
			return false
		}
		now := e.resultOf(old.variable, b)
		if now == old.result {
			continue
		}
		// Each host and each round of a loop computes results of its own, mostly with the same values.
		if b.def == nil && b.fact.at != old.binding.fact.at || !now.isLike(old.result) {
			return false
		}
		r.reads[i] = read{old.variable, b, now}
	}
	return true
}

// isLike also compares origins, so that a report does not depend on which of two results was computed first.
func (r *result) isLike(other *result) bool {
	return jinja.Identical(r.value, other.value) && slices.EqualFunc(r.originList(), other.originList(), func(a, b graph.Origin) bool {
		return a.At == b.At && graph.Compare(a.Value, b.Value) == graph.Same
	})
}

// recording returns what compute gives and the variables it read.
func (e *evaluator) recording(compute func() jinja.Value) *result {
	start := len(e.reads)
	r := &result{value: compute()}
	for _, used := range e.reads[start:] {
		if len(r.reads) > maxDistinctReads || !slices.Contains(r.reads, used) {
			r.reads = append(r.reads, used)
		}
	}
	e.reads = e.reads[:start]
	return r
}

// maxDistinctReads is where weeding out repeated reads would cost more than keeping them.
const maxDistinctReads = 32

// Var implements jinja.Env.
func (e *evaluator) Var(name string) jinja.Value {
	v := e.variable(name)
	b := e.bind(v)
	r := e.resultOf(v, b)
	e.reads = append(e.reads, read{v, b, r})
	return r.value
}

func (e *evaluator) resultOf(v *variable, b binding) *result {
	switch {
	case b.unsure:
		return e.eitherFact(v, b.fact)
	case b.fact != nil:
		return e.factResult(b.fact)
	case e.host.overridesDefaults && e.isSwitch(b):
		return e.host.input(v.name).result
	}
	return e.definition(b.def)
}

func (e *evaluator) definition(def *vars.Def) *result {
	outer := e.defining
	e.defining = def
	r := e.evaluate(def.Value)
	e.defining = outer
	return r
}

func (e *evaluator) factResult(f *fact) *result {
	if f.def != nil {
		return e.definition(f.def)
	}
	if f.result == nil {
		f.result = &result{value: jinja.NewUnknown(graph.Observed, "recursive fact")}
		if !e.isTooDeep() {
			e.busy = append(e.busy, evaluation{})
			f.result, f.compute = f.compute(), nil
			e.busy = e.busy[:len(e.busy)-1]
		}
	}
	return f.result
}

// eitherFact returns the choice between a fact and what its variable held before.
func (e *evaluator) eitherFact(v *variable, f *fact) *result {
	now, before := e.factResult(f), e.resultOf(v, f.before)
	last := e.host.choices[f]
	if last == nil || last.reads[0].result != now || last.reads[1].result != before {
		last = &result{
			value: jinja.Choose(
				jinja.Case{When: f.when, Value: now.value},
				jinja.Case{When: graph.Not(f.when), Value: before.value},
			),
			reads: []read{{v, binding{fact: f}, now}, {v, f.before, before}},
		}
		e.host.choices[f] = last
	}
	return last
}
