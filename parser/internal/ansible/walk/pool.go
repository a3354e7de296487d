package walk

import (
	"slices"
	"sync"

	"github.com/driftvet/driftvet/internal/base/yaml"
	"github.com/driftvet/driftvet/parser/internal/ansible/eval"
)

// A Pool holds the idle walkers. They outlive a playbook and even a project, since most of what they have cached
// holds for the next, and each result is checked before it is used. Only walks may run side by side.
type Pool struct {
	lock sync.Mutex
	idle []*walker
	// heavy holds the playbooks that need a new walker. See eval.Budget.
	heavy map[string]bool
}

// take prefers a walker that has been through the playbook before.
func (pool *Pool) take(common *eval.Shared, entry string) *walker {
	pool.lock.Lock()
	defer pool.lock.Unlock()
	var w *walker
	if len(pool.idle) == 0 || pool.heavy[entry] {
		w = newWalker(common)
	} else {
		i := max(0, slices.IndexFunc(pool.idle, func(w *walker) bool { return w.entries[entry] }))
		w = pool.idle[i]
		pool.idle = slices.Delete(pool.idle, i, i+1)
	}
	w.Acquire(common, len(w.entries) > 0)
	w.entries[entry] = true
	return w
}

func (pool *Pool) put(w *walker, entry string) {
	isHeavy := w.IsLastWalk
	w.Release()
	pool.lock.Lock()
	defer pool.lock.Unlock()
	if pool.heavy == nil {
		pool.heavy = map[string]bool{}
	}
	if pool.heavy[entry] = isHeavy; !isHeavy {
		pool.idle = append(pool.idle, w)
	}
}

func newWalker(common *eval.Shared) *walker {
	return &walker{Evaluator: eval.NewEvaluator(common), entries: map[string]bool{}}
}

// Forget drops the results of nodes that are no longer in any file, or with nil all results.
func (pool *Pool) Forget(isStale map[*yaml.Node]bool) {
	for _, w := range pool.idle {
		w.DropResults(isStale)
	}
}
