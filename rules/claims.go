package rules

import (
	"iter"
	"strconv"
	"strings"

	"github.com/driftvet/driftvet/graph"
)

// claimsOf yields the claims that a run can make on a settled host.
func claimsOf(run *graph.Run) iter.Seq[*graph.Claim] {
	return func(yield func(*graph.Claim) bool) {
		for _, owner := range run.Owners {
			for _, claim := range owner.Claims {
				if claim.When != graph.Never && !yield(claim) {
					return
				}
			}
		}
	}
}

// allClaims yields the claims of every run.
func allClaims(g *graph.Graph) iter.Seq[*graph.Claim] {
	return func(yield func(*graph.Claim) bool) {
		for _, run := range g.Runs {
			for claim := range claimsOf(run) {
				if !yield(claim) {
					return
				}
			}
		}
	}
}

// foldersAbove yields the folders that hold a file, the nearest first.
func foldersAbove(file graph.Resource) iter.Seq[graph.Resource] {
	return func(yield func(graph.Resource) bool) {
		for folder := file; folder.Kind == graph.FileKind && folder.Key != "/" && folder.Key != "."; {
			// The key is clean, which spares the cleaning of path.Dir.
			if slash := strings.LastIndexByte(folder.Key, '/'); slash < 0 {
				folder.Key = "."
			} else {
				folder.Key = folder.Key[:max(slash, 1)]
			}
			if !yield(folder) {
				return
			}
		}
	}
}

func locate(claim *graph.Claim) Location {
	return Location{Span: claim.At, Label: claim.Owner.Unit, Origins: claim.Origins}
}

// whereItRuns completes "it runs ..." with the hosts and the entry point.
func whereItRuns(run *graph.Run) string {
	switch {
	case run.Tool == graph.Terraform && run.Target != "":
		return "in " + run.Entry + ", with " + run.Target
	case run.Tool == graph.Terraform:
		return "in " + run.Entry
	case run.Fragment:
		return "wherever " + run.Entry + " is included"
	case run.Target == "":
		return "with the defaults of " + run.Entry
	}
	return "on " + run.Target + ", through " + run.Entry
}

// about starts a finding on one claim, under a condition that the caller has not checked yet.
func about(claim *graph.Claim, when *graph.Condition) (Finding, bool) {
	overlap := graph.Meet(nil, when)
	return Finding{
		Possible: overlap == graph.MayOverlap,
		At:       locate(claim),
		Notes:    []string{"it runs " + whereItRuns(claim.Owner.Run)},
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
