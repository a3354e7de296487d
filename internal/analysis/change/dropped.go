package change

import (
	"iter"
	"slices"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/internal/analysis/usage"
	"github.com/driftvet/driftvet/internal/base/parallel"
)

// droppedClaims returns what the revision's runs left on their hosts, and the same runs no longer claim. Most changes
// drop nothing, which spares the search for successors.
func (d *Diff) droppedClaims() []*graph.Claim {
	byTarget := map[[3]string]*graph.Run{}
	for _, run := range d.Now.Runs {
		if run.Tool == graph.Ansible && !run.Hypothetical && !run.Fragment {
			byTarget[[3]string{run.Entry, run.Target, run.InvocationID()}] = run
		}
	}
	replaced, started := d.replacedRuns(), startedPlaybooks(d.Now)
	dropped := make([][]*graph.Claim, len(replaced))
	parallel.All(replaced, func(i int, old *graph.Run) {
		now := byTarget[[3]string{old.Entry, old.Target, old.InvocationID()}]
		if now == nil && isOutOfSight(old, started) {
			return
		}
		if now == nil || !slices.Equal(now.Hosts, old.Hosts) {
			dropped[i] = leftBy(old)
		} else if gone := goneFrom(old, now); len(gone) > 0 {
			dropped[i] = slices.DeleteFunc(leftBy(old), func(claim *graph.Claim) bool { return !gone[claim] })
		}
	})
	// What a default would have made is on no host that got another value.
	then := usage.Of(d.Then.Graph)
	return slices.DeleteFunc(slices.Concat(dropped...), func(claim *graph.Claim) bool {
		isStarted, isThere := started[claim.Owner.Run.Entry]
		return (isStarted || !isThere) && then.Judge(claim.Owner) == usage.Overruled
	})
}

// startedPlaybooks tells of each playbook whether a command or the configuration starts it.
func startedPlaybooks(g *graph.Graph) map[string]bool {
	started, commands := map[string]bool{}, g.Commands()
	for _, run := range g.Runs {
		isStarted := commands[run] != nil || run.Invocation != nil && run.Invocation.Configured
		started[run.Entry] = started[run.Entry] || isStarted
		for i := 0; isStarted && run.Invocation != nil && i < len(run.Invocation.Playbooks); i++ {
			started[run.Invocation.Playbooks[i]] = true
		}
	}
	return started
}

// isOutOfSight reports whether a run that is gone may never have been made, or may still be made from somewhere else.
func isOutOfSight(old *graph.Run, started map[string]bool) bool {
	return old.IsChosen() || old.Invocation != nil && !slices.ContainsFunc(old.Invocation.Playbooks, func(name string) bool {
		isStarted, isThere := started[name]
		return isStarted || !isThere
	})
}

// replacedRuns returns the Ansible runs of the revision that were really applied, and that may be different now. A
// role that no playbook used counts only while it is still offered by itself.
func (d *Diff) replacedRuns() []*graph.Run {
	current, loneRoles := map[*graph.Run]bool{}, map[string]bool{}
	for _, run := range d.Now.Runs {
		current[run] = true
		loneRoles[run.Entry] = loneRoles[run.Entry] || run.LoneRole
	}
	commands := d.Then.Commands()
	return slices.DeleteFunc(slices.Clone(d.Then.Runs), func(run *graph.Run) bool {
		if run.Invocation != nil && graph.OnlyRehearse(commands[run]) {
			return true
		}
		return current[run] || run.Tool != graph.Ansible || run.Hypothetical || run.Fragment || run.LoneRole && !loneRoles[run.Entry]
	})
}

// goneFrom returns the claims by which an old run may create something, and which its successor does not repeat.
func goneFrom(old, now *graph.Run) map[*graph.Claim]bool {
	type creation struct {
		resource graph.Resource
		edit     string
		isOff    bool
	}
	creationOf := func(claim *graph.Claim) (creation, bool) {
		if claim.Edit == nil {
			return creation{resource: claim.Resource, isOff: isOff(claim.Owner)}, true
		}
		edit, isText := claim.Demand.Text()
		return creation{claim.Resource, edit, isOff(claim.Owner)}, isText
	}
	repeated := make(map[creation]bool, len(now.Owners))
	for claim := range creations(now) {
		made, isComparable := creationOf(claim)
		repeated[made] = isComparable
		made.isOff = true
		repeated[made] = isComparable
	}
	gone := map[*graph.Claim]bool{}
	for claim := range creations(old) {
		if made, isComparable := creationOf(claim); !isComparable || !repeated[made] {
			gone[claim] = true
		}
	}
	return gone
}

// creations yields the claims by which a run may create something, on a settled host or on the way there.
func creations(run *graph.Run) iter.Seq[*graph.Claim] {
	return func(yield func(*graph.Claim) bool) {
		for _, owner := range run.Owners {
			for _, claim := range owner.Claims {
				if mayCreate(claim) && everMade(claim) != graph.Never && !yield(claim) {
					return
				}
			}
		}
	}
}

func isOff(owner *graph.Owner) bool { return len(owner.Setup) > 0 }
