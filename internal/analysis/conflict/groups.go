package conflict

import (
	"hash/maphash"
	"slices"

	"github.com/driftvet/driftvet/graph"
)

// A demandGroup is the claims on one aspect of a resource that demand the same, in order. They never conflict with each other,
// so a folder that a thousand roles create costs no pairs.
type demandGroup []indexedClaim

// indexedClaim is a claim with its position in the search.
type indexedClaim struct {
	*graph.Claim
	order int
}

// A resourceClaims is all that a search claims of one resource.
type resourceClaims struct {
	first *graph.Owner
	// isOpen tells that two owners meet here, or a claim and a subtree that reaches it.
	isOpen, hasSubtree bool
	// subtrees holds the folders above that have a claim on all below them.
	subtrees []*resourceClaims
	groups   map[graph.Aspect][]demandGroup
	// byText finds the group of a demand that is text.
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

// contested returns the resources on which claims may conflict. Most have one owner, and cost one lookup.
func (s search) contested() (open []*resourceClaims) {
	resources, byKey := make([]*resourceClaims, len(s.claims)), make(map[graph.Resource]*resourceClaims, len(s.claims)/2)
	var last graph.Resource
	var c *resourceClaims
	hasSubtrees := false
	for i, claim := range s.claims {
		if claim.Purge != nil || claim.Aspect == graph.Version && claim.Demand.Is(graph.Latest) {
			continue
		}
		if key := s.key(claim); c == nil || key != last {
			if last, c = key, byKey[key]; c == nil {
				c = &resourceClaims{first: claim.Owner}
				byKey[key] = c
			}
		}
		resources[i], c.isOpen = c, c.isOpen || c.first != claim.Owner
		if claim.Subtree && claim.Resource.Kind == graph.FileKind {
			c.hasSubtree, hasSubtrees = true, true
		}
	}
	if hasSubtrees {
		linkSubtrees(byKey)
	}
	for order, c := range resources {
		if c == nil || !c.isOpen {
			continue
		}
		if c.groups == nil {
			c.groups, c.byText, open = map[graph.Aspect][]demandGroup{}, map[textDemand]int{}, append(open, c)
		}
		c.join(indexedClaim{s.claims[order], order})
	}
	return open
}

func linkSubtrees(byResource map[graph.Resource]*resourceClaims) {
	for resource, inner := range byResource {
		for folder := range resource.Parents() {
			if outer := byResource[folder]; outer != nil && outer.hasSubtree {
				inner.subtrees = append(inner.subtrees, outer)
				inner.isOpen, outer.isOpen = true, true
			}
		}
	}
}

func (c *resourceClaims) join(claim indexedClaim) {
	groups := c.groups[claim.Aspect]
	var i int
	if key, isText := textDemandOf(claim.Claim); isText {
		if i = c.byText[key] - 1; i < 0 {
			c.byText[key] = len(groups) + 1
		}
	} else {
		start := max(0, len(groups)-maxScanned)
		i = slices.IndexFunc(groups[start:], func(c demandGroup) bool {
			first := c[0]
			return first.Subtree == claim.Subtree && (first.Edit == nil) == (claim.Edit == nil) &&
				graph.Compare(first.Demand, claim.Demand) == graph.Same
		})
		if i >= 0 {
			i += start
		}
	}
	if i < 0 {
		c.groups[claim.Aspect] = append(groups, demandGroup{claim})
	} else if len(groups[i]) < MaxRivals || !c.isRepeat(claim, i) {
		groups[i] = append(groups[i], claim)
	}
}

// maxScanned is how many groups are searched for a demand that is no text. Equal demands in two groups only cost a pair.
const maxScanned = 64

// A repeat is what the instances of a task share if they fare alike against any rival.
type repeat struct {
	group  int
	aspect graph.Aspect
	task   graph.Span
	run    *graph.Run
	when   uint64
	route  uint64
}

// isRepeat reports whether a large group already has two instances like this claim. Two stand for all: they meet each
// other, and any rival between them from both sides.
func (c *resourceClaims) isRepeat(claim indexedClaim, group int) bool {
	key := repeat{group: group, aspect: claim.Aspect, task: claim.Owner.At, run: claim.Owner.Run, when: claim.When.ID()}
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
