package rules

import (
	"fmt"
	"strings"

	"golang.org/x/tools/go/analysis"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/internal/analysis/change"
	"github.com/driftvet/driftvet/internal/analysis/input"
)

var orphanedResource = New("orphaned-resource", Warning, "a change leaves a resource on the hosts with no owner (needs --since)",
	func(pass *analysis.Pass, _ *graph.Graph) {
		if diff := input.ResultOf[*change.Diff](pass, change.Analyzer); diff != nil {
			for _, orphan := range diff.Orphans() {
				finding := orphanFinding(orphan.Claims, diff.Anchor(orphan.Claims[0].Owner), diff.Then.Name)
				finding.Possible = orphan.Possible
				Report(pass, finding)
			}
		}
	}, change.Analyzer)

var fateLabels = map[change.Fate]string{
	change.StillRuns: "no longer makes it", change.CutOff: "no longer leads to the task", change.Unused: "no playbook runs this any more",
	change.Gone: "the task is gone", change.Lost: "the task is gone",
}

func orphanFinding(orphans []*graph.Claim, at change.Anchor, revision string) Finding {
	first := orphans[0]
	var items, names []string
	isNamed := map[string]bool{}
	for _, claim := range orphans {
		items = append(items, claim.Name())
		if name := leftoverName(claim); !isNamed[name] {
			isNamed[name], names = true, append(names, name)
		}
	}
	if more := len(orphans) - len(names); more > 0 {
		names = append(names, fmt.Sprintf("%d more", more))
	}
	message := names[0] + " is no longer managed and nothing removes it, so it stays behind"
	if last := len(names) - 1; last > 0 {
		message = strings.Join(names[:last], ", ") + " and " + names[last] + " are no longer managed and nothing removes them, so they stay behind"
	}
	finding := Finding{
		Message:  message,
		At:       Location{Span: at.Span, Label: fateLabels[at.Fate]},
		Related:  []Location{{Span: first.Owner.At, Label: "at " + revision + ": " + first.Owner.Unit, Revision: revision}},
		Notes:    []string{"at " + revision + " it ran " + whereItRuns(first.Owner.Run)},
		Help:     removalAdvice(orphans),
		Resource: first.Name(),
		Owners:   []*graph.Owner{first.Owner},
		Items:    items,
	}
	if at.Fate == change.Lost {
		finding.At.Revision, finding.Related = revision, nil // the old task is all that is left to point at
	}
	if first.Resource.Kind == "package" {
		finding.Level = Note // it often came with the system, or another package needs it
	}
	return finding
}

// leftoverName names what a claim leaves on a host: its resource, or a part of that file.
func leftoverName(claim *graph.Claim) string {
	switch module := moduleOf(claim.Owner); {
	case claim.Edit == nil:
		return claim.Name()
	case module == "ini_file" && !claim.Owner.Args["option"].Value.IsSecret():
		option, _ := claim.Owner.Args["option"].Value.Text()
		return "option " + graph.Display(option) + " in " + claim.Name()
	case module == "blockinfile":
		return "a block in " + claim.Name()
	}
	return "a line in " + claim.Name()
}

func moduleOf(owner *graph.Owner) string { return owner.Type[strings.LastIndex(owner.Type, ".")+1:] }
