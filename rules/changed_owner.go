package rules

import (
	"slices"

	"github.com/driftvet/driftvet/graph"
)

// novelty tells how much of a claim came with the change since the revision.
type novelty int

const (
	unchanged novelty = iota
	// reached is an old task or block that makes this claim only now, through a variable or a new include.
	reached
	edited
)

// precedents indexes as much of the revision as conflicts ask about.
type precedents struct {
	previous *graph.Graph
	bodies   map[string]bool
	// claims holds the revision's claims by entry point and key.
	claims map[string]map[string][]*graph.Claim
}

func (p *precedents) novelty(claim *graph.Claim) novelty {
	body := claim.Owner.Body.Text()
	isPrecedent := func(old *graph.Claim) bool { return old.Says == claim.Says && old.Owner.Body.Text() == body }
	if p.previous == nil {
		return unchanged
	}
	if claim.Owner.Run.Tool != graph.Ansible && p.previous.Rest != nil {
		p.previous.Complete()
		p.bodies = nil
		clear(p.claims)
	}
	switch {
	case slices.Contains(p.previous.Runs, claim.Owner.Run):
		return unchanged
	case slices.ContainsFunc(p.claimsThrough(claim.Owner.Run.Entry)[claim.Resource.Key], isPrecedent):
		return unchanged
	case p.hasBody(body):
		return reached
	}
	return edited
}

func (p *precedents) claimsThrough(entry string) map[string][]*graph.Claim {
	if p.claims[entry] == nil {
		byKey := map[string][]*graph.Claim{}
		for _, run := range p.previous.Runs {
			if run.Entry == entry {
				for old := range claimsOf(run) {
					byKey[old.Resource.Key] = append(byKey[old.Resource.Key], old)
				}
			}
		}
		p.claims[entry] = byKey
	}
	return p.claims[entry]
}

func (p *precedents) hasBody(body string) bool {
	if p.bodies == nil {
		p.bodies = map[string]bool{}
		for old := range allClaims(p.previous) {
			p.bodies[old.Owner.Body.Text()] = true
		}
	}
	return p.bodies[body]
}

// newestFirst turns a conflict so that it is told from the owner that changed: a pull request shows an alert only on
// the lines in its diff.
func (p *precedents) newestFirst(c conflict) conflict {
	if rival := c.rivals[0]; p.novelty(rival) > p.novelty(c.later) {
		c.later, c.rivals = rival, []*graph.Claim{c.later}
	}
	return c
}
