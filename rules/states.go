package rules

import (
	"slices"

	"golang.org/x/tools/go/analysis"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/internal/analysis/conflict"
)

// reportStates reports the conflicts of ownership-conflict that lie in the states and need no claim.
func reportStates(pass *analysis.Pass, result *conflict.Result) {
	for _, shared := range result.SharedStates {
		here, other := shared.Lost.Run, shared.Other.Run
		Report(pass, Finding{
			Level:    Warning,
			At:       Location{Span: here.Backend.In, Label: "the state of " + here.Entry},
			Related:  []Location{{Span: other.Backend.In, Label: "the state of " + other.Entry}},
			Resource: "the state of " + here.Entry,
			Owners:   []*graph.Owner{shared.Lost, shared.Other},
			Message:  "the root modules " + here.Entry + " and " + other.Entry + " keep one state, so an apply of " + other.Entry + " destroys " + shared.Lost.Name,
			Help:     "give each root module a state of its own",
		})
	}
	for _, double := range result.DoubleImports {
		here, other := double.Later.Owner, double.Earlier.Owner
		if slices.ContainsFunc(result.Conflicts, func(c conflict.Conflict) bool {
			return slices.ContainsFunc(c.Rivals, func(r conflict.Rival) bool {
				return r.Grade > conflict.Possible && (c.Claim.Owner == here && r.Owner == other || c.Claim.Owner == other && r.Owner == here)
			})
		}) {
			continue
		}
		finding, rival := Finding{
			At: Location{Span: here.At},
			Related: []Location{
				{Span: other.At, Label: "the other resource"},
				{Span: double.Later.Import.At, Label: "imported here"}, {Span: double.Earlier.Import.At, Label: "and here"},
			},
			Resource: here.Name,
			Owners:   []*graph.Owner{here, other},
			Help:     "keep one resource, and take the other out of its state with a removed block",
		}, other.Name
		if here.Run != other.Run {
			finding.Level, rival = Warning, rival+" of the root module "+other.Run.Entry
		}
		finding.Message = here.Name + " imports the same id as " + rival + ", so each changes or destroys the other's object"
		Report(pass, finding)
	}
}
