package rules

import (
	"fmt"
	"go/token"
	"time"

	"golang.org/x/tools/go/analysis"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/internal/analysis/input"
	"github.com/driftvet/driftvet/internal/analysis/usage"
)

// Run applies the rules to a graph and returns one finding per cause, ordered by file, position and rule.
// Possible findings are included and marked.
func Run(g *graph.Graph, rules []Rule) ([]Finding, error) { return RunExcept(g, rules, nil) }

// RunExcept is Run without the reports for which silenced returns true. It is asked before reports are merged, so for
// each host and loop item, and for each rival in a conflict. Only Rule, At, Related and Owners are sure to be set.
func RunExcept(g *graph.Graph, rules []Rule, silenced func(Finding) bool) ([]Finding, error) {
	parts, _, err := RunWith(g, rules, Options{Silenced: silenced})
	return Join(parts), err
}

// Options are what the driftvet command knows besides the graph.
type Options struct {
	// Since is the revision to compare with, if any.
	Since *graph.Revision
	// Silenced is that of RunExcept.
	Silenced func(Finding) bool
	// WrittenAt returns when a task was last edited, if that can be told.
	WrittenAt func(*graph.Owner) (time.Time, bool)
	// UnusedComments returns the ignore comments that have silenced nothing. It is asked after the other rules have run.
	UnusedComments func() []Comment
}

// RunWith is Run with options, up to the last step: it returns the parts for Join, and those that were silenced.
func RunWith(g *graph.Graph, rules []Rule, options Options) (parts, silenced []Finding, err error) {
	if err := validate(rules); err != nil {
		return nil, nil, err
	}
	d := &driver{
		Options: options,
		graph:   g,
		fset:    token.NewFileSet(),
		tokens:  map[*graph.File]*token.File{},
		sources: map[*token.File]*graph.File{},
		results: map[*analysis.Analyzer]any{Graph: g, input.Revision: options.Since},
	}
	for _, isLast := range []bool{false, true} {
		for _, d.rule = range rules {
			if isLast != (d.rule.ID == unusedIgnoreID) {
				continue
			}
			if err := d.run(d.rule.Analyzer); err != nil {
				return nil, nil, fmt.Errorf("rule %s: %w", d.rule.ID, err)
			}
		}
	}
	return withReports(onePerSite(d.findings), d.findings), onePerSite(d.silenced), nil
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

// driver runs analyzers over a graph. The stock drivers need Go packages on disk.
type driver struct {
	Options
	// rule is the one that is running.
	rule               Rule
	fset               *token.FileSet
	tokens             map[*graph.File]*token.File
	sources            map[*token.File]*graph.File
	results            map[*analysis.Analyzer]any
	findings, silenced []Finding
	graph              *graph.Graph
	// installed holds the files of third-party code, once a fix has asked.
	installed map[*graph.File]bool
	usage     *usage.Index
	// detail carries what a Diagnostic has no field for, from Report to the pass's callback.
	detail Finding
}

// driverKey finds the driver in a pass's ResultOf.
var driverKey = &analysis.Analyzer{Name: "driver"}

func (d *driver) run(analyzer *analysis.Analyzer) error {
	if _, done := d.results[analyzer]; done {
		return nil
	}
	inputs := map[*analysis.Analyzer]any{driverKey: d}
	for _, required := range analyzer.Requires {
		if err := d.run(required); err != nil {
			return err
		}
		inputs[required] = d.results[required]
	}
	result, err := analyzer.Run(&analysis.Pass{
		Analyzer: analyzer,
		Fset:     d.fset,
		ResultOf: inputs,
		Report:   d.record,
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
		panic(input.ErrNoDriver)
	}
	return d
}

func (d *driver) record(diagnostic analysis.Diagnostic) {
	finding := d.detail
	d.detail = Finding{}
	finding.Rule, finding.Message = d.rule.ID, diagnostic.Message
	finding.At.Span = d.span(diagnostic.Pos, diagnostic.End)
	finding.Fixes = d.fixesOf(finding, diagnostic.SuggestedFixes)
	if finding.Related == nil {
		for _, related := range diagnostic.Related {
			finding.Related = append(finding.Related, Location{Span: d.span(related.Pos, related.End), Label: related.Message})
		}
	}
	finding.Related = append(finding.Related, callBehindArgument(finding)...)
	d.weighByRealRuns(&finding)
	isOwnCode := len(finding.Owners) == 0
	for _, owner := range finding.Owners {
		finding.Possible = finding.Possible || owner.Run.Hypothetical
		isOwnCode = isOwnCode || !owner.Installed
	}
	switch {
	case finding.Possible:
		finding.Level = Note
	case finding.Level == "":
		finding.Level = d.rule.Level
	}
	switch finding = withSetup(finding); {
	case finding.At.File == nil || !isOwnCode:
	case d.Silenced != nil && d.Silenced(finding):
		d.silenced = append(d.silenced, finding)
	default:
		finding.Items = itemsOf(finding)
		d.findings = append(d.findings, finding)
	}
}

// isSilenced reports whether the running rule's finding on two claims would be left out.
func isSilenced(pass *analysis.Pass, a, b *graph.Claim) bool {
	d := driverOf(pass)
	return d.Silenced != nil && d.Silenced(Finding{Rule: d.rule.ID, At: Location{Span: a.At}, Owners: []*graph.Owner{a.Owner, b.Owner}})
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
