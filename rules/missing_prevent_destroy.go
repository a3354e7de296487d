package rules

import (
	"golang.org/x/tools/go/analysis"

	"github.com/driftvet/driftvet/graph"
)

var missingPreventDestroy = offByDefault(New("missing-prevent-destroy", Note, "a resource holds data and nothing guards it against deletion",
	func(pass *analysis.Pass, g *graph.Graph) {
		for owner := range g.Owners() {
			if owner.Store != nil && (owner.Lifecycle == nil || !owner.Lifecycle.PreventDestroy) {
				checkGuard(pass, owner)
			}
		}
	}))

func checkGuard(pass *analysis.Pass, owner *graph.Owner) {
	overlap := graph.Meet(owner.When, owner.Store.Unguarded)
	if overlap == graph.Disjoint {
		return
	}
	finding := Finding{
		Possible: overlap == graph.MayOverlap,
		Message:  owner.Name + " holds data and has no deletion guard, so a plan may destroy or replace it",
		At:       Location{Span: owner.At},
		Related:  callSetting(owner, owner.Store.Guard),
		Help:     "set prevent_destroy = true in its lifecycle block",
		Resource: owner.Name,
		Owners:   []*graph.Owner{owner},
	}
	if owner.Store.Guard != "" {
		finding.Help = "turn on " + owner.Store.Guard + ", or " + finding.Help
	}
	Report(pass, finding)
}
