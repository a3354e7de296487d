package inventory

import (
	"slices"

	"github.com/driftvet/driftvet/parser/internal/ansible/vars"
)

// Has reports whether a host is listed.
func (inv *Inventory) Has(name string) bool { return inv.model != nil && inv.hosts[name] != nil }

// Lists reports whether every name that a pattern adds has listed hosts, so that none is filled in elsewhere.
func (inv *Inventory) Lists(pattern string) bool {
	return inv.model != nil && !slices.ContainsFunc(Terms(pattern), func(term Term) bool { return term.Op == 0 && inv.match(term.Name).selectsNone })
}

// HostClass returns a class of just one listed host, with the variables in which it differs from its peers. It is nil for
// any other name.
func (inv *Inventory) HostClass(name string) *Class {
	if !inv.Has(name) {
		return nil
	}
	h := inv.hosts[name]
	if class := inv.classOf[h]; len(class.Hosts) == 1 {
		return class
	}
	return inv.assumed.Get("host "+name, func() *Class {
		m, own := newMember(h, inv.hostLayers(name)), vars.Set{Defs: map[string]*vars.Def{}}
		for _, def := range m.own {
			own.Defs[def.Name] = def
		}
		class := &Class{Label: "host " + name, Hosts: []string{name}, Groups: inv.classOf[h].Groups}
		class.Vars, class.PerHost = inv.merge(append(inv.groupLayers(class.Groups), own, vars.Set{Sealed: m.sealed}))
		return class
	})
}
