package rules

import (
	"golang.org/x/tools/go/analysis"

	"github.com/driftvet/driftvet/graph"
)

var missingPreventDestroy = offByDefault(New("missing-prevent-destroy", Note, "a resource holds data and nothing guards it against deletion",
	func(pass *analysis.Pass, g *graph.Graph) {
		locks := locksOf(g)
		for owner := range g.Owners() {
			if owner.Store != nil && (owner.Lifecycle == nil || !owner.Lifecycle.PreventDestroy) {
				checkGuard(pass, owner, locks)
			}
		}
	}))

type lockScope struct {
	run   *graph.Run
	scope string
}

func locksOf(g *graph.Graph) map[lockScope][]*graph.Owner {
	locks := map[lockScope][]*graph.Owner{}
	for owner := range g.Owners() {
		if scope := (lockScope{owner.Run, owner.Lock}); owner.Lock != "" {
			locks[scope] = append(locks[scope], owner)
		}
	}
	return locks
}

func checkGuard(pass *analysis.Pass, owner *graph.Owner, locks map[lockScope][]*graph.Owner) {
	unguarded := owner.Store.Unguarded
	for _, scope := range owner.Store.Within {
		for _, lock := range locks[lockScope{owner.Run, scope}] {
			unguarded = graph.And(unguarded, graph.Not(lock.When))
		}
	}
	overlap := graph.Meet(owner.When, unguarded)
	if overlap == graph.Disjoint {
		return
	}
	finding := Finding{
		Possible: overlap == graph.MayOverlap,
		Message:  owner.Name + " holds data and has no deletion guard, so a plan may destroy or replace it",
		At:       Location{Span: owner.At},
		Related:  callSetting(owner, owner.Store.Guard),
		Help:     "set prevent_destroy = true in its lifecycle block",
		Resource: owner.Name,
		Owners:   []*graph.Owner{owner},
	}
	if owner.Store.Guard != "" {
		finding.Help = "turn on " + owner.Store.Guard + ", or " + finding.Help
	}
	Report(pass, finding)
}
