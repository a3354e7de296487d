package walk

import (
	"cmp"
	"context"
	"fmt"
	"hash/maphash"
	"maps"
	"path"
	"slices"
	"sync"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/parser/internal/ansible/eval"
	"github.com/driftvet/driftvet/parser/internal/ansible/inventory"
	"github.com/driftvet/driftvet/parser/internal/ansible/modules"
	"github.com/driftvet/driftvet/parser/internal/ansible/settings"
)

var noClass = &inventory.Class{}

// A Pool holds the idle walkers. They outlive a playbook and even a project, since most of what they have cached
// holds for the next, and each result is checked before it is used. Only walks may run side by side.
type Pool struct {
	lock sync.Mutex
	idle []idleWalker
	// heavy holds the playbooks that need a new walker. See eval.Budget.
	heavy map[string]bool
	// owners counts all that the walkers have made.
	owners int
}

// Owners counts those of all walks so far, also of the ones that were cancelled.
func (pool *Pool) Owners() int { return pool.owners }

// An idleWalker is kept with its cache.
type idleWalker struct {
	*walker
	cache *eval.Cache
}

// take prefers a walker that has been through the playbook before.
func (pool *Pool) take(common *eval.Shared, entry string) *walker {
	pool.lock.Lock()
	defer pool.lock.Unlock()
	var w *walker
	if len(pool.idle) == 0 || pool.heavy[entry] {
		w = newWalker(common)
	} else {
		i := max(0, slices.IndexFunc(pool.idle, func(w idleWalker) bool { return w.entries[entry] }))
		w = pool.idle[i].walker
		w.Acquire(common, pool.idle[i].cache, true)
		pool.idle = slices.Delete(pool.idle, i, i+1)
	}
	w.entries[entry] = true
	return w
}

func (pool *Pool) put(w *walker, entry string) {
	isHeavy, cache := w.IsLastWalk, w.Cache
	w.Release()
	pool.lock.Lock()
	defer pool.lock.Unlock()
	pool.owners += w.owners
	if pool.heavy == nil {
		pool.heavy = map[string]bool{}
	}
	if pool.heavy[entry] = isHeavy; !isHeavy {
		pool.idle = append(pool.idle, idleWalker{w, cache})
	}
}

// newWalker returns one that is acquired.
func newWalker(common *eval.Shared) *walker {
	w := &walker{Evaluator: eval.NewEvaluator(), entries: map[string]bool{}}
	w.Acquire(common, eval.NewCache(), false)
	return w
}

// Walk walks a playbook for each class of hosts in each inventory. It reuses the hosts that are left in an earlier
// outcome, which may be nil.
func (pool *Pool) Walk(ctx context.Context, p *eval.Shared, book *Playbook, earlier *Outcome) (*Outcome, error) {
	out := &Outcome{
		book: book, hosts: finishedHosts{}, Touched: map[string]eval.Use{}, previews: map[string]application{},
		unrendered: map[*graph.Run]map[*graph.Claim]content{},
	}
	for _, name := range book.files {
		out.Touched[name] = eval.Read
	}
	inventories, isNamed := []*inventory.Inventory{eval.NoInventory}, func(*inventory.Inventory) bool { return false }
	if book.plays != nil {
		var err error
		if inventories, isNamed, err = book.inventories(p); err != nil {
			return nil, err
		}
	} else if book.Lone == nil && !book.Fragment {
		return out, nil
	}
	w := pool.take(p, book.Entry)
	if w.done, w.preview, w.reusable = ctx.Done(), book.preview, nil; earlier != nil {
		w.reusable = earlier.hosts
	}
	w.walkInventories(book, inventories, isNamed, out)
	mustRedo := w.MustRedo
	if pool.put(w, book.Entry); mustRedo {
		return pool.Walk(ctx, p, book, nil)
	}
	return out, nil
}

func (w *walker) walkInventories(book *Playbook, inventories []*inventory.Inventory, isNamed func(*inventory.Inventory) bool, out *Outcome) {
	w.listed, w.gaveUp, w.owners = nil, false, 0
	walked := map[string]bool{}
	for _, inv := range inventories {
		isOneOfSeveral, listed, owners, earlier := isNamed(inv), w.listed, w.owners, walked
		for {
			walked = maps.Clone(earlier)
			hosts := slices.DeleteFunc(w.hosts(book, inv, isOneOfSeveral), func(h *host) bool { return isRepeat(h, walked) })
			difference := w.Minding(func() { w.walkInventory(book, inv, hosts, out) })
			if difference == nil {
				break
			}
			inv, w.listed, w.owners = inv.TellingApartBy(*difference), listed, owners
		}
	}
}

func (w *walker) walkInventory(book *Playbook, inv *inventory.Inventory, hosts []*host, out *Outcome) {
	if book.preview != nil {
		if i := slices.IndexFunc(hosts, func(h *host) bool { return h.Run.Target == book.preview.target }); i >= 0 && out.Runs == nil {
			w.walkHosts(book, hosts[i:i+1], out)
		}
		return
	}
	w.walkHosts(book, hosts, out)
	if w.Possible && !book.Fragment {
		w.walkHosts(book, inSeveralGroups(hosts, inv), out)
	}
}

func (w *walker) hosts(book *Playbook, inv *inventory.Inventory, isOneOfSeveral bool) []*host {
	var classes []*inventory.Class
	if inv == eval.NoInventory {
		classes = append(classes, w.anyHostNear(book.Dir))
	} else {
		classes = book.classesIn(inv)
	}
	pins := w.Settings.Pins(book.Dir)
	hosts := make([]*host, len(classes))
	for i, class := range classes {
		run := &graph.Run{Tool: graph.Ansible, Entry: book.Entry, Target: class.Label, Hosts: class.Hosts, Fragment: book.Fragment, Pins: pins}
		run.HostsFrom, run.Groups, run.Invocation = inv.Name, class.Groups, book.invocationOn(inv, class)
		run.LoneRole = inv == eval.NoInventory && !book.Fragment
		if isOneOfSeveral && !inv.Assumed {
			run.Inventory, run.Target = inv.Name, run.Target+" of "+inv.Name
		}
		hosts[i] = newHost(run, inv, class)
		hosts[i].Sealed = hosts[i].Sealed || book.Fragment
	}
	return hosts
}

// anyHostNear returns a class with what group_vars/all gives to every playbook that could run a role.
func (w *walker) anyHostNear(role string) *inventory.Class {
	for _, dir := range settings.Upward(w.Tree, role) {
		if set := w.VarFiles.Find(path.Join(dir, "group_vars"), "all"); len(set.Defs) > 0 || set.Sealed {
			return &inventory.Class{Vars: set}
		}
	}
	return noClass
}

// isRepeat reports whether another inventory, which shares its group_vars, has had this group assumed for it too.
func isRepeat(h *host, walked map[string]bool) bool {
	if !h.IsAssumed() {
		return false
	}
	var digest uint64
	for _, def := range h.Class.Vars.Defs {
		digest += maphash.Comparable(definitionSeed, def)
	}
	key := fmt.Sprint(h.Class.Label, h.Class.Groups, digest)
	defer func() { walked[key] = true }()
	return walked[key]
}

var definitionSeed = maphash.MakeSeed()

// inSeveralGroups returns a host that is in any of the groups at once, where no inventory says otherwise.
func inSeveralGroups(hosts []*host, inv *inventory.Inventory) []*host {
	if !inv.Assumed || len(hosts) < 2 {
		return nil
	}
	run := *hosts[0].Run
	run.Hypothetical, run.Owners, run.Misreadings, run.Target = true, nil, nil, "a host that is in several groups"
	run.Groups = nil
	mixed := newHost(&run, inv, &inventory.Class{Vars: inv.GroupVars(nil)})
	mixed.InEveryGroup = true
	return []*host{mixed}
}

// walkHosts walks the hosts of one inventory, which meet where one delegates to another.
func (w *walker) walkHosts(book *Playbook, candidates []*host, out *Outcome) {
	w.peers, w.gifts = nil, nil
	for _, h := range candidates {
		if w.gaveUp || w.isCovered(book, h) || w.isLeftToListed(h) {
			continue
		}
		if h = cmp.Or(w.reusable[h.key()], h); !h.isFinished {
			w.walkHost(book, h)
		}
		if w.peers = append(w.peers, h); !h.IsAssumed() {
			w.listed = append(w.listed, h)
		}
	}
	if w.isCancelled() {
		return
	}
	w.walkLateHosts(book)
	hosts := w.peers
	if !moveDelegated(hosts) {
		w.MustRedo = true
		return
	}
	for _, h := range hosts {
		if !h.isFinished {
			w.enter(h)
			w.fillContents()
			w.settleConditions()
			w.tryTags(book)
			h.finish()
		}
	}
	for _, h := range hosts {
		out.add(h)
	}
}

func (w *walker) walkHost(book *Playbook, h *host) {
	h.inbox = slices.DeleteFunc(slices.Clone(w.gifts), func(g *gift) bool { return !g.concerns(h) })
	w.enter(h)
	w.playbook(book)
	if w.gaveUp = h.IsSpent(); w.isCancelled() {
		return
	}
	w.Disregarding(func() {
		modules.MakeClaims(h.moduleTasks())
		w.claimInOtherSetups()
	})
	h.selectAccounts()
	w.mindClaims() // before other hosts are walked in vain
}

// isCovered reports whether a host is assumed for a group that its inventory never mentions, and would add nothing to
// a listed host that is in the same plays.
func (w *walker) isCovered(book *Playbook, assumed *host) bool {
	if !assumed.IsAssumed() || assumed.InEveryGroup || len(assumed.Class.Groups) == 0 || len(w.listed) == 0 {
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
	return slices.ContainsFunc(w.listed, func(listed *host) bool {
		for i, p := range book.plays {
			if !slices.Contains(listed.plays, i) && assumed.Selects(p.pattern) != graph.Never {
				return false
			}
		}
		return !slices.ContainsFunc(withVars, func(group string) bool { return listed.Matches(group) != graph.Always })
	})
}

// isLeftToListed reports whether a host is assumed only for groups that listed hosts join, by group_by.
func (w *walker) isLeftToListed(assumed *host) bool {
	empty := slices.DeleteFunc(slices.Clone(assumed.Class.Groups), func(group string) bool { return len(assumed.Inventory.Groups[group]) > 0 })
	isUnfilled := func(group string) bool {
		return !slices.ContainsFunc(w.peers, func(peer *host) bool { return !peer.IsAssumed() && w.isSure(peer.Matches(group)) })
	}
	return assumed.IsAssumed() && len(empty) > 0 && !slices.ContainsFunc(empty, isUnfilled)
}

// isSure reports whether a condition holds once the settings that it needs are changed.
func (w *walker) isSure(when *graph.Condition) bool {
	return w.Needs(when) != graph.Never && w.Narrowed(when) == w.Needs(when)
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
