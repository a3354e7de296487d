package rules

import (
	"slices"
	"sync"

	"golang.org/x/tools/go/analysis"

	"github.com/driftvet/driftvet/graph"
)

var neverConverges = New("never-converges", Warning, "one owner changes something on every run",
	func(pass *analysis.Pass, g *graph.Graph) {
		sources, watched := layouts{}, sync.OnceValue(func() map[graph.Span]bool { return watchedTouches(g) })
		for _, run := range g.Runs {
			for _, owner := range run.Owners {
				for _, churn := range owner.Churn {
					finding, ok := churnFinding(owner, churn)
					switch {
					case !ok:
						continue
					case !isTouch(owner, churn):
					case isSignal(owner):
						finding.Level, finding.Help = Note, "touch it in a handler, so that the signal is given only after a change"
					case watched()[churn.At]:
						finding.Help += ", unless something depends on the touch; then make it a handler"
					default:
						finding.Fixes = sources.preserveTimes(owner)
					}
					Report(pass, finding)
				}
			}
		}
	})

func churnFinding(owner *graph.Owner, churn graph.Churn) (Finding, bool) {
	overlap := graph.Meet(nil, churn.When)
	// A restart that waits for something seen at run time is how people write a handler by hand.
	if overlap == graph.Disjoint || churn.OftenMeant && overlap != graph.Overlaps || !churn.OftenMeant && isRemovedAgain(owner) {
		return Finding{}, false
	}
	finding := Finding{
		Possible: overlap == graph.MayOverlap,
		Message:  churn.Says + " on every run" + firing(owner),
		At:       Location{Span: churn.At, Label: owner.Unit},
		Notes:    []string{"it runs " + whereItRuns(owner.Run)},
		Help:     churn.Help,
		Owners:   []*graph.Owner{owner},
	}
	if churn.OftenMeant {
		finding.Level = Note
	}
	return finding, true
}

// isRemovedAgain reports whether the owner's role or play removes again what the owner creates.
func isRemovedAgain(owner *graph.Owner) bool {
	for removal := range claimsOf(owner.Run) {
		if removal.Aspect == graph.Exists && removal.Demand.Is(graph.Absent) && removal.Owner.Routine == owner.Routine &&
			removal.Owner != owner && slices.ContainsFunc(owner.Claims, func(made *graph.Claim) bool {
			return made.Resource == removal.Resource && graph.Meet(made.When, removal.When) == graph.Overlaps
		}) {
			return true
		}
	}
	return false
}
