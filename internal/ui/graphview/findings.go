package graphview

import (
	"slices"
	"strings"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/internal/analysis/ownership"
	"github.com/driftvet/driftvet/internal/base/printable"
	"github.com/driftvet/driftvet/internal/ui/report"
	"github.com/driftvet/driftvet/rules"
)

// conflictRules report owners that undo each other's work.
var conflictRules = []string{"ownership-conflict", "purge-deletes-managed"}

type finding struct {
	Rule      string      `json:"rule"`
	Level     rules.Level `json:"level"`
	Possible  bool        `json:"possible"`
	Conflict  bool        `json:"conflict"`
	Message   string      `json:"message"`
	Help      string      `json:"help"`
	Positions []position  `json:"positions"`
}

// addFindings adds the findings that are about one of the resources. Each item of a loop gets its own.
func (d *Document) addFindings(findings []rules.Finding, index *ownership.Index, resources []*ownership.Resource) {
	indexes := map[*ownership.Resource]int{}
	for i, r := range resources {
		indexes[r.Public()] = i
	}
	for _, cause := range findings {
		seen := map[int]bool{}
		// An item with several reports is listed under the most serious.
		reports := slices.Clone(cause.Reports)
		slices.SortStableFunc(reports, func(a, b *rules.Finding) int { return rank(a) - rank(b) })
		for _, one := range append([]*rules.Finding{&cause}, reports...) {
			level := cause.Level
			// The finding's level may come from the configuration, so a report keeps its own only where that is lower.
			if len(reports) > 0 && rank(one) > max(rank(reports[0]), rank(&cause)) {
				level = one.Level
			}
			next := len(d.Findings)
			for _, claim := range claimsIn(*one) {
				i, isShown := indexes[index.Of(claim)]
				if !isShown || seen[i] {
					continue
				}
				if seen[i] = true; next == len(d.Findings) {
					d.Findings = append(d.Findings, findingOf(cause, *one, level))
				}
				d.Resources[i].Findings = append(d.Resources[i].Findings, next)
			}
		}
	}
}

func rank(f *rules.Finding) int {
	return slices.Index([]rules.Level{rules.Error, rules.Warning, rules.Note}, f.Level)
}

func findingOf(cause, one rules.Finding, level rules.Level) finding {
	return finding{
		Rule: cause.Rule, Level: level, Possible: cause.Possible, Conflict: slices.Contains(conflictRules, cause.Rule),
		Message: printable.Line(one.Message), Help: printable.Line(one.Help), Positions: report.Each(locationsOf(one), positionOf),
	}
}

func locationsOf(f rules.Finding) []graph.Span {
	spans := report.Each(append([]rules.Location{f.At}, f.Related...), func(at rules.Location) graph.Span { return at.Span })
	return slices.DeleteFunc(spans, func(at graph.Span) bool { return at.File == nil })
}

// claimsIn returns, of each owner, the claims on the resource that a finding names, or else those that it points at.
func claimsIn(f rules.Finding) []*graph.Claim {
	var claims []*graph.Claim
	locations := locationsOf(f)
	for _, owner := range f.Owners {
		var named, located []*graph.Claim
		for _, claim := range owner.Claims {
			if claim.Resource.String() == graph.Display(f.Resource) {
				named = append(named, claim)
			} else if slices.Contains(locations, claim.At) && !reachesDown(claim, f.Resource) {
				located = append(located, claim)
			}
		}
		if named == nil {
			named = located
		}
		claims = append(claims, named...)
	}
	return claims
}

// reachesDown tells a recursive claim on a folder above a path. It shows among that path's owners, and the folder itself
// is not in dispute.
func reachesDown(claim *graph.Claim, path string) bool {
	return claim.Subtree && strings.HasPrefix(graph.Display(path), claim.Resource.String()+"/")
}

// inConflict reports whether one of an owner's demands is part of a conflict over a resource.
func (d *Document) inConflict(r resource, o owner) bool {
	for _, i := range r.Findings {
		for _, c := range o.Claims {
			for _, one := range c.Demands {
				if f := d.Findings[i]; f.Conflict && slices.Contains(f.Positions, one.Position) {
					return true
				}
			}
		}
	}
	return false
}
