package rules

import (
	"strconv"

	"github.com/driftvet/driftvet/graph"
)

func locate(claim *graph.Claim) Location {
	return Location{Span: claim.At, Label: claim.Owner.Unit, Origins: claim.Origins}
}

// locateTasks returns the places of claims, one for each task.
func locateTasks(claims []*graph.Claim) (places []Location) {
	isPlaced := map[graph.Span]bool{}
	for _, claim := range claims {
		if !isPlaced[claim.Owner.At] {
			isPlaced[claim.Owner.At], places = true, append(places, locate(claim))
		}
	}
	return places
}

// about starts a finding on one claim, under a condition that the caller has not checked yet.
func about(claim *graph.Claim, when *graph.Condition) (Finding, bool) {
	overlap := claim.Owner.Meets(when)
	return Finding{
		Possible: overlap == graph.MayOverlap, isUnsure: graph.Meet(graph.Always, when) != graph.Overlaps,
		At:       locate(claim),
		Notes:    []string{"it runs " + claim.Owner.Run.Where()},
		Resource: claim.Name(),
		Owners:   []*graph.Owner{claim.Owner},
	}, overlap != graph.Disjoint
}

// firing completes "every run changes it" where that change notifies a handler.
func firing(owners ...*graph.Owner) string {
	for _, owner := range owners {
		if len(owner.Notifies) > 0 {
			return " and fires the handler " + strconv.Quote(graph.Display(owner.Notifies[0]))
		}
	}
	return ""
}
