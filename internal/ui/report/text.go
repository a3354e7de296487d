package report

import (
	"fmt"
	"io"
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

func writeText(w io.Writer, result *check.Result, options Options) error {
	t := &textWriter{secrets: secretsOf(result.Graph), color: options.Color}
	if result.Since != nil {
		t.oldSecrets = secretsOf(result.Since.Graph)
	}
	for _, finding := range result.Findings {
		t.finding(finding)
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

	heading := printable.Line(fmt.Sprintf("%s[%s]", f.Level, f.Rule))
	t.line(t.paint(levelStyles[f.Level], heading), t.paint(bold, ": "+headline(f)))

	t.location(f, f.At, marking{"-->", "^", levelStyles[f.Level]})
	for _, at := range related {
		t.location(f, at, marking{":::", "-", frame})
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

func (t *textWriter) location(f rules.Finding, at rules.Location, mark marking) {
	number, line := at.File.Line(at.Start)
	place, secrets := fmt.Sprintf(" %s:%d", position(at.Span), PointAt(at.File, at.Start).Column), t.secrets
	if at.Revision != "" {
		secrets = t.oldSecrets
		place += " (at " + printable.Line(at.Revision) + ")"
	}
	t.line(t.gutter, t.paint(frame, mark.arrow), place)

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
	shown := excerptOf(at.Span, secrets.within(line))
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
