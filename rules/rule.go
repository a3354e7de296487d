// Package rules holds driftvet's rules and the driver that runs any list of rules over a graph.
package rules

import (
	"strings"

	"golang.org/x/tools/go/analysis"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/internal/analysis/input"
)

// A Rule is an id and a default level around an analyzer that requires Graph.
type Rule struct {
	ID    string
	Level Level
	// OffByDefault rules run only when they are selected.
	OffByDefault bool
	// Analyzer.Doc is a one-line summary of what the rule reports.
	Analyzer *analysis.Analyzer
}

// A Level says how sure and how serious a finding is.
type Level string

// The levels. They are spelled as in SARIF.
const (
	// Error follows from the repository's own values, on a host that can exist.
	Error Level = "error"
	// Warning cannot be computed in full, or depends on something outside the repository.
	Warning Level = "warning"
	// Note is true, and often meant.
	Note Level = "note"
)

// AtLeast reports whether l is as serious as other.
func (l Level) AtLeast(other Level) bool {
	return l == other || l == Error || other == Note
}

// Graph is the analyzer that rules require. Its result is the *graph.Graph given to Run.
var Graph = input.Graph

// New returns a rule whose analyzer calls check with the graph, once the analyzers that it requires have run. Check
// reports through Report or pass.Report.
func New(id string, level Level, summary string, check func(*analysis.Pass, *graph.Graph), requires ...*analysis.Analyzer) Rule {
	// An analyzer's name is a Go identifier.
	analyzer := input.NewAnalyzer(strings.ReplaceAll(id, "-", "_"), summary, func(pass *analysis.Pass, g *graph.Graph) any {
		check(pass, g)
		return nil
	}, requires...)
	analyzer.ResultType = nil
	return Rule{ID: id, Level: level, Analyzer: analyzer}
}

func offByDefault(rule Rule) Rule {
	rule.OffByDefault = true
	return rule
}
