package ownership

import (
	"fmt"
	"slices"
	"strings"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/internal/base/printable"
)

// maxListed bounds each list in Where.
const maxListed = 4

// Hosts returns the sorted names of the hosts of the claim's runs, as far as an inventory lists them.
func (c Claim) Hosts() []string {
	var hosts []string
	for _, run := range c.Runs {
		for _, host := range run.Hosts {
			hosts = append(hosts, printable.Line(host))
		}
	}
	slices.Sort(hosts)
	return slices.Compact(hosts)
}

// Says joins the demands: "is a file, gets mode 0644".
func (c Claim) Says() string {
	var clauses []string
	for _, demand := range c.Demands {
		if !slices.Contains(clauses, demand.Says) {
			clauses = append(clauses, demand.Says)
		}
	}
	return strings.Join(clauses, ", ")
}

// Where completes "it runs ...", as in "on group web (web1, web2), through site.yml". Long lists are cut short.
func (c Claim) Where() string {
	var targets, entries []string
	for _, run := range c.Runs {
		if entries = append(entries, printable.Line(run.Entry)); run.Target != "" {
			targets = append(targets, printable.Line(run.Target))
		}
	}
	all := graph.Run{Tool: c.Runs[0].Tool, Fragment: c.Runs[0].Fragment, Entry: list(entries), Target: list(targets)}
	if hosts := c.Hosts(); hosts != nil {
		all.Target += " (" + list(hosts) + ")"
	}
	return all.Where()
}

func list(names []string) string {
	slices.Sort(names)
	if names = slices.Compact(names); len(names) > maxListed {
		return fmt.Sprintf("%s and %d more", strings.Join(names[:maxListed-1], ", "), len(names)-maxListed+1)
	}
	return strings.Join(names, ", ")
}
