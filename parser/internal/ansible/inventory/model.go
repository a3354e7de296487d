package inventory

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/parser/internal/ansible/vars"
	"github.com/driftvet/driftvet/parser/internal/source"
)

// An entry is one statement of an inventory file about a group: that it has a child, that it has hosts with these
// variables, or, with neither, that it exists and has these variables itself.
type entry struct {
	group, child string
	hosts        []string
	defs         []*vars.Def
	at           graph.Span
}

// A model is the hosts and groups of one or more inventory files.
type model struct {
	groups     map[string]*group
	hosts      map[string]*host
	groupOrder []*group
	hostOrder  []*host
	localhost  *host
	// sealed tells that one of the files could not be read.
	sealed bool
}

type group struct {
	height            int // the length of the longest chain of children
	name              string
	hosts             []*host
	parents, children []*group
	defs              map[string]*vars.Def
	depth, priority   int
}

type host struct {
	name   string
	groups []string
	defs   []*vars.Def // a later one wins
}

func newModel(tree *source.Tree, files []*file) *model {
	m := &model{groups: map[string]*group{}, hosts: map[string]*host{}}
	all, loose := m.group(allGroup), m.group(ungrouped)
	for _, f := range files {
		m.sealed = m.sealed || f.kind == unreadable
		for _, e := range f.entries {
			m.apply(tree, e)
		}
	}
	for _, g := range m.groupOrder {
		if g != all && len(g.parents) == 0 {
			link(all, g)
		}
	}
	for _, h := range m.hostOrder {
		if len(h.groups) == 0 {
			h.groups, loose.hosts = []string{ungrouped}, append(loose.hosts, h)
		}
	}
	for _, g := range m.groupOrder {
		g.measureDepth()
	}
	return m
}

func (m *model) group(name string) *group {
	g := m.groups[name]
	if g == nil {
		g = &group{name: name, priority: 1, defs: map[string]*vars.Def{}}
		m.groups[name], m.groupOrder = g, append(m.groupOrder, g)
	}
	return g
}

// host takes the spellings of localhost for one another, as Ansible does.
func (m *model) host(name string) *host {
	if IsLocalhost(name) {
		return cmp.Or(m.hosts[name], m.localhost)
	}
	return m.hosts[name]
}

func (m *model) apply(tree *source.Tree, e entry) {
	g := m.group(e.group)
	switch {
	case e.child != "":
		child := m.group(e.child)
		switch {
		case e.child == allGroup || slices.Contains(reach(parentsOf, g), child):
			tree.Report(e.at, fmt.Sprintf("group %s cannot be a child of %s, since it would contain itself", e.child, e.group))
		case !g.raise(child.height + 1):
			tree.Report(e.at, fmt.Sprintf("groups are nested deeper than the limit of %d levels", maxGroupDepth))
		case !slices.Contains(child.parents, g):
			link(g, child)
		}
	case e.hosts != nil:
		for _, name := range e.hosts {
			m.addHost(g, name, e.defs)
		}
	default:
		for _, def := range e.defs {
			if def.Name != "ansible_group_priority" {
				g.defs[def.Name] = def
			} else if priority, err := strconv.Atoi(def.Value.Text); err == nil {
				g.priority = priority
			}
		}
	}
}

func (m *model) addHost(g *group, name string, defs []*vars.Def) {
	h := m.hosts[name]
	if h == nil {
		h = &host{name: name, defs: defs}
		m.hosts[name], m.hostOrder = h, append(m.hostOrder, h)
		if m.localhost == nil && IsLocalhost(name) {
			m.localhost = h
		}
	} else if len(defs) > 0 {
		h.defs = slices.Concat(h.defs, defs)
	}
	switch {
	case g.name == allGroup:
		g.hosts = append(g.hosts, h)
	case g.name != ungrouped && !slices.Contains(h.groups, g.name):
		h.groups, g.hosts = append(h.groups, g.name), append(g.hosts, h)
	}
}

func link(parent, child *group) {
	parent.children, child.parents = append(parent.children, child), append(child.parents, parent)
}

// maxGroupDepth is needed because each group lists the hosts of all below it.
const maxGroupDepth = 100

// raise notes that a chain of children hangs from a group, and reports whether all above it stay within the limit.
func (g *group) raise(height int) bool {
	if height <= g.height {
		return true
	}
	if height > maxGroupDepth || slices.ContainsFunc(g.parents, func(parent *group) bool { return !parent.raise(height + 1) }) {
		return false
	}
	g.height = height
	return true
}

// measureDepth returns the length of the longest chain of parents.
func (g *group) measureDepth() int {
	if g.depth == 0 {
		for _, parent := range g.parents {
			g.depth = max(g.depth, parent.measureDepth()+1)
		}
	}
	return g.depth
}

func parentsOf(g *group) []*group  { return g.parents }
func childrenOf(g *group) []*group { return g.children }

// reach returns a group and those that next leads to, breadth first.
func reach(next func(*group) []*group, start *group) []*group {
	found, seen := []*group{start}, map[*group]bool{start: true}
	for i := 0; i < len(found); i++ {
		for _, g := range next(found[i]) {
			if !seen[g] {
				seen[g], found = true, append(found, g)
			}
		}
	}
	return found
}

// withAncestors returns the groups and their ancestors, sorted and without "all".
func (m *model) withAncestors(names []string) []string {
	closure := slices.Clone(names)
	for _, name := range names {
		if g := m.groups[name]; g != nil {
			for _, ancestor := range reach(parentsOf, g) {
				closure = append(closure, ancestor.name)
			}
		}
	}
	slices.Sort(closure)
	return slices.DeleteFunc(slices.Compact(closure), func(name string) bool { return name == allGroup })
}

func (m *model) members() map[string][]string {
	members := make(map[string][]string, len(m.groups))
	lastListedIn := make(map[*host]*group, len(m.hosts))
	for _, g := range m.groupOrder {
		var names []string
		for _, descendant := range reach(childrenOf, g) {
			for _, h := range descendant.hosts {
				if lastListedIn[h] != g {
					lastListedIn[h], names = g, append(names, h.name)
				}
			}
		}
		members[g.name] = names
	}
	return members
}
