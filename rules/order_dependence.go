package rules

import (
	"golang.org/x/tools/go/analysis"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/internal/analysis/input"
	"github.com/driftvet/driftvet/internal/analysis/order"
)

var orderDependence = New("order-dependence", Warning, "a playbook works only on a host that has run it, or an earlier version of it, before",
	func(pass *analysis.Pass, _ *graph.Graph) {
		found, revision := input.ResultOf[*order.Result](pass, order.Analyzer), input.ResultOf[*graph.Revision](pass, input.Revision)
		for _, lack := range found.Lacks {
			Report(pass, lackFinding(lack, revision))
		}
		for _, stale := range found.StaleFacts {
			Report(pass, staleFactFinding(stale))
		}
		for _, frozen := range found.Frozen {
			Report(pass, frozenFinding(frozen, revision.Name))
		}
	}, order.Analyzer, input.Revision)

func lackFinding(lack order.Lack, revision *graph.Revision) Finding {
	name := (&graph.Claim{Owner: lack.Owner, Resource: lack.Need.Resource, Hidden: lack.Need.Hidden}).Name()
	needed := name
	if lack.Need.IsFolder && !lack.Need.Hidden {
		needed = "the folder " + name
	}
	finding := Finding{
		Possible: lack.Possible,
		Message:  "this task needs " + needed + ", which only a later task makes, so it fails on a new host",
		At:       Location{Span: lack.Need.At, Label: lack.Owner.Unit},
		Related:  []Location{{Span: lack.MakerAt, Label: "made later, by " + lack.Maker.Unit}},
		Notes:    []string{"it runs " + lack.Owner.Run.Where()},
		Help:     "move the task that makes it before this one",
		Resource: name,
		Owners:   []*graph.Owner{lack.Owner, lack.Maker},
		Cause:    causeAt(lack.Maker.At),
	}
	if lack.IsGone {
		finding.Message = "this task needs " + needed + ", which no task makes any more, so it passes on old hosts and fails on a new one"
		finding.Related = []Location{{Span: lack.MakerAt, Label: "at " + revision.Name + ": made by " + lack.Maker.Unit, Revision: revision.Name}}
		finding.Help, finding.Owners = "keep a task that makes it, before this one", finding.Owners[:1]
	}
	return finding
}

func staleFactFinding(stale order.StaleFact) Finding {
	return Finding{
		Message:  "this task reads the local fact in " + stale.Writer.Name() + ", which was written after facts were gathered, so a new host gets it only on the second run",
		At:       Location{Span: stale.At, Label: stale.Reader.Unit},
		Related:  []Location{{Span: stale.Writer.At, Label: "written by " + stale.Writer.Owner.Unit}},
		Notes:    []string{"both run " + stale.Reader.Run.Where()},
		Help:     "run ansible.builtin.setup between the two; if a handler does that, flush the handlers there",
		Resource: stale.Writer.Name(),
		Owners:   []*graph.Owner{stale.Reader, stale.Writer.Owner},
		Cause:    causeAt(stale.Writer.Owner.At),
	}
}

func frozenFinding(frozen order.Frozen, revision string) Finding {
	finding := Finding{
		Message: "the version that this task installs has changed and its creates has not, so old hosts keep the old version and new hosts get the new",
		At:      Location{Span: frozen.At, Label: frozen.Owner.Unit},
		Related: []Location{{Span: frozen.Was.At, Label: "at " + revision + ": " + frozen.Was.Unit, Revision: revision}},
		Notes:   []string{"it runs " + frozen.Owner.Run.Where()},
		Help:    "let creates name a path that holds the version",
		Owners:  []*graph.Owner{frozen.Owner},
	}
	if frozen.Seed != nil {
		finding.Resource = frozen.Seed.Name()
		finding.Message = "the content of " + finding.Resource + " has changed under force: false, so old hosts keep the old text and new hosts get the new"
		finding.Help = "drop force: false, or add a task that makes the same change to the file where it exists"
	}
	return finding
}
