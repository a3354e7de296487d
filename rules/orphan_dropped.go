package rules

import (
	"slices"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/internal/parallel"
)

// droppedClaims returns what the revision's runs left on their hosts, and the same runs no longer claim. Most changes
// drop nothing, which spares the search for heirs.
func droppedClaims(g *graph.Graph) []*graph.Claim {
	successors := map[[2]string]*graph.Run{}
	for _, run := range g.Runs {
		if run.Tool == graph.Ansible && !run.Hypothetical && !run.Fragment {
			successors[[2]string{run.Entry, run.Target}] = run
		}
	}
	replaced := replacedRuns(g)
	dropped := make([][]*graph.Claim, len(replaced))
	parallel.All(replaced, func(i int, old *graph.Run) {
		if now := successors[[2]string{old.Entry, old.Target}]; now == nil || !slices.Equal(now.Hosts, old.Hosts) {
			dropped[i] = leftBy(old)
		} else if gone := goneFrom(old, now); len(gone) > 0 {
			dropped[i] = slices.DeleteFunc(leftBy(old), func(claim *graph.Claim) bool { return !gone[claim] })
		}
	})
	return slices.Concat(dropped...)
}

// replacedRuns returns the Ansible runs of the revision that were really applied, and that may be different now. A
// role that no playbook used counts only while it is still offered by itself.
func replacedRuns(g *graph.Graph) []*graph.Run {
	current, loneRoles := map[*graph.Run]bool{}, map[string]bool{}
	for _, run := range g.Runs {
		current[run] = true
		loneRoles[run.Entry] = loneRoles[run.Entry] || run.LoneRole
	}
	return slices.DeleteFunc(slices.Clone(g.Previous.Runs), func(run *graph.Run) bool {
		return current[run] || run.Tool != graph.Ansible || run.Hypothetical || run.Fragment || run.LoneRole && !loneRoles[run.Entry]
	})
}

// goneFrom returns the claims by which an old run may create something, and which its successor does not repeat.
func goneFrom(old, now *graph.Run) map[*graph.Claim]bool {
	type creation struct {
		resource graph.Resource
		edit     string
	}
	creationOf := func(claim *graph.Claim) (creation, bool) {
		if claim.Edit == nil {
			return creation{resource: claim.Resource}, true
		}
		edit, isText := claim.Demand.Text()
		return creation{claim.Resource, edit}, isText
	}
	repeated := make(map[creation]bool, len(now.Owners))
	for claim := range claimsOf(now) {
		if mayCreate(claim) {
			made, isComparable := creationOf(claim)
			repeated[made] = isComparable
		}
	}
	gone := map[*graph.Claim]bool{}
	for claim := range claimsOf(old) {
		if mayCreate(claim) {
			if made, isComparable := creationOf(claim); !isComparable || !repeated[made] {
				gone[claim] = true
			}
		}
	}
	return gone
}
