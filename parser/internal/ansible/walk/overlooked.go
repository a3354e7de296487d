package walk

import (
	"slices"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/parser/internal/ansible/modules"
)

// fillContents renders what conflicts need.
func (w *walker) fillContents() {
	if w.host.sharesTasks {
		w.mindClaims() // delegated tasks may have come
	}
	w.Disregarding(func() { modules.FillContents(w.host.moduleTasks()) })
}

// mindClaims goes through the values that rules judge, which must not hide a variable that the class overlooks.
func (w *walker) mindClaims() {
	if len(w.host.Class.Overlooked) == 0 {
		return
	}
	writers := map[graph.Resource][]*graph.Claim{}
	for _, task := range w.host.tasks {
		for _, claim := range slices.Concat(task.Owner.Claims, task.Owner.Seeds) {
			if claim.Aspect == graph.Content {
				writers[claim.Object()] = append(writers[claim.Object()], claim)
			}
		}
	}
	for _, task := range w.host.tasks {
		owner := task.Owner
		if owner.Unmodelled || owner.Module.Has(graph.RunsCommand) && len(owner.Claims) == 0 {
			continue
		}
		isCompared := slices.ContainsFunc(owner.Claims, func(claim *graph.Claim) bool { return meetsOtherContent(claim, writers[claim.Object()]) })
		w.At = owner.At
		w.MindArguments(task.RawArgs, isCompared)
		for claim, compute := range task.Unrendered() {
			if meetsOtherContent(claim, writers[claim.Object()]) {
				compute(task.files)
			}
		}
	}
}

// meetsOtherContent leaves out a rival from the same template, which has the same symbol in the same place.
func meetsOtherContent(claim *graph.Claim, writers []*graph.Claim) bool {
	return claim.Aspect == graph.Content && (claim.Resource.Scope == graph.Controller || slices.ContainsFunc(writers, func(other *graph.Claim) bool {
		return other != claim && (claim.Source == "" || other.Source != claim.Source)
	}))
}
