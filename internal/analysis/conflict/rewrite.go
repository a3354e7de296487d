package conflict

import (
	"path"
	"slices"
	"strings"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/internal/analysis/churn"
)

// undoesForGood reports whether a path that comes and goes within one role or play is no scratch work. That holds for
// one that is removed and then made to stay, and for a unit's mask, which serves only as long as it is there.
func (s *search) undoesForGood(later, earlier indexedClaim) bool {
	if s.within == nil || later.Aspect != graph.Exists || later.Resource.Kind != graph.FileKind {
		return false
	}
	if !earlier.Removes() {
		return isMask(earlier.Claim) && earlier.Resource == later.Resource
	}
	if churn.IsScratch(later.Resource) || churn.IsNewEachRun(later.Resource) {
		return false
	}
	if s.removals == nil {
		s.removals = map[graph.Resource][]indexedClaim{}
		for order, claim := range s.claims {
			if claim.Removes() {
				s.removals[claim.Resource] = append(s.removals[claim.Resource], indexedClaim{claim, order})
			}
		}
	}
	setup := later.Owner.Setup.With(earlier.Owner.Setup)
	isRemovedAgain := func(place graph.Resource) bool {
		return slices.ContainsFunc(s.removals[place], func(removal indexedClaim) bool {
			// A removal that waits for another setting does not happen in the run that has these two.
			return removal.order > later.order && graph.And(removal.When, later.When) != graph.Never && removal.Owner.There(setup, removal.When) != graph.Never
		})
	}
	return !slices.ContainsFunc(slices.AppendSeq([]graph.Resource{later.Resource}, later.Resource.Parents()), isRemovedAgain)
}

// startsAfresh reports whether a removal clears the way for new work. Configuration is wrong while it is gone.
func startsAfresh(removal, made *graph.Claim) bool {
	gone := removal.Resource.Key
	isFolder := made.Demand.Is("directory") || gone != made.Resource.Key
	return made.Resource.Kind == graph.FileKind && !isConfiguration(removal, made) && (isFolder || path.Ext(gone) == ".log" || made.Owner.Args["state"].Value.Is("touch"))
}

func isConfiguration(removal, made *graph.Claim) bool {
	return strings.HasPrefix(removal.Resource.Key, "/etc/") || path.Ext(removal.Resource.Key) == ".d" || len(made.Owner.Notifies) > 0
}

// isMask reports whether a claim is on the link by which a service is masked.
func isMask(claim *graph.Claim) bool {
	return claim.Resource.Kind == graph.FileKind && claim.Owner.Args["masked"].Value.IsSet()
}
