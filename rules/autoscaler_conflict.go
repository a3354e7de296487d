package rules

import (
	"golang.org/x/tools/go/analysis"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/internal/analysis/feature"
)

var autoscalerConflict = New("autoscaler-conflict", Warning, "a resource fixes a count that an autoscaler also moves",
	func(pass *analysis.Pass, g *graph.Graph) {
		var features feature.Index
		for _, run := range g.Runs {
			fixed, scalers := sizesOf(run)
			for _, count := range fixed {
				for _, key := range count.Keys {
					for _, scaler := range scalers[key] {
						checkScaled(pass, &features, count, scaler)
					}
				}
			}
		}
	})

type ownedSize struct {
	graph.Size
	owner *graph.Owner
}

func sizesOf(run *graph.Run) (fixed []ownedSize, scalers map[string][]ownedSize) {
	scalers = map[string][]ownedSize{}
	for _, owner := range run.Owners {
		for _, size := range owner.Sizes {
			if size.Attribute != "" {
				fixed = append(fixed, ownedSize{size, owner})
				continue
			}
			for _, key := range size.Keys {
				scalers[key] = append(scalers[key], ownedSize{size, owner})
			}
		}
	}
	return fixed, scalers
}

func checkScaled(pass *analysis.Pass, features *feature.Index, count, scaler ownedSize) {
	overlap := features.Meet(count.owner, scaler.owner, count.When, scaler.When)
	if scaler.Value.IsSet() {
		switch graph.Compare(count.Value, scaler.Value) {
		case graph.Same:
			return
		case graph.Different:
		default:
			overlap = min(overlap, graph.MayOverlap)
		}
	}
	if overlap == graph.Disjoint {
		return
	}
	mover := scaler.owner.Name
	if scaler.owner == count.owner {
		mover = "its own autoscaling"
	}
	finding := Finding{
		Possible: overlap == graph.MayOverlap,
		Message:  count.owner.Name + " fixes " + count.Attribute + " and " + mover + " moves it, so each apply undoes the scaling",
		At:       Location{Span: count.At, Label: "fixed here"},
		Notes:    []string{"it runs " + count.owner.Run.Where()},
		Help:     "add " + count.Attribute + " to ignore_changes",
		Resource: count.owner.Name + "." + count.Attribute,
		// Several policies on one count are one fault with one remedy, so the autoscaler is no part of the cause.
		Owners: []*graph.Owner{count.owner},
		needs:  scaler.owner,
	}
	label := "scaled here"
	switch {
	case scaler.IsUpgrade:
		finding.Message = count.owner.Name + " pins " + count.Attribute + " and automatic upgrades move it, so each apply after one asks for the old version"
		finding.Help, label = finding.Help+", or turn the upgrades off", "upgraded here"
	case !count.Required:
		finding.Help += ", or leave it out"
	}
	if scaler.At != count.At {
		finding.Related = []Location{{Span: scaler.At, Label: label}}
	}
	finding.Related = append(finding.Related, callsBehind(count.owner, scaler.owner, nil, nil)...)
	Report(pass, finding)
}
