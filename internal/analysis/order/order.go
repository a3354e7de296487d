// Package order finds what works only on a host that has run the playbook, or an earlier version of it, before.
package order

import (
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/internal/analysis/change"
	"github.com/driftvet/driftvet/internal/analysis/input"
	"github.com/driftvet/driftvet/internal/base/parallel"
)

// Analyzer gives a *Result.
var Analyzer = input.NewAnalyzer("order", "finds what works only on a host that has been through an earlier run",
	func(pass *analysis.Pass, g *graph.Graph) *Result {
		runs, others := slices.DeleteFunc(slices.Clone(g.Runs), isPartial), &elsewhere{runs: g.Runs}
		result := &Result{
			Lacks: parallel.Collect(runs, func(run *graph.Run) []Lack {
				here := supplyOf(run)
				return lacksIn(here, here, others)
			}),
			StaleFacts: parallel.Collect(runs, func(run *graph.Run) []StaleFact { return staleFactsIn(g, run) }),
		}
		if diff := input.ResultOf[*change.Diff](pass, change.Analyzer); diff != nil {
			result.compare(diff, runs, others)
		}
		return result
	}, change.Analyzer)

// A Result holds all the ways in which new and old hosts part.
type Result struct {
	Lacks      []Lack
	StaleFacts []StaleFact
	Frozen     []Frozen
}

// A Lack is something that a task needs and a new host does not have by then.
type Lack struct {
	Owner *graph.Owner
	Need  graph.Thing
	// Maker is the later task that makes it, or with IsGone the one that did so in the revision.
	Maker   *graph.Owner
	MakerAt graph.Span
	IsGone  bool
	// Possible tells that the two tasks meet only if unknowns coincide.
	Possible bool
}

// isPartial reports whether a run is not one that a new host starts with.
func isPartial(run *graph.Run) bool {
	return run.Tool != graph.Ansible || run.Fragment || run.Invocation != nil && len(run.Invocation.Tags)+len(run.Invocation.SkipTags) > 0
}

// lacksIn returns the needs of a run that only its own later tasks meet, or else only those of an earlier revision.
func lacksIn(here, from *supply, others *elsewhere) (lacks []Lack) {
	for i, owner := range here.run.Owners {
		if owner.AfterGap {
			break
		}
		if owner.Footing == nil || owner.MayFail || owner.InOthersSetup || !applies(owner) {
			continue
		}
		for _, need := range owner.Footing.Needs {
			makers := from.makersOf(need)
			if len(makers) == 0 || here == from && makers[len(makers)-1].index <= i || !IsMissingAtFirst(need) {
				continue
			}
			lack, when := Lack{Owner: owner, Need: need, IsGone: here != from}, onNewHost(owner, need.When)
			if !lack.IsGone {
				later, _ := slices.BinarySearchFunc(makers, i+1, func(m maker, index int) int { return m.index - index })
				makers = makers[later:]
			} else if len(here.makersOf(need)) > 0 {
				continue
			}
			if lack.pick(makers, when) && !here.mayProvide(i, need, when) && !others.mayProvide(lack) {
				lacks = append(lacks, lack)
			}
		}
	}
	return lacks
}

var noFailure = graph.Symbol(graph.Observed, graph.NoFailure)

func applies(owner *graph.Owner) bool {
	isDoubted := owner.When.Tests(func(subject string) bool { return subject == noFailure })
	return owner.FirstRun != graph.Never && !isDoubted && owner.CheckMode.WhenIs("true") == graph.Never
}

// onNewHost returns an owner's condition where the tasks that settle report their change.
func onNewHost(owner *graph.Owner, also *graph.Condition) *graph.Condition {
	when := graph.And(owner.FirstRun, also)
	if owner.FirstRun == owner.When {
		return when
	}
	unsettled := owner.When.Subjects()
	for _, subject := range when.Subjects() {
		if !graph.Known(subject) && strings.HasSuffix(graph.NameOf(subject), ".changed") && !slices.Contains(unsettled, subject) {
			when = when.Assuming(subject, true)
		}
	}
	return when
}

// pick takes the maker that most surely runs with the task. What the task's condition observes may be this very thing.
func (l *Lack) pick(makers []maker, when *graph.Condition) bool {
	if l.Owner.Meets(when) == graph.Disjoint || when.NeedsObserved(func(subject string) bool { return subject == graph.CheckMode }) {
		return false
	}
	for _, m := range makers {
		setup := l.Owner.Setup.With(m.owner.Setup)
		there, made := when.In(setup), m.when.In(setup)
		if m.owner.At == l.Owner.At && !m.isExact || m.owner.InOthersSetup || there.Excludes(made) || l.IsGone && len(setup) > len(l.Owner.Setup) {
			continue
		}
		isSure := l.Owner.Meets(when) == graph.Overlaps && len(setup) == len(l.Owner.Setup) &&
			(there.Implies(made) || made.Variability() > graph.Input || graph.Meet(there, made) == graph.Overlaps)
		// A folder near the root is often a mount or comes with the image, and making one inside it tells nothing of that.
		const nearRoot = 2
		isSure = isSure && (m.isExact || strings.Count(l.Need.Resource.Key, "/") > nearRoot)
		if l.Maker == nil || isSure {
			l.Maker, l.MakerAt, l.Possible = m.owner, m.at, !isSure
		}
		if isSure {
			break
		}
	}
	return l.Maker != nil
}
