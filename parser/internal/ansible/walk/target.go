package walk

import (
	"cmp"
	"slices"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/parser/internal/ansible/eval"
	"github.com/driftvet/driftvet/parser/internal/ansible/inventory"
	"github.com/driftvet/driftvet/parser/internal/ansible/syntax"
	"github.com/driftvet/driftvet/parser/internal/jinja"
)

// target returns the scope of what a task acts on.
func (w *walker) target(s site, task *syntax.Task) string {
	name := jinja.Text(w.ValueOr(cmp.Or(s.options.DelegateTo, w.Overridden(s.scope, nil, "ansible_host")), ""))
	switch {
	case task.Local || inventory.IsLocalhost(name) || name == "" && w.ValueOr(w.Overridden(s.scope, s.options.Connection, "ansible_connection"), nil) == "local":
		return graph.Controller
	case name == "" || name == jinja.Text(w.host.Name()):
		return w.host.ownScope()
	}
	return name
}

func (w *walker) user(s site) string {
	become, becomeUser := w.Overridden(s.scope, s.options.Become, "ansible_become"), w.Overridden(s.scope, s.options.BecomeUser, "ansible_become_user")
	if become != nil || becomeUser != nil {
		// Become is often switched on in ansible.cfg or on the command line.
		switch jinja.BoolOf(w.ValueOr(become, true)) {
		case graph.Always:
			return jinja.Text(w.ValueOr(becomeUser, "root"))
		case graph.Never:
		default:
			return jinja.Text(jinja.Derive("become_user", w.ValueOr(become, nil), w.ValueOr(becomeUser, nil)))
		}
	}
	return jinja.Text(w.ValueOr(w.Overridden(s.scope, s.options.RemoteUser, "ansible_user"), graph.LoginUser))
}

// moveDelegated hands each delegated task to the run of the host that it acts on, if that host has one. It fails
// if that run is finished.
func moveDelegated(hosts []*host) bool {
	byClass := map[*inventory.Class]*host{}
	for _, h := range hosts {
		byClass[h.Class] = h
	}
	ownOnce := ownRunOnceTasks(hosts)
	arrivals := map[*host][]*ownedTask{}
	ranOnce := map[graph.Span]*host{}
	for _, from := range hosts {
		from.tasks = slices.DeleteFunc(from.tasks, func(task *ownedTask) bool {
			if task.Scope == "" || !isSameOnEveryHost(task) || from.Inventory == eval.NoInventory {
				return false
			}
			to := byClass[from.Inventory.ClassOf(task.Scope)]
			if to == nil || to == from {
				return false
			}
			from.sharesTasks = true
			if task.Owner.RunsOnce {
				if ranOnce[task.Owner.At] = cmp.Or(ranOnce[task.Owner.At], from); ranOnce[task.Owner.At] != from || ownOnce[taskOn{to, task.source}] {
					return false
				}
			}
			arrivals[to] = append(arrivals[to], task)
			return true
		})
	}
	for to, tasks := range arrivals {
		if to.isFinished {
			return false
		}
		to.sharesTasks = true
		for _, task := range tasks {
			task.moveTo(to)
		}
		to.tasks = append(to.tasks, tasks...)
		slices.SortStableFunc(to.tasks, func(a, b *ownedTask) int { return cmp.Compare(a.play, b.play) })
	}
	return true
}

type taskOn struct {
	host *host
	task *syntax.Task
}

// ownRunOnceTasks returns those that act on the host which runs them. Where it is open which host runs a task for all, each
// has an instance, and those do not run together.
func ownRunOnceTasks(hosts []*host) map[taskOn]bool {
	own := map[taskOn]bool{}
	for _, h := range hosts {
		for _, task := range h.tasks {
			if task.Owner.RunsOnce && (task.Scope == "" || h.Inventory != eval.NoInventory && h.Inventory.ClassOf(task.Scope) == h.Class) {
				own[taskOn{h, task.source}] = true
			}
		}
	}
	return own
}

// isSameOnEveryHost rules out symbols in a resource's key, which mean something else on another host.
func isSameOnEveryHost(task *ownedTask) bool {
	return len(task.Owner.Claims) > 0 && !slices.ContainsFunc(task.Owner.Claims, func(claim *graph.Claim) bool {
		return !graph.Known(claim.Resource.Key) || claim.Purge != nil
	})
}

func (t *ownedTask) moveTo(h *host) {
	t.Owner.Run = h.Run
	t.MoveTo(h.ownScope())
}
