package modules

import (
	"slices"

	"github.com/driftvet/driftvet/graph"
)

// dropOutages takes back the claims that hold a service down only until later in the same procedure. They say how an
// upgrade is done, and not what state the service should have.
func dropOutages(tasks []*Task) {
	type unitAspect struct {
		unit   graph.Resource
		aspect graph.Aspect
	}
	if !slices.ContainsFunc(tasks, func(task *Task) bool { return slices.ContainsFunc(task.Owner.Claims, takesDown) }) {
		return
	}
	comebacks := map[unitAspect][]*graph.Claim{}
	for _, task := range slices.Backward(tasks) {
		owner := task.Owner
		if owner.Handler || !slices.Contains(serviceModules, task.Module) {
			continue
		}
		isHalting := slices.ContainsFunc(owner.Claims, func(c *graph.Claim) bool { return c.Aspect != "enabled" && takesDown(c) })
		owner.Claims = slices.DeleteFunc(owner.Claims, func(claim *graph.Claim) bool {
			key := unitAspect{claim.Resource, claim.Aspect}
			if !takesDown(claim) {
				comebacks[key] = append(comebacks[key], claim)
				return false
			}
			return slices.ContainsFunc(comebacks[key], func(later *graph.Claim) bool {
				return graph.And(claim.When, later.When) != graph.Never && isOneProcedure(owner, later.Owner, isHalting)
			})
		})
	}
}

func takesDown(claim *graph.Claim) bool {
	return claim.Aspect == graph.Running && claim.Demand.Is(stopped) ||
		claim.Aspect == "enabled" && claim.Demand.Is("false") || claim.Aspect == "masked" && claim.Demand.Is("true")
}

// isOneProcedure reports whether the second task is in the first one's own list, or in a role that its play calls.
func isOneProcedure(first, second *graph.Owner, isHalting bool) bool {
	if first.Routine == second.Routine {
		// Merely to disable and to enable is a disagreement, and so are two calls of one task.
		return isHalting && first.At != second.At
	}
	return first.Role == "" && second.Role != "" && playOf(first) == playOf(second)
}

func playOf(owner *graph.Owner) graph.Span {
	if play := owner.Innermost(graph.PlayStep); play != nil {
		return play.At
	}
	return owner.At
}
