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

// An evaluator is the jinja.Env of one playbook. It remembers each node's results with the variables it read,
// so a result is reused across tasks, loop items and classes of hosts for as long as those mean the same.
type evaluator struct {
	*project
	host *host
	view view
	// epoch changes when a variable that no task had set may mean something else.
	epoch int32

	results  map[*yaml.Node]*result
	variants map[variantKey]*result
	known    map[string]*variable
	proxies  map[string]*jinja.Unknown
	// reads collects what the evaluations in progress have read, and busy finds cycles among them.
	reads         []read
	busy          []evaluation
	templateDepth int
	// at is the task or the template file being evaluated, and defining the innermost variable, if any.
	at       graph.Span
	defining *vars.Def

	budget
}

type evaluation struct {
	node  *yaml.Node
	clock int
}

// A result is a value and what it was computed from.
type result struct {
	value jinja.Value
	reads []read
	// registered lists the tasks' results that it depends on, even indirectly.
	registered []graph.Result
	// checked and epoch tell when the reads were last found to hold.
	checked view
	epoch   int32
	// isOfNode marks the result of a node. readsFacts tells that it reads, even indirectly, a variable that tasks set.
	isOfNode, readsFacts bool
	// origins and valueSketch are computed when first needed.
	origins     []graph.Origin
	valueSketch uint64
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
	if last != nil && e.isChecked(last) {
		return last
	}
	now := evaluation{node, e.view.clock}
	if e.isTooDeep() || slices.Contains(e.busy, now) {
		return &result{value: jinja.NewUnknown(graph.Observed, "recursive variable", node.Text)}
	}
	e.busy = append(e.busy, now)
	r := e.current(node, last, compute)
	if r != last {
		e.results[node] = r
	}
	e.busy = e.busy[:len(e.busy)-1]
	e.noteChecked(r)
	return r
}

// isChecked reports whether a node's result is known to hold in this view, without a look at what it read.
func (e *evaluator) isChecked(r *result) bool {
	switch then, now := r.checked, e.view; {
	case len(r.reads) == 0:
		return true
	case then.scope != now.scope || r.epoch != e.epoch:
		return false
	case r.readsFacts:
		return then == now
	default:
		published := now.scope.play.published
		return then.clock == now.clock || len(published) == 0 || published[len(published)-1].clock <= min(then.clock, now.clock)
	}
}

func (e *evaluator) noteChecked(r *result) {
	r.checked, r.epoch, r.isOfNode = e.view, e.epoch, true
	r.readsFacts = slices.ContainsFunc(r.reads, func(used read) bool { return used.hasFacts || used.result.readsFacts })
}

func (e *evaluator) isTooDeep() bool {
	if len(e.busy) <= maxVariableDepth {
		return false
	}
	e.exceed(fmt.Sprint(maxVariableDepth, " variables defined by one another"))
	return true
}

// recording returns what compute gives and the variables it read.
func (e *evaluator) recording(compute func() jinja.Value) *result {
	start := len(e.reads)
	r := &result{value: compute()}
	distinct := e.reads[start:start]
	for _, used := range e.reads[start:] {
		if len(distinct) > maxDistinctReads || !slices.Contains(distinct, used) {
			distinct = append(distinct, used)
		}
	}
	r.reads, e.reads = slices.Concat(distinct), e.reads[:start]
	for _, used := range r.reads {
		r.registered = union(r.registered, used.result.registered)
	}
	return r
}

// union changes neither list, and returns the longer one itself if that has everything.
func union[T comparable](a, b []T) []T {
	if len(a) < len(b) {
		a, b = b, a
	}
	a = slices.Clip(a)
	if len(b) > 0 && &a[0] == &b[0] {
		return a
	}
	for _, item := range b {
		if !slices.Contains(a, item) {
			a = append(a, item)
		}
	}
	return a
}

// with returns another value that is computed from the same variables.
func (r *result) with(value jinja.Value) *result {
	return &result{value: value, reads: r.reads, registered: r.registered}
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
			reads:      []read{{v, binding{fact: f}, now}, {v, f.before, before}},
			registered: union(now.registered, before.registered),
		}
		e.host.choices[f] = last
	}
	return last
}
