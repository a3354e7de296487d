package terraform

import (
	"slices"

	"github.com/driftvet/driftvet/graph"
)

// A feature is the blocks that one setup turns on, by their addresses without keys.
type feature struct {
	setup  graph.Setup
	blocks []graph.Address
}

// features adds to a run the blocks that are off by default. One open trial finds the setup that each needs, and a plain
// trial in that setup what it demands, so the repository's own values lose no precision.
type features struct {
	root *scope
	// exists holds when an instance, or any instance of a block, is applied, however the settings are chosen.
	instanceExists, blockExists map[string]*graph.Condition
	// holders and named find the owners so far, by what they hold and by their address.
	holders, named map[string][]*graph.Owner
}

const featureGap = "unchecked feature"

func blockOf(address graph.Address) string { return address.WithoutKeys().String() }

// addFeatures follows addOwners on a root module.
func (s *scope) addFeatures() {
	off := offBlocks(s.out.Owners)
	if len(off) == 0 || s.out.Hypothetical || s.steps > maxSteps {
		return
	}
	f := &features{s, map[string]*graph.Condition{}, map[string]*graph.Condition{}, map[string][]*graph.Owner{}, map[string][]*graph.Owner{}}
	open := newTrial(nil, nil)
	open.isOpen = true
	s.aside(func() { f.survey(open.again(s)) })
	for _, owner := range s.out.Owners {
		if owner.When != graph.Never {
			f.index(owner)
		}
	}
	steps := 0
	for _, one := range f.needs(off) {
		if steps > maxTrialSteps || s.ctx.Err() != nil {
			s.loader.tree.Gap(featureGap, s.out.Entry+": "+one.blocks[0].String(), graph.Span{})
			continue
		}
		steps += s.aside(func() { f.add(one) })
	}
}

// offBlocks returns the blocks of which no instance is applied.
func offBlocks(owners []*graph.Owner) (off []graph.Address) {
	if !slices.ContainsFunc(owners, func(owner *graph.Owner) bool { return owner.When == graph.Never }) {
		return nil
	}
	seen := map[string]bool{}
	for _, isOff := range []bool{false, true} {
		for _, owner := range owners {
			if (owner.When == graph.Never) != isOff {
				continue
			}
			block := blockOf(owner.Address)
			if isOff && !seen[block] {
				off = append(off, owner.Address.WithoutKeys())
			}
			seen[block] = true
		}
	}
	return off
}

func (f *features) survey(s *scope) {
	note := func(in map[string]*graph.Condition, key string, when *graph.Condition) {
		if other, ok := in[key]; ok {
			when = graph.Or(other, when)
		}
		in[key] = when
	}
	for _, block := range s.module.Applied {
		if s.steps > maxSteps {
			s.overBudgetAt(block.At, stepLimit)
			return
		}
		for _, in := range s.expand(block).instances {
			switch when := graph.And(s.when, in.exists); {
			case when == graph.Never || s.ctx.Err() != nil:
			case block.Type == graph.ModuleCall && in.enter() != nil:
				f.survey(in.child)
			default:
				note(f.instanceExists, graph.Display(in.id()), when)
				note(f.blockExists, blockOf(in.address()), when)
			}
		}
	}
}

// needs groups blocks by their setups, the smaller first, since a larger one may bring their owners along.
func (f *features) needs(blocks []graph.Address) (all []feature) {
	for _, block := range blocks {
		setup, _ := f.blockExists[block.String()].Setup()
		if len(setup) == 0 {
			continue
		}
		if i := slices.IndexFunc(all, func(other feature) bool { return slices.Equal(other.setup, setup) }); i >= 0 {
			all[i].blocks = append(all[i].blocks, block)
		} else {
			all = append(all, feature{setup, []graph.Address{block}})
		}
	}
	slices.SortStableFunc(all, func(a, b feature) int { return len(a.setup) - len(b.setup) })
	return all
}

func (f *features) index(owner *graph.Owner) {
	when, ok := f.instanceExists[owner.Name]
	if !ok {
		when = f.blockExists[blockOf(owner.Address)]
	}
	// The open trial may have lost a condition among too many choices.
	if when.In(owner.Setup) == graph.Never {
		when = owner.When
	}
	owner.InAnySetup = when.WithoutIdleSettings()
	f.named[owner.Name] = append(f.named[owner.Name], owner)
	for _, key := range held(owner) {
		f.holders[key] = append(f.holders[key], owner)
	}
}

// held returns the keys of what an owner claims or sizes.
func held(owner *graph.Owner) (keys []string) {
	for _, claim := range owner.Claims {
		keys = append(keys, claim.Resource.Key, claim.Object().Key)
	}
	for _, size := range owner.Sizes {
		keys = append(keys, size.Keys...)
	}
	return slices.Compact(keys)
}

// innermostCall returns the module call that holds all the settings and blocks of a feature.
func (one feature) innermostCall() graph.Address {
	calls := one.blocks[0]
	for _, block := range one.blocks {
		calls = sharedCalls(calls, block)
	}
	for _, change := range one.setup {
		calls = sharedCalls(calls, graph.ParseAddress(change.Name))
	}
	return calls
}

func (f *features) add(one feature) {
	there, whole := newTrial(one.setup, one.innermostCall()), newTrial(one.setup, nil)
	var added, rivals []*graph.Owner
	contested := map[string]bool{}
	for _, block := range one.blocks {
		for _, in := range there.instancesAt(f.root, block) {
			owner := in.owner()
			owner.Setup, added = one.setup, append(added, owner)
			for _, key := range held(owner) {
				if !contested[key] {
					contested[key], rivals = true, append(rivals, f.holders[key]...)
				}
			}
		}
	}
	// What the feature refers to may hold the same thing only in this setup.
	var referred []string
	for _, referent := range f.root.referents {
		if referent.env.trial == there {
			referred = append(referred, graph.Display(referent.id()))
		}
	}
	slices.Sort(referred)
	for _, name := range referred {
		rivals = append(rivals, f.named[name]...)
	}
	if f.root.steps > maxSteps {
		f.root.loader.tree.Gap(featureGap, f.root.out.Entry+": "+one.blocks[0].String(), graph.Span{})
		return
	}
	seen := map[*graph.Owner]bool{}
	for _, rival := range rivals {
		if len(contested) > 0 && !seen[rival] && len(one.setup.With(rival.Setup)) == len(one.setup) {
			if seen[rival] = true; there.covers(rival.Address) {
				f.judgeAgain(there, rival, contested)
			} else {
				f.judgeAgain(whole, rival, contested) // it may read the module's outputs
			}
		}
	}
	for _, owner := range added {
		f.index(owner)
	}
	f.root.out.Owners = append(f.root.out.Owners, added...)
}

// judgeAgain replaces an owner within a setup in which it demands something else of what the feature holds.
func (f *features) judgeAgain(there *trial, usual *graph.Owner, contested map[string]bool) {
	setup, other := there.setup, &graph.Owner{}
	for _, in := range there.instancesAt(f.root, usual.Address) {
		if graph.Display(in.id()) == usual.Name {
			other = in.owner()
		}
	}
	claims, sizes := contestedBy(usual, contested)
	other.Claims, other.Sizes = contestedBy(other, contested)
	isSameWhen := func(a, b *graph.Condition) bool { return a.In(setup).ID() == b.In(setup).ID() }
	if slices.EqualFunc(claims, other.Claims, func(a, b *graph.Claim) bool {
		return a.Object() == b.Object() && a.Aspect == b.Aspect && isSameWhen(a.When, b.When) && graph.Compare(a.Demand, b.Demand) == graph.Same
	}) && slices.EqualFunc(sizes, other.Sizes, func(a, b graph.Size) bool { return a.Attribute == b.Attribute && isSameWhen(a.When, b.When) }) {
		return
	}
	if len(other.Claims)+len(other.Sizes) > 0 {
		other.Setup, other.InOthersSetup, other.InAnySetup = setup, true, graph.And(usual.InAnySetup, setup.Condition())
		other.Churn, other.Store = nil, nil
		f.root.out.Owners = append(f.root.out.Owners, other)
	}
	usual.InAnySetup = graph.And(usual.InAnySetup, graph.Not(setup.Condition()))
}

func contestedBy(owner *graph.Owner, contested map[string]bool) ([]*graph.Claim, []graph.Size) {
	claims := slices.DeleteFunc(slices.Clone(owner.Claims), func(claim *graph.Claim) bool {
		return !contested[claim.Resource.Key] && !contested[claim.Object().Key]
	})
	return claims, slices.DeleteFunc(slices.Clone(owner.Sizes), func(size graph.Size) bool {
		return !slices.ContainsFunc(size.Keys, func(key string) bool { return contested[key] })
	})
}
