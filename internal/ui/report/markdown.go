package report

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/driftvet/driftvet/internal/base/printable"
	"github.com/driftvet/driftvet/internal/engine/check"
	"github.com/driftvet/driftvet/rules"
)

const (
	// GitHub drops a step's whole summary past 1 MiB, and the file may already hold something.
	maxSummaryBytes = 256 << 10
	maxLineRunes    = 1000
	maxFindingLines = 30
)

// Markdown writes a job summary. The repository's text appears only in code blocks, where it can
// neither close the fence nor become a link, a mention or HTML.
func Markdown(w io.Writer, result *check.Result) error {
	var out, totals strings.Builder
	if err := Summary(&totals, result, false); err != nil {
		return err
	}
	out.WriteString("\n## driftvet\n\n" + codeBlock(strings.Split(strings.TrimSpace(totals.String()), "\n")))
	findings := slices.Clone(result.Findings)
	slices.SortStableFunc(findings, func(a, b rules.Finding) int { return cmp.Compare(urgency(a), urgency(b)) })
	for i, f := range findings {
		lines := slices.Concat([]string{position(f.At.Span) + ": " + headline(f)}, evidence(f), Advice(f))
		entry := fmt.Sprintf("\n**%s** `%s`\n\n%s", f.Level, strings.ReplaceAll(printable.Line(f.Rule), "`", "'"), codeBlock(lines))
		if out.Len()+len(entry) > maxSummaryBytes {
			fmt.Fprintf(&out, "\nNot shown, for lack of room: %s.\n", Count(len(findings)-i, "finding"))
			break
		}
		out.WriteString(entry)
	}
	if _, err := io.WriteString(w, out.String()); err != nil || result.Plan == nil {
		return err
	}
	return Plan{Plan: result.Plan, Since: result.Since.Name}.WriteMarkdown(w)
}

// urgency puts orphans first: they sit on deleted lines, so a pull request shows them nowhere else.
func urgency(f rules.Finding) int {
	if f.Rule == "orphaned-resource" {
		return -1
	}
	return slices.Index([]rules.Level{rules.Error, rules.Warning, rules.Note}, f.Level)
}

func codeBlock(lines []string) string {
	if len(lines) > maxFindingLines {
		lines = slices.Concat(lines[:maxFindingLines-3], []string{ellipsis}, lines[len(lines)-2:])
	}
	return fenced(lines)
}

func fenced(lines []string) string {
	var body strings.Builder
	for _, line := range lines {
		if short := fmt.Sprintf("%.*s", maxLineRunes, line); short != line {
			line = short + ellipsis
		}
		body.WriteString(line + "\n")
	}
	fence := "```"
	for strings.Contains(body.String(), fence) {
		fence += fence
	}
	return fence + "text\n" + body.String() + fence + "\n"
}
