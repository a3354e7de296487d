package tfplan

import (
	"cmp"
	"slices"

	tfjson "github.com/hashicorp/terraform-json"

	"github.com/driftvet/driftvet/graph"
)

// A fit is how well one run of the code matches the plan.
type fit struct {
	run *graph.Run
	// shared counts the planned blocks that the run has, and extra those that only it has.
	shared, extra int
	// variables and values count what agrees, and contradictions what is known to differ.
	variables, values, contradictions int
}

// beats needs evidence both ways, since code whose values are unknown neither agrees nor differs.
func (f fit) beats(other fit) bool {
	if blocks := cmp.Or(f.shared-other.shared, other.extra-f.extra); blocks != 0 {
		return blocks > 0
	}
	return f.contradictions < other.contradictions && f.variables+f.values > other.variables+other.values
}

// compare orders the runs of one root module.
func (f fit) compare(other fit) int {
	return cmp.Or(f.shared-other.shared, other.extra-f.extra, f.variables-other.variables, f.values-other.values)
}

func (p *plan) fit(run *graph.Run) fit {
	f, owners, shared := fit{run: run}, index(run), map[string]bool{}
	isDropped := map[string]bool{}
	for i, change := range slices.Concat(p.ResourceChanges, p.ResourceDrift) {
		// A twin that still has a block would fit better than the code that has dropped it.
		if isDropped[change.Address] = isDropped[change.Address] || change.ActionReason == tfjson.ActionReasonDeleteBecauseNoResourceConfig; isDropped[change.Address] {
			continue
		}
		address := graph.ParseAddress(change.Address)
		block, applied := address.WithoutKeys().String(), change.Change.After
		if i >= len(p.ResourceChanges) {
			applied = change.Change.Before
		}
		if declares(run, address) {
			shared[block] = true
		}
		if owner := owners[address.String()]; owner != nil {
			f.compareValues(owner, applied)
		} else if owners[block] != nil && owners[block].Name != block && applied != nil {
			f.contradictions++ // the block has other instances
		}
	}
	f.shared = len(shared)
	for name, owner := range owners {
		if name == owner.Address.WithoutKeys().String() && p.Config != nil && p.declaration(owner.Address) == nil {
			f.extra++
		}
	}
	for name := range p.Variables {
		if _, declared := run.Resolver.Variable(name); declared {
			f.values++
		} else {
			f.contradictions++
		}
	}
	agreeing, differing := p.compareVariables(run)
	f.variables, f.contradictions = len(agreeing), f.contradictions+len(differing)
	return f
}

// declares reports whether a root module has the resource or the module call that an address starts with.
func declares(run *graph.Run, address graph.Address) bool {
	_, found := run.Resolver.Find(address[:1])
	return found
}

func (f *fit) compareValues(owner *graph.Owner, applied any) {
	f.values++
	for name := range owner.Args {
		switch value, isKnown := evaluated(owner, valuePath{name}); {
		case !isKnown || valuePath{name}.in(applied) == nil:
		case contradicts(value, valuePath{name}.in(applied)):
			f.contradictions++
		default:
			f.values++
		}
	}
}

// contradicts allows for what a provider adds to a block, and for the order of a set.
func contradicts(written, applied any) bool {
	switch written := written.(type) {
	case map[string]any:
		for name, inner := range written {
			if contradicts(inner, valuePath{name}.in(applied)) {
				return true
			}
		}
		return false
	case []any:
		items, _ := applied.([]any)
		return slices.ContainsFunc(written, func(item any) bool {
			return !slices.ContainsFunc(items, func(other any) bool { return !contradicts(item, other) })
		})
	}
	return written != nil && applied != nil && !same(written, applied)
}

// compareVariables returns, by name, the run's definitions that give what the plan got, and those that do not.
func (p *plan) compareVariables(run *graph.Run) (agreeing, differing map[string]graph.Span) {
	agreeing, differing = map[string]graph.Span{}, map[string]graph.Span{}
	for name, given := range p.Variables {
		switch definition, _ := run.Resolver.Variable(name); {
		case definition.Literal == "" || given == nil:
		case same(decode(definition.Literal), given.Value):
			agreeing[name] = definition.At
		default:
			differing[name] = definition.At
		}
	}
	return agreeing, differing
}
