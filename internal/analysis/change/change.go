// Package change compares a graph with that of an earlier revision. Identity is the one way in which a task or a block
// is told again in another state, be that a revision, a baseline, an editor's buffer or the record of a real run.
package change

import (
	"maps"
	"slices"
	"sync"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/internal/analysis/input"
	"github.com/driftvet/driftvet/internal/base/parallel"
)

// Analyzer gives a *Diff, which is nil if there is no revision to compare with.
var Analyzer = input.NewComparison("change", "compares the graph with that of an earlier revision", Compare)

// A Diff answers questions about a change. Most changes raise none, so it indexes the graphs only when asked. Several
// rules ask for Novelty at once. All else is for one goroutine.
type Diff struct {
	Now  *graph.Graph
	Then *graph.Revision

	oldTasks func() *Index
	isOld    parallel.Memo[graph.Span, bool]
	// claims holds the revision's claims by entry point and key.
	claims parallel.Memo[string, map[string][]*graph.Claim]
	// played holds what playbooks reach now, and idle what only roles and task files by themselves do.
	played, idle *positions
	// next is set once something is found to be dropped.
	next *successors

	editsOf      parallel.Memo[string, []*edit]
	changedFiles func() []string
	// definitions holds, by name, the edited lines that define a variable.
	definitions func() map[string][]editedLine
}

// Compare returns the Diff of two graphs.
func Compare(now *graph.Graph, then *graph.Revision) *Diff {
	d := &Diff{Now: now, Then: then}
	d.oldTasks = sync.OnceValue(func() *Index { return NewIndex(then.Runs, func(*graph.Run) bool { return true }) })
	d.changedFiles = sync.OnceValue(func() []string { return slices.Sorted(maps.Keys(then.Changed)) })
	d.definitions = sync.OnceValue(d.findDefinitions)
	return d
}

// A Novelty tells how much of a claim came with the change.
type Novelty int

// The novelties, in rising order.
const (
	Unchanged Novelty = iota
	// Reached is an old task or block that makes this claim only now, through a variable or a new include.
	Reached
	Written
)

// Novelty accepts a nil Diff, to which all is unchanged.
func (d *Diff) Novelty(claim *graph.Claim) Novelty {
	if d == nil || slices.Contains(d.Then.Runs, claim.Owner.Run) {
		return Unchanged
	}
	if !d.existed(claim.Owner) {
		return Written
	}
	if slices.ContainsFunc(d.claimsThrough(claim.Owner.Run.Entry)[claim.Resource.Key], func(old *graph.Claim) bool {
		return old.Says == claim.Says && old.Owner.Body.Text() == claim.Owner.Body.Text()
	}) {
		return Unchanged
	}
	return Reached
}

// existed reports whether the revision has a task or block with this name and text, in any file.
func (d *Diff) existed(owner *graph.Owner) bool {
	return d.isOld.Get(owner.At, func() bool {
		id := IdentityOf(owner)
		return slices.ContainsFunc(d.oldTasks().byText[id.Text], func(old *Task) bool { return old.Name == id.Name })
	})
}

func (d *Diff) claimsThrough(entry string) map[string][]*graph.Claim {
	return d.claims.Get(entry, func() map[string][]*graph.Claim {
		byKey := map[string][]*graph.Claim{}
		for _, run := range d.Then.Runs {
			if run.Entry == entry {
				for old := range run.Claims() {
					byKey[old.Resource.Key] = append(byKey[old.Resource.Key], old)
				}
			}
		}
		return byKey
	})
}
