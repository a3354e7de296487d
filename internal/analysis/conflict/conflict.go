// Package conflict finds the claims that undo each other. One engine serves tasks, resources and both together: a
// search says which claims may meet, and the engine groups them by demand and compares the groups.
package conflict

import (
	"slices"

	"golang.org/x/tools/go/analysis"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/internal/analysis/feature"
	"github.com/driftvet/driftvet/internal/analysis/input"
	"github.com/driftvet/driftvet/internal/base/parallel"
)

// Analyzer gives a *Result.
var Analyzer = input.NewAnalyzer("conflict", "finds the claims that undo each other",
	func(_ *analysis.Pass, g *graph.Graph) *Result { return Of(g) })

// A Result is all that the searches of one graph found.
type Result struct {
	Conflicts []Conflict
	// Uncompared holds the claims at which the work on one resource went past MaxComparisons.
	Uncompared    []*graph.Claim
	SharedStates  []SharedState
	DoubleImports []DoubleImport
}

// A Conflict is a claim and those that it undoes, the surest first.
type Conflict struct {
	Claim  *graph.Claim
	Rivals []Rival
}

// A Rival is the other side of a conflict.
type Rival struct {
	*graph.Claim
	Grade Grade
	// IsUndecided tells that the two demands cannot be computed in full, and may yet be equal.
	IsUndecided bool
	// MayAgree tells that two states declare one object, and are not known to differ about it.
	MayAgree bool
	Intent   Intent
	Cause    *Cause
	order    int
}

// A Grade is how sure a conflict is.
type Grade int

// The grades, in rising order.
const (
	None Grade = iota
	Possible
	Likely
	Certain
)

// Of runs all searches.
func Of(g *graph.Graph) *Result {
	searches := []func() search{func() search { return acrossTools(g.Runs) }, func() search { return acrossRoots(g.Runs) }}
	searches = append(searches, func() search { return throughIDs(g.Runs) })
	// An include that could not be followed may run its file only once.
	mayBeIncluded := map[string]bool{}
	for _, file := range g.Code {
		if len(file.Includes) > 0 {
			mayBeIncluded[file.Path] = true
		}
	}
	for _, run := range g.Runs {
		if !run.Fragment || !mayBeIncluded[run.Entry] {
			searches = append(searches, func() search { return withinRun(run) })
		}
		if run.Tool == graph.Terraform {
			searches = append(searches, func() search { return acrossScopes(run) })
		}
	}
	all, cache, features := &Result{}, &clashCache{}, &feature.Index{}
	for _, found := range parallel.Collect(searches, func(next func() search) []Result { return []Result{next().run(cache, features)} }) {
		all.Conflicts, all.Uncompared = append(all.Conflicts, found.Conflicts...), append(all.Uncompared, found.Uncompared...)
	}
	all.Conflicts = slices.Concat(all.Conflicts, acrossPlaybooks(g), acrossHosts(g))
	all.SharedStates, all.DoubleImports = sharedStates(g.Runs), doubleImports(g.Runs)
	findCauses(all.Conflicts)
	return all
}

// A search says which claims may meet, and where.
type search struct {
	// claims are in order. A conflict belongs to the later of its two claims.
	claims []*graph.Claim
	// key is equal for claims that may be on one object.
	key func(*graph.Claim) graph.Resource
	// ceiling is the best grade that the search gives, and sameObject how surely two claims with one key do meet.
	ceiling    Grade
	sameObject func(later, earlier *graph.Claim) Grade
	// within is the run of a search that has only one.
	within *graph.Run
	// isUnordered marks owners that do not run one after the other. The first then counts as the original.
	isUnordered bool
	// spansStates marks a search in which declaring an object twice is a conflict by itself.
	spansStates bool
	// removals holds the claims that remove each resource, once they are needed.
	removals map[graph.Resource][]indexedClaim
	features *feature.Index
}

func (s search) run(cache *clashCache, features *feature.Index) (result Result) {
	s.features = features
	found := pairings{}
	for _, resource := range s.contested() {
		for aspect, groups := range resource.groups {
			p := pairer{search: &s, found: found}
			if len(groups) > 1 {
				p.pairGroups(groups, cache.among(groups))
			}
			for _, above := range resource.subtrees {
				p.pairSubtrees(above.groups[aspect], groups)
			}
			if p.uncompared != nil {
				result.Uncompared = append(result.Uncompared, p.uncompared)
			}
		}
	}
	if s.spansStates {
		s.pairDeclarations(found)
	}
	for order := 0; len(result.Conflicts) < len(found); order++ {
		if rivals := found[order]; rivals != nil {
			slices.SortFunc(rivals, s.compareRivals)
			result.Conflicts = append(result.Conflicts, Conflict{s.claims[order], rivals})
		}
	}
	if s.within != nil {
		findIntents(s.within, result.Conflicts)
	}
	return result
}

func (s search) compareRivals(a, b Rival) int {
	switch {
	case s.isUnordered:
		return a.order - b.order
	case a.Grade != b.Grade:
		return int(b.Grade - a.Grade)
	}
	return b.order - a.order
}
