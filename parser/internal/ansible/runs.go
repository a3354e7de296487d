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
func (p *project) walk(ctx context.Context, book *playbook) (*outcome, error) {
	out := &outcome{book: book, touched: map[string]use{}, appliedTo: map[string]string{}}
	for _, name := range book.files {
		out.touched[name] = isRead
	}
	inventories := []*inventory.Inventory{noInventory}
	if book.plays != nil {
		var err error
		if inventories, err = inventory.Find(p.loader, p.tree, book.dir, p.settingsFor(book.dir), p.Inventories); err != nil {
			return nil, err
		}
	} else if book.lone == nil && !book.fragment {
		return out, nil
	}
	w := p.takeWalker()
	defer func() { p.idle <- w }()
	w.done, w.listed, w.gaveUp = ctx.Done(), nil, false
	walked := map[string]bool{}
	for _, inv := range inventories {
		hosts := slices.DeleteFunc(p.hosts(book, inv, len(inventories) > 1), func(h *host) bool { return isRepeat(h, walked) })
		if book.isPreview {
			w.previewHost(book, hosts, out)
			continue
		}
		w.walkHosts(book, hosts, out)
		if p.Possible && !book.fragment {
			w.walkHosts(book, hypothetical(hosts, inv), out)
		}
	}
	return out, nil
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
	pins := p.pinsOf.Get(book.dir, func() []graph.Pin { return settings.Pins(p.tree, book.dir, p.settingsFor(book.dir)) })
	hosts := make([]*host, len(classes))
	for i, class := range classes {
		run := &graph.Run{Tool: graph.Ansible, Entry: book.entry, Target: class.Label, Hosts: class.Hosts, Fragment: book.fragment, Pins: pins}
		if isOneOfSeveral && !inv.Assumed {
			run.Target += " of " + inv.Name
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
func (w *walker) walkHosts(book *playbook, hosts []*host, out *outcome) {
	hosts = slices.DeleteFunc(slices.Clone(hosts), func(h *host) bool {
		if w.gaveUp || w.isCovered(book, h) {
			return true
		}
		w.host, h.touched, h.appliedTo = h, out.touched, out.appliedTo
		w.at = graph.Span{}
		w.playbook(book)
		w.gaveUp = h.isSpent()
		modules.MakeClaims(h.moduleTasks())
		if !h.isAssumed() {
			w.listed = append(w.listed, h)
		}
		return false
	})
	moveDelegated(hosts)
	for _, h := range hosts {
		w.host = h
		modules.FillContents(h.moduleTasks())
		w.judgeSecondRun()
		for _, task := range h.tasks {
			h.run.Owners = append(h.run.Owners, task.Owner)
		}
		out.runs = append(out.runs, h.run)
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
		return !slices.ContainsFunc(withVars, func(group string) bool { return listed.matches(group) != nil }) &&
			!slices.ContainsFunc(book.plays, func(p *play) bool {
				return assumed.selects(p.pattern) != graph.Never && !slices.Contains(listed.plays, p)
			})
	})
}

func (h *host) moduleTasks() []*modules.Task {
	tasks := make([]*modules.Task, len(h.tasks))
	for i, task := range h.tasks {
		tasks[i] = &task.Task
	}
	return tasks
}

// moveDelegated hands each delegated task to the run of the host that it acts on, if that host has one.
func moveDelegated(hosts []*host) {
	byClass := map[*inventory.Class]*host{}
	for _, h := range hosts {
		byClass[h.class] = h
	}
	arrivals := map[*host][]*ownedTask{}
	ranOnce := map[graph.Span]*host{}
	for _, from := range hosts {
		from.tasks = slices.DeleteFunc(from.tasks, func(task *ownedTask) bool {
			if task.Scope == "" || !isSameOnEveryHost(task) || from.inventory == noInventory {
				return false
			}
			to := byClass[from.inventory.ClassOf(task.Scope)]
			if to == nil || to == from {
				return false
			}
			if task.runOnce {
				if ranOnce[task.Owner.At] = cmp.Or(ranOnce[task.Owner.At], from); ranOnce[task.Owner.At] != from {
					return false
				}
			}
			arrivals[to] = append(arrivals[to], task)
			return true
		})
	}
	for to, tasks := range arrivals {
		for _, task := range tasks {
			task.moveTo(to)
		}
		to.tasks = append(to.tasks, tasks...)
		slices.SortStableFunc(to.tasks, func(a, b *ownedTask) int { return cmp.Compare(a.play, b.play) })
	}
}

// isSameOnEveryHost rules out symbols in a resource's key, which mean something else on another host.
func isSameOnEveryHost(task *ownedTask) bool {
	return len(task.Owner.Claims) > 0 && !slices.ContainsFunc(task.Owner.Claims, func(claim *graph.Claim) bool {
		return !graph.Known(claim.Resource.Key) || claim.Purge != nil
	})
}

func (t *ownedTask) moveTo(h *host) {
	t.Owner.Run = h.run
	for _, claim := range t.Owner.Claims {
		if claim.Resource.Scope == t.Scope {
			claim.Resource.Scope = h.ownScope()
		}
	}
}
