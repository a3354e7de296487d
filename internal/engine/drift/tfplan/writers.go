package tfplan

import (
	"slices"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/internal/analysis/conflict"
)

// A rivalry is a claim of a planned resource, and another owner's that conflicts with it.
type rivalry struct{ own, other *graph.Claim }

func (o *object) rivalries() []rivalry {
	p := o.plan
	if o.owner == nil || len(o.owner.Claims) == 0 || !o.isListed() {
		return nil
	}
	if p.rivals == nil {
		p.rivals = map[*graph.Owner][]rivalry{}
		for _, c := range conflict.Of(p.home).Conflicts {
			for _, rival := range c.Rivals {
				if rival.Grade > conflict.Possible {
					p.rivals[c.Claim.Owner] = append(p.rivals[c.Claim.Owner], rivalry{c.Claim, rival.Claim})
					p.rivals[rival.Owner] = append(p.rivals[rival.Owner], rivalry{rival.Claim, c.Claim})
				}
			}
		}
	}
	return p.rivals[o.owner]
}

// writer returns the other owner that wants a value as it is now, or nil. A rival that wants something else did not write it.
func (o *object) writer(c change) *graph.Owner {
	switch {
	case c.verdict != reverted && c.verdict != replaced:
		return nil
	case c.gain != nil && c.gain.owner != nil:
		return c.gain.owner
	}
	for _, r := range o.rivalries() {
		if o.wants(r.other, c) {
			return r.other.Owner
		}
	}
	return nil
}

func (o *object) wants(claim *graph.Claim, c change) bool {
	if claim.Provider != nil && claim.Provider.Form == graph.OnePerParent {
		if value, isKnown := evaluated(claim.Owner, c.path); isKnown {
			return same(value, c.now)
		}
		return graph.Compare(claim.Owner.Args[c.path.argument()].Value, o.owner.Args[c.path.argument()].Value) != graph.Same
	}
	now := stateOf(live(o.owner.Type, o.refresh.After), claim)
	undone := stateOf(live(o.owner.Type, c.path.with(o.refresh.After, c.was)), claim)
	return graph.Compare(now, undone) != graph.Same && meets(now, claim) != graph.Different && meets(undone, claim) != graph.Same
}

// stateOf returns what a real object has of the aspect that a claim is about.
func stateOf(object *graph.Owner, claim *graph.Claim) graph.Value {
	i := slices.IndexFunc(object.Claims, func(own *graph.Claim) bool {
		return own.Aspect == claim.Aspect && own.Resource.Kind == claim.Resource.Kind
	})
	switch {
	case i >= 0 && object.Claims[i].Edit != nil:
		return object.Claims[i].Edit.Blank
	case i >= 0:
		return object.Claims[i].Demand
	case claim.Edit != nil:
		return graph.Map(nil)
	}
	return graph.Value{}
}

func meets(state graph.Value, claim *graph.Claim) graph.Likeness {
	if claim.Edit == nil {
		return graph.Compare(state, claim.Demand)
	}
	if after, isKnown := claim.Edit.Apply(state); isKnown {
		return graph.Compare(state, after)
	}
	return graph.Undecided
}

// remover returns the other owner that deletes the object, sweeps it out of a set, or edits one that then looks deleted.
func (o *object) remover() *graph.Owner {
	for _, r := range o.rivalries() {
		isMember := r.own.Edit != nil && r.own.Edit.Reach.Rewrites == graph.OnlyAdds.Rewrites
		if o.facts.EditLooksDeleted || r.other.Removes() || isMember {
			return r.other.Owner
		}
	}
	return nil
}

// nameOf tells another owner to the reader of this plan.
func (p *plan) nameOf(owner *graph.Owner) string {
	switch {
	case owner.Run.Tool == graph.Ansible:
		return "Ansible's " + owner.Unit
	case owner.Run != p.run:
		return owner.Unit + " in " + describe(owner.Run)
	}
	return owner.Unit
}
