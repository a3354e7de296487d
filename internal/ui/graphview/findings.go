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
	Sides     []side      `json:"sides"`
}

// A side is one party to a conflict, with only the run in which it was found.
type side struct {
	// Resource is the name that this owner uses, which for a recursion or a purge is a folder.
	Resource string `json:"resource"`
	Owner    owner  `json:"owner"`
}

// addFindings adds the findings that are about one of the resources. Each item of a loop gets its own.
func (d *Document) addFindings(resources []*ownership.Resource) {
	indexes := map[*ownership.Resource]int{}
	for i, r := range resources {
		indexes[r.Public()] = i
	}
	for _, cause := range d.result.Findings {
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
				i, isShown := indexes[d.index.Of(claim)]
				if !isShown || seen[i] {
					continue
				}
				if seen[i] = true; next == len(d.Findings) {
					d.Findings = append(d.Findings, d.finding(cause, *one, level))
				}
				d.Resources[i].Findings = append(d.Resources[i].Findings, next)
			}
		}
	}
}

func rank(f *rules.Finding) int {
	return slices.Index([]rules.Level{rules.Error, rules.Warning, rules.Note}, f.Level)
}

func (d *Document) finding(cause, one rules.Finding, level rules.Level) finding {
	f := finding{
		Rule: cause.Rule, Level: level, Possible: cause.Possible, Conflict: slices.Contains(conflictRules, cause.Rule),
		Message: printable.Line(one.Message), Help: printable.Line(one.Help), Positions: report.Each(locationsOf(one), positionOf),
		Sides: []side{},
	}
	if f.Conflict {
		f.Sides = d.sides(one)
	}
	return f
}

func (d *Document) sides(conflict rules.Finding) []side {
	sides, locations := []side{}, locationsOf(conflict)
	// Any further owners are those of the findings that were joined to this one.
	for _, party := range conflict.Owners[:min(2, len(conflict.Owners))] {
		claims := slices.DeleteFunc(slices.Clone(party.Claims), func(claim *graph.Claim) bool { return d.index.Of(claim) == nil })
		if len(claims) == 0 {
			continue
		}
		// An owner may have several resources. The one at stake is named by the finding, or else pointed at.
		named := slices.IndexFunc(claims, func(claim *graph.Claim) bool { return claim.Resource.String() == graph.Display(conflict.Resource) })
		if named < 0 {
			named = max(0, slices.IndexFunc(claims, func(claim *graph.Claim) bool { return slices.Contains(locations, claim.At) }))
		}
		atStake := d.index.Of(claims[named])
		claims = slices.DeleteFunc(claims, func(claim *graph.Claim) bool { return d.index.Of(claim) != atStake })
		sides = append(sides, side{atStake.String(), d.owner(d.index.OwnerOf(claims))})
	}
	return sides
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
