package rules

import (
	"slices"

	"golang.org/x/tools/go/analysis"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/internal/analysis/conflict"
)

var sharedOwnership = offByDefault(New("shared-ownership", Note, "two roles own one resource and agree today", func(pass *analysis.Pass, g *graph.Graph) {
	// partners holds the tasks that need no further partner, each with the one that it has.
	partners := map[graph.Span]graph.Span{}
	for _, run := range g.Runs {
		if !run.Fragment {
			reportSharedIn(pass, run, partners)
		}
	}
}))

// reportSharedIn pairs each task with the first that agrees with it, so that n owners make n-1 findings.
func reportSharedIn(pass *analysis.Pass, run *graph.Run, partners map[graph.Span]graph.Span) {
	type demand struct {
		resource graph.Resource
		aspect   graph.Aspect
		text     string
	}
	earlier := map[demand][]*graph.Claim{}
	for _, claim := range conflict.Standing(run) {
		if claim.Owner.Role == "" || claim.Owner.Handler || isPrerequisite(claim) {
			continue
		}
		text, _ := claim.Demand.Text()
		key := demand{claim.Object(), claim.Aspect, text}
		others := earlier[key]
		// Among very many, one claim stands for all under its condition.
		const few = 32
		if len(others) < few || !slices.ContainsFunc(others, func(other *graph.Claim) bool { return other.When.ID() == claim.When.ID() }) {
			earlier[key] = append(others, claim)
		}
		for _, other := range others {
			if partner, hasOne := partners[claim.Owner.At]; hasOne && partner != other.Owner.At {
				continue
			}
			if overlap := agreement(claim, other); overlap != graph.Disjoint {
				Report(pass, sharedFinding(claim, other, overlap))
				if overlap == graph.Overlaps && !run.Hypothetical && !isSilenced(pass, claim, other) {
					partners[claim.Owner.At] = other.Owner.At
				}
			}
		}
	}
}

// isPrerequisite reports whether a claim only needs something to be there, or gone, and says nothing of how it is.
func isPrerequisite(claim *graph.Claim) bool {
	return claim.Purge != nil || claim.Demand.Is(graph.Absent) || claim.Aspect == graph.Running ||
		claim.Aspect == graph.Exists && !claim.Demand.Is("file") || claim.Demand.Is(graph.Latest)
}

// agreement tells how surely two roles make one demand, and differ in no other on that resource.
func agreement(a, b *graph.Claim) graph.Overlap {
	if a.Owner.Role == b.Owner.Role || a.Owner.At == b.Owner.At || graph.Compare(a.Demand, b.Demand) != graph.Same {
		return graph.Disjoint
	}
	if likeness, _ := a.SameObject(b); likeness != graph.Same {
		return graph.Disjoint
	}
	// Two editors that may each create a file share it only where they make the same edit.
	if a.Aspect == graph.Exists && (editsAPart(a.Owner) || editsAPart(b.Owner)) {
		return graph.Disjoint
	}
	for _, x := range a.Owner.Claims {
		for _, y := range b.Owner.Claims {
			if x.Resource == a.Resource && y.Resource == a.Resource && x.Aspect == y.Aspect &&
				graph.And(x.When, y.When) != graph.Never && conflict.Clash(x, y) {
				return graph.Disjoint
			}
		}
	}
	return graph.Meet(a.When, b.When)
}

func editsAPart(owner *graph.Owner) bool {
	return slices.ContainsFunc(owner.Claims, func(claim *graph.Claim) bool { return claim.Aspect == graph.Content && claim.Edit != nil })
}

func sharedFinding(later, earlier *graph.Claim, overlap graph.Overlap) Finding {
	shown := later
	if earlier.Hidden {
		shown = earlier
	}
	name := shown.Name()
	return Finding{
		Possible: overlap == graph.MayOverlap,
		Message:  name + " " + shown.Says + " both here and in " + earlier.Owner.Unit + ", so a change to one role starts a conflict",
		At:       locate(later),
		Related:  []Location{locate(earlier)},
		Notes:    []string{"both run " + later.Owner.Run.Where()},
		Help:     "let one role own it, and make the other depend on that role",
		Resource: name,
		Owners:   []*graph.Owner{later.Owner, earlier.Owner},
	}
}
