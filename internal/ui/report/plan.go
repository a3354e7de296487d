package report

import (
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/rivo/uniseg"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/internal/analysis/change"
	"github.com/driftvet/driftvet/internal/analysis/plan"
	"github.com/driftvet/driftvet/internal/base/printable"
)

// A Plan is what "driftvet plan" writes.
type Plan struct {
	*plan.Plan
	// Since names the revision.
	Since string
	// Version is driftvet's own.
	Version string
	Verbose bool
}

type actionWords struct {
	action      plan.Action
	sign, total string
}

var actions = []actionWords{
	{plan.Create, "+", "to create"}, {plan.Update, "~", "to update"}, {plan.Replace, "-/+", "to replace"},
	{plan.Delete, "-", "to delete"}, {plan.Move, ">", "to move"}, {plan.Abandon, "!", "left behind"},
}

const (
	maxCauses = 3
	// A longer name does not push the whole column to the right.
	maxNameColumn = 48
)

// WriteText writes the plan for a terminal.
func (p Plan) WriteText(w io.Writer) error {
	sections := sectionsOf(p.Changes)
	return WriteLines(w, slices.Concat(p.lines(sections), p.footer(sections)))
}

// WriteMarkdown writes the plan for a job summary or a comment. As in Markdown, the repository's text stays in code blocks.
func (p Plan) WriteMarkdown(w io.Writer) error {
	sections := sectionsOf(p.Changes)
	p.Verbose = true
	footer := p.footer(sections)
	p.Verbose = false
	out, lines, size := "\n## driftvet plan\n\n"+fenced(Each(footer[len(footer)-1:], printable.Line)), slices.Concat(p.lines(sections), footer[:len(footer)-1]), 0
	room := slices.IndexFunc(lines, func(line string) bool { size += len(line); return size > maxSummaryBytes })
	if room >= 0 {
		lines = append(lines[:room], "Not shown, for lack of room: "+Count(len(lines)-room, "line")+".")
	}
	if len(lines) > 0 {
		out += "\n" + fenced(Each(lines, func(line string) string { return Inert(printable.Line(line)) }))
	}
	_, err := io.WriteString(w, out)
	return err
}

func (p Plan) lines(sections []*section) (lines []string) {
	for _, s := range sections {
		names, width := make([]string, len(s.changes)), 0
		for i, c := range s.changes {
			sign := actions[slices.IndexFunc(actions, func(a actionWords) bool { return a.action == c.Action })].sign
			if names[i] = "  " + sign + " " + printable.Line(c.Resource); uniseg.StringWidth(names[i]) <= maxNameColumn {
				width = max(width, uniseg.StringWidth(names[i]))
			}
		}
		lines = append(lines, s.heading)
		for i, c := range s.changes {
			gap := strings.Repeat(" ", max(0, width-uniseg.StringWidth(names[i]))+2)
			lines = append(lines, strings.TrimRight(names[i]+gap+p.describe(c.Change), " "))
			if len(c.Handlers) > 0 {
				lines = append(lines, strings.Repeat(" ", max(width, 4)+2)+"fires "+strings.Join(Each(c.Handlers, strconv.Quote), ", "))
			}
		}
	}
	return lines
}

func (p Plan) describe(c *plan.Change) string {
	parts := slices.Clone(c.Details)
	if c.From != "" && !slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(part, c.From) }) {
		parts = slices.Insert(parts, 0, "from "+c.From)
	}
	if !c.Certain && !slices.Contains(parts, plan.Conditional) {
		parts = append(parts, "not certain")
	}
	causes := c.Causes
	if !p.Verbose {
		causes = causes[:min(len(causes), maxCauses)]
	}
	var names []string
	places := map[string][]string{}
	for _, cause := range causes {
		if cause.Name != "" && places[cause.Name] == nil {
			names = append(names, cause.Name)
		}
		places[cause.Name] = append(places[cause.Name], p.placeOf(cause))
	}
	for _, name := range names {
		parts = append(parts, name+" changed ("+strings.Join(places[name], ", ")+")")
	}
	lines := places[""]
	if more := len(c.Causes) - len(causes); more > 0 {
		lines = append(lines, Count(more, "more edit"))
	}
	if len(lines) == 0 {
		return strings.Join(parts, "; ")
	}
	return strings.TrimPrefix(strings.Join(parts, "; ")+" ("+strings.Join(lines, ", ")+")", " ")
}

func (p Plan) placeOf(cause change.Cause) string {
	if cause.IsGone {
		return position(cause.At) + " at " + p.Since
	}
	return position(cause.At)
}

// footer ends in the line of totals.
func (p Plan) footer(sections []*section) (lines []string) {
	counts, unsure := map[plan.Action]int{}, 0
	for _, s := range sections {
		for _, c := range s.changes {
			if counts[c.Action]++; !c.Certain {
				unsure++
			}
		}
	}
	var totals []string
	for _, a := range actions {
		if counts[a.action] > 0 {
			totals = append(totals, fmt.Sprint(counts[a.action], " ", a.total))
		}
	}
	unknown, idle := map[string]int{}, map[string]int{}
	for _, u := range p.Unfollowed {
		if u.IsIdle {
			idle["changed "+u.Noun]++
		} else {
			unknown["changed "+u.Noun]++
		}
		if p.Verbose {
			lines = append(lines, position(u.At)+": this "+u.Noun+" "+u.Why)
		}
	}
	line := strings.Join(totals, ", ")
	switch {
	case line == "" && len(unknown) > 0:
		line = "no known changes since " + p.Since
	case line == "":
		line = "no changes since " + p.Since
	case unsure > 0:
		line += fmt.Sprintf(" (%d not certain)", unsure)
	}
	if len(unknown) > 0 {
		line += "; " + Tally(unknown) + " could not be followed"
	}
	if len(idle) > 0 {
		line += "; " + Tally(idle) + " would not run"
	}
	if len(p.Unfollowed) > 0 && !p.Verbose {
		line += " (-v lists them)"
	}
	return append(lines, line)
}

// Problem says which file cannot be read, and why.
func Problem(problem graph.Problem) string {
	if problem.At.File == nil {
		return problem.Cause
	}
	return position(problem.At) + ": " + problem.Cause
}
