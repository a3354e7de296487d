package rules

import (
	"golang.org/x/tools/go/analysis"

	"github.com/driftvet/driftvet/graph"
)

// unusedIgnore is about the other rules' findings and not about the graph, so whoever applies the comments reports it.
var unusedIgnore = New("unused-ignore", Note, "an ignore comment silences nothing", func(*analysis.Pass, *graph.Graph) {})
