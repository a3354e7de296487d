package walk

import (
	"slices"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/parser/internal/ansible/eval"
	"github.com/driftvet/driftvet/parser/internal/ansible/modules"
)

// claimInOtherSetups gives a task a further instance for each feature that it meets and that changes what it demands, as
// a switch does that also changes a template. Its first instance then leaves those claims to that one.
func (w *walker) claimInOtherSetups() {
	h := w.host
	others := map[*ownedTask][]*ownedTask{}
	// The largest setup that holds decides.
	for _, f := range slices.SortedStableFunc(slices.Values(h.features()), func(a, b *feature) int { return len(b.setup) - len(a.setup) }) {
		for _, task := range f.nearby {
			if other := w.instanceIn(f, task, others[task]); other != nil {
				others[task] = append(others[task], other)
			}
		}
	}
	if len(others) == 0 {
		return
	}
	var all []*ownedTask
	for _, task := range h.tasks {
		all = append(append(all, task), others[task]...)
	}
	h.tasks = all
}

// instanceIn returns the task as it is in a feature's setup, or nil if that makes no difference to the feature. Earlier
// are its instances in larger setups.
func (w *walker) instanceIn(f *feature, task *ownedTask, earlier []*ownedTask) *ownedTask {
	differences := eval.Differences(f.setup, task.Owner.Setup)
	rendersRival := slices.ContainsFunc(task.Owner.Claims, func(claim *graph.Claim) bool {
		return claim.Aspect == graph.Content && claim.Edit == nil && f.disagrees(claim)
	})
	mayDiffer := rendersRival || task.names.Meets(differences)
	if task.purgesBy != nil {
		mayDiffer = slices.ContainsFunc(f.setup, func(change graph.Change) bool {
			return task.purgesBy[change.Name] && !slices.Contains(task.Owner.Setup, change)
		})
	}
	if differences == (eval.NameSet{}) || !mayDiffer || w.host.IsSpent() {
		return nil
	}
	when := w.LookAgain(task.files, f.setup, task.Owner.InAnySetup)
	if when == graph.Never || !f.bringsAlong(task.Owner.InAnySetup, when) {
		return nil
	}
	if task.purgesBy != nil && slices.ContainsFunc(task.Owner.Claims, f.meets) {
		w.Tree.GapAt(graph.PurgeGap, task.Owner.At)
	}
	needs, other := f.needs, w.reevaluate(task, when)
	var kept []*graph.Claim
	for _, claim := range other.Owner.Claims {
		if f.meets(claim) && !slices.ContainsFunc(task.Owner.Claims, func(own *graph.Claim) bool { return staysIn(f.setup, own, claim) }) {
			kept = append(kept, claim)
		}
	}
	for _, own := range task.Owner.Claims {
		if f.meets(own) && !slices.ContainsFunc(other.Owner.Claims, func(claim *graph.Claim) bool { return staysIn(f.setup, own, claim) }) {
			own.When = graph.And(own.When, graph.Not(needs))
		}
	}
	if len(kept) == 0 {
		return nil
	}
	only := needs
	for _, larger := range earlier {
		only = graph.And(only, graph.Not(larger.needs))
	}
	for _, claim := range kept {
		claim.When = graph.And(claim.When, only)
	}
	owner := other.Owner
	owner.Claims, owner.Churn, owner.When, owner.InOthersSetup = kept, nil, graph.And(owner.When, needs), true
	owner.Setup, owner.InAnySetup, other.needs = f.setup, graph.And(owner.InAnySetup, needs), needs
	return other
}

// reevaluate returns a copy of a task with the arguments and claims that it has in the view. The purge of a listing gets
// none, since that cannot be followed again.
func (w *walker) reevaluate(task *ownedTask, when *graph.Condition) *ownedTask {
	w.At = task.Owner.At
	if task.source.Loop != nil {
		for _, gate := range task.source.When {
			when = graph.And(when, eval.Holds(w.Test(gate).Value))
		}
	}
	owner, other := *task.Owner, *task
	owner.Claims, owner.Churn, owner.Seeds, owner.When = nil, nil, nil, when
	other.files = w.Files()
	other.Task = modules.Task{Owner: &owner, Module: task.Module, Scope: task.Scope, User: task.User, Files: other.files, MayFail: task.MayFail}
	if when != graph.Never && task.purgesBy == nil {
		other.RawArgs, _ = w.GiveArguments(&other.Task, task.source, task.inherited)
		modules.MakeClaims([]*modules.Task{&other.Task})
	}
	return &other
}

// staysIn reports whether a task's own claim is also made in another setup, whatever value the user gives there.
func staysIn(setup graph.Setup, own, other *graph.Claim) bool {
	return isSameDemand(own, other) && own.When.In(setup).Implies(other.When.In(setup))
}

// isSameDemand is false for purges, and for whole contents, which are yet to be rendered.
func isSameDemand(a, b *graph.Claim) bool {
	return a.Purge == nil && a.Resource == b.Resource && a.Aspect == b.Aspect && a.Subtree == b.Subtree && (a.Edit == nil) == (b.Edit == nil) &&
		(a.Aspect != graph.Content || a.Edit != nil) && graph.Compare(a.Demand, b.Demand) == graph.Same
}
