package walk

import (
	"fmt"
	"hash/maphash"
	"slices"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/parser/internal/ansible/inventory"
)

// isNeedless reports whether a host is assumed, and would add nothing to those that have been walked.
func (w *walker) isNeedless(book *Playbook, h *host) bool {
	return w.isRepeat(h) || w.isCovered(book, h) || w.isLeftToListed(book, h)
}

// isRepeat reports whether another inventory, which shares its group_vars, has had this group assumed for it too.
func (w *walker) isRepeat(h *host) bool {
	if !h.IsAssumed() || h.InEveryGroup {
		return false
	}
	var digest uint64
	for _, def := range h.Class.Vars.Defs {
		digest += maphash.Comparable(definitionSeed, def)
	}
	key := fmt.Sprint(h.Class.Label, h.Class.Groups, digest)
	w.part.assumed[key] = true
	return slices.ContainsFunc(w.part.earlier(), func(p *part) bool { return p.assumed[key] })
}

var definitionSeed = maphash.MakeSeed()

// inSeveralGroups returns a host that is in any of the groups at once, where no inventory says otherwise.
func inSeveralGroups(hosts []*host, inv *inventory.Inventory) []*host {
	if len(hosts) < 2 {
		return nil
	}
	run := *hosts[0].Run
	run.Hypothetical, run.Owners, run.Misreadings, run.Target = true, nil, nil, "a host that is in several groups"
	run.Groups = nil
	mixed := newHost(&run, inv, &inventory.Class{Vars: inv.GroupVars(nil)})
	mixed.InEveryGroup = true
	return []*host{mixed}
}

// isCovered reports whether a host is assumed for a group that its inventory never mentions, and would add nothing to
// a listed host that is in the same plays.
func (w *walker) isCovered(book *Playbook, assumed *host) bool {
	if !assumed.IsAssumed() || assumed.InEveryGroup || len(assumed.Class.Groups) == 0 {
		return false
	}
	var withVars []string
	for _, group := range assumed.Class.Groups {
		if _, isDeclared := assumed.Inventory.Groups[group]; isDeclared {
			return false
		}
		if _, hasVars := assumed.Inventory.OwnVars()[group]; hasVars {
			withVars = append(withVars, group)
		}
	}
	covers := func(listed *host) bool {
		if listed.IsAssumed() {
			return false
		}
		for i, p := range book.plays {
			if !slices.Contains(listed.plays, i) && assumed.Selects(p.pattern) != graph.Never {
				return false
			}
		}
		return !slices.ContainsFunc(withVars, func(group string) bool { return listed.Matches(group) != graph.Always })
	}
	return slices.ContainsFunc(w.peers, covers) || slices.ContainsFunc(w.part.earlier(), func(p *part) bool { return slices.ContainsFunc(p.hosts, covers) })
}

// isLeftToListed reports whether a host is assumed only for groups that listed hosts join, by group_by, and those are in
// all its plays.
func (w *walker) isLeftToListed(book *Playbook, assumed *host) bool {
	if !assumed.IsAssumed() {
		return false
	}
	someListed := func(fits func(*host) bool) bool {
		return slices.ContainsFunc(w.peers, func(peer *host) bool { return !peer.IsAssumed() && fits(peer) })
	}
	empty := slices.DeleteFunc(slices.Clone(assumed.Class.Groups), func(group string) bool { return len(assumed.Inventory.Groups[group]) > 0 })
	for _, group := range empty {
		if !someListed(func(peer *host) bool { return w.isSure(peer.Matches(group)) }) {
			return false
		}
	}
	for i := 0; i < len(book.plays) && len(empty) > 0; i++ {
		if assumed.Selects(book.plays[i].pattern) != graph.Never && !someListed(func(peer *host) bool { return slices.Contains(peer.plays, i) }) {
			return false
		}
	}
	return len(empty) > 0
}

// isSure reports whether a condition holds once the settings that it needs are changed.
func (w *walker) isSure(when *graph.Condition) bool {
	return w.Needs(when) != graph.Never && w.Narrowed(when) == w.Needs(when)
}
