package report

import (
	"encoding/json"
	"io"
	"slices"
	"unicode/utf8"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/internal/base/printable"
	"github.com/driftvet/driftvet/internal/engine/check"
	"github.com/driftvet/driftvet/rules"
)

// jsonVersion rises only if a field is removed or changes its meaning. The fields are listed in docs/formats.md.
const jsonVersion = 1

type jsonReport struct {
	Version     int           `json:"version"`
	ToolVersion string        `json:"tool_version"`
	Findings    []jsonFinding `json:"findings"`
	Summary     jsonSummary   `json:"summary"`
}

type jsonSummary struct {
	Errors     int            `json:"errors"`
	Warnings   int            `json:"warnings"`
	Notes      int            `json:"notes"`
	Read       map[string]int `json:"read"`
	Unresolved map[string]int `json:"unresolved"`
	Skipped    []string       `json:"skipped"`
}

type jsonFinding struct {
	Rule        string         `json:"rule"`
	Level       rules.Level    `json:"level"`
	Possible    bool           `json:"possible"`
	Message     string         `json:"message"`
	Resource    string         `json:"resource"`
	Fingerprint string         `json:"fingerprint"`
	Location    jsonLocation   `json:"location"`
	Related     []jsonLocation `json:"related"`
	Notes       []string       `json:"notes"`
	Help        string         `json:"help"`
	Fixes       []jsonFix      `json:"fixes"`
}

type jsonSpan struct {
	Path  string `json:"path"`
	Start point  `json:"start"`
	End   point  `json:"end"`
}

type jsonLocation struct {
	jsonSpan
	Label string `json:"label"`
}

type jsonFix struct {
	Message string     `json:"message"`
	Unsafe  bool       `json:"unsafe"`
	Edits   []jsonEdit `json:"edits"`
}

type jsonEdit struct {
	jsonSpan
	NewText string `json:"new_text"`
}

// A point is a line and a column in code points, both from 1.
type point struct {
	Line   int `json:"line"`
	Column int `json:"column"`
}

func pointAt(file *graph.File, offset int) point {
	number, line := file.Line(offset)
	return point{number, 1 + utf8.RuneCountInString(file.Text[line.Start:min(offset, line.End)])}
}

func spanOf(at graph.Span) jsonSpan {
	return jsonSpan{at.File.Path, pointAt(at.File, at.Start), pointAt(at.File, max(at.Start, at.End))}
}

func writeJSON(w io.Writer, result *check.Result, options Options) error {
	levels := map[rules.Level]int{}
	for _, finding := range result.Findings {
		levels[finding.Level]++
	}
	summary := jsonSummary{levels[rules.Error], levels[rules.Warning], levels[rules.Note], map[string]int{}, map[string]int{}, nil}
	summary.Skipped = each(result.Graph.Skipped, printable.Line)
	for noun, n := range result.Graph.Read {
		summary.Read[noun] = n
	}
	for _, gap := range result.Graph.Gaps {
		summary.Unresolved[gap.Kind]++
	}
	findings := each(result.Findings, jsonFindingOf)
	return encode(w, jsonReport{jsonVersion, options.Version, findings, summary})
}

func jsonFindingOf(f rules.Finding) jsonFinding {
	locate := func(at rules.Location) jsonLocation { return jsonLocation{spanOf(at.Span), labelOf(f, at)} }
	return jsonFinding{
		Rule: f.Rule, Level: f.Level, Possible: f.Possible, Fingerprint: f.Fingerprint,
		Message: printable.Line(f.Message), Resource: printable.Line(f.Resource), Help: printable.Line(f.Help),
		Location: locate(f.At), Related: each(placed(f.Related), locate),
		Notes: each(f.Notes, printable.Line), Fixes: each(f.Fixes, jsonFixOf),
	}
}

func jsonFixOf(fix rules.Fix) jsonFix {
	if fix.Secret {
		fix.Edits = nil
	}
	edits := each(fix.Edits, func(edit rules.Edit) jsonEdit { return jsonEdit{spanOf(edit.Span), edit.NewText} })
	return jsonFix{printable.Line(fix.Message), fix.Unsafe, edits}
}

func placed(locations []rules.Location) []rules.Location {
	return slices.DeleteFunc(slices.Clone(locations), func(at rules.Location) bool { return at.File == nil })
}

// each never returns nil, which would be written as null.
func each[From, To any](items []From, convert func(From) To) []To {
	converted := make([]To, len(items))
	for i, item := range items {
		converted[i] = convert(item)
	}
	return converted
}

func encode(w io.Writer, value any) error {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	return encoder.Encode(value)
}
