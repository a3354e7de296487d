package sarif

import (
	"cmp"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"unicode/utf16"

	gosarif "github.com/owenrumney/go-sarif/v2/sarif"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/internal/base/printable"
	"github.com/driftvet/driftvet/rules"
)

const (
	// fingerprintKey is not primaryLocationLineHash, which GitHub's upload step computes and would warn about.
	fingerprintKey = "driftvet/v1"
	// maxRelated stays within the locations that GitHub keeps for one result.
	maxRelated = 99
	maxFlows   = 2
)

// In a message, braces make placeholders and brackets make links (SARIF 2.1.0, sections 3.11.5 and 3.11.6).
var messageSyntax = strings.NewReplacer(`{`, `{{`, `}`, `}}`, `[`, `\[`, `]`, `\]`, `\`, `\\`)

func escape(text string) string { return messageSyntax.Replace(printable.Line(text)) }

func resultOf(f rules.Finding) *gosarif.Result {
	related := distinct(f.Related)
	result := gosarif.NewRuleResult(f.Rule).WithMessage(gosarif.NewTextMessage(messageOf(f, related)))
	result.WithLevel(string(cmp.Or(f.Level, rules.Warning)))
	result.Locations = []*gosarif.Location{locationOf(f.At.Span, f.At.Label)}
	for i, at := range related {
		result.RelatedLocations = append(result.RelatedLocations, locationOf(at.Span, at.Label).WithId(i+1))
	}
	for _, owner := range f.Owners[:min(len(f.Owners), maxFlows)] {
		// A viewer would trace the way to an earlier revision's task through today's lines.
		isOld := slices.ContainsFunc(related, func(at rules.Location) bool { return at.Revision != "" && at.Span == owner.At })
		if owner.Via != nil && owner.At.File != nil && !isOld {
			result.CodeFlows = append(result.CodeFlows, flowOf(owner))
		}
	}
	result.Fixes = fixesOf(f)
	if f.Fingerprint != "" {
		result.PartialFingerprints = map[string]any{fingerprintKey: f.Fingerprint}
	}
	return result
}

func distinct(locations []rules.Location) []rules.Location {
	var kept []rules.Location
	for _, at := range locations {
		same := func(other rules.Location) bool { return other.Span == at.Span && other.Label == at.Label }
		if at.File != nil && len(kept) < maxRelated && !slices.ContainsFunc(kept, same) {
			kept = append(kept, at)
		}
	}
	return kept
}

// messageOf links every related location, since GitHub shows no others.
func messageOf(f rules.Finding, related []rules.Location) string {
	lines := []string{escape(f.Message)}
	if f.Possible {
		lines[0] = "possible: " + lines[0]
	}
	var links []string
	for i, at := range related {
		links = append(links, fmt.Sprintf("[%s](%d)", escape(cmp.Or(at.Label, at.File.Path)), i+1))
	}
	if links != nil {
		lines = append(lines, "see "+strings.Join(links, ", "))
	}
	for _, note := range f.Notes {
		lines = append(lines, escape(note))
	}
	if f.Help != "" {
		lines = append(lines, "help: "+escape(f.Help))
	}
	return strings.Join(lines, "\n")
}

// flowOf returns the way from the playbook or root module to the owner.
func flowOf(owner *graph.Owner) *gosarif.CodeFlow {
	name := cmp.Or(owner.Name, owner.Type)
	thread := &gosarif.ThreadFlow{}
	for _, step := range append(owner.Chain(), &graph.Step{Name: name, At: owner.At}) {
		if step.At.File != nil {
			thread.Locations = append(thread.Locations, &gosarif.ThreadFlowLocation{Location: locationOf(step.At, step.String())})
		}
	}
	return &gosarif.CodeFlow{
		Message:     gosarif.NewTextMessage(escape("how " + cmp.Or(owner.Unit, name) + " is reached")),
		ThreadFlows: []*gosarif.ThreadFlow{thread},
	}
}

func locationOf(at graph.Span, label string) *gosarif.Location {
	// A colon in the first segment would read as a scheme.
	uri := strings.ReplaceAll((&url.URL{Path: at.File.Path}).EscapedPath(), ":", "%3A")
	location := gosarif.NewLocationWithPhysicalLocation(&gosarif.PhysicalLocation{
		ArtifactLocation: &gosarif.ArtifactLocation{URI: &uri, URIBaseId: new("%SRCROOT%")},
		Region:           regionOf(at),
	})
	if label != "" {
		location.Message = gosarif.NewTextMessage(escape(label))
	}
	return location
}

// regionOf keeps to a span's first line, because a pull request shows an alert only if all its lines are in the diff.
func regionOf(at graph.Span) *gosarif.Region {
	number, line := at.File.Line(at.Start)
	column := func(offset int) int {
		units := 1
		for _, r := range at.File.Text[line.Start:min(offset, line.End)] {
			units += utf16.RuneLen(r)
		}
		return units
	}
	return gosarif.NewSimpleRegion(number, number).
		WithStartColumn(column(at.Start)).
		WithEndColumn(column(max(at.Start, at.End)))
}
