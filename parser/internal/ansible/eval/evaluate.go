package eval

import (
	"fmt"
	"slices"
	"sync"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/internal/base/yaml"
	"github.com/driftvet/driftvet/parser/internal/ansible/vars"
	"github.com/driftvet/driftvet/parser/internal/jinja"
)

// maxVariableDepth bounds a chain of variables that are defined by one another.
const maxVariableDepth = 200

// An Evaluator is the jinja.Env of one playbook. It caches each node's results with the variables it read,
// so a result is reused across tasks, loop items and classes of hosts for as long as those mean the same.
type Evaluator struct {
	*Shared
	// lock is held during a walk, and while a snapshot evaluates.
	lock sync.Mutex
	host *Host
	View View
	// Trail is that of the task in view.
	Trail *Trail
	// epoch changes when a variable that no task had set may mean something else.
	epoch int32
	// plays counts the scopes of plays that it has seen.
	plays int32

	// Cache is lent for one walk, so that a graph, which keeps its evaluators, does not keep it.
	*Cache
	known   map[string]*variable
	proxies map[string]*jinja.Unknown
	// reads collects what the evaluations in progress have read, and busy finds cycles among them.
	reads         []read
	busy          []evaluation
	templateDepth int
	// searches counts those of ReadsShadow.
	searches int32
	// minds is set while a value that differs between the hosts of a class would make a difference.
	minds bool
	// seesEverySetup is set while a variable is bound for an open value.
	seesEverySetup bool
	// At is the task or the template file being evaluated, and defining the innermost variable, if any.
	At       graph.Span
	defining *vars.Def

	Budget
}

// A Cache holds the results of one evaluator.
type Cache struct {
	results       map[*yaml.Node]*Result
	variants      map[variantKey]*Result
	converted     map[argumentsKey]*arguments
	spelled       map[wordInSpan]bool
	spelledBehind map[wordBehind]bool
	twins         map[*yaml.Node]*yaml.Node
	setupCache
}

// NewCache returns an empty one.
func NewCache() *Cache {
	return &Cache{
		map[*yaml.Node]*Result{}, map[variantKey]*Result{}, map[argumentsKey]*arguments{}, map[wordInSpan]bool{},
		map[wordBehind]bool{}, map[*yaml.Node]*yaml.Node{}, newSetupCache(),
	}
}

// NewEvaluator returns one that is yet to be acquired.
func NewEvaluator() *Evaluator {
	return &Evaluator{known: map[string]*variable{}, proxies: map[string]*jinja.Unknown{}}
}

// Acquire takes the evaluator for one playbook, until Release. A warm one has walked before.
func (e *Evaluator) Acquire(s *Shared, cache *Cache, isWarm bool) {
	e.lock.Lock()
	e.Shared, e.Cache, e.Budget = s, cache, Budget{IsWarm: isWarm}
	clear(e.spelledBehind) // what a result has read may have been edited since
}

// Release ends what Acquire began.
func (e *Evaluator) Release() {
	e.Cache = nil
	e.lock.Unlock()
}

// SetHost makes variables be those of a host.
func (e *Evaluator) SetHost(h *Host) { e.host, e.At, e.View.setup, e.Trail = h, graph.Span{}, nil, nil }

// LookFrom makes variables be read from a scope, as they are now where a condition holds.
func (e *Evaluator) LookFrom(s *Scope, when *graph.Condition) {
	e.View = View{scope: s, clock: e.host.clock, when: when, setup: e.setupOf(when).setup}
	e.noteLayers()
}

type evaluation struct {
	node  *yaml.Node
	clock int
}

// A Result is a value and what it was computed from.
type Result struct {
	Value jinja.Value
	reads []read
	// Registered lists the tasks' results that it depends on, even indirectly.
	Registered []graph.Result
	// Names holds the variables that it depends on.
	Names NameSet
	// checked and epoch tell when the reads were last found to hold.
	checked View
	epoch   int32
	// searched is the last search for shadows that came by.
	searched int32
	dependence
	// isOfNode marks the result of a node.
	isOfNode bool
	// isChanged marks the value of a setting that the view changes, and isOpen an open value.
	isChanged, isOpen bool
	asSetting         *namedResult
	// origins and hash are computed when first needed.
	origins []graph.Origin
	hash    uint64
}

// A read is one use of a variable.
type read struct {
	*variable
	binding binding
	result  *Result
	isOpen  bool
}

// in runs f with variables read from another view.
func (e *Evaluator) in(v View, f func() *Result) *Result {
	outer := e.View
	e.View = v
	defer func() { e.View = outer }()
	return f()
}

// Later computes a value for a host and a view that the walk has left.
func (e *Evaluator) Later(h *Host, v View, compute func() jinja.Value) jinja.Value {
	current := e.host
	e.host = h
	defer func() { e.host = current }()
	return e.in(v, func() *Result { return e.recording(compute) }).Value
}

// Evaluate returns the value of a YAML node, with the templates in it evaluated.
func (e *Evaluator) Evaluate(node *yaml.Node) *Result {
	return e.cached(node, (*Evaluator).nodeValue)
}

// Test returns the value of a bare expression, as in when.
func (e *Evaluator) Test(node *yaml.Node) *Result {
	return e.cached(node, (*Evaluator).expressionValue)
}

func (e *Evaluator) cached(node *yaml.Node, compute func(*Evaluator, *yaml.Node) jinja.Value) *Result {
	last := e.results[node]
	if last != nil && e.isChecked(last) {
		return e.handOver(last)
	}
	now := evaluation{node, e.View.clock}
	if e.isTooDeep() || slices.Contains(e.busy, now) {
		return &Result{Value: jinja.NewUnknown(graph.Observed, "recursive variable", node.Text)}
	}
	e.busy = append(e.busy, now)
	r := e.current(node, last, compute)
	if r != last {
		e.results[node] = r
	}
	e.busy = e.busy[:len(e.busy)-1]
	r.checked, r.epoch, r.isOfNode = e.View, e.epoch, true
	e.noteReads(r)
	return e.handOver(r)
}

func (e *Evaluator) isTooDeep() bool {
	if len(e.busy) <= maxVariableDepth {
		return false
	}
	e.exceed(fmt.Sprint(maxVariableDepth, " variables defined by one another"))
	return true
}

// recording returns what compute gives and the variables it read.
func (e *Evaluator) recording(compute func() jinja.Value) *Result {
	start := len(e.reads)
	r := &Result{Value: compute()}
	distinct := e.reads[start:start]
	for _, used := range e.reads[start:] {
		if len(distinct) > maxDistinctReads || !slices.Contains(distinct, used) {
			distinct = append(distinct, used)
		}
	}
	r.reads, e.reads = slices.Concat(distinct), e.reads[:start]
	for _, used := range r.reads {
		r.Registered = Union(r.Registered, used.result.Registered)
	}
	e.noteReads(r)
	return e.handOver(r)
}

// Union changes neither list, and returns the longer one itself if that has everything.
func Union[T comparable](a, b []T) []T {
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

// maxDistinctReads is where weeding out repeated reads would cost more than keeping them.
const maxDistinctReads = 32

// Var implements jinja.Env.
func (e *Evaluator) Var(name string) jinja.Value {
	v := e.variable(name)
	b := e.bind(v)
	r := e.resultOf(v, b)
	e.reads = append(e.reads, read{v, b, r, false})
	return r.Value
}

func (e *Evaluator) resultOf(v *variable, b binding) *Result {
	switch {
	case e.isOverwritten(v, b):
		return e.host.observed(v.name).result
	case b.isConditional:
		return e.eitherFact(v, b.fact)
	}
	var usual *Result
	if b.fact != nil {
		usual = e.FactResult(b.fact)
	} else {
		usual = e.definition(b.def)
	}
	if e.View.setup != nil && e.isSetting(v, b) {
		return e.unlessChanged(v, usual)
	}
	return usual
}

func (e *Evaluator) definition(def *vars.Def) *Result {
	outer := e.defining
	e.defining = def
	r := e.Evaluate(def.Value)
	e.defining = outer
	return r
}

// FactResult computes a fact, if that has not happened yet.
func (e *Evaluator) FactResult(f *Fact) *Result {
	if f.hides != nil {
		return e.blendedResult(f)
	}
	return e.ownResult(f)
}

func (e *Evaluator) ownResult(f *Fact) *Result {
	if f.def != nil {
		return e.definition(f.def)
	}
	if f.result == nil {
		f.result = &Result{Value: jinja.NewUnknown(graph.Observed, "recursive fact")}
		if !e.isTooDeep() {
			e.busy = append(e.busy, evaluation{})
			f.result, f.compute = f.compute(), nil
			e.busy = e.busy[:len(e.busy)-1]
		}
	}
	return e.inReadersSetup(f)
}

// eitherFact returns the choice between a fact and what its variable held before.
func (e *Evaluator) eitherFact(v *variable, f *Fact) *Result {
	when, now := e.Settled(f.when), binding{fact: f}
	for ; when == graph.Never; when, now.fact = e.Settled(f.when), f {
		if !f.before.isConditional {
			return e.resultOf(v, f.before)
		}
		f = f.before.fact
	}
	if when == graph.Always {
		return e.resultOf(v, now)
	}
	return e.choice(choiceKey{f, false}, when, read{v, now, e.resultOf(v, now), false}, read{v, f.before, e.resultOf(v, f.before), false})
}

type choiceKey struct {
	fact   *Fact
	isOpen bool
}

type factChoice struct {
	when *graph.Condition
	*Result
}

func (e *Evaluator) choice(key choiceKey, when *graph.Condition, now, before read) *Result {
	last := e.host.choices[key]
	if last.Result == nil || last.when != when || last.reads[0].result != now.result || last.reads[1].result != before.result {
		otherwise := before.result.Value
		if !key.fact.isRequired {
			otherwise = jinja.SetElsewhere(otherwise)
		}
		last = factChoice{when, &Result{
			Value:      jinja.Either(when, now.result.Value, otherwise),
			reads:      []read{now, before},
			Registered: Union(now.result.Registered, before.result.Registered),
		}}
		e.host.choices[key] = last
	}
	e.noteReads(last.Result)
	return last.Result
}
