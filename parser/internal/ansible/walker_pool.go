package ansible

import (
	"maps"
	"slices"
	"sync"

	"github.com/driftvet/driftvet/internal/yaml"
	"github.com/driftvet/driftvet/parser/internal/jinja"
)

// A walkerPool holds the idle walkers. They outlive a playbook and even a project, since most of what they remember
// holds for the next, and each result is checked before it is used. Only take and put may run side by side.
type walkerPool struct {
	lock sync.Mutex
	idle []*walker
	// heavy holds the playbooks that need a new walker. See budget.
	heavy map[string]bool
}

// take prefers a walker that has been through the playbook before.
func (pool *walkerPool) take(p *project, entry string) *walker {
	pool.lock.Lock()
	defer pool.lock.Unlock()
	if len(pool.idle) == 0 || pool.heavy[entry] {
		w := p.newWalker()
		w.entry, w.entries[entry] = entry, true
		return w
	}
	i := max(0, slices.IndexFunc(pool.idle, func(w *walker) bool { return w.entries[entry] }))
	w := pool.idle[i]
	pool.idle = slices.Delete(pool.idle, i, i+1)
	w.entry, w.budget = entry, budget{isWarm: true}
	if w.entries[entry] = true; w.project != p {
		w.project = p
		for name, v := range w.known {
			v.extra = p.extraVars.Defs[name]
		}
	}
	return w
}

func (pool *walkerPool) put(w *walker) {
	pool.lock.Lock()
	defer pool.lock.Unlock()
	if pool.heavy == nil {
		pool.heavy = map[string]bool{}
	}
	if pool.heavy[w.entry] = w.isLastWalk; !w.isLastWalk {
		pool.idle = append(pool.idle, w)
	}
}

func (p *project) newWalker() *walker {
	return &walker{arguments: map[argumentsKey]*arguments{}, entries: map[string]bool{}, evaluator: &evaluator{
		project: p, results: map[*yaml.Node]*result{}, variants: map[variantKey]*result{}, known: map[string]*variable{},
		proxies: map[string]*jinja.Unknown{},
	}}
}

// forget drops the results of nodes that are no longer in any file.
func (pool *walkerPool) forget(isStale map[*yaml.Node]bool) {
	for _, w := range pool.idle {
		for node := range isStale {
			delete(w.results, node)
		}
		maps.DeleteFunc(w.variants, func(key variantKey, _ *result) bool { return isStale[key.node] })
	}
}

// loadsPerSweep says how often the walkers forget their results. One that still holds keeps alive the host that it was
// first computed for, so in an editor old hosts would pile up.
const loadsPerSweep = 8

func (pool *walkerPool) sweep() {
	for _, w := range pool.idle {
		clear(w.results)
		clear(w.variants)
		clear(w.arguments)
	}
}
