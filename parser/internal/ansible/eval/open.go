package eval

import (
	"slices"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/internal/base/yaml"
	"github.com/driftvet/driftvet/parser/internal/jinja"
)

// An open value holds for any setup: each setting that it reads is a choice between the repository's value and another.
// Only what decides whether a task runs is evaluated so. An open value that grows large, or that does not come back to
// the plain one in the setup of the view, is dropped for that.
const (
	maxOpenCases = 4
	// maxSwitchSize bounds the tests in the formula of a variable, and maxGateSize those in that of a when.
	maxSwitchSize, maxGateSize = 12, 48
	// maxOpenReads bounds the variables in an expression that gives no boolean, since their choices multiply.
	maxOpenReads = 3
	// maxOpenFactChain bounds the facts that a variable may hold in turn.
	maxOpenFactChain = 8
)

// An openEnv evaluates with the settings open.
type openEnv struct{ *Evaluator }

// Var implements jinja.Env.
func (o openEnv) Var(name string) jinja.Value {
	v := o.variable(name)
	b := o.bindOpen(v)
	r := o.openResultOf(v, b)
	o.reads = append(o.reads, read{v, b, r, true})
	return r.Value
}

// bindOpen also sees the facts that are set only in another setup.
func (e *Evaluator) bindOpen(v *variable) binding {
	e.seesEverySetup = true
	b := e.bind(v)
	e.seesEverySetup = false
	return b
}

// isSetting reports whether users may change a variable: the repository defines it, or nothing does, and no caller.
func (e *Evaluator) isSetting(v *variable, b binding) bool {
	if b.def != nil {
		return !b.isPassed
	}
	_, isUndefined := v.unset.knownValue().(jinja.Undefined)
	return b.fact.def != nil && b.fact.hides == nil && !b.isConditional || b.fact == v.unset && isUndefined
}

func (e *Evaluator) openResultOf(v *variable, b binding) *Result {
	switch f := b.fact; {
	case e.isOverwritten(v, b):
		return e.resultOf(v, b)
	case b.isConditional && f.openBefore >= maxOpenFactChain:
		return e.resultOf(v, e.bind(v))
	case b.isConditional:
		now := binding{fact: f}
		return e.choice(choiceKey{f, true}, f.when, read{v, now, e.openResultOf(v, now), true}, read{v, f.before, e.openResultOf(v, f.before), true})
	case b.def != nil:
		return e.openDefinition(v, b, b.def.Value)
	case f.def != nil && f.hides == nil:
		return e.openDefinition(v, b, f.def.Value)
	case f.node != nil && f.hides == nil:
		if f.open == nil {
			f.open = e.FactResult(f)
			if len(e.busy) < maxVariableDepth/4 {
				f.open = e.in(f.view, func() *Result { return e.Open(f.node) })
			}
		}
		if f.open.isOpen {
			return f.open
		}
	case e.isSetting(v, b):
		return asSetting(v.name, f.result)
	}
	return e.resultOf(v, b)
}

// openDefinition follows a variable to the settings behind it. Where that fails, it is a setting by itself.
func (e *Evaluator) openDefinition(v *variable, b binding, node *yaml.Node) *Result {
	isSetting := e.isSetting(v, b)
	if node.Kind == yaml.Scalar || !isSetting {
		if open := e.Open(node); open.isOpen && (!isSetting || e.unlessChanged(v, e.Evaluate(node)) == e.Evaluate(node)) {
			return open
		}
	}
	if !isSetting {
		return e.Evaluate(node)
	}
	return asSetting(v.name, e.Evaluate(node))
}

// asSetting returns the choice between a variable's value and another. What depends on the host is left as it is.
func asSetting(name string, usual *Result) *Result {
	switch usual.Value.(type) {
	case *jinja.Unknown, *jinja.Choice, *jinja.Deferred:
		return usual
	}
	if usual.asSetting == nil || usual.asSetting.name != name {
		setting, other := settingOf(name, usual.Value)
		if other == nil {
			other = &jinja.Unknown{Symbol: setting.Symbol()}
		}
		usual.asSetting = &namedResult{name, Result{Value: jinja.Either(setting.Changed(), other, usual.Value), Registered: usual.Registered, isOpen: true}}
	}
	usual.asSetting.Names, usual.asSetting.dependence = usual.Names, usual.dependence
	return &usual.asSetting.Result
}

type namedResult struct {
	name string
	Result
}

// twin returns the node under which the open value of another is cached.
func (e *Evaluator) twin(node *yaml.Node) *yaml.Node {
	twin := e.twins[node]
	if twin == nil {
		twin = &yaml.Node{}
		e.twins[node] = twin
	}
	return twin
}

// readsSettings reports whether opening the settings may change a result.
func (e *Evaluator) readsSettings(r *Result) bool {
	return slices.ContainsFunc(r.reads, func(used read) bool {
		f := used.binding.fact
		return f == nil || f.def != nil || f.node != nil || used.hasFacts || e.isSetting(used.variable, used.binding)
	})
}

// Open is Evaluate with the settings open, as far as that can be done.
func (e *Evaluator) Open(node *yaml.Node) *Result {
	if plain := e.Evaluate(node); !e.readsSettings(plain) {
		return plain
	}
	isOpen := false
	r := e.cached(e.twin(node), func(e *Evaluator, _ *yaml.Node) jinja.Value {
		var open func(node *yaml.Node) jinja.Value
		open = func(node *yaml.Node) jinja.Value {
			if node.Kind != yaml.Scalar && node.Tag == "" {
				return literal(node, open)
			}
			value, ok := e.openScalar(node)
			isOpen = isOpen || ok
			return value
		}
		return open(node)
	})
	r.isOpen = r.isOpen || isOpen
	return r
}

// openScalar reports whether the value that it returns is an open one.
func (e *Evaluator) openScalar(node *yaml.Node) (jinja.Value, bool) {
	plain := e.Evaluate(node)
	e.reads = append(e.reads, plain.reads...)
	isBool := jinja.IsBool(plain.Value)
	if !e.readsSettings(plain) || !isBool && len(plain.reads) > maxOpenReads {
		return plain.Value, false
	}
	value := e.valueIn(openEnv{e}, node)
	if isBool && jinja.IsBool(value) {
		if when := jinja.Truth(value).WithoutIdleSettings(); e.comesBackTo(when, jinja.Truth(plain.Value), maxSwitchSize) {
			return jinja.FromCondition(when), true
		}
		return plain.Value, false
	}
	cases := slices.Clone(jinja.CasesOf(value))
	if len(cases) > maxOpenCases+len(jinja.CasesOf(plain.Value))-1 || !slices.ContainsFunc(cases, func(c jinja.Case) bool { return c.When.HasSettings() }) {
		return plain.Value, false
	}
	for i := range cases {
		cases[i].When = e.Settled(cases[i].When)
	}
	if settled := jinja.Choose(cases...); !jinja.Identical(settled, plain.Value) && !e.isWordFor(settled, plain.Value) {
		return plain.Value, false
	}
	return value, true
}

// isWordFor reports whether an open text is the plain one, once the view's words stand for their settings.
func (e *Evaluator) isWordFor(open, plain jinja.Value) bool {
	text, isText := plain.(string)
	return isText && e.View.setup != nil && text == graph.MapSymbols(jinja.Text(open), func(symbol string) string {
		for _, change := range e.View.setup.changes {
			if change.Word != "" && change.Symbol() == symbol {
				return change.Word
			}
		}
		return symbol
	})
}

// comesBackTo reports whether an open condition tests settings, is small, and is the plain one in the setup of the view.
func (e *Evaluator) comesBackTo(open, plain *graph.Condition, maxSize int) bool {
	if !open.HasSettings() || open.Size() > maxSize+plain.Size() {
		return false
	}
	settled := e.Settled(open)
	return settled.ID() == plain.ID() || settled.Excludes(graph.Not(plain)) && plain.Excludes(graph.Not(settled))
}

// Gate returns a result whose truth is the condition of a when, in any setup. Where that tests a folder's listing, it
// is only the part that does not.
func (e *Evaluator) Gate(node *yaml.Node) *Result {
	return e.cached(e.twin(node), func(e *Evaluator, _ *yaml.Node) jinja.Value {
		plain := e.Test(node)
		e.reads = append(e.reads, plain.reads...)
		when := Holds(plain.Value)
		if e.readsSettings(plain) {
			if open := holdsInAnyCase(e.expressionIn(openEnv{e}, node)).WithoutIdleSettings(); e.comesBackTo(open, when, maxGateSize) {
				when = open
			}
		}
		return jinja.FromCondition(when)
	})
}

// Holds returns the condition of a when, less what depends on a listing. Text fails the task from ansible-core 2.19 on,
// and older releases took it for true or for another expression, so nothing is built on it.
func Holds(value jinja.Value) *graph.Condition {
	if text, isText := value.(string); isText && text != "" && graph.Known(text) {
		return graph.Truthy(graph.Symbol(graph.Observed, "text as a condition", text))
	}
	if jinja.AsDeferred(value) == nil {
		return jinja.Truth(value)
	}
	return graph.Not(jinja.When(value, func(v jinja.Value) *graph.Condition {
		return graph.And(graph.If(!jinja.IsDeferred(v)), graph.Not(jinja.Truth(v)))
	}))
}

func holdsInAnyCase(value jinja.Value) *graph.Condition {
	if jinja.IsBool(value) || jinja.AsDeferred(value) != nil {
		return Holds(value)
	}
	return jinja.When(value, Holds)
}

// IsOpen reports whether Open has found settings behind a value.
func (r *Result) IsOpen() bool { return r.isOpen }
