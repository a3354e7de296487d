package rules

import (
	"golang.org/x/tools/go/analysis"

	"github.com/driftvet/driftvet/graph"
)

var driftCheckMasked = New("drift-check-masked", Error, "a plan's exit code 2 becomes success, or never reaches its test",
	func(pass *analysis.Pass, g *graph.Graph) {
		for owner := range allCommands(g) {
			masked := owner.Command.Masked
			if masked == nil {
				continue
			}
			consequence := "drift passes unnoticed"
			if masked.Test.File != nil {
				consequence = "the test for drift is never true"
			}
			message := owner.Name + " -detailed-exitcode reports drift with exit code 2, but " + masked.Says + ", so " + consequence
			finding := aboutCommand(owner, message, masked.Help)
			if masked.At.File != nil && masked.At != owner.At {
				finding.Related = append(finding.Related, Location{Span: masked.At, Label: "the code is lost here"})
			}
			if masked.Test.File != nil {
				finding.Related = append(finding.Related, Location{Span: masked.Test, Label: "this never sees drift"})
			}
			Report(pass, finding)
		}
	})
