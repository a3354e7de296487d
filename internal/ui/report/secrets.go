package report

import (
	"cmp"
	"slices"
	"strings"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/internal/base/secret"
)

const mask = secret.Mask

// secrets is the source text that must not be quoted, by path.
type secrets struct {
	// spans are in order, with those that meet joined.
	spans map[string][]graph.Span
	// broken holds the files that did not parse, in which anything may be secret.
	broken map[string]bool
}

func secretsOf(g *graph.Graph) secrets {
	s := secrets{spans: map[string][]graph.Span{}, broken: map[string]bool{}}
	for _, span := range slices.SortedFunc(slices.Values(g.Secrets), func(a, b graph.Span) int { return cmp.Compare(a.Start, b.Start) }) {
		if span.File == nil || span.Start >= span.End {
			continue
		}
		if known := s.spans[span.File.Path]; known != nil && span.Start <= known[len(known)-1].End {
			known[len(known)-1].End = max(known[len(known)-1].End, span.End)
		} else {
			s.spans[span.File.Path] = append(known, span)
		}
	}
	for _, problem := range g.Problems {
		if problem.At.File != nil {
			s.broken[problem.At.File.Path] = true
		}
	}
	return s
}

// within returns the secret parts of a line, in order, with those that meet joined.
func (s secrets) within(line graph.Span) []graph.Span {
	var all []graph.Span
	known := s.spans[line.File.Path]
	first, _ := slices.BinarySearchFunc(known, line.Start, func(span graph.Span, start int) int { return cmp.Compare(span.End, start) })
	for i := first; i < len(known) && known[i].Start < line.End; i++ {
		all = append(all, known[i])
	}
	for _, at := range secret.InLine(line.Text()) {
		all = append(all, graph.Span{File: line.File, Start: line.Start + at[0], End: line.Start + at[1]})
	}
	slices.SortFunc(all, func(a, b graph.Span) int { return cmp.Compare(a.Start, b.Start) })
	var parts []graph.Span
	for _, span := range all {
		span.Start, span.End = max(span.Start, line.Start), min(span.End, line.End)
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

// around returns the parts of a line before and after a name, less the signs next to it.
func around(name, line graph.Span) (parts []graph.Span) {
	const signs = " \t-:={}%"
	text := line.File.Text
	before := graph.Span{File: line.File, Start: line.Start, End: line.Start + len(strings.TrimRight(text[line.Start:name.Start], signs))}
	after := graph.Span{File: line.File, Start: line.End - len(strings.TrimLeft(text[min(name.End, line.End):line.End], signs)), End: line.End}
	// Where the name's own place is not known, its span may hold anything.
	if strings.ContainsAny(name.Text(), " \t=:") {
		return []graph.Span{line}
	}
	return slices.DeleteFunc([]graph.Span{before, after}, func(part graph.Span) bool { return part.Start >= part.End })
}
