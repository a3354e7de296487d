package report

import (
	"fmt"
	"io"
	"maps"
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

// maxAnnotations is how many of each level GitHub keeps for one step. It drops the rest without a word.
const maxAnnotations = 10

func writeGitHub(w io.Writer, result *check.Result, _ Options) error {
	chosen, room := choose(result.Findings)
	var out strings.Builder
	leftOut := map[string]int{}
	for i, f := range result.Findings {
		if !chosen[i] {
			leftOut[string(f.Level)]++
			out.WriteString(Inert(fmt.Sprintf("%s[%s] %s: %s", f.Level, printable.Line(f.Rule), position(f.At.Span), headline(f))) + "\n")
			continue
		}
		lines := slices.Concat([]string{headline(f)}, evidence(f), Advice(f))
		out.WriteString(annotation(f, f.At, lines))
		// A pull request shows only the annotations in its diff, which may hold either owner.
		if other, ok := OtherOwner(f); ok && room[f.Level] > 0 {
			room[f.Level]--
			// This says where the message's "here" is.
			lines[0] = "the other side of the finding at " + position(f.At.Span) + ": " + lines[0]
			out.WriteString(annotation(f, other, lines))
		}
	}
	report := out.String()
	if len(leftOut) > 0 {
		// It comes first, since the step may have used up a notice of its own.
		report = fmt.Sprintf("::notice title=driftvet::%s left out, since GitHub keeps %d annotations of a level. The step's log lists them.\n",
			Tally(leftOut), maxAnnotations) + report
	}
	_, err := io.WriteString(w, report)
	return err
}

// choose picks the findings to annotate, and returns how many annotations of each level remain. Each rule gets one before
// any gets a second, and within a rule so does each file.
func choose(findings []rules.Finding) (chosen map[int]bool, room map[rules.Level]int) {
	order := make([]int, len(findings))
	for i := range order {
		order[i] = i
	}
	order = inTurns(order, func(i int) string {
		return string(findings[i].Level) + findings[i].Rule + " " + findings[i].At.File.Path
	})
	order = inTurns(order, func(i int) string { return string(findings[i].Level) + findings[i].Rule })
	chosen, room = map[int]bool{}, map[rules.Level]int{rules.Error: maxAnnotations, rules.Warning: maxAnnotations, rules.Note: maxAnnotations}
	if slices.Max(append(slices.Collect(maps.Values(levelsOf(findings))), 0)) > maxAnnotations {
		room[rules.Note]-- // for the count of those left out
	}
	for _, i := range order {
		if level := findings[i].Level; room[level] > 0 {
			chosen[i], room[level] = true, room[level]-1
		}
	}
	return chosen, room
}

// inTurns puts the first item of every kind before the second of any, and so on.
func inTurns(items []int, kind func(int) string) []int {
	seen, turn := map[string]int{}, map[int]int{}
	for _, item := range items {
		turn[item] = seen[kind(item)]
		seen[kind(item)]++
	}
	slices.SortStableFunc(items, func(a, b int) int { return turn[a] - turn[b] })
	return items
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
	// Joining also gives several owners to a finding whose every report has one.
	isJoined := len(f.Reports) > 0 && len(f.Reports[0].Owners) < 2
	if len(f.Owners) < 2 || isJoined || len(f.Related) == 0 || f.Related[0].File == nil || f.Related[0].Span == f.At.Span {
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
