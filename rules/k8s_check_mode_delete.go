package rules

import (
	"maps"
	"slices"

	"golang.org/x/tools/go/analysis"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/internal/analysis/collections"
)

var k8sCheckModeDelete = New("k8s-check-mode-delete", Error,
	"a Kubernetes delete with delete_options is real under --check",
	func(pass *analysis.Pass, g *graph.Graph) {
		for task := range g.Owners() {
			if !hasDeleteOptions(task) {
				continue
			}
			if finding, ok := checkModeDelete(task); ok {
				finding.Fixes = omitOptions(task)
				Report(pass, finding)
			}
		}
	})

func checkModeDelete(task *graph.Owner) (Finding, bool) {
	options := task.Args[deleteOptions]
	hazard := graph.And(task.CheckMode.When(inCheckMode), graph.And(task.Args["state"].Value.WhenIs(graph.Absent), options.Value.When(isAcceptedBody)))
	mode, overlap := strongestMode(task, graph.And(task.When, hazard), true)
	if overlap == graph.Disjoint {
		return Finding{}, false
	}
	core := collections.LoadedCore(task.Run.Pins)
	if !core.MayDelete {
		return Finding{}, false
	}
	cause := "and nothing rules out kubernetes.core " + collections.AffectedCores
	if core.Deletes {
		cause = "since the project uses a kubernetes.core older than " + collections.FixedCore
	}
	evidence, upgrade := describePins(core.Pins)
	finding := Finding{
		Message:  "delete_options makes this delete real under --check, " + cause,
		At:       Location{Span: task.At, Label: "deletes in check mode", Origins: task.Args["state"].Origins},
		Related:  append([]Location{{Span: options.At, Label: "sent as a body, so the server ignores the dry run", Origins: options.Origins}}, evidence...),
		Help:     `skip the task with "when: not ansible_check_mode", write ` + omitInCheckMode + ", or " + upgrade,
		Resource: deleteOptions,
		Items:    claimedBy(task),
		Owners:   []*graph.Owner{task},
		// A task that only waits for a result, as one after k8s_info does, deletes whenever it runs.
		Possible: graph.Meet(graph.Always, hazard.Assuming(graph.CheckMode, mode)) != graph.Overlaps,
	}
	if task.CheckMode.Is("true") || !mode {
		finding.Message = "delete_options makes this delete real in spite of check_mode, " + cause
		finding.Help = "remove delete_options, or " + upgrade + "; the check_mode keyword does not set ansible_check_mode, so a guard on that does not help"
	}
	if !core.Deletes || graph.Meet(graph.Always, graph.And(task.When, hazard).Assuming(graph.CheckMode, mode)) != graph.Overlaps {
		finding.Level = Warning
	}
	return finding, true
}

func describePins(pins []graph.Pin) (evidence []Location, upgrade string) {
	upgrade = "require kubernetes.core >=" + collections.FixedCore
	for _, pin := range pins {
		label := "admits kubernetes.core " + pin.Versions
		switch {
		case pin.Source == graph.Vendored:
			label = "this copy of kubernetes.core loads before any other"
			upgrade = "replace the vendored kubernetes.core with " + collections.FixedCore + " or later"
		case pin.Source == graph.Bundled:
			label = "bundles kubernetes.core " + pin.Versions
			upgrade += " (ansible 11.6 bundles it)"
		case pin.Versions == "*":
			label = "admits any kubernetes.core"
		}
		evidence = append(evidence, Location{Span: pin.At, Label: label})
	}
	return evidence, upgrade
}

// inCheckMode returns the condition under which a check_mode keyword tells the module to change nothing.
func inCheckMode(keyword graph.Value) *graph.Condition {
	switch text, _ := keyword.Text(); {
	case !keyword.IsSet():
		return graph.Truthy(graph.CheckMode)
	case !graph.Known(text):
		return graph.Truthy(text)
	}
	return graph.If(keyword.Is("true"))
}

// isAcceptedBody returns the condition under which options are a mapping that passes validation. Even an empty one
// is sent. The keys are those of the module's argument spec in kubernetes.core 2.3.0 to 5.2.0.
func isAcceptedBody(options graph.Value) *graph.Condition {
	fields, isMapping := options.Fields()
	if !isMapping {
		return graph.Never
	}
	accepted := graph.Always
	for _, name := range slices.Sorted(maps.Keys(fields)) {
		if name != "propagationPolicy" && name != "gracePeriodSeconds" && name != "preconditions" {
			accepted = graph.And(accepted, graph.Not(whenSet(fields[name])))
		}
	}
	return accepted
}
