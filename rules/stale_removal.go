package rules

import (
	"fmt"
	"time"

	"golang.org/x/tools/go/analysis"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/internal/analysis/change"
)

// DefaultRemovalDays is how long stale-removal lets a removal stand, unless the configuration says otherwise.
const DefaultRemovalDays = 180

// StaleRemoval returns the rule that lets a removal stand for so many days.
func StaleRemoval(days int) Rule {
	return offByDefault(New("stale-removal", Note, "a state: absent task has stood for long, and nothing else claims what it removes",
		func(pass *analysis.Pass, g *graph.Graph) {
			writtenAt := actionOf(pass).WrittenAt
			if writtenAt == nil {
				return
			}
			for _, claim := range change.LoneRemovals(g) {
				if date, isKnown := writtenAt(claim.Owner); isKnown && time.Since(date).Hours() > 24*float64(days) {
					reportStale(pass, claim, date)
				}
			}
		}))
}

func reportStale(pass *analysis.Pass, claim *graph.Claim, date time.Time) {
	finding, ok := about(claim, claim.FirstRun)
	if !ok {
		return
	}
	what := finding.Resource
	if claim.Edit != nil {
		what = "an entry of " + what
	}
	finding.At = Location{Span: claim.Owner.At, Label: claim.Owner.Unit}
	finding.Message = fmt.Sprintf("this task has removed %s since %s, and nothing else claims it", what, date.UTC().Format(time.DateOnly))
	finding.Help = "delete the task if every host has run it, unless a new host or a package brings what it removes"
	Report(pass, finding)
}
