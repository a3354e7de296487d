package rules

import (
	"fmt"
	"go/token"
	"slices"
	"time"

	"golang.org/x/tools/go/analysis"

	"github.com/driftvet/driftvet/graph"
)

// Run applies the rules to a graph and returns one finding per cause, ordered by file, position and rule.
// Possible findings are included and marked. The rules run side by side.
func Run(g *graph.Graph, rules []Rule) ([]Finding, error) { return RunExcept(g, rules, nil) }

// RunExcept is Run without the reports for which silenced returns true. It is asked before reports are merged, so for
// each host and loop item, and for each rival in a conflict, one at a time. Only Rule, At, Related and Owners are sure to be set.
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
		Options: options, graph: g, fset: token.NewFileSet(), actions: map[*analysis.Analyzer]*action{},
		tokens: map[*graph.File]*token.File{}, sources: map[*token.File]*graph.File{},
	}
	var first, last []*action
	for _, rule := range rules {
		if rule.ID != unusedIgnoreID {
			first = d.plan(first, rule, rule.Analyzer)
		}
	}
	if i := slices.IndexFunc(rules, func(rule Rule) bool { return rule.ID == unusedIgnoreID }); i >= 0 {
		last = d.plan(nil, rules[i], rules[i].Analyzer)
	}
	runSideBySide(first)
	runSideBySide(last)
	var findings []Finding
	for _, a := range slices.Concat(first, last) {
		if _, err := a.result(); err != nil {
			return nil, nil, fmt.Errorf("rule %s: %w", a.rule.ID, err)
		}
		findings, silenced = append(findings, a.findings...), append(silenced, a.silenced...)
	}
	return withReports(onePerSite(findings), findings), onePerSite(silenced), nil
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
