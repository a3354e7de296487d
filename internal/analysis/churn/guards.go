package churn

import (
	"slices"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/internal/base/lazy"
)

// setByCommands matches the facts that tell hosts apart, but that a command is also run to change.
var setByCommands = lazy.Regexp(`^ansible_(hostname|fqdn|nodename|domain|kernel|env|python|default_ipv|all_ipv|machine_id)`)

// IsGuarded reports whether a task's condition waits for something that a run may change: a probe, a result or such a
// fact. The kind of system and the repository's own values are the same on every run.
func IsGuarded(task *graph.Owner) bool {
	return task.HasWhen && (task.FirstRun.NeedsObserved(func(string) bool { return false }) ||
		task.When.Tests(func(subject string) bool {
			for piece, variability := range graph.Pieces(subject) {
				if variability != graph.Constant && setByCommands().MatchString(graph.NameOf(piece)) {
					return true
				}
			}
			return false
		}))
}

// Restarts returns, by its owner, each stop that the same role or play follows at once with a start.
func Restarts(run *graph.Run) map[*graph.Owner][]graph.Churn {
	restarts := map[*graph.Owner][]graph.Churn{}
	stops := map[graph.Resource][]*graph.Claim{}
	for _, owner := range run.Owners {
		if owner.When == graph.Never || owner.Handler || owner.ReadOnly || slices.Contains(waits, owner.Type) {
			continue
		}
		if !slices.ContainsFunc(owner.Claims, isOnOrOff) && !reloadsUnits(owner) {
			clear(stops) // the work that they were stopped for
		}
		for _, claim := range owner.Claims {
			if !isOnOrOff(claim) {
				continue
			}
			if claim.Demand.Is("stopped") {
				stops[claim.Resource] = append(stops[claim.Resource], claim)
				continue
			}
			for _, stop := range stops[claim.Resource] {
				if stop.Owner.Routine != owner.Routine || stop.Owner == owner || IsGuarded(owner) || claim.Beside(stop) == graph.Never {
					continue
				}
				restarts[stop.Owner] = append(restarts[stop.Owner], graph.Churn{
					Kind: graph.RepeatedAction, Action: "stopped and started again", Argument: "state",
					Resource: stop.Resource, Hidden: stop.Hidden, When: graph.And(stop.When, claim.When), At: stop.At,
				})
			}
			delete(stops, claim.Resource)
		}
	}
	return restarts
}

var waits = []string{"ansible.builtin.pause", "ansible.builtin.wait_for"}

func isOnOrOff(claim *graph.Claim) bool {
	return claim.Aspect == graph.Running && (claim.Resource.Kind == "service" || claim.Resource.Kind == "container")
}

func reloadsUnits(task *graph.Owner) bool { return task.Args["daemon_reload"].Value.IsSet() }
