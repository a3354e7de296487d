package rules

import (
	"fmt"
	"strings"

	"golang.org/x/tools/go/analysis"

	"github.com/driftvet/driftvet/graph"
)

var orphanedResource = New("orphaned-resource", Warning, "a change leaves a resource on the hosts with no owner (needs --since)",
	func(pass *analysis.Pass, g *graph.Graph) {
		if g.Previous == nil {
			return
		}
		lines, reported := &survivors{graph: g}, map[leftover]bool{}
		certain, possible := orphansIn(g)
		for i, orphans := range [][]*graph.Claim{certain, possible} {
			for _, ofTask := range byOldTask(orphans, reported) {
				finding := orphanFinding(ofTask, lines.nearest(ofTask[0].Owner), g.Previous.Revision)
				finding.Possible = i > 0
				Report(pass, finding)
			}
		}
	})

// orphansIn returns the revision's claims that nothing looks after. The possible ones were made only if unknowns coincided.
func orphansIn(g *graph.Graph) (certain, possible []*graph.Claim) {
	dropped := droppedClaims(g)
	if len(dropped) == 0 {
		return nil, nil
	}
	g.Previous.Complete()
	heirs := heirsIn(g)
	for _, claim := range dropped {
		if heirs.lookAfter(claim) || mayBeUnseen(g, claim) {
			continue
		}
		if overlap := graph.Meet(nil, claim.When); overlap == graph.Overlaps {
			certain = append(certain, claim)
		} else if overlap == graph.MayOverlap {
			possible = append(possible, claim)
		}
	}
	return certain, possible
}

// byOldTask groups the orphans that are not yet reported, and marks them.
func byOldTask(orphans []*graph.Claim, reported map[leftover]bool) (groups [][]*graph.Claim) {
	index := map[graph.Span]int{}
	for _, claim := range orphans {
		left := leftover{claim.Resource, addedText(claim)}
		if reported[left] {
			continue
		}
		reported[left] = true
		i, ok := index[claim.Owner.At]
		if !ok {
			i, groups = len(groups), append(groups, nil)
			index[claim.Owner.At] = i
		}
		groups[i] = append(groups[i], claim)
	}
	return groups
}

// A leftover is a resource, or an entry in one. It is reported once, however many tasks made it.
type leftover struct {
	resource graph.Resource
	entry    string
}

func orphanFinding(orphans []*graph.Claim, at Location, revision string) Finding {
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
		At:       at,
		Related:  []Location{{Span: first.Owner.At, Label: "at " + revision + ": " + first.Owner.Unit, Revision: revision}},
		Notes:    []string{"at " + revision + " it ran " + whereItRuns(first.Owner.Run)},
		Help:     removalAdvice(orphans),
		Resource: first.Name(),
		Owners:   []*graph.Owner{first.Owner},
		Items:    items,
	}
	if at.Revision != "" {
		finding.Related = nil // the old task is all that is left to point at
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
