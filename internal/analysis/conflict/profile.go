package conflict

import (
	"slices"

	"github.com/driftvet/driftvet/graph"
)

// A profile is what tells a playbook that keeps up a state from one that is run for an occasion.
type profile struct {
	// made and undone hold what the run leaves in place, and what it leaves removed or stopped.
	made, undone map[graph.Resource]bool
	// procedures holds the roles and plays that stop a service for a while.
	procedures map[string]bool
	// asks tells that it waits for a person, and acts that most of its tasks are commands that run every time.
	asks, acts bool
}

func profileOf(run *graph.Run) *profile {
	p := &profile{made: map[graph.Resource]bool{}, undone: map[graph.Resource]bool{}, procedures: map[string]bool{}, asks: run.Prompts}
	isStanding := map[*graph.Claim]bool{}
	for _, claim := range Standing(run) {
		if isStanding[claim] = true; claim.Removes() || takesDown(claim) {
			p.undone[claim.Resource] = true
			delete(p.made, claim.Resource)
		} else if !slices.ContainsFunc(claim.Owner.Claims, takesDown) {
			p.made[claim.Resource] = true
			delete(p.undone, claim.Resource)
		}
	}
	for claim := range run.Claims() {
		p.procedures[claim.Owner.Routine] = p.procedures[claim.Owner.Routine] || !isStanding[claim]
	}
	lead, isCounted := 0, map[graph.Span]bool{}
	for _, task := range run.Owners {
		if task.When == graph.Never || task.Handler || isCounted[task.At] {
			continue
		}
		switch isCounted[task.At] = true; {
		case task.Type == "ansible.builtin.pause":
			p.asks = p.asks || !task.Args["seconds"].Value.IsSet() && !task.Args["minutes"].Value.IsSet()
		case task.Module.Has(graph.RunsCommand) && len(task.Churn) > 0:
			lead++
		case len(task.Claims) > 0:
			lead--
		}
	}
	p.acts = lead > 0
	return p
}

func (p *profile) isOneOff(write *graph.Claim) bool {
	return p.asks || p.acts || p.procedures[write.Owner.Routine] || p.undone[write.Resource] || slices.Contains(write.Owner.Tags, "never")
}

// tearsDown reports whether the run undoes at least as much of another's work as it makes, the file at issue aside.
func (p *profile) tearsDown(other *profile) bool {
	undone := 0
	for resource := range p.undone {
		if other.made[resource] {
			undone++
		}
	}
	return undone > 0 && undone >= len(p.made)-1 || len(p.undone) > len(p.made)
}
