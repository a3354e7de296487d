package modules

import (
	"slices"
	"strings"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/parser/internal/pyregexp"
)

// A lineTest tells whether a line, with its ending, is one that an edit looks for.
type lineTest func(line string) pyregexp.Verdict

// A reading is one pass of an edit over part-known text. Its result counts only if no test was left in doubt.
type reading struct{ inDoubt bool }

func (r *reading) holds(verdict pyregexp.Verdict) bool {
	r.inDoubt = r.inDoubt || verdict == pyregexp.Maybe
	return verdict == pyregexp.Yes
}

// first returns the index of the first line that passes a test, or -1.
func (r *reading) first(lines []string, test lineTest) int {
	return slices.IndexFunc(lines, func(line string) bool { return r.holds(test(line)) })
}

// last returns the index of the last line that passes a test, or -1. The lines above it raise no doubt.
func (r *reading) last(lines []string, test lineTest) int {
	for i, line := range slices.Backward(lines) {
		if r.holds(test(line)) {
			return i
		}
	}
	return -1
}

// isOpen reports whether a line is only symbols and blanks, and so may stand for any lines.
func isOpen(line string) bool {
	if graph.Known(line) {
		return false
	}
	for piece, variability := range graph.Pieces(line) {
		if variability == graph.Constant && strings.TrimSpace(piece) != "" {
			return false
		}
	}
	return true
}

func matching(pattern *pyregexp.Pattern) lineTest {
	return func(line string) pyregexp.Verdict {
		if isOpen(line) {
			return pyregexp.Maybe
		}
		return pattern.Search(line)
	}
}

// sameText compares two lines or values.
func sameText(a, b string) pyregexp.Verdict {
	switch {
	case a == b:
		return pyregexp.Yes
	case graph.Known(a) && graph.Known(b):
		return pyregexp.No
	case isOpen(a) || isOpen(b) || graph.Compare(graph.Text(a), graph.Text(b)) == graph.Undecided:
		return pyregexp.Maybe
	}
	return pyregexp.No
}

// quoted returns a pattern for literal text, whose symbols stay as they are.
func quoted(text string) string { return graph.MapKnown(text, pyregexp.Escape) }

var lineFeeds = strings.NewReplacer("\r\n", "\n", "\r", "\n")

// asPythonReads gives an edit the text with every line end as a line feed. The file keeps its own unless it is changed.
func asPythonReads(apply func(string) (string, bool)) func(string) (string, bool) {
	return func(text string) (string, bool) {
		if !strings.Contains(text, "\r") {
			return apply(text)
		}
		read := lineFeeds.Replace(text)
		after, ok := apply(read)
		if after == read {
			return text, ok
		}
		return after, ok
	}
}

// splitLines returns lines with their line feeds.
func splitLines(text string) []string {
	lines := strings.SplitAfter(text, "\n")
	if last := len(lines) - 1; lines[last] == "" {
		return lines[:last]
	}
	return lines
}

// ended returns text with a final line feed.
func ended(text string) string {
	if strings.HasSuffix(text, "\n") {
		return text
	}
	return text + "\n"
}
