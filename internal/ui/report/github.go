package report

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/driftvet/driftvet/internal/base/printable"
	"github.com/driftvet/driftvet/internal/engine/check"
	"github.com/driftvet/driftvet/rules"
)

// The runner decodes these escapes in a workflow command's message and in its properties.
var (
	commandData     = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A")
	commandProperty = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A", ":", "%3A", ",", "%2C")
)

var annotationLevels = map[rules.Level]string{rules.Error: "error", rules.Warning: "warning", rules.Note: "notice"}

func writeGitHub(w io.Writer, result *check.Result, _ Options) error {
	var out strings.Builder
	for _, f := range result.Findings {
		lines := slices.Concat([]string{headline(f)}, evidence(f), Advice(f))
		out.WriteString(annotation(f, f.At, lines))
		// A pull request shows only the annotations in its diff, which may hold either owner.
		if other, ok := OtherOwner(f); ok {
			// This says where the message's "here" is.
			lines[0] = "the other side of the finding at " + position(f.At.Span) + ": " + lines[0]
			out.WriteString(annotation(f, other, lines))
		}
	}
	_, err := io.WriteString(w, out.String())
	return err
}

func annotation(f rules.Finding, at rules.Location, lines []string) string {
	_, line := at.File.Line(at.Start)
	start, end := PointAt(at.File, at.Start), PointAt(at.File, max(at.Start, min(at.End, line.End)))
	return fmt.Sprintf("::%s file=%s,line=%d,endLine=%[3]d,col=%d,endColumn=%d,title=%s::%s\n",
		annotationLevels[f.Level], commandProperty.Replace(printable.Escape(at.File.Path)), start.Line, start.Column, end.Column,
		commandProperty.Replace(printable.Line("driftvet "+f.Rule)), commandData.Replace(strings.Join(lines, "\n")))
}

// Inert keeps a line of a CI log from being read as a workflow command, in either of the runner's two spellings.
func Inert(line string) string {
	if strings.HasPrefix(strings.TrimSpace(line), "::") {
		line = strings.Replace(line, ":", `\x3a`, 1)
	}
	return strings.ReplaceAll(line, "##[", `##\x5b`)
}

func headline(f rules.Finding) string {
	if f.Possible {
		return "possible: " + printable.Line(f.Message)
	}
	return printable.Line(f.Message)
}

// OtherOwner returns the place of a conflict's second owner.
func OtherOwner(f rules.Finding) (rules.Location, bool) {
	if len(f.Owners) < 2 || len(f.Related) == 0 || f.Related[0].File == nil || f.Related[0].Span == f.At.Span {
		return rules.Location{}, false
	}
	return f.Related[0], true
}

// evidence lists a finding's places that have something to say, without their source.
func evidence(f rules.Finding) []string {
	var lines []string
	for i, at := range slices.Insert(placed(f.Related), 0, f.At) {
		if label := labelOf(f, at); label != "" {
			lines = append(lines, position(at.Span)+": "+label)
		} else if i > 0 {
			lines = append(lines, "see "+position(at.Span))
		}
	}
	return lines
}

// Advice returns a finding's notes, help and fixes, a line each.
func Advice(f rules.Finding) []string {
	lines := Each(f.Notes, printable.Line)
	if f.Help != "" {
		lines = append(lines, "help: "+printable.Line(f.Help))
	}
	for _, fix := range f.Fixes {
		lines = append(lines, "fix: "+fixLine(fix))
	}
	return lines
}

func fixLine(fix rules.Fix) string {
	if fix.Unsafe {
		return printable.Line(fix.Message) + " (--fix --unsafe-fixes)"
	}
	return printable.Line(fix.Message) + " (--fix)"
}
