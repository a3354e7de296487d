package modules

import (
	"cmp"
	"slices"
	"strings"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/internal/base/lazy"
	"github.com/driftvet/driftvet/parser/internal/pyregexp"
)

type blockArguments struct {
	// begin and end are the marker lines. An empty block is removed.
	block, begin, end, after, before string
	blankAbove, blankBelow           bool
}

type blockEdit struct {
	blockArguments
	// ended is the block with its last line end.
	ended  string
	anchor *pyregexp.Pattern
}

func blockClaims(c *call) {
	file, isPresent, ok := c.editedFile(func(c *call) bool { return c.flag("create", false) })
	if !ok {
		return
	}
	marker := cmp.Or(c.str("marker"), "# {mark} ANSIBLE MANAGED BLOCK")
	a := blockArguments{begin: c.markerLine(marker, "marker_begin", "BEGIN"), end: c.markerLine(marker, "marker_end", "END")}
	if a.after, a.before = c.str("insertafter"), c.str("insertbefore"); isPresent {
		a.block = c.str("block")
		a.blankAbove, a.blankBelow = c.flag("prepend_newline", false), c.flag("append_newline", false)
	}
	e := a.editor()
	e.entry = c.entryNoun("a block", "marker", "marker_begin", "marker_end")
	if a.begin != a.end && graph.Known(marker) && !c.has("marker_begin") && !c.has("marker_end") {
		e.naming, e.part = "block", a.begin
	}
	if a.block == "" {
		c.edit("marker", file, a, e, "has a block removed")
		return
	}
	c.edit("block", file, a, e, "has a block set")
	switch {
	case c.churnIfVolatile("block", file, a.block), c.churnIfVolatile("marker", file, a.begin, a.end):
	case a.begin == a.end && graph.Known(marker):
		c.churn(graph.EqualMarkers, "marker", file)
	case strings.Count(a.begin+a.end, "\n") > 2:
		c.churn(graph.MultilineMarker, "marker", file)
	}
}

func (c *call) markerLine(marker, argument, mark string) string {
	if c.has(argument) {
		mark = c.str(argument)
	}
	return strings.ReplaceAll(marker, "{mark}", mark) + "\n"
}

func (a blockArguments) editor() editor {
	e := &blockEdit{blockArguments: a, ended: ended(a.block)}
	reach := graph.Reach{Rewrites: holding(a.begin, a.end), Encloses: true}
	if a.after != "" && a.after != "EOF" || a.before != "" && a.before != "BOF" {
		e.anchor = pyregexp.NewPattern(a.after+a.before, 0)
		reach.Follows = e.anchor.Clues()
	}
	made := editor{apply: e.apply, reach: reach}
	if a.block != "" && (!isOpen(a.block) || strings.ContainsAny(a.block, " \n")) && strings.Count(a.begin, "\n") == 1 {
		made.changes = needingMarker(a.begin)
	}
	return made
}

func (e *blockEdit) apply(text string) (string, bool) {
	// An unknown marker may hold {mark}, and an unknown block may be empty.
	if e.begin == e.end && !graph.Known(e.begin) || isOpen(e.block) && !strings.ContainsAny(e.block, " \n") {
		return "", false
	}
	var r reading
	lines := splitAtAnyBreak(text)
	at, end := e.markers(&r, lines)
	if at >= 0 {
		lines = slices.Delete(lines, at, end+1)
	} else {
		at = e.place(&r, text, lines)
	}
	if at > len(lines) {
		return "", false // the module fails
	}
	var added []string
	if at > 0 {
		if lines[at-1] = ended(lines[at-1]); e.blankAbove && !r.holds(sameText(lines[at-1], "\n")) {
			added = append(added, "\n")
		}
	}
	if e.block != "" {
		added = append(added, e.begin, e.ended, e.end)
	}
	if e.blankBelow && at < len(lines) && !r.holds(sameText(lines[at], "\n")) {
		added = append(added, "\n")
	}
	return strings.Join(slices.Insert(lines, at, added...), ""), !r.inDoubt
}

// markers returns the indexes of the two marker lines in rising order, or -1 unless both are there.
func (e *blockEdit) markers(r *reading, lines []string) (int, int) {
	end := r.last(lines, func(line string) pyregexp.Verdict { return sameText(line, e.end) })
	if end < 0 {
		return -1, -1
	}
	isBegin := func(line string) pyregexp.Verdict { return sameText(line, e.begin) }
	if below := r.last(lines[end:], isBegin); below >= 0 {
		return end, end + below
	}
	// What is between two markers is taken to hold no third.
	var inside reading
	begin := inside.last(lines[:end], isBegin)
	r.inDoubt = r.inDoubt || begin < 0 && inside.inDoubt
	return begin, end
}

var multilineFlag = lazy.Regexp(`^(?:\(\?[a-z]+\))*\(\?[a-z]*m[a-z]*\)`)

// place returns the index at which a new block goes.
func (e *blockEdit) place(r *reading, text string, lines []string) int {
	at := -1
	switch source := e.after + e.before; {
	case e.before == "BOF":
		return 0
	case e.anchor == nil:
	case multilineFlag().MatchString(source):
		re, ok := pyregexp.Compile(source, 0)
		if r.inDoubt = r.inDoubt || !ok || !graph.Known(text); r.inDoubt {
			break
		}
		for _, match := range re.Indexes(text, 1) {
			if at = strings.Count(text[:match[0]], "\n"); e.after != "" {
				at = strings.Count(text[:match[1]], "\n")
			}
		}
	default:
		at = r.last(lines, matching(e.anchor))
	}
	switch {
	case at < 0:
		return len(lines)
	case e.after != "":
		return at + 1
	}
	return at
}

const rareBreaks = "\r\v\f\x1c\x1d\x1e\u0085\u2028\u2029"

var anyLine = lazy.Regexp("[^\n" + rareBreaks + "]*(?:\r\n|[\n" + rareBreaks + "])|.+")

// splitAtAnyBreak splits as Python's str.splitlines does, and keeps the line ends.
func splitAtAnyBreak(text string) []string {
	if strings.ContainsFunc(text, func(r rune) bool { return r != '\n' && (r < ' ' || r > '~') && strings.ContainsRune(rareBreaks, r) }) {
		return anyLine().FindAllString(text, -1)
	}
	return splitLines(text)
}
