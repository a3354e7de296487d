package conflict

import (
	"slices"

	"github.com/driftvet/driftvet/graph"
)

// between returns the tasks that run after the owner of one claim and before that of the other.
func (t timeline) between(first, second *graph.Claim) []*graph.Owner {
	from, to := t.position[first.Owner]+1, t.position[second.Owner]
	return t.owners[min(from, to):to]
}

// togglesAroundWork reports whether one task list flips a switch of the system, acts, and flips it back.
func (t timeline) togglesAroundWork(first, second *graph.Claim) bool {
	a, b := first.Owner, second.Owner
	isFlipped := first.Demand.Is("0") && second.Demand.Is("1") || first.Demand.Is("1") && second.Demand.Is("0")
	return isFlipped && first.Resource.Kind != graph.FileKind && a.At != b.At && a.Via == b.Via && a.Routine == b.Routine && a.Type == b.Type &&
		a.When.ID() == b.When.ID() && slices.ContainsFunc(t.between(first, second), acts)
}

// acts reports whether a task does something that may need a setting only at that moment.
func acts(task *graph.Owner) bool {
	return task.When != graph.Never && !task.Handler && (task.Module.Has(graph.RunsCommand) ||
		slices.ContainsFunc(task.Claims, func(claim *graph.Claim) bool { return claim.Aspect == graph.Running || claim.Removes() }))
}

// bracketsOutage reports whether a play calls a role twice by different task files, of which the first stops a service
// and the second starts it again. That is how maintenance begins and ends.
func (t timeline) bracketsOutage(first, second *graph.Claim) bool {
	a, b := first.Owner, second.Owner
	enter, leave := a.Innermost(graph.RoleStep), b.Innermost(graph.RoleStep)
	if enter == nil || leave == nil || enter.At == leave.At || a.Routine != b.Routine || a.At.File == b.At.File || !inOnePlay(a, b) {
		return false
	}
	isStopped := map[graph.Resource]bool{}
	for _, task := range t.owners {
		for _, claim := range task.Claims {
			switch {
			case claim.Aspect != graph.Running:
			case task.At.File == a.At.File && takesDown(claim):
				isStopped[claim.Resource] = true
			case task.At.File == b.At.File && !takesDown(claim) && isStopped[claim.Resource]:
				return true
			}
		}
	}
	return false
}
