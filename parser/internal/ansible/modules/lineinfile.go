package modules

import (
	"slices"
	"strings"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/internal/base/lazy"
	"github.com/driftvet/driftvet/parser/internal/pyregexp"
)

type lineArguments struct {
	line, pattern, after, before                  string
	hasPattern, isPresent, backrefs, isFirstMatch bool
}

type lineEdit struct {
	lineArguments
	// search finds the line to replace, and anchor the place for a new one. Either may be nil.
	search, anchor *pyregexp.Pattern
}

func lineClaims(c *call) {
	file, isPresent, ok := c.editedFile(func(c *call) bool { return c.flag("create", false) && !c.flag("backrefs", false) })
	if !ok {
		return
	}
	a := lineArguments{isPresent: isPresent, line: c.str("line"), hasPattern: c.has("regexp") || c.has("search_string")}
	argument := "regexp"
	if a.pattern = c.str(argument); c.has("search_string") {
		argument, a.pattern = "search_string", quoted(c.str("search_string"))
	}
	if !isPresent && a.hasPattern {
		a.line = ""
		c.edit(argument, file, a, a.editor(), "has lines removed")
		return
	}
	if !c.has("line") {
		return
	}
	if !isPresent {
		c.edit("line", file, a, a.editor(), "has lines removed")
		return
	}
	a.after, a.before = c.str("insertafter"), c.str("insertbefore")
	a.backrefs, a.isFirstMatch = c.flag("backrefs", false), c.flag("firstmatch", false)
	if a.backrefs && !c.has("regexp") {
		return
	}
	e := a.editor()
	e.entry = c.entryNoun("a line", "line")
	c.edit("line", file, a, e, "has a line set")
	switch {
	case c.churnIfVolatile("line", file, a.line):
	case a.backrefs && e.keepsChanging():
		c.churn(graph.RematchedLine, "regexp", file)
	case strings.Contains(a.line, "\n") && e.keepsChanging():
		c.churn(graph.MultilineLine, "line", file)
	}
}

func (a lineArguments) editor() editor {
	e := &lineEdit{lineArguments: a}
	reach := graph.Reach{Rewrites: holding(a.line)}
	if a.hasPattern {
		e.search = pyregexp.NewPattern(a.pattern, 0)
		reach.Rewrites = e.search.Clues()
	}
	if !a.isPresent {
		remove := asPythonReads(e.remove)
		return editor{apply: remove, changes: changingKnownLines(remove), naming: "line", part: a.commonStart(), reach: reach}
	}
	made := editor{apply: asPythonReads(e.set), naming: "line", part: a.commonStart(), reach: reach}
	if anchor := a.after + a.before; anchor != "" && anchor != "BOF" && a.after != "EOF" {
		e.anchor = pyregexp.NewPattern(anchor, 0)
		made.sample, made.reach.Follows = e.anchor.Sample(), e.anchor.Clues()
	}
	if a.backrefs {
		made.sample = e.search.Sample()
	} else if !strings.Contains(a.line, "\n") {
		made.changes = needing(printing(a.line))
	}
	return made
}

var literalStart = lazy.Regexp(`^\^((?:[\w =:/,#-]|\\[. -])*)(?:[^|?*{][^|]*)?$`)

// commonStart returns the known text that starts every line that the edit finds or writes.
func (a lineArguments) commonStart() string {
	start := a.line
	if a.hasPattern {
		found := literalStart().FindStringSubmatch(a.pattern)
		if found == nil {
			return ""
		}
		start = strings.ReplaceAll(found[1], `\`, "")
	}
	if a.isFirstMatch || !graph.Known(start) || strings.Contains(a.line, "\n") || a.isPresent && !strings.HasPrefix(a.line, start) {
		return ""
	}
	return start
}

func (e *lineEdit) isLine(line string) pyregexp.Verdict {
	if strings.Contains(e.line, "\n") {
		return pyregexp.No
	}
	return sameText(strings.TrimSuffix(line, "\n"), e.line)
}

func (e *lineEdit) remove(text string) (string, bool) {
	var r reading
	test := e.isLine
	if e.search != nil {
		test = matching(e.search)
	}
	kept := slices.DeleteFunc(splitLines(text), func(line string) bool { return r.holds(test(line)) })
	return strings.Join(kept, ""), !r.inDoubt
}

func (e *lineEdit) set(text string) (string, bool) {
	var r reading
	lines := splitLines(text)
	at, line := -1, e.line
	if e.search != nil {
		at = e.find(&r, lines, matching(e.search))
	}
	if at >= 0 && e.backrefs && strings.Contains(line, `\`) {
		var ok bool
		if line, ok = e.search.Expand(line, lines[at]); !ok {
			return "", false
		}
	}
	if at < 0 {
		at = r.last(e.searchedForLine(&r, lines), e.isLine)
	}
	switch {
	case r.inDoubt:
		return text, e.isInPlace(lines)
	case at >= 0 && strings.TrimSuffix(line, "\n") == strings.TrimSuffix(lines[at], "\n") && strings.HasSuffix(lines[at], "\n"):
		return text, true
	case at >= 0:
		lines[at] = ended(line)
		return strings.Join(lines, ""), true
	case e.backrefs:
		return text, true
	}
	text = e.insert(&r, text, lines)
	return text, !r.inDoubt
}

func (e *lineEdit) find(r *reading, lines []string, test lineTest) int {
	if e.isFirstMatch {
		return r.first(lines, test)
	}
	return r.last(lines, test)
}

// anchorAt returns the index of the line to insert at, or -1. The task's own line is no anchor.
func (e *lineEdit) anchorAt(r *reading, lines []string) int {
	if e.anchor == nil {
		return -1
	}
	return e.find(r, lines, func(line string) pyregexp.Verdict {
		if e.isLine(line) == pyregexp.Yes {
			return pyregexp.No
		}
		return matching(e.anchor)(line)
	})
}

// searchedForLine returns the lines among which the exact line counts: with firstmatch, those above the anchor.
func (e *lineEdit) searchedForLine(r *reading, lines []string) []string {
	if e.isFirstMatch {
		if at := e.anchorAt(r, lines); at >= 0 {
			return lines[:at]
		}
	}
	return lines
}

// isInPlace reports whether the line is there and no other could be taken for it, which leaves nothing to doubt.
func (e *lineEdit) isInPlace(lines []string) bool {
	own := e.line + "\n"
	if e.backrefs || e.isFirstMatch && e.anchor != nil || !slices.Contains(lines, own) {
		return false
	}
	return !slices.ContainsFunc(lines, func(line string) bool {
		return line != own && (e.search != nil && matching(e.search)(line) != pyregexp.No ||
			!strings.HasSuffix(line, "\n") && e.isLine(line) != pyregexp.No)
	})
}

func (e *lineEdit) insert(r *reading, text string, lines []string) string {
	if e.before == "BOF" || e.after == "BOF" {
		return e.line + "\n" + text
	}
	at := e.anchorAt(r, lines)
	switch {
	case text == "":
		return e.line + "\n"
	case at < 0:
		return ended(text) + e.line + "\n"
	case e.after != "":
		// An anchor that ends the file without a line feed gets none, so the two lines run together.
		if at++; at < len(lines) && r.holds(e.isLine(lines[at])) {
			return text
		}
	}
	return strings.Join(slices.Insert(lines, at, e.line+"\n"), "")
}
