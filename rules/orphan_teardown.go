package rules

import (
	"slices"

	"github.com/driftvet/driftvet/graph"
)

// tearsDown reports whether a task is a teardown's removal. One that the change wrote or edited is meant as a cleanup.
func (h *heirs) tearsDown(task *graph.Owner) bool {
	if !slices.ContainsFunc(task.Claims, removes) || !h.oldTasks[task.Body.Text()] {
		return false
	}
	is, isJudged := h.teardowns[task.Run]
	if !isJudged {
		is = task.Run.Tool == graph.Ansible && h.isTeardown(task.Run)
		h.teardowns[task.Run] = is
	}
	return is
}

// isTeardown tells a playbook, such as a reset.yml, that removes more of what other playbooks make than it makes.
func (h *heirs) isTeardown(run *graph.Run) bool {
	isMadeElsewhere := func(claim *graph.Claim) bool {
		other := claim.Owner.Run
		return other.Entry != run.Entry && !other.Fragment && !other.LoneRole && claim.When != graph.Never && !removes(claim)
	}
	undone := map[graph.Resource]bool{}
	for claim := range claimsOf(run) {
		resource := unscoped(claim.Resource)
		if removes(claim) && (resource.Kind != graph.FileKind || !isScratch(resource.Key)) &&
			(slices.ContainsFunc(h.on[resource], isMadeElsewhere) || slices.ContainsFunc(h.using[resource], isMadeElsewhere)) {
			undone[resource] = true
		}
	}
	return len(undone) > 0 && len(undone) > len(leftBy(run))
}
