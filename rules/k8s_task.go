package rules

import (
	"github.com/driftvet/driftvet/graph"
)

const (
	deleteOptions   = "delete_options"
	omitInCheckMode = `delete_options: "{{ omit if ansible_check_mode else OPTIONS }}"`
)

func hasDeleteOptions(task *graph.Owner) bool {
	return task.Module.Has(graph.TakesDeleteOptions) && task.Args[deleteOptions].Value.IsSet()
}

func whenSet(value graph.Value) *graph.Condition {
	return value.When(func(alternative graph.Value) *graph.Condition { return graph.If(alternative.IsSet()) })
}

// strongestMode returns the setting of --check under which a condition holds most surely, the preferred among equals.
func strongestMode(task *graph.Owner, when *graph.Condition, preferred bool) (checkMode bool, overlap graph.Overlap) {
	overlap = task.Meets(when.Assuming(graph.CheckMode, preferred))
	if other := task.Meets(when.Assuming(graph.CheckMode, !preferred)); other > overlap {
		return !preferred, other
	}
	return preferred, overlap
}
