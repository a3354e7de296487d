// Package feature tells what follows for the owners that are off by default: whether two of them meet once a feature is
// on, and whether a switch is a feature at all, or a request for just one thing.
package feature

import (
	"slices"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/internal/analysis/probe"
	"github.com/driftvet/driftvet/internal/base/parallel"
)

// An Index knows which owners each setting turns on. The zero value is ready, and goroutines may share it.
type Index struct {
	runs   parallel.Memo[*graph.Run, map[graph.Setting]*governed]
	setups parallel.Memo[string, map[graph.Span][]graph.Setup]
	probes probe.Index
}

// Meet is graph.Meet for the conditions of two owners' claims. Where one is off by default, they overlap only if it cannot
// run without the other, however the other settings are chosen. Only what graph.Meet finds too is certain.
func (x *Index) Meet(a, b *graph.Owner, whenA, whenB *graph.Condition) graph.Overlap {
	if len(a.Setup) == 0 && len(b.Setup) == 0 {
		if overlap := x.meet(a, b, whenA.In(nil), whenB.In(nil)); overlap != graph.Disjoint {
			return overlap
		}
	}
	if x.bringsAlong(a, b, whenA, whenB) || x.bringsAlong(b, a, whenB, whenA) {
		return graph.Overlaps
	}
	if !mayMeet(a, b) {
		return graph.Disjoint
	}
	both := a.Setup.With(b.Setup)
	return min(graph.Meet(whenA.In(both), whenB.In(both)), graph.MayOverlap)
}

// meet lets conditions that cannot be computed overlap, unless one that only an undoing owner has may be a request for that.
func (x *Index) meet(a, b *graph.Owner, whenA, whenB *graph.Condition) graph.Overlap {
	overlap := graph.Meet(whenA, whenB)
	if overlap != graph.MayOverlap || graph.And(whenA, whenB).Variability() == graph.Input {
		return overlap
	}
	if slices.ContainsFunc(a.Claims, undoes) && !whenB.Implies(whenA) || slices.ContainsFunc(b.Claims, undoes) && !whenA.Implies(whenB) {
		return overlap
	}
	if !whenA.Implies(whenB) && !whenB.Implies(whenA) || whenA.Tests(graph.IsSecondGroup) != whenB.Tests(graph.IsSecondGroup) {
		return overlap
	}
	// Only that the two run is taken for granted, and that they take a branch which both have, as for one path.
	setup := a.Setup.With(b.Setup)
	runs := graph.And(a.When, b.When).In(setup)
	if isClaimedUnder(a, whenA, setup) && isClaimedUnder(b, whenA, setup) {
		runs = graph.And(runs, whenA)
	}
	if more := graph.And(whenA, whenB).Beyond(runs); graph.Meet(graph.Always, more) != graph.Overlaps || !more.CanHoldByInputs(runs) {
		return overlap
	}
	return graph.MeetIfSteady(whenA, whenB, x.probes.Steady(a, b, graph.And(whenA, whenB)))
}

func isClaimedUnder(owner *graph.Owner, when *graph.Condition, setup graph.Setup) bool {
	return slices.ContainsFunc(owner.Claims, func(claim *graph.Claim) bool { return claim.When.In(setup).ID() == when.ID() })
}

func mayMeet(a, b *graph.Owner) bool {
	return graph.And(a.InAnySetup, b.InAnySetup) != graph.Never && !a.InAnySetup.Excludes(b.InAnySetup)
}

// CanOverlap reports whether the setups of two owners let Meet find more than MayOverlap.
func CanOverlap(a, b *graph.Owner) bool {
	canBring := func(off, other *graph.Owner) bool {
		lacks := func(change graph.Change) bool { return !off.Setup.Has(change.Setting) }
		return len(off.Setup) > 0 && !off.InOthersSetup && (!other.InOthersSetup || !slices.ContainsFunc(other.Setup, lacks))
	}
	return len(a.Setup)+len(b.Setup) == 0 || canBring(a, b) || canBring(b, a)
}

// bringsAlong reports whether the setup that one owner needs is a feature, in which the two are sure to meet.
func (x *Index) bringsAlong(off, other *graph.Owner, whenOff, whenOther *graph.Condition) bool {
	if len(off.Setup) == 0 || off.InOthersSetup {
		return false
	}
	// A switch is how one environment is kept from making what another owns.
	if off.Run != other.Run && off.Run.Tool == graph.Terraform {
		return false
	}
	there := other.InAnySetup.In(off.Setup)
	if there == graph.Never || x.meet(off, other, whenOff.In(off.Setup), other.There(off.Setup, whenOther)) != graph.Overlaps {
		return false
	}
	given := graph.And(graph.And(off.InAnySetup, off.Setup.Condition()), there)
	if !given.Entails(other.InAnySetup) {
		return false
	}
	return !slices.ContainsFunc(off.Setup, func(change graph.Change) bool {
		return !other.Setup.Has(change.Setting) && x.governedBy(off.Run, change.Setting).onlyResets
	})
}

// IsAskedFor reports whether an owner is behind a setting that governs nothing but upgrades, restarts and commands. A list
// of what to install is no such request.
func (x *Index) IsAskedFor(g *graph.Graph, owner *graph.Owner) bool {
	isListed := slices.ContainsFunc(owner.Claims, func(claim *graph.Claim) bool { return !graph.Known(claim.Resource.Key) })
	return slices.ContainsFunc(owner.Setup, func(change graph.Change) bool {
		return (change.IsSpelledOut() || !isListed) && x.onlyActs(g, owner.Run, change.Setting)
	})
}
