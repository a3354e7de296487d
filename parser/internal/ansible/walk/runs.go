package walk

import (
	"cmp"
	"path"
	"slices"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/parser/internal/ansible/eval"
	"github.com/driftvet/driftvet/parser/internal/ansible/inventory"
	"github.com/driftvet/driftvet/parser/internal/ansible/modules"
	"github.com/driftvet/driftvet/parser/internal/ansible/settings"
)

var noClass = &inventory.Class{}

// walkPart starts again with finer classes for as long as one of them overlooks what makes a difference.
func (w *walker) walkPart(book *Playbook) {
	defer close(w.part.done)
	for inv, owners := w.part.inventory, w.owners; ; {
		difference := w.Minding(func() { w.walkInventory(book, inv) })
		if difference == nil {
			return
		}
		inv, w.part.hosts, w.owners = inv.TellingApartBy(*difference), nil, owners
	}
}

func (w *walker) walkInventory(book *Playbook, inv *inventory.Inventory) {
	hosts := w.hosts(book, inv)
	if book.preview != nil {
		isShown := slices.ContainsFunc(w.part.earlier(), func(p *part) bool { return len(p.hosts) > 0 })
		if i := slices.IndexFunc(hosts, func(h *host) bool { return h.Run.Target == book.preview.target }); i >= 0 && !isShown {
			w.walkHosts(book, hosts[i:i+1])
		}
		return
	}
	w.walkHosts(book, hosts)
	if w.Possible && !book.Fragment && inv.Assumed {
		w.walkHosts(book, inSeveralGroups(slices.DeleteFunc(hosts, w.isRepeat), inv))
	}
}

func (w *walker) hosts(book *Playbook, inv *inventory.Inventory) []*host {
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
		if w.part.isNamed && !inv.Assumed {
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

// walkHosts walks the hosts of one inventory, which meet where one delegates to another.
func (w *walker) walkHosts(book *Playbook, candidates []*host) {
	w.peers, w.gifts = nil, nil
	for _, h := range candidates {
		if w.gaveUp || w.isNeedless(book, h) {
			continue
		}
		if h = cmp.Or(w.reusable[h.key()], h); !h.isFinished {
			w.walkHost(book, h)
		}
		w.peers = append(w.peers, h)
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
	w.part.hosts = append(w.part.hosts, hosts...)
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

func (h *host) moduleTasks() []*modules.Task {
	tasks := make([]*modules.Task, 0, len(h.tasks))
	for _, task := range h.tasks {
		if !task.Owner.Unmodelled {
			tasks = append(tasks, &task.Task)
		}
	}
	return tasks
}
