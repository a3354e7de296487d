package eval

import (
	"slices"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/internal/base/yaml"
	"github.com/driftvet/driftvet/parser/internal/ansible/syntax"
	"github.com/driftvet/driftvet/parser/internal/jinja"
)

// A reorderer evaluates with every set in one order or the opposite. Text that depends on that differs between runs.
type reorderer struct {
	*Evaluator
	reverses, hasMetSet bool
	values              map[evaluation]jinja.Value
}

// Reverses implements jinja.SetProbe.
func (r *reorderer) Reverses() bool {
	r.hasMetSet = true
	return r.reverses
}

// Var evaluates again the variables that may come from a set.
func (r *reorderer) Var(name string) jinja.Value {
	usual := r.Evaluator.Var(name)
	if !r.sets.words.words[name] {
		return usual
	}
	var node *yaml.Node
	view := r.View
	switch b := r.bind(r.variable(name)); {
	case b.def != nil:
		node = b.def.Value
	case b.fact.def != nil && !b.isConditional:
		node = b.fact.def.Value
	case b.fact.node != nil && !b.isConditional:
		node, view = b.fact.node, b.fact.view
	default:
		return usual
	}
	key := evaluation{node, view.clock}
	if _, isSeen := r.values[key]; !isSeen {
		r.values[key] = usual // which ends a cycle
		r.values[key] = r.Later(r.host, view, func() jinja.Value { return r.value(node) })
	}
	return r.values[key]
}

func (r *reorderer) value(node *yaml.Node) jinja.Value {
	text, isText := node.Value.(string)
	if node.Tag == "!vault" || node.Tag == "!unsafe" {
		return r.nodeValue(node)
	}
	if !isText || !jinja.IsTemplate(text) {
		return literal(node, r.value)
	}
	if p := r.templates.values.Get(node, func() parsed { return parsedOf(jinja.Parse(node.Text)) }); p.template != nil {
		return p.template.Eval(r)
	}
	return r.nodeValue(node)
}

// unorderedKey stands for the question of whether something prints a set.
type unorderedKey struct{ of any }

// whenUnordered returns the condition under which the order of a set shows in a value.
func (f *TaskFiles) whenUnordered(of any, compute func(*reorderer) jinja.Value) *graph.Condition {
	if f.host.IsSpent() {
		return graph.Never
	}
	return jinja.Truth(f.e.Later(f.host, f.view, func() jinja.Value {
		return f.e.cached(f.e.templates.syntheticNode(unorderedKey{of}), func(e *Evaluator, _ *yaml.Node) jinja.Value {
			r := &reorderer{Evaluator: e, reverses: true, values: map[evaluation]jinja.Value{}}
			other := compute(r)
			if !r.hasMetSet {
				return false
			}
			usual := compute(&reorderer{Evaluator: e, values: map[evaluation]jinja.Value{}})
			return jinja.FromCondition(jinja.When(usual, func(a jinja.Value) *graph.Condition {
				return jinja.When(other, func(b jinja.Value) *graph.Condition {
					return graph.If(graph.Compare(GraphValue(a), GraphValue(b)) == graph.Different)
				})
			}))
		}).Value
	}))
}

// PrintsSet implements modules.Files.
func (f *TaskFiles) PrintsSet(name, settings string) *graph.Condition {
	file, err := f.e.Tree.Read(name)
	if err != nil || !f.e.sets.areIn(name, file.Text) {
		return graph.Never
	}
	template := f.e.templates.file(file, settings).template
	if template == nil {
		return graph.Never
	}
	f.e.At = graph.Span{File: file}
	return f.whenUnordered(template, func(r *reorderer) jinja.Value { return template.Render(r) })
}

// HoldsSet implements modules.Files.
func (f *TaskFiles) HoldsSet(argument graph.Span) *graph.Condition {
	i := slices.IndexFunc(f.Args, func(arg syntax.Arg) bool { return arg.At == argument })
	if i < 0 || !f.e.sets.areInNode(f.Args[i].Value) {
		return graph.Never
	}
	node := f.Args[i].Value
	f.e.At = argument
	return f.whenUnordered(node, func(r *reorderer) jinja.Value { return r.value(node) })
}
