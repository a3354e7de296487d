package rules

import (
	"slices"

	"github.com/driftvet/driftvet/graph"
)

// findTeardowns notes the playbooks, such as a reset.yml, that remove more of what other playbooks make than they make.
func (h *heirs) findTeardowns(runs []*graph.Run) {
	h.teardowns = map[*graph.Run]bool{}
	for _, run := range runs {
		if run.Tool != graph.Ansible || run.Hypothetical {
			continue
		}
		isMadeElsewhere := func(claim *graph.Claim) bool {
			other := claim.Owner.Run
			return other.Entry != run.Entry && !other.Fragment && !isLoneRole(other) && claim.When != graph.Never && !removes(claim)
		}
		undone := map[graph.Resource]bool{}
		for _, owner := range run.Owners {
			for _, claim := range owner.Claims {
				resource := unscoped(claim.Resource)
				if removes(claim) && claim.When != graph.Never && (resource.Kind != graph.FileKind || !isScratch(resource.Key)) &&
					(slices.ContainsFunc(h.on[resource], isMadeElsewhere) || slices.ContainsFunc(h.using[resource], isMadeElsewhere)) {
					undone[resource] = true
				}
			}
		}
		h.teardowns[run] = len(undone) > 0 && len(undone) > len(leftBy(run))
	}
}

// tearsDown reports whether a task is a teardown's removal. One that the change wrote or edited is meant as a cleanup.
func (h *heirs) tearsDown(task *graph.Owner) bool {
	return h.teardowns[task.Run] && h.oldTasks[task.Body.Text()] && slices.ContainsFunc(task.Claims, removes)
}
