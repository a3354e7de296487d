// Package fate tells what Terraform does to each instance of each root module, if its state is in step with an earlier
// revision and today's code is applied.
package fate

import (
	"slices"
	"sync"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/internal/analysis/input"
	"github.com/driftvet/driftvet/internal/base/parallel"
)

// Analyzer gives a *Report, which is nil if there is no revision to compare with.
var Analyzer = input.NewComparison("fate", "tells what becomes of each Terraform instance since an earlier revision", Of)

// A Report holds the runs that a change may bear on, and the objects that change their address unannounced.
type Report struct {
	Roots        []*Root
	Refactorings []*Refactoring
}

// A Root is one run of a root module in both revisions. Then or Now is nil where the run comes or goes.
type Root struct {
	Then, Now *graph.Run
	// Old and New are their replays.
	Old, New *graph.Evaluation
	Fates    []*Fate
	// StateMoves tells that the backend now looks for the state elsewhere. Fates takes it that the state is carried there.
	StateMoves bool
	// Broken is a changed file that cannot be read in one of the revisions. No instance is then known to come or go.
	Broken graph.Span

	// isOpenTofu is asked only where the two programs differ.
	isOpenTofu func() bool
	// oldNames and newNames give one name to each object that both revisions have.
	oldNames, newNames map[string]string
	// unsettled holds the blocks and calls, without keys, of which an instance comes, goes or moves.
	unsettled map[string]bool
	// was and is find a fate by its address then and now.
	was, is map[string]*Fate
	// state is the old objects after the moved blocks, and code is today's.
	state, code *layout
	instances   map[*graph.Owner]*graph.Instance
}

// Run returns today's run, or else the old one.
func (r *Root) Run() *graph.Run {
	if r.Now == nil {
		return r.Then
	}
	return r.Now
}

// An Action is what Terraform does to an instance.
type Action int

// The actions. An object that is Updated may in truth be replaced, where no record tells that an argument does so. One that
// is Forgotten leaves the state and stays.
const (
	Kept Action = iota
	Moved
	Updated
	Replaced
	Created
	Deleted
	Forgotten
	Imported
	Unknown
)

// A Sureness tells how well an action is founded.
type Sureness int

// The degrees, in rising order.
const (
	// Unsure rests on values that may or may not differ.
	Unsure Sureness = iota
	// Likely rests on a real difference, but the instance may not exist, or the difference lies in an object that it refers to.
	Likely
	Sure
)

// A Fate is what becomes of one instance, or of one call of a module that cannot be read.
type Fate struct {
	Root *Root
	// Then or Now is nil for what comes or goes.
	Then, Now *graph.Instance
	Action    Action
	Sureness  Sureness
	// IsOff tells that the repository's values give the block no instance, so the action needs other settings.
	IsOff bool
	// Arguments holds those that change, by name.
	Arguments []Argument
	// Trigger is the entry of replace_triggered_by that replaces it.
	Trigger *Fate
	// Destination is where the old object is after MovedBy, which holds the moved blocks that apply to it, and after
	// the move that Terraform makes by itself.
	Destination graph.Address
	MovedBy     []*graph.Moved
	// Removed is the block that asks for a deletion, or to forget.
	Removed *graph.Removed
	// Why completes "it is not known, since ...".
	Why string
	// Successor is the instance that stands for the old object at another address, and Predecessor is the reverse.
	Successor, Predecessor *Fate
	// isPlain tells that no other instance could be the Successor.
	isPlain bool
}

// An Argument is one that changes.
type Argument struct {
	Name     string
	Sureness Sureness
	// Replaces tells that the change replaces the object, and ReplacesSurely how well that is founded.
	Replaces       bool
	ReplacesSurely Sureness
	// After is the object whose change reaches this one through a reference, if that is the reason.
	After *Fate
}

// Instance returns today's instance, or else the old one.
func (f *Fate) Instance() *graph.Instance {
	if f.Now == nil {
		return f.Then
	}
	return f.Now
}

// HasMoved reports whether the object stays in the state under another address.
func (f *Fate) HasMoved() bool {
	return f.Then != nil && f.Now != nil && f.Then.Address.String() != f.Now.Address.String()
}

// Replacing returns the argument that most surely replaces the object, or nil.
func (f *Fate) Replacing() (best *Argument) {
	for i, argument := range f.Arguments {
		if argument.Replaces && (best == nil || argument.ReplacesSurely > best.ReplacesSurely) {
			best = &f.Arguments[i]
		}
	}
	return best
}

// Origin returns the first object in the chain of references that ends in this one's replacement.
func (f *Fate) Origin() *Fate {
	for chain := []*Fate{f}; ; chain = append(chain, f) {
		next := f.Trigger
		if argument := f.Replacing(); next == nil && argument != nil {
			next = argument.After
		}
		if next == nil || slices.Contains(chain, next) {
			return f
		}
		f = next
	}
}

// Of compares a graph with a revision, whose files must still be readable.
func Of(now *graph.Graph, then *graph.Revision) *Report {
	report := &Report{Roots: pairRoots(now, then)}
	oldFolders, newFolders := map[string]*Root{}, map[string]*Root{}
	for _, root := range slices.Backward(report.Roots) {
		root.isOpenTofu = sync.OnceValue(func() bool { return usesOpenTofu(now, root.Run()) })
		if root.nameObjects(); root.Then != nil && root.Now != nil {
			oldFolders[root.Then.Entry], newFolders[root.Now.Entry] = root, root
		}
	}
	parallel.All(report.Roots, func(_ int, root *Root) {
		root.Old = root.replay(root.Then, oldFolders, func(r *Root) map[string]string { return r.oldNames })
		root.New = root.replay(root.Now, newFolders, func(r *Root) map[string]string { return r.newNames })
		root.Broken = root.brokenFile(now, then)
		root.StateMoves = root.stateMoves()
		root.decide()
		root.propagate()
		findSuccessors(root.Fates, false)
	})
	findSuccessorsElsewhere(report.Roots)
	report.Refactorings = refactorings(report.Roots)
	return report
}
