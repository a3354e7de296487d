package modules

import (
	"slices"
	"strings"
	"sync"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/parser/internal/pyregexp"
)

// An entryLine is the line that a module keeps in a file for one of its entries.
type entryLine struct {
	// own is the pattern of the entry's lines, and settled that of the ones which the module leaves as they are.
	own, settled string
	// text is what the module writes. It is empty for an entry that is removed.
	text string
}

// keepsLine claims the line of an entry, which a task that writes or removes the whole file undoes.
func (c *call) keepsLine(argument string, file graph.Resource, e entryLine, says string) {
	isOwn, isSettled := matchingLater(e.own), matchingLater(e.settled)
	apply := func(text string) (string, bool) {
		var r reading
		lines := splitLines(text)
		switch {
		case e.text == "":
			lines = slices.DeleteFunc(lines, func(line string) bool { return r.holds(isOwn(line)) })
		case slices.ContainsFunc(lines, func(line string) bool { return r.holds(isSettled(line)) }):
			return text, true
		default:
			if at := r.last(lines, isOwn); at >= 0 {
				lines[at] = e.text + "\n"
			} else if lines = append(lines, e.text+"\n"); text != "" {
				lines[len(lines)-2] = ended(lines[len(lines)-2])
			}
		}
		return strings.Join(lines, ""), !r.inDoubt
	}
	// Entries meet each other as resources of their own, so each is a part by itself.
	made := editor{apply: asPythonReads(apply), naming: "entry", part: e.own + "\x00" + e.text + "\x00"}
	if made.changes = changingKnownLines(made.apply); e.text != "" {
		made.changes = needing(isSettled)
		c.exists(argument, file, graph.Present)
	}
	c.edit(argument, file, e, made, says)
}

// matchingLater compiles its pattern when it first meets a line, which most entries never do.
func matchingLater(pattern string) lineTest {
	test := sync.OnceValue(func() lineTest { return matching(pyregexp.NewPattern(pattern, 0)) })
	return func(line string) pyregexp.Verdict { return test()(line) }
}

// columns returns the pattern of words with blanks between them.
func columns(words ...string) string {
	patterns := make([]string, len(words))
	for i, word := range words {
		patterns[i] = quoted(word)
	}
	return strings.Join(patterns, `\s+`)
}
