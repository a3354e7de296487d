package inventory

import (
	"fmt"
	"slices"

	"github.com/driftvet/driftvet/graph"
)

// An assumption describes a host that the inventory does not list and that a play needs.
type assumption struct {
	groups         []string
	host, wildcard string
	position       int
}

// ClassesFor returns the classes to walk for a playbook with these host patterns: the listed ones that some pattern
// selects, and an assumed one for each group that is named and has no hosts, since it is filled in elsewhere.
func (inv *Inventory) ClassesFor(patterns []string) []*Class {
	patterns = distinct(slices.Clone(patterns))
	var classes []*Class
	for _, class := range inv.Classes {
		if slices.ContainsFunc(patterns, func(pattern string) bool { return !inv.Select(pattern, class).isEmpty() }) {
			classes = append(classes, class)
		}
	}
	for _, pattern := range patterns {
		terms := orAll(Terms(pattern))
		positions := inv.positions(terms)
		for _, a := range inv.assumptions(terms) {
			for _, a.position = range positions {
				if class := inv.assume(a); inv.Select(pattern, class).All {
					classes = append(classes, class)
					break
				}
			}
		}
	}
	return distinct(classes)
}

// positions returns the places in a group at which the subscripts change their answer. An assumed host has one place,
// so that plays on web[0] and on web[1:] do not meet.
func (inv *Inventory) positions(terms []Term) []int {
	positions := []int{0}
	for _, term := range terms {
		if slice := inv.match(term.Name).slice; slice != nil {
			positions = append(positions, slice.first, slice.last+1)
		}
	}
	return positions
}

func (inv *Inventory) assumptions(terms []Term) []assumption {
	var shared assumption // what the intersections demand of every host
	needsUnlisted := false
	for _, term := range terms {
		if m := inv.match(term.Name); term.Op == '&' && m.name != allGroup {
			needsUnlisted = needsUnlisted || m.selectsNone
			if m.wild {
				shared.wildcard = m.name
			} else {
				shared.groups = append(shared.groups, m.name)
			}
		}
	}
	var assumptions []assumption
	for _, term := range terms {
		m := inv.match(term.Name)
		if term.Op != 0 || !m.selectsNone && (!needsUnlisted || inv.host(m.name) != nil) {
			continue
		}
		for _, a := range inv.kindsOfHost(m.selector) {
			if a.groups = append(a.groups, shared.groups...); a.wildcard == "" {
				a.wildcard = shared.wildcard
			}
			assumptions = append(assumptions, a)
		}
	}
	return assumptions
}

// kindsOfHost returns the kinds of host that one name may select.
func (inv *Inventory) kindsOfHost(s selector) []assumption {
	switch {
	case IsLocalhost(s.name):
		return []assumption{{host: "localhost"}}
	case s.name == allGroup && !inv.Assumed:
		return []assumption{{}}
	case s.name == allGroup || s.wild:
		var kinds []assumption
		for _, name := range inv.groupsWithVars() {
			if s.name == allGroup || s.fits(name) {
				kinds = append(kinds, assumption{groups: []string{name}})
			}
		}
		if s.name == allGroup {
			return append(kinds, assumption{})
		}
		if kinds == nil {
			return []assumption{{wildcard: s.name}}
		}
		return kinds
	case inv.groups[s.name] == nil && slices.Contains(inv.namesIn("host_vars"), s.name):
		return []assumption{{host: s.name}}
	}
	return []assumption{{groups: []string{s.name}}}
}

func (inv *Inventory) groupsWithVars() []string {
	names := inv.namesInGroupVars()
	for _, g := range inv.groupOrder {
		if len(g.defs) > 0 {
			names = append(names, g.name)
		}
	}
	return slices.DeleteFunc(distinct(names), func(name string) bool { return name == allGroup || isIgnoredName(name) })
}

// assume returns the same class for equal assumptions.
func (inv *Inventory) assume(a assumption) *Class {
	a.groups = inv.withAncestors(a.groups)
	if IsLocalhost(a.host) {
		a = assumption{host: a.host}
	}
	key := fmt.Sprintf("%q %q %q %d", a.groups, a.host, a.wildcard, a.position)
	return inv.assumed.Get(key, func() *Class {
		class := &Class{Label: allHosts, Groups: a.groups, implicit: IsLocalhost(a.host), position: a.position, wildcard: a.wildcard}
		layers := inv.groupLayers(a.groups)
		switch {
		case a.host != "":
			class.Label, class.Hosts = "host "+a.host, []string{a.host}
			layers = append(layers, inv.hostLayers(a.host)...)
		case len(a.groups) > 0:
			class.Label = graph.Display(label("group", inv.innermost(a.groups)))
		case a.wildcard != "":
			class.Label = "hosts " + a.wildcard
		}
		if a.position != 0 {
			class.Label += fmt.Sprintf("[%d]", a.position)
		}
		class.Vars, class.PerHost = inv.merge(layers)
		return class
	})
}
