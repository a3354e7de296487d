package rules

import "github.com/driftvet/driftvet/graph"

// novelty tells how much of a claim came with the change since the revision.
type novelty int

const (
	unchanged novelty = iota
	// reached is an old task or block that makes this claim only now, through a variable or a new include.
	reached
	edited
)

// precedents indexes the revision, once a conflict asks about it.
type precedents struct {
	previous *graph.Graph
	bodies   map[string]bool
	claims   map[precedent]bool
}

type precedent struct {
	entry, body, resource, says string
}

func precedentOf(claim *graph.Claim) precedent {
	return precedent{claim.Owner.Run.Entry, claim.Owner.Body.Text(), claim.Resource.Key, claim.Says}
}

func (p *precedents) novelty(claim *graph.Claim) novelty {
	if p.previous == nil {
		return unchanged
	}
	if p.bodies == nil {
		p.bodies, p.claims = map[string]bool{}, map[precedent]bool{}
		for old := range allClaims(p.previous) {
			p.bodies[old.Owner.Body.Text()], p.claims[precedentOf(old)] = true, true
		}
	}
	switch {
	case !p.bodies[claim.Owner.Body.Text()]:
		return edited
	case !p.claims[precedentOf(claim)]:
		return reached
	}
	return unchanged
}

// newestFirst turns a conflict so that it is told from the owner that changed: a pull request shows an alert only on
// the lines in its diff.
func (p *precedents) newestFirst(c conflict) conflict {
	if rival := c.rivals[0]; p.novelty(rival) > p.novelty(c.later) {
		c.later, c.rivals = rival, []*graph.Claim{c.later}
	}
	return c
}
