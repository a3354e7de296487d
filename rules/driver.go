package rules

import (
	"go/token"
	"slices"
	"sync"

	"golang.org/x/tools/go/analysis"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/internal/analysis/input"
	"github.com/driftvet/driftvet/internal/analysis/usage"
	"github.com/driftvet/driftvet/internal/base/parallel"
)

// driver runs analyzers over a graph. The stock drivers need Go packages on disk.
type driver struct {
	Options
	graph   *graph.Graph
	fset    *token.FileSet
	actions map[*analysis.Analyzer]*action

	// lock guards the rest, and the calls of Silenced.
	lock    sync.Mutex
	tokens  map[*graph.File]*token.File
	sources map[*token.File]*graph.File
	// installed holds the files of third-party code, once a fix has asked.
	installed map[*graph.File]bool
	usage     *usage.Index
}

// An action is the one run of an analyzer. What it reports belongs to the first rule that needs it.
type action struct {
	*driver
	rule               Rule
	isRequired         bool
	result             func() (any, error)
	findings, silenced []Finding
	// detail carries what a Diagnostic has no field for, from Report to the pass's callback.
	detail Finding
}

// actionKey finds the action in a pass's ResultOf.
var actionKey = &analysis.Analyzer{Name: "action"}

// plan appends the actions that an analyzer still needs, and then its own.
func (d *driver) plan(actions []*action, rule Rule, analyzer *analysis.Analyzer) []*action {
	if d.actions[analyzer] != nil {
		return actions
	}
	for _, required := range analyzer.Requires {
		actions = d.plan(actions, rule, required)
		d.actions[required].isRequired = true
	}
	a := &action{driver: d, rule: rule}
	a.result, d.actions[analyzer] = sync.OnceValues(func() (any, error) { return a.run(analyzer) }), a
	return append(actions, a)
}

// runSideBySide starts with the actions that others wait for.
func runSideBySide(actions []*action) {
	required := slices.DeleteFunc(slices.Clone(actions), func(a *action) bool { return !a.isRequired })
	others := slices.DeleteFunc(slices.Clone(actions), func(a *action) bool { return a.isRequired })
	parallel.All(slices.Concat(required, others), func(_ int, a *action) {
		_, _ = a.result() // RunWith reports the first error in the order of the rules
	})
}

func (a *action) run(analyzer *analysis.Analyzer) (any, error) {
	switch analyzer {
	case input.Graph:
		return a.graph, nil
	case input.Revision:
		return a.Since, nil
	}
	inputs := map[*analysis.Analyzer]any{actionKey: a}
	for _, required := range analyzer.Requires {
		result, err := a.actions[required].result()
		if err != nil {
			return nil, err
		}
		inputs[required] = result
	}
	return analyzer.Run(&analysis.Pass{Analyzer: analyzer, Fset: a.fset, ResultOf: inputs, Report: a.record})
}

// Report reports a finding as a diagnostic of the pass.
func Report(pass *analysis.Pass, finding Finding) {
	a := actionOf(pass)
	a.detail = finding
	pass.Report(a.diagnosticOf(finding))
}

func (d *driver) diagnosticOf(finding Finding) analysis.Diagnostic {
	d.lock.Lock()
	defer d.lock.Unlock()
	diagnostic := analysis.Diagnostic{Message: finding.Message, SuggestedFixes: d.suggested(finding.Fixes)}
	diagnostic.Pos, diagnostic.End = d.positions(finding.At.Span)
	for _, related := range finding.Related {
		pos, end := d.positions(related.Span)
		diagnostic.Related = append(diagnostic.Related, analysis.RelatedInformation{Pos: pos, End: end, Message: related.Label})
	}
	return diagnostic
}

// Pos returns where a span starts in the pass's file set, for analyzers that call pass.Report themselves.
func Pos(pass *analysis.Pass, span graph.Span) token.Pos {
	d := actionOf(pass).driver
	d.lock.Lock()
	defer d.lock.Unlock()
	pos, _ := d.positions(span)
	return pos
}

func actionOf(pass *analysis.Pass) *action {
	a, ok := pass.ResultOf[actionKey].(*action)
	if !ok {
		panic(input.ErrNoDriver)
	}
	return a
}

func (a *action) record(diagnostic analysis.Diagnostic) {
	d, finding := a.driver, a.detail
	a.detail = Finding{}
	d.lock.Lock()
	defer d.lock.Unlock()
	finding.Rule, finding.Message = a.rule.ID, diagnostic.Message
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
		finding.Level = a.rule.Level
	}
	switch finding = withSetup(finding); {
	case finding.At.File == nil || !isOwnCode:
	case d.Silenced != nil && d.Silenced(finding):
		a.silenced = append(a.silenced, finding)
	default:
		finding.Items = itemsOf(finding)
		a.findings = append(a.findings, finding)
	}
}

// isSilenced reports whether the running rule's finding on two claims would be left out.
func isSilenced(pass *analysis.Pass, one, other *graph.Claim) bool {
	a := actionOf(pass)
	a.lock.Lock()
	defer a.lock.Unlock()
	return a.Silenced != nil && a.Silenced(Finding{Rule: a.rule.ID, At: Location{Span: one.At}, Owners: []*graph.Owner{one.Owner, other.Owner}})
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
