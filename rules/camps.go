package rules

import (
	"cmp"
	"hash/maphash"
	"slices"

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
	byText  map[textDemand]int
	repeats map[repeat]int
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
		start := max(0, len(camps)-maxScanned)
		i = slices.IndexFunc(camps[start:], func(c camp) bool {
			first := c[0]
			return first.Subtree == claim.Subtree && (first.Edit == nil) == (claim.Edit == nil) &&
				graph.Compare(first.Demand, claim.Demand) == graph.Same
		})
		if i >= 0 {
			i += start
		}
	}
	if i < 0 {
		c.camps[claim.Aspect] = append(camps, camp{claim})
	} else if len(camps[i]) < maxTried || !c.isRepeat(claim, i) {
		camps[i] = append(camps[i], claim)
	}
}

// maxScanned is how many camps are searched for a demand that is no text. Equal demands in two camps only cost a pair.
const maxScanned = 64

// A repeat is what the instances of a task share if they fare alike against any rival.
type repeat struct {
	camp   int
	aspect graph.Aspect
	task   graph.Span
	when   uint64
	route  uint64
}

// isRepeat reports whether a large camp already has two instances like this claim. Two stand for all: they meet each
// other, and any rival between them from both sides.
func (c *contest) isRepeat(claim placed, camp int) bool {
	key := repeat{camp: camp, aspect: claim.Aspect, task: claim.Owner.At, when: claim.When.ID()}
	for step := claim.Owner.Via; step != nil; step = step.Parent {
		key.route = key.route*31 + maphash.Comparable(hashSeed, step.At)
	}
	if c.repeats == nil {
		c.repeats = map[repeat]int{}
	}
	c.repeats[key]++
	return c.repeats[key] > 2
}

var hashSeed = maphash.MakeSeed()
