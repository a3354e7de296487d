package walk

import (
	"slices"
	"sync"

	"github.com/driftvet/driftvet/parser/internal/ansible/eval"
)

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

func (pool *Pool) put(w *walker, entry string, owners int) {
	isHeavy, cache := w.IsLastWalk, w.Cache
	w.Release()
	pool.lock.Lock()
	defer pool.lock.Unlock()
	pool.owners += owners
	if pool.heavy == nil {
		pool.heavy = map[string]bool{}
	}
	if pool.heavy[entry] = isHeavy; !isHeavy {
		pool.idle = append(pool.idle, idleWalker{w, cache})
	}
}

func (pool *Pool) isHeavy(entry string) bool {
	pool.lock.Lock()
	defer pool.lock.Unlock()
	return pool.heavy[entry]
}

// newWalker returns one that is acquired.
func newWalker(common *eval.Shared) *walker {
	w := &walker{Evaluator: eval.NewEvaluator(), entries: map[string]bool{}}
	w.Acquire(common, eval.NewCache(), false)
	return w
}
