package walk

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"sync/atomic"

	"github.com/driftvet/driftvet/internal/base/parallel"
	"github.com/driftvet/driftvet/parser/internal/ansible/eval"
	"github.com/driftvet/driftvet/parser/internal/ansible/inventory"
)

// A job is the walk of one playbook, for each class of hosts in each inventory.
type job struct {
	book *Playbook
	size int
	// reusable holds the hosts that need no walk.
	reusable finishedHosts
	parts    []*part
	// owners counts those of the parts that are over.
	owners atomic.Int64
	// mustRedo is eval.Budget.MustRedo for any part.
	mustRedo atomic.Bool
}

// A part is the share of one inventory in a job. The hosts of two inventories never meet, so parts may be walked side by side.
type part struct {
	inventory *inventory.Inventory
	// isNamed tells that its runs must name the inventory, to be told from others.
	isNamed bool
	before  []*part
	exports map[*play]roleExports
	// assumed holds the identities of its assumed hosts, and hosts those that were walked. Others read them once done is closed.
	assumed map[string]bool
	hosts   []*host
	done    chan struct{}
}

// A batch is what one walker takes of a job: one part, or all.
type batch struct {
	job   *job
	parts []*part
}

// WalkAll returns the outcome of each playbook. It reuses the hosts that are left in the earlier outcome of its Key.
func (pool *Pool) WalkAll(ctx context.Context, p *eval.Shared, books []*Playbook, earlier map[string]*Outcome) ([]*Outcome, error) {
	jobs, errs := make([]*job, len(books)), make([]error, len(books))
	err := parallel.Each(ctx, books, func(i int, book *Playbook) { jobs[i], errs[i] = newJob(p, book, earlier[book.Key()]) })
	if err = errors.Join(err, cmp.Or(errs...)); err != nil {
		return nil, err
	}
	if err := parallel.Each(ctx, pool.batchesOf(jobs), func(_ int, b batch) { pool.walk(ctx, p, b) }); err != nil {
		return nil, err
	}
	outcomes := make([]*Outcome, len(jobs))
	return outcomes, parallel.Each(ctx, jobs, func(i int, j *job) {
		for j.mustRedo.Load() {
			j = j.afresh()
			pool.walk(ctx, p, batch{j, j.parts})
		}
		outcomes[i] = outcomeOf(j)
	})
}

// batchesOf goes round the jobs, so that a part seldom has to wait for the one before. It starts each round with the longest,
// so that no core is left with one at the end.
func (pool *Pool) batchesOf(jobs []*job) (batches []batch) {
	for _, j := range slices.SortedStableFunc(slices.Values(jobs), func(a, b *job) int { return b.size - a.size }) {
		each := 1
		if j.book.preview != nil || pool.isHeavy(j.book.Entry) {
			each = max(1, len(j.parts))
		}
		for parts := range slices.Chunk(j.parts, each) {
			batches = append(batches, batch{j, parts})
		}
	}
	slices.SortStableFunc(batches, func(a, b batch) int { return len(a.parts[0].before) - len(b.parts[0].before) })
	return batches
}

func newJob(p *eval.Shared, book *Playbook, earlier *Outcome) (*job, error) {
	j := &job{book: book, size: book.size()}
	if earlier != nil {
		j.reusable = earlier.hosts
	}
	if book.plays == nil {
		if book.Lone != nil || book.Fragment {
			j.add(eval.NoInventory, false)
		}
		return j, nil
	}
	inventories, isNamed, err := book.inventories(p)
	for _, inv := range inventories {
		j.add(inv, isNamed(inv))
	}
	return j, err
}

func (j *job) add(inv *inventory.Inventory, isNamed bool) {
	j.parts = append(j.parts, &part{
		inventory: inv, isNamed: isNamed, before: j.parts, exports: map[*play]roleExports{}, assumed: map[string]bool{}, done: make(chan struct{}),
	})
}

// afresh returns the job as it was before its walk, with no host to reuse.
func (j *job) afresh() *job {
	again := &job{book: j.book}
	for _, p := range j.parts {
		again.add(p.inventory, p.isNamed)
	}
	return again
}

// earlier waits for the parts before this one. They were started first, so the wait ends.
func (p *part) earlier() []*part {
	for _, other := range p.before {
		<-other.done
	}
	return p.before
}

func (pool *Pool) walk(ctx context.Context, p *eval.Shared, b batch) {
	j, isWhole := b.job, len(b.parts) == len(b.job.parts)
	if !isWhole && j.mustRedo.Load() {
		close(b.parts[0].done)
		return
	}
	w, before := pool.take(p, j.book.Entry), int(j.owners.Load())
	w.done, w.preview, w.reusable, w.owners, w.gaveUp = ctx.Done(), j.book.preview, j.reusable, before, false
	// The limits are those of a whole playbook, so a walker that has only a part leaves them to another, as a warm one does.
	w.IsWarm = w.IsWarm || !isWhole
	for _, w.part = range b.parts {
		w.walkPart(j.book)
	}
	made := w.owners - before
	if total := j.owners.Add(int64(made)); w.MustRedo || !isWhole && total > maxOwners {
		j.mustRedo.Store(true)
	}
	w.part, w.reusable, w.peers, w.gifts = nil, nil, nil, nil
	pool.put(w, j.book.Entry, made)
}
