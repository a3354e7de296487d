package rules

import (
	"reflect"

	"golang.org/x/tools/go/analysis"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/internal/parallel"
)

// sweeps finds the purges and the deletes of whole folders, once for all the rules about them.
var sweeps = &analysis.Analyzer{
	Name:       "sweeps",
	Doc:        "finds the claims that delete what is in a folder",
	Requires:   []*analysis.Analyzer{Graph},
	ResultType: reflect.TypeFor[[]*graph.Claim](),
	Run: func(pass *analysis.Pass) (any, error) {
		g, ok := pass.ResultOf[Graph].(*graph.Graph)
		if !ok {
			return nil, errNoDriver
		}
		return parallel.Collect(g.Runs, sweepsIn), nil
	},
}

func sweepsIn(run *graph.Run) (found []*graph.Claim) {
	// A fragment's caller may well set the folder and the allow-list.
	if run.Fragment {
		return nil
	}
	for claim := range claimsOf(run) {
		if claim.Purge != nil || claim.Subtree && claim.Demand.Is(graph.Absent) {
			found = append(found, claim)
		}
	}
	return found
}

// newSweepRule returns a rule that judges the result of sweeps.
func newSweepRule(id string, level Level, summary string, check func(*analysis.Pass, []*graph.Claim)) Rule {
	rule := New(id, level, summary, func(pass *analysis.Pass, _ *graph.Graph) {
		claims, _ := pass.ResultOf[sweeps].([]*graph.Claim)
		check(pass, claims)
	})
	rule.Analyzer.Requires = append(rule.Analyzer.Requires, sweeps)
	return rule
}
