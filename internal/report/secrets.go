package report

import (
	"cmp"
	"slices"

	"github.com/driftvet/driftvet/graph"
)

// mask stands in for a secret, as in graph.Value.String.
const mask = "(hidden)"

// secrets is the source text that must not be quoted, by path.
type secrets struct {
	spans map[string][]graph.Span // sorted by start
	// broken holds the files that did not parse, in which anything may be secret.
	broken map[string]bool
}

func secretsOf(g *graph.Graph) secrets {
	s := secrets{spans: map[string][]graph.Span{}, broken: map[string]bool{}}
	for _, span := range g.Secrets {
		if span.File != nil && span.Start < span.End {
			s.spans[span.File.Path] = append(s.spans[span.File.Path], span)
		}
	}
	for _, spans := range s.spans {
		slices.SortFunc(spans, func(a, b graph.Span) int { return cmp.Compare(a.Start, b.Start) })
	}
	for _, problem := range g.Problems {
		if problem.At.File != nil {
			s.broken[problem.At.File.Path] = true
		}
	}
	return s
}

// within returns the secret parts of a span, in order, with those that meet joined.
func (s secrets) within(at graph.Span) []graph.Span {
	var parts []graph.Span
	for _, span := range s.spans[at.File.Path] {
		span.Start, span.End = max(span.Start, at.Start), min(span.End, at.End)
		switch last := len(parts) - 1; {
		case span.Start >= span.End:
		case last >= 0 && span.Start <= parts[last].End:
			parts[last].End = max(parts[last].End, span.End)
		default:
			parts = append(parts, span)
		}
	}
	return parts
}

// touch reports whether any part of a span may be secret.
func (s secrets) touch(at graph.Span) bool {
	at.End = max(at.End, at.Start+1)
	return at.File != nil && (s.broken[at.File.Path] || len(s.within(at)) > 0)
}
