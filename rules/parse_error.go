package rules

import (
	"golang.org/x/tools/go/analysis"

	"github.com/driftvet/driftvet/graph"
)

var parseError = New("parse-error", Error, "a file that Ansible, Terraform or CI would read cannot be parsed",
	func(pass *analysis.Pass, g *graph.Graph) {
		for _, problem := range g.Problems {
			Report(pass, Finding{
				Message: problem.Cause,
				At:      Location{Span: problem.At},
				Help:    "correct the file; until then what it defines is not checked",
			})
		}
	})
