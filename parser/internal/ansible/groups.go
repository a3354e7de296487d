package ansible

import (
	"maps"
	"slices"
	"strings"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/parser/internal/ansible/inventory"
	"github.com/driftvet/driftvet/parser/internal/ansible/syntax"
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

func (h *host) name() jinja.Value {
	if len(h.class.Hosts) == 1 {
		return h.class.Hosts[0]
	}
	return &jinja.Unknown{Symbol: hostName, Domain: h.class.Hosts}
}

// isAssumed reports whether the class stands for hosts that no inventory lists.
func (h *host) isAssumed() bool { return len(h.class.Hosts) == 0 }

// isStandIn reports whether an assumed host is in a play only through a group_by that cannot be decided. The class
// that is assumed for the play's own group walks it instead.
func (h *host) isStandIn(pattern string, selected *graph.Condition) bool {
	return h.isAssumed() && !h.inEveryGroup && h.selects(pattern) == graph.Never && graph.Meet(nil, selected) != graph.Overlaps
}

// inGroup returns the condition that the host is in a group.
func (h *host) inGroup(group string) *graph.Condition {
	member := h.matches(group)
	if member == graph.Never && h.isAssumed() {
		return graph.Truthy(graph.Symbol(graph.Observed, "membership of "+group))
	}
	return member
}

// matches returns the condition that a host pattern selects the host.
func (h *host) matches(pattern string) *graph.Condition {
	if !h.inEveryGroup && len(h.groupings) == 0 {
		return h.selects(pattern)
	}
	wanted, allowed := graph.Never, (*graph.Condition)(nil)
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

func (h *host) matchesTerm(name string) *graph.Condition {
	listed := h.selects(name)
	if name == "all" || name == "localhost" {
		return listed
	}
	if h.inEveryGroup {
		return graph.Truthy(graph.Symbol(graph.Input, "membership of "+name))
	}
	grouped := graph.Never
	for _, g := range h.groupings {
		grouped = graph.Or(grouped, graph.And(g.when, spells(g.name, name)))
	}
	if grouped != graph.Never && h.isAssumed() {
		return grouped // the group was assumed only because no inventory lists it
	}
	return graph.Or(listed, grouped)
}

func (h *host) selects(pattern string) *graph.Condition {
	if h.inventory == noInventory {
		return jinja.Equal(pattern, "all")
	}
	selection := h.inventory.Select(pattern, h.class)
	switch {
	case selection.All:
		return nil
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

// hostPattern spells the value of hosts as a pattern. An unknown part counts as a group of its own, named after
// its variable: plays that share it meet, and it meets all.
func hostPattern(value jinja.Value) string {
	if items, isList := value.([]jinja.Value); isList {
		terms := make([]string, len(items))
		for i, item := range items {
			terms[i] = hostPattern(item)
		}
		return strings.Join(terms, ",")
	}
	var pattern strings.Builder
	for piece, variability := range graph.Pieces(jinja.Text(value)) {
		if variability != graph.Constant {
			piece = "{{" + strings.Map(plainRune, strings.Trim(graph.Display(piece), "{ }")) + "}}"
		}
		pattern.WriteString(piece)
	}
	return pattern.String()
}

func plainRune(r rune) rune {
	if strings.ContainsRune(":&!*?[]~", r) {
		return '_'
	}
	return r
}

func textList(texts []string) []jinja.Value {
	list := make([]jinja.Value, len(texts))
	for i, text := range texts {
		list[i] = text
	}
	return list
}

// groupBy puts the host in a group, whose group_vars apply from then on.
func (w *walker) groupBy(s site, task *syntax.Task) {
	key := task.Arg("key")
	if key == nil {
		return
	}
	h, name := w.host, w.evaluate(key).value
	h.groupings = append(h.groupings, grouping{name, s.when})
	clear(h.answers)
	w.epoch++
	// An assumed host already has the variables of the one group that it stands for.
	if h.isAssumed() && len(h.class.Groups) > 0 || h.inventory == noInventory {
		return
	}
	own := h.inventory.OwnVars()
	for _, group := range slices.Sorted(maps.Keys(own)) {
		when := graph.And(s.when, spells(name, group))
		if when == graph.Never || slices.Contains(h.class.Groups, group) || isOneSymbol(jinja.Text(name)) && graph.Meet(nil, when) != graph.Overlaps {
			continue
		}
		for _, variable := range slices.Sorted(maps.Keys(own[group].Defs)) {
			if def := h.class.Vars.Defs[variable]; def == nil || strings.Contains(def.File.Path, "group_vars/") {
				w.push(h.grouped, variable, when, &fact{def: own[group].Defs[variable]})
			}
		}
	}
}
