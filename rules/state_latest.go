package rules

import (
	"sync"

	"golang.org/x/tools/go/analysis"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/internal/parallel"
)

var stateLatest = New("state-latest", Warning, "a task follows the newest version, so hosts drift apart",
	func(pass *analysis.Pass, g *graph.Graph) {
		sources, patterns := layouts{}, sync.OnceValue(func() map[graph.Span]bool { return statesWhere(g, graph.Latest, selectsPackages) })
		// A package's condition can be long, and slow to solve.
		for _, found := range parallel.Collect(g.Runs, upgradesIn) {
			if claim := found.claim; claim.At == claim.Owner.Args["state"].At && !patterns()[claim.At] {
				found.Fixes = sources.latestToPresent(claim.Owner)
			}
			Report(pass, found.Finding)
		}
	})

type upgrade struct {
	Finding
	claim *graph.Claim
}

func upgradesIn(run *graph.Run) (found []upgrade) {
	for claim := range claimsOf(run) {
		if claim.Aspect != graph.Version || !claim.Demand.Is(graph.Latest) {
			continue
		}
		finding, ok := about(claim, claim.When)
		if !ok {
			continue
		}
		// A test of something seen at run time delays the upgrade, but does not pin it.
		finding.Possible = finding.Possible && !claim.Owner.When.Implies(claim.When)
		name := finding.Resource
		if name == "package:*" {
			name = "every package"
		}
		finding.Message = name + " " + claim.Says + " on every run, so the result depends on the day"
		finding.Help = pinningAdvice(claim.Resource.Kind)
		found = append(found, upgrade{finding, claim})
	}
	return found
}

func pinningAdvice(kind string) string {
	switch kind {
	case graph.FileKind:
		return "set version to a tag or a commit, or update: false to clone only once"
	case "container":
		return "name the image by a version tag or a digest"
	}
	return "use state: present, with a version where it matters, and upgrade in a task tagged never or a playbook of its own"
}
