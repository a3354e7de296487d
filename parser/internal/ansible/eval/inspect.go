package eval

import (
	"slices"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/parser/internal/ansible/syntax"
	"github.com/driftvet/driftvet/parser/internal/jinja"
)

// A Moment is what a View is made from. Noting one costs the walk no evaluation.
type Moment struct {
	Scope *Scope
	Clock int
	When  *graph.Condition
}

// Clock counts the facts that have been set.
func (h *Host) Clock() int { return h.clock }

// Revisiter returns a function that, after the load, runs work with variables read as a host had them at some moment.
func (e *Evaluator) Revisiter() func(h *Host, m Moment, work func(*Evaluator)) {
	taken := e.snapshot
	return func(h *Host, m Moment, work func(*Evaluator)) {
		taken.run(e, func() {
			defer func(host *Host, view View, steps int) { e.host, e.View, h.steps = host, view, steps }(e.host, e.View, h.steps)
			e.host, h.steps = h, 0
			e.View = View{scope: m.Scope, clock: m.Clock, when: m.When, setup: e.setupOf(m.When).setup}
			// Moments come in any order, so each cached result has its reads checked again.
			e.epoch++
			e.noteLayers()
			work(e)
		})
	}
}

// Render evaluates text that is no node of its own.
func (e *Evaluator) Render(text string) jinja.Value {
	if !jinja.IsTemplate(text) {
		return text
	}
	return e.recording(func() jinja.Value { return e.run(e, parsedOf(jinja.Parse(text)), text) }).Value
}

// Binding tells what a variable means in the view. IsHidden reports whether a fact of some clock was set under no_log.
func (e *Evaluator) Binding(name string, isHidden func(clock int) bool) (b graph.Binding) {
	r := e.ReadAll(name)
	// A feature's tasks see its switch on, but the repository's value is the answer.
	if r.reads[0].result.isChanged {
		plain := e.View
		plain.setup = nil
		r = e.in(plain, func() *Result { return e.ReadAll(name) })
	}
	var cases []graph.Case
	for _, c := range jinja.CasesOf(r.Value) {
		if _, isUndefined := c.Value.(jinja.Undefined); isUndefined && !isWritten(r.reads[0].binding) {
			b.Undefined = true
		} else {
			b.Defined, cases = true, append(cases, graph.Case{When: c.When, Value: GraphValue(c.Value)})
		}
	}
	b.Value = graph.Choice(cases)
	e.addDefinitions(&b, r.reads[0])
	r.eachRead(map[*Result]bool{}, func(used read) {
		if used.answer != nil {
			return
		}
		b.Sources = append(b.Sources, graph.Origin{Name: used.name, At: used.binding.written()})
		f := used.binding.fact
		if used.result.isChanged || f != nil && f.when.HasSettings() && e.settledIn(nil, f.when) == graph.Never {
			b.Setup = e.Setup()
		}
		b.Secret = b.Secret || f != nil && isHidden(f.clock)
		b.PerHost = b.PerHost || !isWritten(used.binding) && e.differsByHost(used.name)
	})
	return b
}

// isWritten tells a variable that is surely defined, though its definition may read one that is not.
func isWritten(b binding) bool { return !b.isConditional && b.written().File != nil }

// written is at, and also knows where results and the items of loops come from.
func (b binding) written() graph.Span {
	switch f := b.fact; {
	case f != nil && f.resultOf != nil:
		return f.resultOf.RegisterAt
	case f != nil && f.itemOf != nil:
		return graph.Span{File: f.itemOf.At.File, Start: f.itemOf.Loop.Start, End: f.itemOf.Loop.End}
	}
	return b.at()
}

// addDefinitions follows a fact that is set under an open condition to what the variable holds otherwise.
func (e *Evaluator) addDefinitions(b *graph.Binding, used read) {
	for from := used.binding; ; from = from.fact.before {
		when := graph.Always
		if from.isConditional {
			when = e.Settled(from.fact.when)
		}
		at := []graph.Span{from.written()}
		if at[0].File == nil {
			at = e.hostDefinitions(used.name)
		}
		if when != graph.Never {
			b.At = Union(b.At, at)
			b.Registered = b.Registered || from.fact != nil && from.fact.resultOf != nil
		}
		if when == graph.Always {
			slices.SortFunc(b.At, graph.Span.Compare)
			return
		}
	}
}

// hostDefinitions returns what gives each host of the class a variable that has no one definition.
func (e *Evaluator) hostDefinitions(name string) (at []graph.Span) {
	class, isListed := e.host.Class, map[graph.Span]bool{}
	for i := 0; class.PerHost[name] && i < len(class.Hosts); i++ {
		if own := e.host.Inventory.HostClass(class.Hosts[i]); own != nil && own.Vars.Defs[name] != nil && !isListed[own.Vars.Defs[name].At()] {
			at = append(at, own.Vars.Defs[name].At())
			isListed[at[len(at)-1]] = true
		}
	}
	return at
}

func (e *Evaluator) differsByHost(name string) bool {
	return len(e.host.Class.Hosts) > 1 && (name == "inventory_hostname" || name == "inventory_hostname_short" || len(e.hostDefinitions(name)) > 1)
}

// SomeItem stands for the items of a loop that the walk has not gone through.
func SomeItem(task *syntax.Task) *Fact {
	return &Fact{itemOf: task, result: &Result{Value: jinja.NewUnknown(graph.Observed, task.LoopVar)}}
}
