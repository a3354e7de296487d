package rules

import (
	"golang.org/x/tools/go/analysis"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/internal/analysis/collections"
)

var k8sUnsupportedDryRun = New("k8s-unsupported-dry-run", Warning,
	"delete_options holds dryRun, which the Kubernetes module rejects",
	func(pass *analysis.Pass, g *graph.Graph) {
		for task := range g.Owners() {
			if !hasDeleteOptions(task) {
				continue
			}
			options := task.Args[deleteOptions]
			// The module validates its arguments first, so the state and the version play no part.
			rejected := graph.And(task.When, options.Value.When(hasDryRun))
			checkMode, overlap := strongestMode(task, rejected, false)
			if overlap == graph.Disjoint {
				continue
			}
			consequence := "so the task fails whenever it runs"
			if checkMode {
				consequence = "so the task fails under --check"
			}
			Report(pass, Finding{
				Fixes:   omitOptions(task),
				Message: "no release of kubernetes.core accepts dryRun in delete_options, " + consequence,
				At:      Location{Span: task.At, Label: "fails with Unsupported parameters"},
				Related: []Location{{Span: options.At, Label: "holds dryRun", Origins: options.Origins}},
				Help: "remove dryRun; to rehearse the delete safely, write " + omitInCheckMode +
					`, add "when: not ansible_check_mode", or require kubernetes.core >=` + collections.FixedCore,
				Resource: deleteOptions,
				Items:    claimedBy(task),
				Owners:   []*graph.Owner{task},
			})
		}
	})

func hasDryRun(options graph.Value) *graph.Condition {
	fields, _ := options.Fields()
	return whenSet(fields["dryRun"])
}
