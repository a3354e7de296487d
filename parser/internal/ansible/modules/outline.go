package modules

import (
	"slices"
	"strings"
	"unicode"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/internal/base/lazy"
	"github.com/driftvet/driftvet/internal/base/parallel"
	"github.com/driftvet/driftvet/parser/internal/pyregexp"
)

// outlineContents tells which lines a part-known content can hold, where an edit meets it.
func outlineContents(task *Task, writers map[graph.Resource][]*graph.Claim) {
	for _, claim := range task.Owner.Claims {
		if claim.Aspect != graph.Content || isEdit(claim) || !slices.ContainsFunc(writers[claim.Object()], isEdit) {
			continue
		}
		linesOf, known := task.Files.Outliner(), &parallel.Memo[string, []string]{}
		claim.Outline = func(content string) []string {
			return known.Get(content, func() []string { return linesOf(lineFeeds.Replace(content)) })
		}
	}
}

// needing returns the test for an edit that leaves a file alone only if it has some line.
func needing(isLine lineTest) func(string, []string) bool {
	return func(_ string, outline []string) bool {
		return !slices.ContainsFunc(outline, func(line string) bool { return isLine(line+"\n") != pyregexp.No })
	}
}

// needingMarker is needing for a line that marks a task's own text. No value holds it, unless it is read while running,
// perhaps from this very file, or the text around the value spells a part of it.
func needingMarker(marker string) func(string, []string) bool {
	return needing(func(line string) pyregexp.Verdict {
		isSpelled := strings.ContainsFunc(graph.ReplaceSymbols(line, ""), unicode.IsLetter)
		if !graph.Known(line) && !isSpelled && graph.Known(marker) && (!isOpen(line) || graph.VariabilityOf(line) == graph.Input) {
			return pyregexp.No
		}
		return printing(marker)(line)
	})
}

var (
	// oneWord matches the names of symbols that hold no blank: addresses and the names of hosts and devices.
	oneWord = lazy.Regexp(`(?:(?:^|[._])(?:hostname|hostname_short|fqdn|nodename|address|ansible_host)|` +
		`(?:addresses|interfaces|nameservers|play_hosts|play_hosts_all|^groups\.[\w-]+)(?:\|(?:sort|unique|list))*\[\])$`)
	bareValue  = lazy.Regexp(`^[\w.\[\]]+$`)
	serialized = lazy.Regexp(`(?:^|\|)to_(?:nice_)?(?:json|yaml)(?:\|indent|\|trim)*$`)
	// serializedLine matches the lines that JSON or YAML has for a list or a mapping.
	serializedLine = lazy.Regexp(`^(?:[\s"'\[\]{}?:-]|$|[^#].*:(?:\s|$))`)
)

// printing returns the test of whether a line of an outline can be this one. A line that is all unknown can be any,
// unless its symbols tell better.
func printing(wanted string) lineTest {
	wanted = strings.TrimSuffix(wanted, "\n")
	return func(line string) pyregexp.Verdict {
		line = strings.TrimSuffix(line, "\n")
		verdict := sameText(line, wanted)
		if verdict != pyregexp.Maybe || !graph.Known(wanted) {
			return verdict
		}
		// Blanks between two values are known text like any other.
		if inner := strings.TrimSpace(line); isOpen(inner) && graph.Compare(graph.Text(inner), graph.Text(wanted)) == graph.Different {
			return pyregexp.No
		}
		areWords, areData := true, isOpen(line)
		areIndented := areData && isIndented(line)
		for piece, variability := range graph.Pieces(line) {
			if variability != graph.Constant {
				name := graph.NameOf(piece)
				areWords, areData = areWords && oneWord().MatchString(name), areData && serialized().MatchString(name)
				// A bare value is taken for one line, as it is anywhere else after known text.
				areIndented = areIndented && (strings.HasSuffix(name, "|indent") || variability == graph.Input && bareValue().MatchString(name))
			}
		}
		if areWords && blanks(graph.ReplaceSymbols(line, "")) != blanks(wanted) || areData && !serializedLine().MatchString(wanted) ||
			areIndented && !isIndented(wanted) {
			return pyregexp.No
		}
		return verdict
	}
}

func blanks(text string) int { return strings.Count(text, " ") + strings.Count(text, "\t") }

// changingKnownLines returns the test for an edit that rewrites text wherever it finds it.
func changingKnownLines(apply func(string) (string, bool)) func(string, []string) bool {
	const gap = "\x00\n"
	return func(content string, _ []string) bool {
		lines := splitLines(content)
		for i, line := range lines {
			if !graph.Known(line) {
				lines[i] = gap
			}
		}
		before := strings.Join(lines, "")
		after, ok := apply(before)
		alone, _ := apply(gap)
		return ok && after != before && alone == gap && strings.Count(after, gap) == strings.Count(before, gap)
	}
}

func isIndented(line string) bool { return line == "" || line[0] == ' ' || line[0] == '\t' }
