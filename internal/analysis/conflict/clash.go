package conflict

import (
	"strings"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/internal/base/parallel"
)

// A clash is a condition under which two demands on one aspect cannot both be met.
type clash struct {
	when *graph.Condition
	// isUndecided marks whole demands that may yet be equal.
	isUndecided bool
	// isOutlined marks an edit that is held only against the lines that a content can have.
	isOutlined bool
}

// A clashCache keeps what edits make of a file, since trying them is slow and most hosts meet the same pairs.
type clashCache struct {
	demands parallel.Memo[textDemand, *cachedDemand]
}

// A cachedDemand holds the clashes with each demand that came before it.
type cachedDemand struct {
	with parallel.Memo[*cachedDemand, []clash]
}

// among returns a function that gives the clashes of two groups, by their indexes.
func (k *clashCache) among(groups []demandGroup) func(earlier, later int) []clash {
	demands := make([]*cachedDemand, len(groups))
	for i, c := range groups {
		if text, isText := textDemandOf(c[0].Claim); isText && text.aspect == graph.Content {
			demands[i] = k.demands.Get(text, func() *cachedDemand { return &cachedDemand{} })
		}
	}
	return func(earlier, later int) []clash {
		a, b := groups[earlier][0].Claim, groups[later][0].Claim
		if demands[earlier] == nil || demands[later] == nil || a.Edit == nil && b.Edit == nil || areIndependent(a.Edit, b.Edit) {
			return clashesOf(a, b)
		}
		return demands[later].with.Get(demands[earlier], func() []clash { return clashesOf(a, b) })
	}
}

// Clash reports whether two demands on one aspect can fail to be met together, whoever makes them.
func Clash(a, b *graph.Claim) bool { return len(clashesOf(a, b)) > 0 }

// clashesOf compares what two claims demand, whoever makes them.
func clashesOf(a, b *graph.Claim) []clash {
	switch {
	case a.Aspect == graph.Exists:
		// A file where another wants a folder or a link fails or is followed. It does not change back and forth.
		if a.Demand.Is(graph.Absent) != b.Demand.Is(graph.Absent) && graph.Compare(a.Demand, b.Demand) == graph.Different {
			return []clash{{}}
		}
		return nil
	case a.Edit != nil && b.Edit != nil:
		if editsFight(a.Edit, b.Edit) {
			return []clash{{}}
		}
		return nil
	case a.Edit != nil:
		return editClashes(a.Edit, b)
	case b.Edit != nil:
		return editClashes(b.Edit, a)
	}
	var clashes []clash
	for _, x := range a.Demand.Cases() {
		for _, y := range b.Demand.Cases() {
			if likeness := graph.Compare(x.Value, y.Value); likeness != graph.Same {
				clashes = append(clashes, clash{when: graph.And(x.When, y.When), isUndecided: likeness == graph.Undecided})
			}
		}
	}
	return clashes
}

// editClashes returns the cases of a whole demand that an edit changes.
func editClashes(edit *graph.Edit, whole *graph.Claim) []clash {
	var clashes []clash
	cases := whole.Demand.Cases()
	for _, c := range cases {
		after, ok := edit.Apply(c.Value)
		text, isText := c.Value.Text()
		switch likeness := graph.Compare(c.Value, after); {
		case ok && likeness == graph.Different:
			clashes = append(clashes, clash{when: c.When})
		case ok && likeness == graph.Same:
		case whole.IsSample, isText && edit.Changes != nil && whole.Outline != nil && edit.Changes(text, whole.Outline(text)):
			clashes = append(clashes, clash{when: c.When, isOutlined: true})
		}
	}
	if len(cases) > 1 && len(clashes) == len(cases) {
		clashes = append(clashes, clash{isOutlined: true}) // whatever picks the case, even while running
	}
	return clashes
}

// editsFight reports whether two edits that each settle by themselves keep changing what the other made.
func editsFight(a, b *graph.Edit) bool {
	return !areIndependent(a, b) && stillChanges(a, b) && !stillChanges(a) && !stillChanges(b)
}

// areIndependent reports whether there are two edits, which name different parts.
func areIndependent(a, b *graph.Edit) bool {
	return a != nil && b != nil && a.Naming == b.Naming && !strings.HasPrefix(a.Part, b.Part) && !strings.HasPrefix(b.Part, a.Part)
}

// settlingRounds allows for edits that need a second run to find their places.
const settlingRounds = 2

// stillChanges reports whether a sequence of edits is known to change the state after it has had time to settle.
func stillChanges(edits ...*graph.Edit) bool {
	state := edits[0].Blank
	for round := range settlingRounds + 1 {
		for _, edit := range edits {
			after, ok := edit.Apply(state)
			if !ok {
				return false
			}
			if round == settlingRounds && graph.Compare(state, after) == graph.Different {
				return true
			}
			state = after
		}
	}
	return false
}
