package rules

import (
	"cmp"
	"iter"
	"slices"
	"strings"

	"github.com/driftvet/driftvet/graph"
)

// A camp is the claims on one aspect of a resource that demand the same, in order. They never conflict with each other,
// so a folder that a thousand roles create costs no pairs.
type camp []placed

// placed is a claim with its position in the run.
type placed struct {
	*graph.Claim
	order int
}

// A contest is what one run claims of one resource.
type contest struct {
	first *graph.Owner
	// isOpen tells that two owners meet here, or a claim and a subtree that reaches it.
	isOpen, hasSubtree bool
	// subtrees holds the folders above that have a claim on all below them.
	subtrees []*contest
	camps    map[graph.Aspect][]camp
	// byText finds the camp of a demand that is text.
	byText map[textDemand]int
}

type textDemand struct {
	aspect          graph.Aspect
	subtree, isEdit bool
	text            string
}

func textDemandOf(claim *graph.Claim) (textDemand, bool) {
	text, isText := claim.Demand.Text()
	return textDemand{claim.Aspect, claim.Subtree, claim.Edit != nil, text}, isText
}

// contestsIn returns the resources on which a run's claims may conflict. Most have one owner, and cost one lookup.
func contestsIn(run *graph.Run) []*contest {
	entrants, byResource := entrantsOf(run)
	hasSubtrees := false
	for _, e := range entrants {
		claim, c := e.claim, e.contest
		c.first = cmp.Or(c.first, claim.Owner)
		c.isOpen = c.isOpen || c.first != claim.Owner
		if claim.Subtree && claim.Resource.Kind == graph.FileKind {
			c.hasSubtree, hasSubtrees = true, true
		}
	}
	if hasSubtrees {
		linkSubtrees(byResource)
	}
	var open []*contest
	for order, e := range entrants {
		c := e.contest
		if !c.isOpen {
			continue
		}
		if c.camps == nil {
			c.camps, c.byText, open = map[graph.Aspect][]camp{}, map[textDemand]int{}, append(open, c)
		}
		c.join(placed{e.claim, order})
	}
	return open
}

type entrant struct {
	claim   *graph.Claim
	contest *contest
}

// entrantsOf returns the claims that can conflict, each with the contest for its resource.
func entrantsOf(run *graph.Run) ([]entrant, map[graph.Resource]*contest) {
	const usualClaims = 3
	entrants, byResource := make([]entrant, 0, usualClaims*len(run.Owners)), make(map[graph.Resource]*contest, len(run.Owners))
	var last graph.Resource
	var c *contest
	for claim := range claimsOf(run) {
		if claim.Purge != nil || claim.ForOtherTool || claim.Aspect == graph.Version && claim.Demand.Is(graph.Latest) {
			continue
		}
		if c == nil || claim.Resource != last {
			if last, c = claim.Resource, byResource[claim.Resource]; c == nil {
				c = &contest{}
				byResource[last] = c
			}
		}
		entrants = append(entrants, entrant{claim, c})
	}
	return entrants, byResource
}

func linkSubtrees(byResource map[graph.Resource]*contest) {
	for resource, inner := range byResource {
		for folder := range foldersAbove(resource) {
			if outer := byResource[folder]; outer != nil && outer.hasSubtree {
				inner.subtrees = append(inner.subtrees, outer)
				inner.isOpen, outer.isOpen = true, true
			}
		}
	}
}

func (c *contest) join(claim placed) {
	camps := c.camps[claim.Aspect]
	var i int
	if key, isText := textDemandOf(claim.Claim); isText {
		if i = c.byText[key] - 1; i < 0 {
			c.byText[key] = len(camps) + 1
		}
	} else {
		i = slices.IndexFunc(camps, func(c camp) bool {
			first := c[0]
			return first.Subtree == claim.Subtree && (first.Edit == nil) == (claim.Edit == nil) &&
				graph.Compare(first.Demand, claim.Demand) == graph.Same
		})
	}
	if i < 0 {
		c.camps[claim.Aspect] = append(camps, camp{claim})
	} else {
		camps[i] = append(camps[i], claim)
	}
}

// maxNeighbours is how many earlier camps each is compared with, besides those that pairsOf singles out.
const maxNeighbours = 48

// pairsOf yields the indexes of the camps to compare, the lower first. That is all pairs, unless there are very many.
// Then distant camps are compared only if they edit the same part, or one is among the first whole demands.
func pairsOf(camps []camp) iter.Seq2[int, int] {
	return func(yield func(int, int) bool) {
		for later := range camps {
			for earlier := max(0, later-maxNeighbours); earlier < later; earlier++ {
				if !yield(earlier, later) {
					return
				}
			}
		}
		if len(camps) <= maxNeighbours+1 {
			return
		}
		for _, pair := range append(wholesAndEdits(camps), editsOfOnePart(camps)...) {
			if earlier, later := min(pair[0], pair[1]), max(pair[0], pair[1]); later-earlier > maxNeighbours && !yield(earlier, later) {
				return
			}
		}
	}
}

func wholesAndEdits(camps []camp) (pairs [][2]int) {
	for whole, found := 0, 0; whole < len(camps) && found < maxRivals; whole++ {
		if camps[whole][0].Edit != nil {
			continue
		}
		found++
		for i, c := range camps {
			if c[0].Edit != nil {
				pairs = append(pairs, [2]int{whole, i})
			}
		}
	}
	return pairs
}

func editsOfOnePart(camps []camp) (pairs [][2]int) {
	var named []int
	for i, c := range camps {
		if c[0].Edit != nil && c[0].Edit.Part != "" {
			named = append(named, i)
		}
	}
	edit := func(i int) *graph.Edit { return camps[i][0].Edit }
	slices.SortStableFunc(named, func(a, b int) int {
		return cmp.Or(strings.Compare(edit(a).Naming, edit(b).Naming), strings.Compare(edit(a).Part, edit(b).Part))
	})
	for i, a := range named {
		for _, b := range named[i+1 : min(len(named), i+1+maxNeighbours)] {
			if edit(a).Naming != edit(b).Naming || !strings.HasPrefix(edit(b).Part, edit(a).Part) {
				break
			}
			pairs = append(pairs, [2]int{a, b})
		}
	}
	return pairs
}
