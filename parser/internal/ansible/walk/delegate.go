package walk

import (
	"cmp"
	"slices"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/parser/internal/ansible/eval"
	"github.com/driftvet/driftvet/parser/internal/ansible/inventory"
)

// moveDelegated hands each delegated task to the run of the host that it acts on, if that host has one. It fails
// if that run is finished.
func moveDelegated(hosts []*host) bool {
	byClass := map[*inventory.Class]*host{}
	for _, h := range hosts {
		byClass[h.Class] = h
	}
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

// isSameOnEveryHost rules out symbols in a resource's key, which mean something else on another host.
func isSameOnEveryHost(task *ownedTask) bool {
	return len(task.Owner.Claims) > 0 && !slices.ContainsFunc(task.Owner.Claims, func(claim *graph.Claim) bool {
		return !graph.Known(claim.Resource.Key) || claim.Purge != nil
	})
}

func (t *ownedTask) moveTo(h *host) {
	t.Owner.Run = h.Run
	for _, claim := range t.Owner.Claims {
		if claim.Resource.Scope == t.Scope {
			claim.Resource.Scope = h.ownScope()
		}
	}
}
