package eval

import (
	"slices"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/parser/internal/ansible/inventory"
	"github.com/driftvet/driftvet/parser/internal/jinja"
)

// The hosts of a large inventory share a class although each has its own address or number, which is then a symbol. That
// holds until the walk is handed a value that it would know but for that symbol.

// Minding runs a walk. If an overlooked variable makes a difference, it ends the walk there, and returns it.
func (e *Evaluator) Minding(walk func()) (found *inventory.Difference) {
	e.minds = true
	defer func() {
		e.minds = false
		switch cause := recover().(type) {
		case nil:
		case *inventory.Difference:
			found, e.reads, e.defining, e.templateDepth = cause, e.reads[:0], nil, 0
		default:
			panic(cause)
		}
	}()
	walk()
	return nil
}

// Disregarding is for work whose values no rule compares.
func (e *Evaluator) Disregarding(work func()) {
	minds := e.minds
	e.minds = false
	work()
	e.minds = minds
}

// MindArguments is for those of a task that turns out to be judged. What it writes into a file may still not be.
func (e *Evaluator) MindArguments(args *RawArgs, withContent bool) {
	for _, r := range args.From {
		if withContent || r != args.content {
			e.handOver(r)
		}
	}
}

func (e *Evaluator) handOver(r *Result) *Result {
	if r.isOfOverlooked && e.minds && len(e.busy) == 0 {
		if variable := r.blurredBy(e.host.Class); variable != "" {
			panic(e.host.Class.Difference(variable))
		}
	}
	return r
}

// blurredBy returns a variable behind the value that a class overlooks, unless all that is unknown in it comes from facts or
// results. It asks the class, since a shared result may hold the facts of another.
func (r *Result) blurredBy(class *inventory.Class) string {
	var overlooked []string
	isUnknownAnyway := map[string]bool{}
	r.eachRead(map[*Result]bool{}, func(used read) {
		if f := used.binding.fact; f != nil && f.isOverlooked && class.Overlooked[used.name] {
			overlooked = append(overlooked, used.name)
		} else if value, isUnknown := used.result.Value.(*jinja.Unknown); isUnknown && !used.result.isOfOverlooked {
			isUnknownAnyway[graph.VariableOf(value.Symbol)] = true
		}
	})
	if overlooked == nil {
		return ""
	}
	if jinja.AsDeferred(r.Value) != nil {
		return overlooked[0] // an allow-list
	}
	delete(isUnknownAnyway, "")
	for _, text := range textsIn(GraphValue(r.Value)) {
		for piece, variability := range graph.Pieces(text) {
			if variability != graph.Input && variability != graph.Uncomputed {
				continue
			}
			if name := graph.VariableOf(piece); !isUnknownAnyway[name] {
				return overlooked[max(0, slices.Index(overlooked, name))]
			}
		}
	}
	return ""
}

// textsIn returns those of a value, and the subjects of its conditions.
func textsIn(value graph.Value) []string {
	texts := slices.Collect(value.Texts())
	for _, c := range value.Cases() {
		texts = append(texts, c.When.In(nil).Subjects()...)
	}
	return texts
}
