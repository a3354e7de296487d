package modules

import "github.com/driftvet/driftvet/graph"

// churn records that the named argument makes the task change a resource on every run.
func (c *call) churn(kind graph.ChurnKind, argument string, resource graph.Resource) *graph.Churn {
	churn := graph.Churn{Kind: kind, Resource: resource, Hidden: c.revealsHidden(resource.Key), Argument: argument, When: c.when}
	if churn.At, _ = c.position(argument); c.isReplaying() {
		return &churn
	}
	c.made.churn = append(c.made.churn, churn)
	return &c.made.churn[len(c.made.churn)-1]
}

// repeats records an action, such as "restarted", that happens on every run.
func (c *call) repeats(argument string, resource graph.Resource, action string) {
	c.churn(graph.RepeatedAction, argument, resource).Action = action
}

// noteVolatileDemands finds the whole demands that hold the time or a random value.
func noteVolatileDemands(owner *graph.Owner) {
	for _, claim := range owner.Claims {
		if claim.Edit != nil || claim.Demand.Variability() != graph.Volatile {
			continue
		}
		varies := claim.Demand.When(func(v graph.Value) *graph.Condition { return graph.If(v.Variability() == graph.Volatile) })
		if when := graph.And(claim.When, varies); when != graph.Never {
			owner.Churn = append(owner.Churn, graph.Churn{
				Kind: graph.VolatileDemand, Resource: claim.Resource, Hidden: claim.Hidden, Aspect: claim.Aspect, When: when, At: claim.At,
			})
		}
	}
}

// textArguments are what the modules for files write out.
var textArguments = []string{"content", "line", "block", "value"}

// noteUnorderedSets finds the text in a file that lists a set's members in an order which differs between runs.
func noteUnorderedSets(task *Task) {
	note := func(claim *graph.Claim, varies *graph.Condition) {
		if when := graph.And(claim.When, varies); when != graph.Never {
			task.Owner.Churn = append(task.Owner.Churn, graph.Churn{Kind: graph.UnorderedSet, Resource: claim.Resource, Hidden: claim.Hidden, When: when, At: claim.At})
		}
	}
	for _, c := range task.contents {
		if c.printsSet != nil {
			note(c.claim, c.printsSet(task.Files))
		}
	}
	for _, claim := range task.Owner.Claims {
		if claim.Aspect != graph.Content {
			continue
		}
		for _, name := range textArguments {
			if arg := task.Owner.Args[name]; arg.At == claim.At {
				note(claim, task.Files.HoldsSet(arg.At))
			}
		}
	}
}
