package ignore

import (
	"slices"
	"strings"

	"github.com/driftvet/driftvet/graph"
)

// lines is a range of 1-based line numbers, both ends included.
type lines struct{ first, last int }

func (l lines) hold(line int) bool { return l.first <= line && line <= l.last }

// A comment is a comment's text without its delimiters, and its place.
type comment struct {
	text string
	lines
	column int
	// trails tells that code precedes it on its line, and leads that code follows it there.
	trails, leads bool
}

// A layout is the comments of a file or script, and the tasks, blocks or commands that they may belong to.
type layout struct {
	comments []comment
	// units lists outer ones before those that they hold.
	units []unit
}

type unit struct {
	lines
	// column is where its content starts.
	column int
	// isMidLine tells that a comment line above it would land inside another command.
	isMidLine bool
}

// coverage returns the lines that the i-th comment speaks for.
func (l layout) coverage(i int, rows []graph.Span) lines {
	c := l.comments[i]
	switch {
	case c.trails:
		return l.unitAt(c.first)
	case c.leads:
		return l.unitAt(c.last)
	}
	below, above := c.last+1, c.first-1
	for _, next := range l.comments[i+1:] {
		if next.first != below || next.trails {
			break
		}
		if below = next.last; !next.leads {
			below++
		}
	}
	for _, previous := range slices.Backward(l.comments[:i]) {
		if previous.last != above || previous.trails {
			break
		}
		above = previous.first - 1
	}
	code := ""
	if below <= len(rows) {
		code = rows[below-1].Text()
	}
	indent := len(code) - len(strings.TrimLeft(code, " \t"))
	isAboveCode := indent < len(code)
	// A comment that is indented like the keys of the task above it is that task's last line.
	for _, u := range slices.Backward(l.units) {
		if u.last == above && u.column > 0 && c.column >= u.column && (!isAboveCode || indent < c.column) {
			return u.lines
		}
	}
	if isAboveCode {
		return l.unitAt(below)
	}
	for _, u := range slices.Backward(l.units) {
		if u.hold(c.first) && c.column >= u.column && !l.precedesUnit(c.last, rows) {
			return u.lines
		}
	}
	return lines{}
}

// precedesUnit reports whether the next code after a line opens a unit. A comment that a blank line parts from a task
// is not meant for the whole play around it.
func (l layout) precedesUnit(line int, rows []graph.Span) bool {
	for line++; line <= len(rows); line++ {
		if code := strings.TrimSpace(rows[line-1].Text()); code != "" && code[0] != '#' {
			break
		}
	}
	return slices.ContainsFunc(l.units, func(u unit) bool { return u.first == line })
}

// unitAt returns the outermost unit that starts on a line, else the innermost that holds it, else the line.
func (l layout) unitAt(line int) lines {
	found := lines{line, line}
	for _, u := range l.units {
		if u.first == line {
			return u.lines
		}
		if u.hold(line) {
			found = u.lines
		}
	}
	return found
}
