package ansible

import (
	"cmp"
	"context"
	"fmt"
	"hash/maphash"
	"path"
	"slices"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/parser/internal/ansible/inventory"
	"github.com/driftvet/driftvet/parser/internal/ansible/modules"
	"github.com/driftvet/driftvet/parser/internal/ansible/settings"
)

// A role or a task file that runs by itself has one host, of which nothing is known.
var (
	noInventory = &inventory.Inventory{Assumed: true}
	noClass     = &inventory.Class{}
)

// walk walks a playbook for each class of hosts in each inventory.
func (p *project) walk(ctx context.Context, book *playbook, reusable finishedHosts) (*outcome, error) {
	out := &outcome{book: book, hosts: finishedHosts{}, touched: map[string]use{}, appliedTo: map[string]string{}}
	for _, name := range book.files {
		out.touched[name] = isRead
	}
	inventories := []*inventory.Inventory{noInventory}
	if book.plays != nil {
		var err error
		if inventories, err = inventory.Find(p.loader, p.tree, book.dir, p.settings.For(book.dir), p.Inventories); err != nil {
			return nil, err
		}
	} else if book.lone == nil && !book.fragment {
		return out, nil
	}
	w := p.walkers.take(p, book.entry)
	w.done, w.reusable = ctx.Done(), reusable
	w.walkInventories(book, inventories, out)
	mustRedo := w.mustRedo
	if p.walkers.put(w); mustRedo {
		return p.walk(ctx, book, nil)
	}
	return out, nil
}

func (w *walker) walkInventories(book *playbook, inventories []*inventory.Inventory, out *outcome) {
	w.listed, w.gaveUp, w.mustRedo = nil, false, false
	walked := map[string]bool{}
	for _, inv := range inventories {
		hosts := slices.DeleteFunc(w.hosts(book, inv, len(inventories) > 1), func(h *host) bool { return isRepeat(h, walked) })
		if book.isPreview {
			w.previewHost(book, hosts, out)
			continue
		}
		w.walkHosts(book, hosts, out)
		if w.Possible && !book.fragment {
			w.walkHosts(book, hypothetical(hosts, inv), out)
		}
	}
}

func (p *project) hosts(book *playbook, inv *inventory.Inventory, isOneOfSeveral bool) []*host {
	var classes []*inventory.Class
	if inv == noInventory {
		classes = append(classes, p.anyHostNear(book.dir))
	} else {
		var patterns []string
		for _, play := range book.plays {
			patterns = append(patterns, play.pattern)
		}
		classes = inv.ClassesFor(patterns)
	}
	pins := p.settings.Pins(book.dir)
	hosts := make([]*host, len(classes))
	for i, class := range classes {
		run := &graph.Run{Tool: graph.Ansible, Entry: book.entry, Target: class.Label, Hosts: class.Hosts, Fragment: book.fragment, Pins: pins}
		run.LoneRole = inv == noInventory && !book.fragment
		if isOneOfSeveral && !inv.Assumed {
			run.Inventory, run.Target = inv.Name, run.Target+" of "+inv.Name
		}
		hosts[i] = newHost(run, inv, class)
		hosts[i].sealed = hosts[i].sealed || book.fragment
	}
	return hosts
}

// anyHostNear returns a class with what group_vars/all gives to every playbook that could run a role.
func (p *project) anyHostNear(role string) *inventory.Class {
	for _, dir := range settings.Upward(p.tree, role) {
		if set := p.loader.Find(path.Join(dir, "group_vars"), "all"); len(set.Defs) > 0 || set.Sealed {
			return &inventory.Class{Vars: set}
		}
	}
	return noClass
}

// isRepeat reports whether another inventory, which shares its group_vars, has had this group assumed for it too.
func isRepeat(h *host, walked map[string]bool) bool {
	if !h.isAssumed() {
		return false
	}
	var digest uint64
	for _, def := range h.class.Vars.Defs {
		digest += maphash.Comparable(digestSeed, def)
	}
	key := fmt.Sprint(h.class.Groups, digest)
	defer func() { walked[key] = true }()
	return walked[key]
}

var digestSeed = maphash.MakeSeed()

// hypothetical returns the hosts again, with the switches among role defaults overridden. Where no inventory says
// otherwise, one more is in several groups at once.
func hypothetical(hosts []*host, inv *inventory.Inventory) []*host {
	var twins []*host
	twin := func(of *host, class *inventory.Class) *host {
		run := *of.run
		run.Hypothetical, run.Owners = true, nil
		twins = append(twins, newHost(&run, inv, class))
		return twins[len(twins)-1]
	}
	for _, h := range hosts {
		twin(h, h.class).overridesDefaults = true
	}
	if inv.Assumed && len(hosts) > 1 {
		mixed := twin(hosts[0], &inventory.Class{Vars: inv.GroupVars(nil)})
		mixed.inEveryGroup, mixed.run.Target = true, "a host that is in several groups"
	}
	return twins
}

// walkHosts walks the hosts of one inventory, which meet where one delegates to another.
func (w *walker) walkHosts(book *playbook, candidates []*host, out *outcome) {
	var hosts []*host
	for _, h := range candidates {
		if w.gaveUp || w.isCovered(book, h) {
			continue
		}
		if h = cmp.Or(w.reusable[h.key()], h); !h.isFinished {
			w.host, w.at = h, graph.Span{}
			w.playbook(book)
			w.gaveUp = h.isSpent()
			modules.MakeClaims(h.moduleTasks())
		}
		if hosts = append(hosts, h); !h.isAssumed() {
			w.listed = append(w.listed, h)
		}
	}
	if !moveDelegated(hosts) {
		w.mustRedo = true
		return
	}
	for _, h := range hosts {
		if !h.isFinished {
			w.host = h
			modules.FillContents(h.moduleTasks())
			w.judgeSecondRun()
			for _, task := range h.tasks {
				h.run.Owners = append(h.run.Owners, task.Owner)
			}
		}
		out.add(h)
	}
}

// isCovered reports whether a host is assumed for a group that its inventory never mentions, and would add nothing to
// a listed host that is in the same plays.
func (w *walker) isCovered(book *playbook, assumed *host) bool {
	if !assumed.isAssumed() || assumed.inEveryGroup || len(assumed.class.Groups) == 0 || len(w.listed) == 0 {
		return false
	}
	var withVars []string
	for _, group := range assumed.class.Groups {
		if _, isDeclared := assumed.inventory.Groups[group]; isDeclared {
			return false
		}
		if _, hasVars := assumed.inventory.OwnVars()[group]; hasVars {
			withVars = append(withVars, group)
		}
	}
	return slices.ContainsFunc(w.listed, func(listed *host) bool {
		for i, p := range book.plays {
			if !slices.Contains(listed.plays, i) && assumed.selects(p.pattern) != graph.Never {
				return false
			}
		}
		return !slices.ContainsFunc(withVars, func(group string) bool { return listed.matches(group) != nil })
	})
}

func (h *host) moduleTasks() []*modules.Task {
	tasks := make([]*modules.Task, 0, len(h.tasks))
	for _, task := range h.tasks {
		if !task.Owner.Unmodelled {
			tasks = append(tasks, &task.Task)
		}
	}
	return tasks
}
