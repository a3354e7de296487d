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
			if !meetsOtherContent(claim, writers[claim.Object()]) {
				continue
			}
			var blurred graph.Value
			w.Disregarding(func() { blurred = compute(task.files) })
			if !isJudgedAsItIs(claim, blurred, writers[claim.Object()]) {
				compute(task.files)
			}
		}
	}
}

func meetsOtherContent(claim *graph.Claim, writers []*graph.Claim) bool {
	return claim.Aspect == graph.Content &&
		(claim.Resource.Scope == graph.Controller || slices.ContainsFunc(writers, func(other *graph.Claim) bool { return areRivals(claim, other) }))
}

// areRivals leaves out a content from the same template, which has the same symbol in the same place.
func areRivals(claim, other *graph.Claim) bool {
	return other != claim && (claim.Source == "" || other.Source != claim.Source)
}

// isJudgedAsItIs reports whether all rivals of a content are edits that surely change it, or surely do not, whatever its
// symbols stand for.
func isJudgedAsItIs(claim *graph.Claim, content graph.Value, writers []*graph.Claim) bool {
	return claim.Resource.Scope != graph.Controller && !slices.ContainsFunc(writers, func(other *graph.Claim) bool {
		return areRivals(claim, other) && (other.Edit == nil || effectOf(other.Edit, content) == graph.Undecided)
	})
}

// effectOf compares a content with what an edit makes of it. It is undecided unless all cases agree.
func effectOf(edit *graph.Edit, content graph.Value) (effect graph.Likeness) {
	for i, c := range content.Cases() {
		after, ok := edit.Apply(c.Value)
		own := graph.Compare(c.Value, after)
		if !ok || i > 0 && own != effect {
			return graph.Undecided
		}
		effect = own
	}
	return effect
}
