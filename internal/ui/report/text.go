package report

import (
	"fmt"
	"io"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/internal/base/printable"
	"github.com/driftvet/driftvet/internal/engine/check"
	"github.com/driftvet/driftvet/rules"
)

// A style is the parameters of a terminal's colour sequence.
type style string

const (
	bold  style = "1"
	frame style = "1;34"
)

var levelStyles = map[rules.Level]style{rules.Error: "1;31", rules.Warning: "1;33", rules.Note: "1;36"}

// A marking is how a location is introduced and underlined.
type marking struct {
	arrow, underline string
	style            style
}

type textWriter struct {
	strings.Builder
	secrets secrets
	// oldSecrets are those of the revision, whose files have the same paths and other offsets.
	oldSecrets secrets
	color      bool
	gutter     string // as wide as the current finding's line numbers
}

const (
	// More than maxNotes notes of one rule would bury the rest of the report.
	maxNotes = 10
	// Related places past maxQuoted get a line each, without their source.
	maxQuoted = 4
)

func writeText(w io.Writer, result *check.Result, options Options) error {
	t := &textWriter{secrets: secretsOf(result.Graph), color: options.Color}
	if result.Since != nil {
		t.oldSecrets = secretsOf(result.Since.Graph)
	}
	notes := map[string]int{}
	for _, finding := range result.Findings {
		if options.Fold && finding.Level == rules.Note {
			notes[finding.Rule]++
		}
	}
	maps.DeleteFunc(notes, func(_ string, count int) bool { return count <= maxNotes })
	for _, finding := range result.Findings {
		if finding.Level != rules.Note || notes[finding.Rule] == 0 {
			t.finding(finding)
		}
	}
	for _, rule := range slices.Sorted(maps.Keys(notes)) {
		t.line(t.heading(rules.Note, rule), t.paint(bold, ": "+Count(notes[rule], "note")), " (-v lists them)")
	}
	_, err := io.WriteString(w, Inert(t.String()))
	return err
}

func (t *textWriter) finding(f rules.Finding) {
	related := placed(f.Related)
	last := lineOf(f.At.Span)
	for _, at := range related {
		last = max(last, lineOf(at.Span))
	}
	t.gutter = strings.Repeat(" ", max(2, len(strconv.Itoa(last))))

	t.line(t.heading(f.Level, f.Rule), t.paint(bold, ": "+headline(f)))

	t.location(f, f.At, marking{"-->", "^", levelStyles[f.Level]})
	for i, at := range related {
		if i < maxQuoted {
			t.location(f, at, marking{":::", "-", frame})
		} else {
			t.place(at, ":::")
		}
	}
	for _, note := range f.Notes {
		t.line(t.gutter, t.paint(frame, " = "), printable.Line(note))
	}
	if f.Help != "" {
		t.line(t.gutter, t.paint(frame, " = "), t.paint(bold, "help: "), printable.Line(f.Help))
	}
	for _, fix := range f.Fixes {
		t.line(t.gutter, t.paint(frame, " = "), t.paint(bold, "fix: "), fixLine(fix))
	}
	t.line()
}

func (t *textWriter) heading(level rules.Level, rule string) string {
	return t.paint(levelStyles[level], printable.Line(fmt.Sprintf("%s[%s]", level, rule)))
}

func (t *textWriter) place(at rules.Location, arrow string) {
	place := fmt.Sprintf(" %s:%d", position(at.Span), PointAt(at.File, at.Start).Column)
	if at.Revision != "" {
		place += " (at " + printable.Line(at.Revision) + ")"
	}
	t.line(t.gutter, t.paint(frame, arrow), place)
}

func (t *textWriter) location(f rules.Finding, at rules.Location, mark marking) {
	t.place(at, mark.arrow)
	number, line := at.File.Line(at.Start)
	secrets := t.secrets
	if at.Revision != "" {
		secrets = t.oldSecrets
	}
	label := labelOf(f, at)
	bar := t.paint(frame, " |")
	// An untracked file is quoted only as the code of an owner, such as an installed role.
	isOwn := slices.ContainsFunc(f.Owners, func(owner *graph.Owner) bool { return owner.At.File == at.File })
	if secrets.broken[at.File.Path] || at.File.Untracked && !isOwn {
		if label != "" {
			t.line(t.gutter, bar, " ", t.paint(mark.style, label))
		}
		return
	}
	hidden := secrets.within(line)
	if at.QuotesNameOnly {
		hidden = around(at.Span, line)
	}
	shown := excerptOf(at.Span, hidden)
	underline := strings.TrimSpace(strings.Repeat(mark.underline, shown.width) + " " + label)
	t.line(t.gutter, bar)
	t.line(t.paint(frame, fmt.Sprintf("%*d |", len(t.gutter), number)), strings.TrimRight(" "+shown.text, " "))
	t.line(t.gutter, bar, " ", strings.Repeat(" ", shown.indent), t.paint(mark.style, underline))
}

func (t *textWriter) line(parts ...string) {
	t.WriteString(strings.Join(parts, "") + "\n")
}

func (t *textWriter) paint(s style, text string) string {
	if !t.color {
		return text
	}
	return "\x1b[" + string(s) + "m" + text + "\x1b[0m"
}

func lineOf(at graph.Span) int {
	number, _ := at.File.Line(at.Start)
	return number
}

func position(at graph.Span) string {
	return fmt.Sprintf("%s:%d", printable.Escape(at.File.Path), lineOf(at))
}
