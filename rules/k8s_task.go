package rules

import (
	"iter"

	"github.com/driftvet/driftvet/graph"
)

const (
	deleteOptions   = "delete_options"
	omitInCheckMode = `delete_options: "{{ omit if ansible_check_mode else OPTIONS }}"`
)

func tasksWithDeleteOptions(g *graph.Graph) iter.Seq[*graph.Owner] {
	return func(yield func(*graph.Owner) bool) {
		for _, run := range g.Runs {
			for _, owner := range run.Owners {
				if owner.Module.Has(graph.TakesDeleteOptions) && owner.Args[deleteOptions].Value.IsSet() && !yield(owner) {
					return
				}
			}
		}
	}
}

// whenValue returns the condition under which a value, which may be a choice, passes a test.
func whenValue(value graph.Value, test func(graph.Value) *graph.Condition) *graph.Condition {
	when := graph.Never
	for _, c := range value.Cases() {
		when = graph.Or(when, graph.And(c.When, test(c.Value)))
	}
	return when
}

func isGiven(value graph.Value) *graph.Condition {
	if value.IsSet() {
		return nil
	}
	return graph.Never
}

// strongestMode returns the setting of --check under which a condition holds most surely, the preferred among equals.
func strongestMode(when *graph.Condition, preferred bool) (checkMode bool, overlap graph.Overlap) {
	overlap = graph.Meet(nil, when.Assuming(graph.CheckMode, preferred))
	if other := graph.Meet(nil, when.Assuming(graph.CheckMode, !preferred)); other > overlap {
		return !preferred, other
	}
	return preferred, overlap
}
