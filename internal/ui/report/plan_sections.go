package report

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/internal/analysis/change"
	"github.com/driftvet/driftvet/internal/analysis/plan"
)

// A section holds the changes that happen in the same runs and on the same hosts.
type section struct {
	heading string
	changes []*joinedChange
}

// A joinedChange is one change in all the runs that make it.
type joinedChange struct {
	*plan.Change
	runs  []*graph.Run
	hosts []string
}

func sectionsOf(changes []*plan.Change) (sections []*section) {
	var all []*joinedChange
	byText := map[string]*joinedChange{}
	for _, c := range changes {
		key := fmt.Sprintf("%q", []any{c.Resource, c.From, c.Action, c.Details, c.Handlers, Each(c.Causes, func(cause change.Cause) string { return position(cause.At) })})
		// An address means another object in each root.
		if key += strconv.FormatBool(c.Certain); c.Run.Tool == graph.Terraform {
			key += c.Run.Where()
		}
		joined := byText[key]
		if joined == nil {
			joined = &joinedChange{Change: c}
			byText[key], all = joined, append(all, joined)
		}
		joined.runs, joined.hosts = append(joined.runs, c.Run), append(joined.hosts, c.Hosts...)
	}
	byHeading := map[string]*section{}
	for _, c := range all {
		slices.Sort(c.hosts)
		c.hosts = slices.Compact(c.hosts)
		heading := c.heading()
		key := heading + strings.Join(c.hosts, ",")
		if byHeading[key] == nil {
			byHeading[key] = &section{heading: heading}
			sections = append(sections, byHeading[key])
		}
		byHeading[key].changes = append(byHeading[key].changes, c)
	}
	return sections
}

func (c *joinedChange) heading() string {
	run := c.Run
	switch {
	case run.Tool == graph.Terraform && run.Target != "":
		return "root " + run.Entry + ", with " + run.Target
	case run.Tool == graph.Terraform:
		return "root " + run.Entry
	}
	var targets, entries, inventories []string
	for _, run := range c.runs {
		targets, entries = append(targets, cmp.Or(run.Target, "the defaults")), append(entries, run.Entry)
		if run.Inventory != "" && !strings.Contains(run.Target, run.Inventory) {
			inventories = append(inventories, run.Inventory)
		}
	}
	heading := someOf(targets)
	if groups := Each(targets, func(target string) string { return strings.TrimPrefix(target, "group ") }); strings.Contains(heading, ", group ") &&
		!slices.ContainsFunc(groups, func(group string) bool { return strings.Contains(group, " ") }) {
		heading = "groups " + someOf(groups)
	}
	switch {
	case len(c.runs) == 1 && len(c.hosts) < len(run.Hosts):
		heading = someOf(c.hosts) + " of " + heading
	case len(c.hosts) > 1 || len(c.hosts) == 1 && !strings.HasPrefix(heading, "host "):
		heading += " (" + Count(len(c.hosts), "host") + ")"
	}
	if len(inventories) > 0 {
		heading += " in " + someOf(inventories)
	}
	return heading + ", through " + someOf(entries)
}

// someOf lists the first few of the distinct names.
func someOf(names []string) string {
	const maxNames = 3
	var distinct []string
	for _, name := range names {
		if !slices.Contains(distinct, name) {
			distinct = append(distinct, name)
		}
	}
	if len(distinct) > maxNames+1 {
		return fmt.Sprintf("%s and %d more", strings.Join(distinct[:maxNames], ", "), len(distinct)-maxNames)
	}
	return strings.Join(distinct, ", ")
}
