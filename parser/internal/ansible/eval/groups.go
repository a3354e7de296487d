package eval

import (
	"maps"
	"slices"
	"strings"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/parser/internal/ansible/inventory"
	"github.com/driftvet/driftvet/parser/internal/jinja"
)

// A grouping is a group_by: the host is in the group of this name when the condition holds.
type grouping struct {
	name jinja.Value
	when *graph.Condition
}

var hostName = graph.Symbol(graph.Input, "inventory_hostname")

// maxListedHosts is the largest subset of a class that is told apart by name.
const maxListedHosts = 16

// Name returns the value of inventory_hostname.
func (h *Host) Name() jinja.Value {
	if len(h.Class.Hosts) == 1 {
		return h.Class.Hosts[0]
	}
	return &jinja.Unknown{Symbol: hostName, Domain: h.Class.Hosts}
}

// IsAssumed reports whether the class stands for hosts that no inventory lists.
func (h *Host) IsAssumed() bool { return len(h.Class.Hosts) == 0 }

// inGroup returns the condition that the host is in a group, in any setup.
func (h *Host) inGroup(group string) *graph.Condition {
	member := h.Matches(group)
	if member.In(nil) == graph.Never && h.IsAssumed() {
		if len(h.Class.Groups) > 0 {
			return graph.Truthy(graph.SecondGroup(group))
		}
		return graph.Truthy(graph.Symbol(graph.Uncomputed, "membership of "+group))
	}
	return member
}

// Matches returns the condition that a host pattern selects the host.
func (h *Host) Matches(pattern string) *graph.Condition {
	if !h.InEveryGroup && len(h.groupings) == 0 {
		return h.Selects(pattern)
	}
	wanted, allowed := graph.Never, graph.Always
	onlyNarrows := true
	for _, term := range inventory.Terms(pattern) {
		switch matched := h.matchesTerm(term.Name); term.Op {
		case '&':
			allowed = graph.And(allowed, matched)
		case '!':
			allowed = graph.And(allowed, graph.Not(matched))
		default:
			wanted, onlyNarrows = graph.Or(wanted, matched), false
		}
	}
	if onlyNarrows {
		return allowed
	}
	return graph.And(wanted, allowed)
}

func (h *Host) matchesTerm(name string) *graph.Condition {
	listed := h.Selects(name)
	if name == "all" || name == "localhost" {
		return listed
	}
	if h.InEveryGroup {
		return graph.Truthy(graph.Symbol(graph.Input, "membership of "+name))
	}
	grouped := graph.Never
	for _, g := range h.groupings {
		grouped = graph.Or(grouped, graph.And(g.when, spells(g.name, name)))
	}
	if grouped != graph.Never && h.IsAssumed() {
		return grouped // the group was assumed only because no inventory lists it
	}
	return graph.Or(listed, grouped)
}

// Selects is matches for the inventory alone, without group_by.
func (h *Host) Selects(pattern string) *graph.Condition {
	if h.Inventory == NoInventory {
		return jinja.Equal(pattern, "all")
	}
	selection := h.Inventory.Select(pattern, h.Class)
	switch {
	case selection.All:
		return graph.Always
	case len(selection.Hosts) > maxListedHosts:
		// Some of the hosts are selected and some are not, as with any fact.
		return graph.Truthy(graph.Symbol(graph.Input, "hosts", pattern))
	}
	selected := graph.Never
	for _, name := range selection.Hosts {
		selected = graph.Or(selected, graph.Equals(hostName, name))
	}
	return selected
}

// AddToGroup puts the host in a group, whose group_vars apply from then on.
func (e *Evaluator) AddToGroup(name jinja.Value, joins *graph.Condition) {
	h := e.host
	groupNames := implicitKey{name: "group_names"}
	e.outdateIf(len(h.groupings) == 0 || len(h.answers) > 0 || h.implicit[groupNames] != nil)
	h.groupings = append(h.groupings, grouping{name, joins})
	clear(h.answers)
	delete(h.implicit, groupNames)
	// An assumed host already has the variables of the one group that it stands for.
	if h.IsAssumed() && len(h.Class.Groups) > 0 || h.Inventory == NoInventory {
		return
	}
	own := h.Inventory.OwnVars()
	for _, group := range slices.Sorted(maps.Keys(own)) {
		when := graph.And(joins, spells(name, group))
		if when == graph.Never || slices.Contains(h.Class.Groups, group) || jinja.IsSymbol(jinja.Text(name)) && graph.Meet(graph.Always, when) != graph.Overlaps {
			continue
		}
		for _, variable := range slices.Sorted(maps.Keys(own[group].Defs)) {
			if def := h.Class.Vars.Defs[variable]; def == nil || strings.Contains(def.File.Path, "group_vars/") {
				e.push(inventoryLevel, variable, when, &Fact{def: own[group].Defs[variable]})
			}
		}
	}
}
