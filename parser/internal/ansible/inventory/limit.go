package inventory

import "slices"

// Limit returns the hosts of a class that --limit leaves. A host that is not listed may be any that the limit names,
// unless the limit is about the listed ones or excludes its group.
func (inv *Inventory) Limit(limit string, class *Class) Selection {
	selection := inv.Select(limit, class)
	if !selection.isEmpty() || len(class.Hosts) > 0 {
		return selection
	}
	mayBeNamed := false
	for _, term := range Terms(limit) {
		m := inv.match(term.Name)
		if term.Op == '!' && m.covers(class, false) {
			return Selection{}
		}
		mayBeNamed = mayBeNamed || term.Op != '!' && m.selectsNone && !IsLocalhost(m.name)
	}
	return Selection{All: mayBeNamed}
}

// Within returns those of some listed hosts that a limit leaves. An empty limit leaves all.
func (inv *Inventory) Within(limit string, hosts []string) []string {
	if limit == "" {
		return hosts
	}
	return inv.selected(limit, hosts)
}

// IsSame reports whether two inventories are made from the same files.
func (inv *Inventory) IsSame(other *Inventory) bool {
	return slices.Equal(inv.Files, other.Files) && slices.Equal(inv.varDirs, other.varDirs) && (len(inv.Files) > 0 || inv.Name == other.Name)
}

// IsPartOf reports whether another inventory has every file of this one.
func (inv *Inventory) IsPartOf(other *Inventory) bool {
	return !slices.ContainsFunc(inv.Files, func(name string) bool { return !slices.Contains(other.Files, name) })
}

// GroupNames returns the sorted groups that have hosts or, where no host is listed, variables.
func (inv *Inventory) GroupNames() []string {
	var names []string
	for name, hosts := range inv.Groups {
		if len(hosts) > 0 && name != allGroup {
			names = append(names, name)
		}
	}
	if inv.Assumed {
		names = inv.groupsWithVars()
	}
	slices.Sort(names)
	return names
}
