package terraform

import (
	"context"
	"fmt"
	"slices"
	"strconv"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/parser/internal/terraform/syntax"
)

// The budgets of one run. Past one, a value becomes a symbol and the limit is recorded.
const (
	maxSteps       = 5_000_000
	maxDepth       = 2000    // of expressions, through references
	maxWeight      = 500_000 // of one value
	maxOptions     = 16      // of one choice
	maxInstances   = 50_000  // of one block
	maxExpanded    = 100_000 // instances in all
	maxModuleDepth = 32
	maxOrigins     = 4
)

// A run evaluates one root module with one set of variable values, on one goroutine.
type run struct {
	ctx    context.Context
	loader *Loader
	out    *graph.Run
	inputs inputs
	// dependencies collects the paths that the run depends on.
	dependencies map[string]bool
	// installed gives the folders of the modules that init fetched, by the dotted names of the calls.
	installed map[string]string
	// locked gives the releases in the lock file, which is read only if a record asks.
	locked func() map[string]string
	// modules collects what the calls lead to, for the resolver.
	modules   map[string]func() *syntax.Module
	referents map[unknown]referent
	// addresses gives what a symbol stands for, where its name is only a part of that.
	addresses map[unknown]string
	// unit is set in a Terragrunt unit. outputsOf gives the root behind the symbol for a state's outputs, and others
	// holds the roots that were entered for those. A run that isAlone enters none.
	unit      *config
	outputsOf map[unknown]string
	others    map[string]*scope
	isAlone   bool
	// naming is set in a replay. There referred gives the attributes behind a symbol, and replayed completes each owner.
	naming   graph.Naming
	referred map[unknown][]referent
	replayed map[*graph.Owner]*graph.Instance

	trace                           trace
	steps, depth, expanded, unnamed int
	// argument is the innermost one being evaluated, and reportedLimits are those of the whole run that are used up.
	argument       *syntax.Attribute
	reportedLimits []string
	// hasUnknownDefault tells that a hypothetical run has replaced a default by a symbol.
	hasUnknownDefault bool
	// isAside is set during a trial, whose limits leave only a feature unchecked.
	isAside bool
	// sawVolatile tells that a function such as timestamp has been called.
	sawVolatile bool
	// contents gives the text behind the symbol of a file, and rendering is set inside a template.
	contents  map[unknown]func() value
	rendering bool
	// encoded gives what jsonencode or yamlencode was given, by the symbol of its result.
	encoded map[unknown]value
	decoded map[value]value
	// stems serves elementOf, by the address of the object.
	stems map[any]graph.Stem
}

func (l *Loader) newRun(ctx context.Context, out *graph.Run) *run {
	return &run{
		ctx: ctx, loader: l, out: out, referents: map[unknown]referent{}, addresses: map[unknown]string{},
		outputsOf: map[unknown]string{}, others: map[string]*scope{},
		contents: map[unknown]func() value{}, decoded: map[value]value{}, encoded: map[unknown]value{}, stems: map[any]graph.Stem{},
	}
}

// symbolAt returns the symbol for an address within the root module.
func (r *run) symbolAt(variability graph.Variability, name, address string) unknown {
	if r.naming != nil {
		return unknown(graph.Symbol(variability, graph.Display(name)))
	}
	symbol := graph.Symbol(variability, graph.Display(name), r.out.Entry, address)
	if graph.NameOf(symbol) != address {
		r.addresses[unknown(symbol)] = address
	}
	return unknown(symbol)
}

// A trace is what the evaluation of the current definition has met so far.
type trace struct {
	secret bool
	reads  []*slot
	// trying is set inside try and can. There succeeds is the condition that nothing has failed.
	trying   bool
	succeeds *graph.Condition
	uses
}

// uses is what a replay notes besides the slots that are read.
type uses struct {
	refers []reference
	files  []*graph.File
	// allRefers keeps the result of usedBy.
	allRefers *[]reference
}

// A slot holds a named value, which is computed once and only if something needs it.
type slot struct {
	name   string
	at     graph.Span // the defining expression, if there is one
	value  value
	secret bool
	reads  []*slot
	uses

	done, hidden bool
	exported     graph.Value
}

// fill computes a slot under a trace of its own. A failure ends here, since try catches none across a reference.
func (r *run) fill(s *slot, compute func() value) *slot {
	outer := r.trace
	r.trace = trace{}
	s.value = compute()
	if is[failure](s.value) {
		s.value = r.failed(s)
	}
	s.secret, s.reads, s.uses, s.done = r.trace.secret, r.trace.reads, r.trace.uses, true
	r.trace = outer
	return s
}

// read returns a slot's value and notes the dependency. A slot that is still being computed is part of a cycle.
func (r *run) read(s *slot) value {
	if !s.done {
		return r.opaque(s.name)
	}
	r.trace.secret = r.trace.secret || s.secret
	if !slices.Contains(r.trace.reads, s) {
		r.trace.reads = append(r.trace.reads, s)
	}
	return s.value
}

// hide keeps the definitions that a secret was made from out of every output.
func (r *run) hide(slots []*slot) {
	for _, s := range slots {
		if !s.hidden {
			s.hidden = true
			r.loader.tree.Hide(s.at)
			r.hide(s.reads)
		}
	}
}

func (s *slot) export() graph.Value {
	if !s.exported.IsSet() {
		s.exported = export(s.value)
	}
	if s.secret {
		return s.exported.AsSecret()
	}
	return s.exported
}

// origins returns the definitions behind a slot, nearest first.
func (s *slot) origins() []*slot {
	const maxVisited = 8 * maxOrigins
	var found []*slot
	queue := slices.Clip(s.reads)
	for i := 0; i < min(len(queue), maxVisited) && len(found) < maxOrigins; i++ {
		if next := queue[i]; !slices.Contains(queue[:i], next) {
			if next.at.File != nil {
				found = append(found, next)
			}
			queue = append(queue, next.reads...)
		}
	}
	return found
}

// opaque returns a symbol that equals no other.
func (r *run) opaque(name string) unknown { return r.fresh(graph.Observed, name) }

func (r *run) fresh(variability graph.Variability, name string) unknown {
	switch {
	case r.naming != nil && r.argument != nil:
		return unnamedSymbol(variability, name, r.argument.ValueAt().Text())
	case r.naming != nil:
		return unnamedSymbol(variability, name, "")
	}
	r.unnamed++
	return unknown(graph.Symbol(variability, name, r.out.Entry, r.out.Target, strconv.Itoa(r.unnamed)))
}

var (
	stepLimit      = fmt.Sprint(maxSteps, " steps in a root module")
	depthLimit     = fmt.Sprint(maxDepth, " levels of expressions and references")
	weightLimit    = fmt.Sprint(maxWeight, " elements in a value")
	textLimit      = fmt.Sprint(maxTextBytes>>20, " MiB in the result of replace")
	instanceLimit  = fmt.Sprint(maxInstances, " instances of a block")
	expansionLimit = fmt.Sprint(maxExpanded, " instances in a root module")
	moduleLimit    = fmt.Sprint(maxModuleDepth, " levels of modules")
)

// overBudget records that the argument being evaluated has met a limit.
func (r *run) overBudget(limit string) unknown {
	var at graph.Span
	if r.argument != nil {
		at = r.argument.At()
	}
	return r.overBudgetAt(at, limit)
}

func (r *run) overBudgetAt(at graph.Span, limit string) unknown {
	// A limit of the whole run is reported only where it is first reached.
	if !slices.Contains(r.reportedLimits, limit) && r.isAside {
		r.reportedLimits = append(slices.Clip(r.reportedLimits), limit)
		r.loader.tree.Gap(featureGap, r.out.Entry+": past a limit", at)
	} else if !slices.Contains(r.reportedLimits, limit) {
		r.loader.tree.Exceed(r.out.Entry, at, limit)
		if limit == stepLimit || limit == expansionLimit {
			r.reportedLimits = append(r.reportedLimits, limit)
		}
	}
	return r.opaque("too large")
}

// bounded returns a value that was just built, unless it has grown too large. Its size counts as work.
func (r *run) bounded(v value) value {
	const unitsPerStep = 4
	size := weight(v, maxWeight)
	if r.steps += size / unitsPerStep; size > maxWeight {
		return r.overBudget(weightLimit)
	}
	return v
}

// mayFail notes, for an enclosing try, that the operation behind a symbol might be refused.
func (r *run) mayFail(result unknown) unknown {
	if r.trace.trying {
		r.trace.succeeds = graph.And(r.trace.succeeds, graph.Truthy(string(result)+" exists"))
	}
	return result
}

// under evaluates something that Terraform reaches only when a condition holds.
func (r *run) under(when *graph.Condition, compute func() value) value {
	before := r.trace.succeeds
	r.trace.succeeds = graph.Always
	v := compute()
	if r.trace.succeeds != graph.Always {
		before = graph.And(before, graph.Or(graph.Not(when), r.trace.succeeds))
	}
	r.trace.succeeds = before
	return v
}
