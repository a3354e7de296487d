package conflict

import (
	"slices"

	"github.com/driftvet/driftvet/graph"
)

// Standing returns a run's claims, less those that hold a service down only until later in the same procedure. These
// say how an upgrade is done, and not what state the service should have.
func Standing(run *graph.Run) []*graph.Claim {
	const usualClaims = 2
	claims := slices.AppendSeq(make([]*graph.Claim, 0, usualClaims*len(run.Owners)), run.Claims())
	if !slices.ContainsFunc(claims, takesDown) {
		return claims
	}
	type serviceAspect struct {
		service graph.Resource
		aspect  graph.Aspect
	}
	comebacks, isOutage := map[serviceAspect][]*graph.Claim{}, map[*graph.Claim]bool{}
	isRestarted := restartedStops(run)
	for _, claim := range slices.Backward(claims) {
		switch key := (serviceAspect{claim.Resource, claim.Aspect}); {
		case !isService(claim):
		case takesDown(claim):
			isOutage[claim] = slices.ContainsFunc(comebacks[key], func(later *graph.Claim) bool {
				return graph.And(claim.Beside(claim), later.Beside(claim)) != graph.Never && isOneProcedure(claim.Owner, later.Owner)
			}) || isRestarted[claim]
			for _, link := range claim.Owner.Claims {
				isOutage[link] = isOutage[link] || isOutage[claim] && claim.Aspect == "masked" && isMask(link)
			}
		default:
			comebacks[key] = append(comebacks[key], claim)
		}
	}
	return slices.DeleteFunc(claims, func(claim *graph.Claim) bool { return isOutage[claim] })
}

// restartedStops finds the stops that a restart ends, later in the same procedure. A restart is an action, and has no claim.
func restartedStops(run *graph.Run) map[*graph.Claim]bool {
	stops, isRestarted := map[graph.Resource][]*graph.Claim{}, map[*graph.Claim]bool{}
	for _, task := range run.Owners {
		for _, action := range task.Churn {
			for _, stop := range stops[action.Resource] {
				isRestarted[stop] = isRestarted[stop] || action.Action == "restarted" && !task.Handler &&
					graph.And(stop.Beside(stop), task.There(stop.Owner.Setup, action.When)) != graph.Never && isOneProcedure(stop.Owner, task)
			}
		}
		for _, claim := range task.Claims {
			if claim.Aspect == graph.Running && takesDown(claim) {
				stops[claim.Resource] = append(stops[claim.Resource], claim)
			}
		}
	}
	return isRestarted
}

func isService(claim *graph.Claim) bool {
	return (claim.Resource.Kind == "service" || claim.Resource.Kind == "container") && !claim.Owner.Handler
}

func takesDown(claim *graph.Claim) bool {
	return isService(claim) && (claim.Aspect == graph.Running && claim.Demand.Is("stopped") ||
		claim.Aspect == "enabled" && claim.Demand.Is("false") || claim.Aspect == "masked" && claim.Demand.Is("true"))
}

// isOneProcedure reports whether the second task is in the first one's own list, or in a role that its play calls.
func isOneProcedure(first, second *graph.Owner) bool {
	if first.Routine == second.Routine {
		// Merely to disable and to enable is a disagreement, and so are two calls of one task.
		halts := slices.ContainsFunc(first.Claims, func(c *graph.Claim) bool { return c.Aspect != "enabled" && takesDown(c) })
		return halts && first.At != second.At
	}
	return first.Role == "" && second.Role != "" && inOnePlay(first, second)
}
