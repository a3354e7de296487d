package change

import (
	"slices"

	"github.com/driftvet/driftvet/graph"
)

// tearsDown reports whether a task is a teardown's removal. One that the change wrote or edited is meant as a cleanup.
func (s *successors) tearsDown(task *graph.Owner) bool {
	if !slices.ContainsFunc(task.Claims, func(claim *graph.Claim) bool { return claim.Removes() || claim.Purge != nil }) || !s.existed(task) {
		return false
	}
	// On some classes of hosts a teardown has little to do.
	return slices.ContainsFunc(s.Now.Runs, func(run *graph.Run) bool {
		return run.Entry == task.Run.Entry && !run.Hypothetical && s.isTeardownRun(run)
	})
}

func (s *successors) isTeardownRun(run *graph.Run) bool {
	is, isJudged := s.teardowns[run]
	if !isJudged {
		is = run.Tool == graph.Ansible && s.isTeardown(run)
		s.teardowns[run] = is
	}
	return is
}

// sweeping is so many things that a playbook which undoes them is a purge or a migration, whatever else it makes.
const sweeping = 5

// isTeardown tells a playbook, such as a reset.yml, that removes much of what other playbooks make, or more than it makes.
func (s *successors) isTeardown(run *graph.Run) bool {
	isMadeElsewhere := func(claim *graph.Claim) bool {
		other := claim.Owner.Run
		return other.Entry != run.Entry && !other.Fragment && !other.LoneRole && claim.When != graph.Never && !claim.Removes()
	}
	undone := map[graph.Resource]bool{}
	for claim := range run.Claims() {
		resource := unscoped(claim.Resource)
		if claim.Removes() && !isOff(claim.Owner) && (resource.Kind != graph.FileKind || !isScratch(resource.Key)) &&
			(slices.ContainsFunc(s.on[resource], isMadeElsewhere) || slices.ContainsFunc(s.using[resource], isMadeElsewhere)) {
			undone[resource] = true
		}
	}
	return len(undone) >= sweeping || len(undone) > 0 && len(undone) > len(slices.DeleteFunc(leftBy(run), func(claim *graph.Claim) bool { return isOff(claim.Owner) }))
}
