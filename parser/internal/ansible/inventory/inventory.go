// Package inventory finds and reads Ansible inventories, and sorts their hosts into classes that a playbook cannot
// tell apart, so that it is walked once for each.
package inventory

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/driftvet/driftvet/internal/base/parallel"
	"github.com/driftvet/driftvet/parser/internal/ansible/vars"
)

const (
	allGroup  = "all"
	ungrouped = "ungrouped"
)

// An Inventory is the hosts that a playbook can be run against at once. It is safe for concurrent use, and shared
// between playbooks, so nothing in it may be changed.
type Inventory struct {
	// Name is the inventory's path. It is empty where there is none.
	Name string
	// Files holds the files that list its hosts and groups.
	Files   []string
	Classes []*Class
	// Groups holds the hosts of each group and its descendants, in inventory order.
	Groups map[string][]string
	// Assumed tells that no host is listed, so that classes are made from the groups that plays name.
	Assumed bool

	*model
	loader *vars.Loader
	// varDirs holds the folders whose group_vars and host_vars apply, in rising precedence.
	varDirs     []string
	mergeHashes bool
	// precedence orders the sources of group variables, and dirsOf tells those beside the inventory from those beside the play.
	precedence []string
	dirsOf     map[string][]string
	lineups    parallel.Memo[[2]string, []string] // by pattern and order
	patterns   parallel.Memo[string, []Term]
	matches    parallel.Memo[string, *match] // by the name in a pattern
	assumed    parallel.Memo[string, *Class] // by the assumption's key
	classOf    map[*host]*Class
	// telling holds the differences that set hosts apart. It is nil where all do.
	telling []Difference
	finer   parallel.Memo[Difference, *Inventory]
}

// A Class is hosts with the same groups and variables.
type Class struct {
	// Label reads like "group web", "host web1", "groups db and web" or "all hosts".
	Label string
	// Hosts is sorted, and empty for an assumed class.
	Hosts []string
	// Groups is sorted. It has ancestors, and leaves out "all".
	Groups []string
	// Vars holds the group and host variables, merged by Ansible's precedence.
	Vars vars.Set
	// PerHost names the variables that are set but have no one definition, and are left out of Vars.
	PerHost map[string]bool
	// Overlooked names those of them in which the hosts differ, in the hope that it makes no difference. See TellingApartBy.
	Overlooked map[string]bool

	// implicit marks the localhost that Ansible supplies, which only its own name selects.
	implicit bool
	// An assumed class stands for the host at position in its groups, or for one that a wildcard matches.
	position int
	wildcard string
}

// ClassOf returns the class of a host, or nil if it is unknown. The implicit localhost is always known.
func (inv *Inventory) ClassOf(name string) *Class {
	if h := inv.host(name); h != nil {
		return inv.classOf[h]
	}
	if IsLocalhost(name) {
		return inv.assume(assumption{host: "localhost"})
	}
	return nil
}

// GroupVars returns the variables of a host that is in these groups, and so in their ancestors and in "all".
func (inv *Inventory) GroupVars(groups []string) vars.Set {
	set, _ := inv.merge(inv.groupLayers(inv.withAncestors(groups)))
	return set
}

// OwnVars returns, for each group that has group_vars, the variables that it adds to those of all.
func (inv *Inventory) OwnVars() map[string]vars.Set {
	return vars.Once(inv.loader, ownVarsKey{inv}, func() map[string]vars.Set {
		own, common := map[string]vars.Set{}, inv.GroupVars(nil)
		for _, name := range inv.namesInGroupVars() {
			set := inv.GroupVars([]string{name})
			maps.DeleteFunc(set.Defs, func(name string, def *vars.Def) bool { return common.Defs[name] == def })
			if len(set.Defs) > 0 {
				own[name] = set
			}
		}
		return own
	})
}

type ownVarsKey struct{ inventory *Inventory }

// groupLayers returns the sources of group variables in the order of the precedence setting.
func (inv *Inventory) groupLayers(names []string) []vars.Set {
	groups := make([]*group, len(names))
	for i, name := range names {
		groups[i] = cmp.Or(inv.groups[name], &group{name: name, depth: 1, priority: 1})
	}
	slices.SortFunc(groups, func(a, b *group) int {
		return cmp.Or(cmp.Compare(a.depth, b.depth), cmp.Compare(a.priority, b.priority), cmp.Compare(a.name, b.name))
	})
	layers := []vars.Set{{Sealed: inv.sealed}}
	for _, source := range inv.precedence {
		whose, place, _ := strings.Cut(source, "_")
		of := groups
		if whose == allGroup {
			of = []*group{inv.groups[allGroup]}
		}
		for i := 0; place == "inventory" && i < len(of); i++ {
			layers = append(layers, vars.Set{Defs: of[i].defs})
		}
		for _, dir := range inv.dirsOf[place] {
			for _, g := range of {
				layers = append(layers, inv.loader.Find(path.Join(dir, "group_vars"), g.name))
			}
		}
	}
	return layers
}

var usualPrecedence = []string{
	"all_inventory", "groups_inventory", "all_plugins_inventory", "all_plugins_play", "groups_plugins_inventory", "groups_plugins_play",
}

// Lineup returns the listed hosts that a pattern selects, as the order keyword of a play arranges them.
func (inv *Inventory) Lineup(pattern, order string) []string {
	return inv.lineups.Get([2]string{pattern, order}, func() []string {
		var hosts []string
		for _, term := range orAll(Terms(pattern)) {
			if term.Op == 0 {
				hosts = append(hosts, inv.Groups[term.Name]...)
				hosts = append(hosts, inv.selected(term.Name, inv.Groups[allGroup])...)
			}
		}
		if hosts = inv.selected(pattern, distinct(hosts)); strings.HasSuffix(order, "sorted") {
			slices.Sort(hosts)
		}
		if strings.HasPrefix(order, "reverse") {
			slices.Reverse(hosts)
		}
		return hosts
	})
}

func (inv *Inventory) selected(pattern string, hosts []string) []string {
	byClass := map[*Class]Selection{}
	for _, class := range inv.Classes {
		byClass[class] = inv.Select(pattern, class)
	}
	return slices.DeleteFunc(slices.Clone(hosts), func(name string) bool {
		selection := byClass[inv.ClassOf(name)]
		_, isNamed := slices.BinarySearch(selection.Hosts, name)
		return !selection.All && !isNamed
	})
}

func (inv *Inventory) hostLayers(name string) []vars.Set {
	var layers []vars.Set
	for _, dir := range inv.varDirs {
		layers = append(layers, inv.loader.Find(path.Join(dir, "host_vars"), name))
	}
	return layers
}

// namesIn returns the sorted groups or hosts that have an entry in group_vars or host_vars.
func (inv *Inventory) namesIn(folder string) []string {
	var names []string
	for _, dir := range inv.varDirs {
		names = append(names, inv.loader.Names(path.Join(dir, folder))...)
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// namesInGroupVars leaves out files such as all.yml.sample and README.rst, since a dot is not valid in a group's name.
func (inv *Inventory) namesInGroupVars() []string {
	return slices.DeleteFunc(inv.namesIn("group_vars"), func(name string) bool { return strings.Contains(name, ".") || isIgnoredName(name) })
}

// merge also returns the variables that hash_behaviour = merge would blend from several layers. No one definition
// gives their value, so they are left out of the set.
func (inv *Inventory) merge(layers []vars.Set) (merged vars.Set, blended map[string]bool) {
	merged.Defs, blended = map[string]*vars.Def{}, map[string]bool{}
	for _, layer := range layers {
		merged.Sealed = merged.Sealed || layer.Sealed
		for name, def := range layer.Defs {
			if inv.mergeHashes && (def.Blends(merged.Defs[name]) || slices.Contains(layer.Blended, name)) {
				blended[name] = true
			}
			merged.Defs[name] = def
		}
	}
	for name := range blended {
		delete(merged.Defs, name)
	}
	return merged, blended
}

// IsLocalhost reports whether a host's name means the controller.
func IsLocalhost(name string) bool {
	return name == "localhost" || name == "127.0.0.1" || name == "::1"
}
