package report

import (
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/internal/check"
	"github.com/driftvet/driftvet/internal/printable"
	"github.com/driftvet/driftvet/rules"
)

const (
	maxOrigins    = 2
	maxValueRunes = 60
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
	if previous := result.Graph.Previous; previous != nil {
		t.oldSecrets = secretsOf(previous)
	}
	for _, finding := range result.Findings {
		t.finding(finding)
	}
	_, err := io.WriteString(w, Inert(t.String()))
	return err
}

func (t *textWriter) finding(f rules.Finding) {
	related := slices.DeleteFunc(slices.Clone(f.Related), func(at rules.Location) bool { return at.File == nil })
	last := lineOf(f.At.Span)
	for _, at := range related {
		last = max(last, lineOf(at.Span))
	}
	t.gutter = strings.Repeat(" ", max(2, len(strconv.Itoa(last))))

	message := printable.Line(f.Message)
	if f.Possible {
		message = "possible: " + message
	}
	heading := printable.Line(fmt.Sprintf("%s[%s]", f.Level, f.Rule))
	t.line(t.paint(levelStyles[f.Level], heading), t.paint(bold, ": "+message))

	noLog := slices.ContainsFunc(f.Owners, func(owner *graph.Owner) bool { return owner.Secret })
	t.location(f.At, marking{"-->", "^", levelStyles[f.Level]}, noLog)
	for _, at := range related {
		t.location(at, marking{":::", "-", frame}, noLog)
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

func (t *textWriter) location(at rules.Location, mark marking, noLog bool) {
	number, line := at.File.Line(at.Start)
	column := 1 + utf8.RuneCountInString(at.File.Text[line.Start:min(at.Start, line.End)])
	place, secrets := fmt.Sprintf(" %s:%d", position(at.Span), column), t.secretsAt(at)
	if at.Revision != "" {
		place += " (at " + printable.Line(at.Revision) + ")"
	}
	t.line(t.gutter, t.paint(frame, mark.arrow), place)

	label := t.label(at, noLog)
	bar := t.paint(frame, " |")
	if secrets.broken[at.File.Path] {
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

func (t *textWriter) secretsAt(at rules.Location) secrets {
	if at.Revision != "" {
		return t.oldSecrets
	}
	return t.secrets
}

// label says what a location means and where its value came from.
func (t *textWriter) label(at rules.Location, noLog bool) string {
	// A value may be made from any of the others, so one secret hides them all.
	hidden := noLog || t.secretsAt(at).touch(at.Span) || slices.ContainsFunc(at.Origins, func(origin graph.Origin) bool {
		return t.secretsAt(at).touch(origin.At)
	})
	var origins []string
	for _, origin := range at.Origins {
		if text := describe(origin, hidden); len(origins) < maxOrigins && !slices.Contains(origins, text) {
			origins = append(origins, text)
		}
	}
	if at.Label != "" {
		origins = slices.Insert(origins, 0, at.Label)
	}
	return printable.Line(strings.Join(origins, "; "))
}

func describe(origin graph.Origin, hidden bool) string {
	value := mask
	if !hidden {
		value = shorten(origin.Value.String())
	}
	if origin.At.File == nil {
		return origin.Name + " is " + value
	}
	return fmt.Sprintf("%s is %s (%s)", origin.Name, value, position(origin.At))
}

func shorten(value string) string {
	// The value of a multi-line string is often a whole file, so only its first line is shown.
	first, _, cut := strings.Cut(value, `\n`)
	if short := fmt.Sprintf("%.*s", maxValueRunes, first); cut || short != first {
		return short + ellipsis
	}
	return value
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
