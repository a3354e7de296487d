package walk

import (
	"slices"

	"github.com/driftvet/driftvet/graph"
)

// A feature is the tasks of a host that need one setup.
type feature struct {
	setup graph.Setup
	needs *graph.Condition
	// gates holds their distinct conditions, in any setup, and brings what is known to follow from one of them.
	gates  []*graph.Condition
	brings map[uint64]bool
	// claimed holds their claims on each resource.
	claimed map[graph.Resource][]*graph.Claim
	// folders holds those above the resources, once they are needed.
	folders map[graph.Resource]bool
	// nearby holds the tasks that they may meet: those on the same resources, and those of the same role or play.
	nearby []*ownedTask
}

// A featureIndex holds the features of a host, by what they claim and by their roles and plays.
type featureIndex struct {
	all        []*feature
	byID       map[uint64]*feature
	byResource map[graph.Resource][]*feature
	byRoutine  map[string][]*feature
}

func (h *host) features() []*feature {
	x := featureIndex{byID: map[uint64]*feature{}, byResource: map[graph.Resource][]*feature{}, byRoutine: map[string][]*feature{}}
	for _, task := range h.tasks {
		if len(task.Owner.Setup) > 0 && len(task.Owner.Claims) > 0 {
			x.add(task)
		}
	}
	for i := 0; len(x.all) > 0 && i < len(h.tasks); i++ {
		x.noteNearby(h.tasks[i])
	}
	return x.all
}

func (x *featureIndex) add(task *ownedTask) {
	f := x.byID[task.needs.ID()]
	if f == nil {
		f = &feature{setup: task.Owner.Setup, needs: task.needs, brings: map[uint64]bool{}, claimed: map[graph.Resource][]*graph.Claim{}}
		x.byID[task.needs.ID()], x.all = f, append(x.all, f)
	}
	if gate := task.Owner.InAnySetup; !slices.ContainsFunc(f.gates, func(seen *graph.Condition) bool { return seen.ID() == gate.ID() }) {
		f.gates = append(f.gates, gate)
	}
	if routine := task.Owner.Routine; !slices.Contains(x.byRoutine[routine], f) {
		x.byRoutine[routine] = append(x.byRoutine[routine], f)
	}
	for _, claim := range task.Owner.Claims {
		own := f.claimed[claim.Object()]
		if own == nil {
			x.byResource[claim.Object()] = append(x.byResource[claim.Object()], f)
		}
		if len(own) > maxRivals || !slices.ContainsFunc(own, func(other *graph.Claim) bool { return isSameDemand(other, claim) }) {
			f.claimed[claim.Object()] = append(own, claim)
		}
	}
}

// noteNearby gives a task to the features that it may meet. A conflict that a setup ends must be seen. One that only the
// setup brings is looked for where that is cheap.
func (x *featureIndex) noteNearby(task *ownedTask) {
	note := func(features []*feature, isNear func(*feature) bool) {
		for _, f := range features {
			if (len(f.nearby) == 0 || f.nearby[len(f.nearby)-1] != task) && isNear(f) {
				f.nearby = append(f.nearby, task)
			}
		}
	}
	isCheap := task.names.IsSmall()
	for _, claim := range task.Owner.Claims {
		note(x.byResource[claim.Object()], func(f *feature) bool { return isCheap || f.disagrees(claim) })
		if claim.Subtree || claim.Purge != nil {
			note(x.all, func(f *feature) bool { return f.meets(claim) })
		}
	}
	if isCheap && task.source.Loop == nil && len(task.Owner.Claims) > 0 {
		note(x.byRoutine[task.Owner.Routine], func(*feature) bool { return true })
	}
}

// bringsAlong reports whether some task of the feature cannot run without another, which there runs under a condition.
// Else the two only may meet.
func (f *feature) bringsAlong(other, there *graph.Condition) bool {
	brings, isKnown := f.brings[other.ID()]
	if !isKnown {
		brings = slices.ContainsFunc(f.gates, func(gate *graph.Condition) bool { return graph.And(graph.And(gate, f.needs), there).Entails(other) })
		f.brings[other.ID()] = brings
	}
	return brings
}

// disagrees reports whether the feature may demand something else than a claim does.
func (f *feature) disagrees(claim *graph.Claim) bool {
	return slices.ContainsFunc(f.claimed[claim.Object()], func(own *graph.Claim) bool {
		return own.Aspect == claim.Aspect && own.Owner != claim.Owner && !isSameDemand(own, claim)
	})
}

// meets reports whether the feature claims what a claim reaches.
func (f *feature) meets(claim *graph.Claim) bool {
	_, isClaimed := f.claimed[claim.Object()]
	if isClaimed || !claim.Subtree && claim.Purge == nil {
		return isClaimed
	}
	if f.folders == nil {
		f.folders = map[graph.Resource]bool{}
		for resource := range f.claimed {
			for folder := range resource.Parents() {
				f.folders[folder] = true
			}
		}
	}
	return f.folders[claim.Object()]
}
