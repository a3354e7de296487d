package report

import (
	"encoding/json"
	"io"
	"maps"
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
	Tasks      jsonCoverage   `json:"tasks"`
	Blocks     jsonCoverage   `json:"resource_blocks"`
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
	Start Point  `json:"start"`
	End   Point  `json:"end"`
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

// A Point is a line and a column in code points, both from 1.
type Point struct {
	Line   int `json:"line"`
	Column int `json:"column"`
}

// PointAt returns the point of an offset.
func PointAt(file *graph.File, offset int) Point {
	number, line := file.Line(offset)
	return Point{number, 1 + utf8.RuneCountInString(file.Text[line.Start:min(offset, line.End)])}
}

func spanOf(at graph.Span) jsonSpan {
	return jsonSpan{at.File.Path, PointAt(at.File, at.Start), PointAt(at.File, max(at.Start, at.End))}
}

func writeJSON(w io.Writer, result *check.Result, options Options) error {
	g, levels := result.Graph, levelsOf(result.Findings)
	read := map[string]int{}
	maps.Copy(read, g.Read)
	unresolved := GapKinds(g.Gaps)
	if result.Undated > 0 {
		unresolved["age of a removal"] = result.Undated
	}
	summary := jsonSummary{
		levels[rules.Error], levels[rules.Warning], levels[rules.Note], read, unresolved, Each(g.Skipped, printable.Line),
		jsonCoverageOf(result.Tasks()), jsonCoverageOf(result.Blocks()),
	}
	findings := Each(result.Findings, jsonFindingOf)
	return WriteIndented(w, jsonReport{jsonVersion, options.Version, findings, summary})
}

func jsonFindingOf(f rules.Finding) jsonFinding {
	locate := func(at rules.Location) jsonLocation { return jsonLocation{spanOf(at.Span), labelOf(f, at)} }
	return jsonFinding{
		Rule: f.Rule, Level: f.Level, Possible: f.Possible, Fingerprint: f.Fingerprint,
		Message: printable.Line(f.Message), Resource: printable.Line(f.Resource), Help: printable.Line(f.Help),
		Location: locate(f.At), Related: Each(placed(f.Related), locate),
		Notes: Each(f.Notes, printable.Line), Fixes: Each(f.Fixes, jsonFixOf),
	}
}

func jsonFixOf(fix rules.Fix) jsonFix {
	if fix.Secret {
		fix.Edits = nil
	}
	edits := Each(fix.Edits, func(edit rules.Edit) jsonEdit { return jsonEdit{spanOf(edit.Span), edit.NewText} })
	return jsonFix{printable.Line(fix.Message), fix.Unsafe, edits}
}

func placed(locations []rules.Location) []rules.Location {
	return slices.DeleteFunc(slices.Clone(locations), func(at rules.Location) bool { return at.File == nil })
}

// Each converts the items. It never returns nil, which would be written as null.
func Each[From, To any](items []From, convert func(From) To) []To {
	converted := make([]To, len(items))
	for i, item := range items {
		converted[i] = convert(item)
	}
	return converted
}

// WriteIndented writes a value as JSON.
func WriteIndented(w io.Writer, value any) error {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	return encoder.Encode(value)
}
