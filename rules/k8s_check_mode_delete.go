package rules

import (
	"maps"
	"slices"

	"golang.org/x/tools/go/analysis"

	"github.com/driftvet/driftvet/graph"
)

var k8sCheckModeDelete = New("k8s-check-mode-delete", Error,
	"a Kubernetes delete with delete_options is real under --check",
	func(pass *analysis.Pass, g *graph.Graph) {
		sources := layouts{}
		for task := range tasksWithDeleteOptions(g) {
			if finding, ok := checkModeDelete(task); ok {
				finding.Fixes = sources.omitOptions(task)
				Report(pass, finding)
			}
		}
	})

func checkModeDelete(task *graph.Owner) (Finding, bool) {
	options := task.Args[deleteOptions]
	hazard := graph.And(inCheckMode(task), graph.And(
		whenValue(task.Args["state"].Value, isAbsentState),
		whenValue(options.Value, isAcceptedBody)))
	mode, overlap := strongestMode(graph.And(task.When, hazard), true)
	if overlap == graph.Disjoint {
		return Finding{}, false
	}
	core := loadedCore(task.Run.Pins)
	if !core.mayDelete {
		return Finding{}, false
	}
	finding := Finding{
		Message:  "delete_options makes this delete real under --check, " + core.says,
		At:       Location{Span: task.At, Label: "deletes in check mode", Origins: task.Args["state"].Origins},
		Related:  append([]Location{{Span: options.At, Label: "sent as a body, so the server ignores the dry run", Origins: options.Origins}}, core.evidence...),
		Help:     `skip the task with "when: not ansible_check_mode", write ` + omitInCheckMode + ", or " + core.upgrade,
		Resource: deleteOptions,
		Items:    claimedBy(task),
		Owners:   []*graph.Owner{task},
		// A task that only waits for a result, as one after k8s_info does, deletes whenever it runs.
		Possible: graph.Meet(nil, hazard.Assuming(graph.CheckMode, mode)) != graph.Overlaps,
	}
	if task.CheckMode.Is("true") || !mode {
		finding.Message = "delete_options makes this delete real in spite of check_mode, " + core.says
		finding.Help = "remove delete_options, or " + core.upgrade + "; the check_mode keyword does not set ansible_check_mode, so a guard on that does not help"
	}
	if !core.deletes || overlap != graph.Overlaps {
		finding.Level = Warning
	}
	return finding, true
}

// inCheckMode returns the condition under which the module is told to change nothing.
func inCheckMode(task *graph.Owner) *graph.Condition {
	when := graph.Never
	for _, c := range task.CheckMode.Cases() {
		switch text, _ := c.Value.Text(); {
		case !c.Value.IsSet():
			when = graph.Or(when, graph.And(c.When, graph.Truthy(graph.CheckMode)))
		case text == "true":
			when = graph.Or(when, c.When)
		case !graph.Known(text):
			when = graph.Or(when, graph.And(c.When, graph.Truthy(text)))
		}
	}
	return when
}

// isAcceptedBody returns the condition under which options are a mapping that passes validation. Even an empty one
// is sent. The keys are those of the module's argument spec in kubernetes.core 2.3.0 to 5.2.0.
func isAcceptedBody(options graph.Value) *graph.Condition {
	fields, isMapping := options.Fields()
	if !isMapping {
		return graph.Never
	}
	var accepted *graph.Condition
	for _, name := range slices.Sorted(maps.Keys(fields)) {
		if name != "propagationPolicy" && name != "gracePeriodSeconds" && name != "preconditions" {
			accepted = graph.And(accepted, graph.Not(whenValue(fields[name], isGiven)))
		}
	}
	return accepted
}

func isAbsentState(state graph.Value) *graph.Condition {
	if state.Is(graph.Absent) {
		return nil
	}
	return graph.Never
}
