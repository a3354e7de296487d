package check

import (
	"slices"
	"strings"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/rules"
)

// inScope reports whether one of a finding's locations, or a step that leads to one of its owners, is in the scope.
func inScope(finding rules.Finding, scope []string) bool {
	if len(scope) == 0 {
		return true
	}
	places := []graph.Span{finding.At.Span}
	for _, related := range finding.Related {
		places = append(places, related.Span)
	}
	for _, owner := range slices.Concat(finding.Owners, finding.Instances) {
		for _, step := range owner.Chain() {
			places = append(places, step.At)
		}
	}
	return slices.ContainsFunc(scope, func(path string) bool {
		return slices.ContainsFunc(places, func(at graph.Span) bool { return at.File != nil && under(at.File.Path, path) })
	})
}

// Empty reports whether the project held nothing to check.
func (r *Result) Empty() bool {
	return len(r.Graph.Read) == 0 && len(r.Graph.Problems) == 0 && len(r.Findings) == 0
}

// Covers reports whether path is or holds something that was checked.
func (r *Result) Covers(path string) bool {
	for file := range r.Graph.Files {
		if under(file, path) {
			return true
		}
	}
	return false
}

func under(file, path string) bool {
	return path == "." || file == path || strings.HasPrefix(file, path+"/")
}
