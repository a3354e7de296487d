package plan

import (
	"slices"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/internal/analysis/change"
)

// A variable in which the hosts of a class differ is the same symbol in both revisions, whatever the change did to it.

// readsEditedInput reports whether a task reads such a variable, and the change has edited it for one of the pair's hosts.
func (h *hostPlanner) readsEditedInput(p pair, owner *graph.Owner) bool {
	return len(p.now.Hosts) > 1 && h.editsHosts(p.now) && slices.ContainsFunc(owner.Dependencies(), func(on graph.Dependency) bool {
		return on.Name != "" && on.At.File == nil && !on.Decides && len(among(p.hosts, h.HostsRedefining(on.Name, p.now))) > 0
	})
}

func (h *hostPlanner) editsHosts(run *graph.Run) bool {
	for file := range h.Then.Changed {
		if change.DescribesHosts(file, run) {
			return true
		}
	}
	return false
}

// withEditedInputs gives the demands of those tasks a symbol of their own.
func (h *hostPlanner) withEditedInputs(p pair, all []demand) []demand {
	for i, d := range all {
		if d.value.Variability() != graph.Constant && h.readsEditedInput(p, d.Owner) {
			all[i].value = graph.Text(graph.Symbol(graph.Input, "edited value", d.value.String())).AsSecret()
		}
	}
	return all
}

// narrowToEditedHosts leaves out the hosts that none of a change's causes is about.
func (h *hostPlanner) narrowToEditedHosts(c *Change) {
	var edited []string
	for _, cause := range c.Causes {
		hosts := h.HostsRedefining(cause.Name, c.Run)
		if c.Certain || hosts == nil || !change.DescribesHosts(cause.At.File.Path, c.Run) {
			return
		}
		edited = append(edited, hosts...)
	}
	if hosts := among(c.Hosts, edited); len(hosts) > 0 {
		c.Hosts = hosts
	}
}

func among(hosts, others []string) []string {
	return slices.DeleteFunc(slices.Clone(hosts), func(host string) bool { return !slices.Contains(others, host) })
}
