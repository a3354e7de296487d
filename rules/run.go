package rules

import (
	"errors"
	"fmt"
	"go/token"
	"strings"

	"golang.org/x/tools/go/analysis"

	"github.com/driftvet/driftvet/graph"
)

var errNoDriver = errors.New("driftvet's analyzers run only under rules.Run")

// Run applies the rules to a graph and returns one finding per cause, ordered by file, position and rule.
// Possible findings are included and marked.
func Run(g *graph.Graph, rules []Rule) ([]Finding, error) { return RunExcept(g, rules, nil) }

// RunExcept is Run without the reports for which silenced returns true. It is asked before reports are merged, so for
// each host and loop item, and for each rival in a conflict. Only Rule, At, Related and Owners are sure to be set.
func RunExcept(g *graph.Graph, rules []Rule, silenced func(Finding) bool) ([]Finding, error) {
	if err := validate(rules); err != nil {
		return nil, err
	}
	d := &driver{
		silenced: silenced,
		graph:    g,
		fset:     token.NewFileSet(),
		tokens:   map[*graph.File]*token.File{},
		sources:  map[*token.File]*graph.File{},
		results:  map[*analysis.Analyzer]any{Graph: g},
	}
	for _, rule := range rules {
		if err := d.run(rule.Analyzer, rule); err != nil {
			return nil, fmt.Errorf("rule %s: %w", rule.ID, err)
		}
	}
	return withReports(onePerCause(d.findings), d.findings), nil
}

func validate(rules []Rule) error {
	seen := map[string]bool{}
	analyzers := make([]*analysis.Analyzer, len(rules))
	for i, rule := range rules {
		if seen[rule.ID] {
			return fmt.Errorf("rule %s is listed twice", rule.ID)
		}
		seen[rule.ID] = true
		analyzers[i] = rule.Analyzer
	}
	return analysis.Validate(analyzers)
}

// analyzerName spells an id as the Go identifier that go/analysis wants.
func analyzerName(id string) string { return strings.ReplaceAll(id, "-", "_") }

// driver runs analyzers over a graph. The stock drivers need Go packages on disk.
type driver struct {
	fset     *token.FileSet
	tokens   map[*graph.File]*token.File
	sources  map[*token.File]*graph.File
	results  map[*analysis.Analyzer]any
	findings []Finding
	silenced func(Finding) bool
	graph    *graph.Graph
	// installed holds the files of third-party code, once a fix has asked.
	installed map[*graph.File]bool
	// detail carries what a Diagnostic has no field for, from Report to the pass's callback.
	detail Finding
}

// driverKey finds the driver in a pass's ResultOf.
var driverKey = &analysis.Analyzer{Name: "driver"}

func (d *driver) run(analyzer *analysis.Analyzer, rule Rule) error {
	if _, done := d.results[analyzer]; done {
		return nil
	}
	inputs := map[*analysis.Analyzer]any{driverKey: d}
	for _, required := range analyzer.Requires {
		if err := d.run(required, rule); err != nil {
			return err
		}
		inputs[required] = d.results[required]
	}
	result, err := analyzer.Run(&analysis.Pass{
		Analyzer: analyzer,
		Fset:     d.fset,
		ResultOf: inputs,
		Report:   func(diagnostic analysis.Diagnostic) { d.record(rule, diagnostic) },
	})
	d.results[analyzer] = result
	return err
}

// Report reports a finding as a diagnostic of the pass.
func Report(pass *analysis.Pass, finding Finding) {
	d := driverOf(pass)
	diagnostic := analysis.Diagnostic{Message: finding.Message, SuggestedFixes: d.suggested(finding.Fixes)}
	diagnostic.Pos, diagnostic.End = d.positions(finding.At.Span)
	for _, related := range finding.Related {
		pos, end := d.positions(related.Span)
		diagnostic.Related = append(diagnostic.Related, analysis.RelatedInformation{Pos: pos, End: end, Message: related.Label})
	}
	d.detail = finding
	pass.Report(diagnostic)
}

// Pos returns where a span starts in the pass's file set, for analyzers that call pass.Report themselves.
func Pos(pass *analysis.Pass, span graph.Span) token.Pos {
	pos, _ := driverOf(pass).positions(span)
	return pos
}

func driverOf(pass *analysis.Pass) *driver {
	d, ok := pass.ResultOf[driverKey].(*driver)
	if !ok {
		panic(errNoDriver)
	}
	return d
}

func (d *driver) record(rule Rule, diagnostic analysis.Diagnostic) {
	finding := d.detail
	d.detail = Finding{}
	finding.Rule, finding.Message = rule.ID, diagnostic.Message
	finding.At.Span = d.span(diagnostic.Pos, diagnostic.End)
	finding.Fixes = d.fixesOf(finding, diagnostic.SuggestedFixes)
	if finding.Related == nil {
		for _, related := range diagnostic.Related {
			finding.Related = append(finding.Related, Location{Span: d.span(related.Pos, related.End), Label: related.Message})
		}
	}
	isOwnCode := len(finding.Owners) == 0
	for _, owner := range finding.Owners {
		finding.Possible = finding.Possible || owner.Run.Hypothetical
		isOwnCode = isOwnCode || !owner.Installed
	}
	switch {
	case finding.Possible:
		finding.Level = Note
	case finding.Level == "":
		finding.Level = rule.Level
	}
	if finding.At.File != nil && isOwnCode && (d.silenced == nil || !d.silenced(finding)) {
		finding.Items = itemsOf(finding)
		d.findings = append(d.findings, finding)
	}
}

func (d *driver) positions(span graph.Span) (pos, end token.Pos) {
	if span.File == nil {
		return token.NoPos, token.NoPos
	}
	file := d.tokens[span.File]
	if file == nil {
		file = d.fset.AddFile(span.File.Path, -1, len(span.File.Text))
		file.SetLinesForContent([]byte(span.File.Text))
		d.tokens[span.File], d.sources[file] = file, span.File
	}
	return file.Pos(span.Start), file.Pos(span.End)
}

func (d *driver) span(pos, end token.Pos) graph.Span {
	file := d.fset.File(pos)
	if file == nil {
		return graph.Span{}
	}
	return graph.Span{File: d.sources[file], Start: file.Offset(pos), End: file.Offset(max(pos, end))}
}
