package plan

import (
	"path"
	"slices"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/internal/analysis/change"
)

// A pair is one playbook on some hosts, in both revisions. Then is nil where it did not reach them.
type pair struct {
	then, now *graph.Run
	hosts     []string
}

// appliedRuns returns the Ansible runs that somebody may make for real.
func appliedRuns(g *graph.Graph) []*graph.Run {
	commands := g.Commands()
	return slices.DeleteFunc(slices.Clone(g.Runs), func(run *graph.Run) bool {
		return run.Tool != graph.Ansible || run.Hypothetical || run.Fragment || run.Invocation != nil && graph.OnlyRehearse(commands[run])
	})
}

// pairsOf matches runs by their hosts, since a change may split a class of hosts or join two.
func pairsOf(diff *change.Diff, old []*graph.Run) (pairs []pair) {
	type place struct{ entry, invocation, inventory, host string }
	placeOf := func(run *graph.Run, host string) place {
		return place{run.Entry, run.InvocationID(), run.HostsFrom, host}
	}
	before := map[place]*graph.Run{}
	for _, run := range old {
		for _, host := range hostsOf(run) {
			before[placeOf(run, host)] = run
		}
	}
	for _, now := range appliedRuns(diff.Now) {
		first := len(pairs)
		for _, host := range hostsOf(now) {
			then := before[placeOf(now, host)]
			if then == nil && now.LoneRole && diff.Then.Open(path.Join(now.Entry, "tasks/main.yml")) != nil {
				continue // the playbooks have dropped the role
			}
			i := slices.IndexFunc(pairs[first:], func(p pair) bool { return p.then == then })
			if i < 0 {
				i, pairs = len(pairs)-first, append(pairs, pair{then: then, now: now})
			}
			if len(now.Hosts) > 0 {
				pairs[first+i].hosts = append(pairs[first+i].hosts, host)
			}
		}
	}
	return pairs
}

// hostsOf lets the target stand for the hosts that no inventory lists.
func hostsOf(run *graph.Run) []string {
	if len(run.Hosts) == 0 {
		return []string{run.Target}
	}
	return run.Hosts
}

// neighbours returns the revision's other runs on the pair's hosts, which have made what moves between playbooks.
func (p pair) neighbours(old []*graph.Run, isStillThere map[string]bool) []*graph.Run {
	return slices.DeleteFunc(slices.Clone(old), func(run *graph.Run) bool {
		switch {
		case run == p.then || run.LoneRole != p.now.LoneRole:
			return true
		case run.LoneRole:
			return isStillThere[run.Entry]
		case len(p.hosts) == 0:
			return len(run.Hosts) > 0 || run.Target != p.now.Target && run.Target != allHosts
		}
		return run.HostsFrom != p.now.HostsFrom && isStillThere[run.HostsFrom] || slices.ContainsFunc(p.hosts, func(host string) bool {
			_, isReached := slices.BinarySearch(run.Hosts, host)
			return !isReached
		})
	})
}

const allHosts = "all hosts"
