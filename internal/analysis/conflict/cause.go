package conflict

import (
	"strconv"

	"github.com/driftvet/driftvet/graph"
)

// A Cause is the conflicts that one edit ends: those of a recursion, of a removal, of an argument that overrides
// several owners, or of a chain of owners of one aspect.
type Cause struct {
	// ID differs from that of every other cause in the graph.
	ID string
	// Hub is the task or block with the most rivals, which is the one to edit. It is zero where there is only one pair.
	Hub graph.Span
	// merged leads to the cause that has taken this one in.
	merged *Cause
	pairs  int
}

func (c *Cause) root() *Cause {
	for c.merged != nil {
		if c.merged.merged != nil {
			c.merged = c.merged.merged
		}
		c = c.merged
	}
	return c
}

// A tie is something that conflicts of one cause have in common.
type tie struct {
	kind tieKind
	// A conflict that fails no run must not link two that do.
	isPossible, isMeant bool
	// Nor may one in a feature that is off move one that is on.
	isOff     bool
	at, other graph.Span
	run       *graph.Run
	object    graph.Resource
	aspect    graph.Aspect
}

type tieKind int

const (
	samePair tieKind = iota
	sameRecursion
	sameRemoval
	sameOverride
	sameAspect
	sameParameter
)

func tiesOf(later *graph.Claim, rival Rival) []tie {
	first, second := later.Owner.At, rival.Owner.At
	if second.Compare(first) < 0 {
		first, second = second, first
	}
	ties := []tie{{kind: samePair, at: first, other: second}}
	// A task that fights itself is ended by an edit of its callers or its list, and not by one that settles its rivals.
	if first != second {
		ties = append(ties, tie{kind: sameOverride, at: later.At, other: later.Owner.At, aspect: later.Aspect})
		for _, sides := range [][2]*graph.Claim{{later, rival.Claim}, {rival.Claim, later}} {
			switch own, other := sides[0], sides[1]; {
			case own.Removes():
				ties = append(ties, tie{kind: sameRemoval, at: own.Owner.At})
			case own.Subtree && len(own.Resource.Key) < len(other.Resource.Key):
				ties = append(ties, tie{kind: sameRecursion, at: own.Owner.At})
			default:
				ties = append(ties, tie{kind: sameAspect, at: own.Owner.At, run: own.Owner.Run, object: own.Object(), aspect: own.Aspect})
			}
		}
	} else if own, other, isFound := differingVariable(later, rival.Claim); isFound {
		ties = append(ties, tie{kind: sameParameter, at: own, other: other, aspect: later.Aspect})
	}
	for i := range ties {
		ties[i].isPossible = rival.Grade == Possible || later.Owner.Run.Hypothetical || rival.Owner.Run.Hypothetical
		ties[i].isMeant, ties[i].isOff = rival.Intent != Unintended, len(later.Owner.Setup)+len(rival.Owner.Setup) > 0
	}
	return ties
}

// differingVariable returns the two definitions of a variable by which two calls of one task come to differ.
func differingVariable(a, b *graph.Claim) (own, other graph.Span, isFound bool) {
	for _, x := range a.Origins {
		for _, y := range b.Origins {
			if x.Name == y.Name && x.At != y.At && x.At.File != nil && y.At.File != nil && graph.Compare(x.Value, y.Value) == graph.Different {
				return x.At, y.At, true
			}
		}
	}
	return own, other, false
}

// findCauses gives each rival its cause.
func findCauses(conflicts []Conflict) {
	causes := map[tie]*Cause{}
	for _, c := range conflicts {
		for i, rival := range c.Rivals {
			ties := tiesOf(c.Claim, rival)
			if causes[ties[0]] == nil {
				causes[ties[0]] = &Cause{ID: strconv.Itoa(len(causes)), pairs: 1}
			}
			own := causes[ties[0]].root()
			for _, t := range ties[1:] {
				if causes[t] == nil {
					causes[t] = own
				} else if other := causes[t].root(); other != own {
					other.pairs += own.pairs
					own.merged, own = other, other
				}
			}
			c.Rivals[i].Cause = own
		}
	}
	findHubs(conflicts)
	adoptFeatures(conflicts, causes)
}

// adoptFeatures lets a cause in a feature that is off join one that is on, if they are tied. The hub of that one stays.
func adoptFeatures(conflicts []Conflict, causes map[tie]*Cause) {
	isAdopted := map[*Cause]bool{}
	for _, c := range conflicts {
		for _, rival := range c.Rivals {
			for _, t := range tiesOf(c.Claim, rival) {
				if !t.isOff || isAdopted[rival.Cause] {
					break
				}
				if t.isOff = false; causes[t] != nil {
					rival.Cause.ID, isAdopted[rival.Cause] = causes[t].root().ID, true
				}
			}
		}
	}
}

// findHubs prefers, among tasks with as many rivals, the one that has the last word most often.
func findHubs(conflicts []Conflict) {
	type member struct {
		cause *Cause
		task  graph.Span
	}
	type edge struct {
		member
		rival graph.Span
	}
	const perRival = 1 << 20
	scores, isCounted := map[member]int{}, map[edge]bool{}
	count := func(cause *Cause, task, rival graph.Span, points int) {
		if e := (edge{member{cause, task}, rival}); cause.pairs > 1 && !isCounted[e] {
			isCounted[e] = true
			if scores[e.member] += points; scores[e.member] > scores[member{cause, cause.Hub}] {
				cause.Hub = task
			}
		}
	}
	for _, c := range conflicts {
		for i, rival := range c.Rivals {
			c.Rivals[i].Cause = rival.Cause.root()
			count(c.Rivals[i].Cause, c.Claim.Owner.At, rival.Owner.At, perRival+1)
			count(c.Rivals[i].Cause, rival.Owner.At, c.Claim.Owner.At, perRival)
		}
	}
}
