package report

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/internal/analysis/coverage"
	"github.com/driftvet/driftvet/internal/base/printable"
	"github.com/driftvet/driftvet/internal/engine/check"
	"github.com/driftvet/driftvet/internal/project/baseline"
	"github.com/driftvet/driftvet/rules"
)

// Summary writes how much was found and how much was understood. Verbose lists what was not.
func Summary(w io.Writer, result *check.Result, verbose bool) error {
	g := result.Graph
	lines := []string{findingsLine(result)}
	if len(g.Read) > 0 {
		lines = append(lines, "read "+Tally(g.Read))
	}
	if len(g.Problems) > 0 {
		lines = append(lines, "could not parse "+Count(len(g.Problems), "file"))
	}
	if result.Possible > 0 {
		lines = append(lines, "could not decide "+Count(result.Possible, "possible finding")+" (see --possible)")
	}
	if result.Undated > 0 {
		lines = append(lines, "could not tell the age of "+Count(result.Undated, "removal")+" (stale-removal needs git's full history)")
	}
	return WriteLines(w, slices.Concat(lines, skippedLines(g.Skipped, verbose), staleLines(result.Stale, verbose),
		limitLines(g.Gaps, verbose), gapLines(g.Gaps, verbose), coverageLines(result.Tasks(), "task", verbose),
		coverageLines(result.Blocks(), "resource block", verbose), claimLines(coverage.ClaimsOf(g), verbose)))
}

// WriteLines writes lines so that they are safe for a terminal and for a CI log.
func WriteLines(w io.Writer, lines []string) error {
	lines = Each(lines, func(line string) string { return Inert(printable.Line(line)) + "\n" })
	_, err := io.WriteString(w, strings.Join(lines, ""))
	return err
}

func levelsOf(findings []rules.Finding) map[rules.Level]int {
	levels := map[rules.Level]int{}
	for _, finding := range findings {
		levels[finding.Level]++
	}
	return levels
}

// GapKinds counts the gaps of each kind.
func GapKinds(gaps []graph.Gap) map[string]int {
	kinds := map[string]int{}
	for _, gap := range gaps {
		kinds[gap.Kind]++
	}
	return kinds
}

func findingsLine(result *check.Result) string {
	levels := levelsOf(result.Findings)
	var parts []string
	for _, level := range []rules.Level{rules.Error, rules.Warning, rules.Note} {
		if levels[level] > 0 {
			parts = append(parts, Count(levels[level], string(level)))
		}
	}
	line := cmp.Or(strings.Join(parts, ", "), "no findings")
	var silenced []string
	if result.Ignored > 0 {
		silenced = append(silenced, fmt.Sprintf("%d ignored", result.Ignored))
	}
	if result.Baselined > 0 {
		silenced = append(silenced, fmt.Sprintf("%d in the baseline", result.Baselined))
	}
	if len(silenced) > 0 {
		line += " (and " + strings.Join(silenced, ", ") + ")"
	}
	if result.Old > 0 {
		line += fmt.Sprintf(" (and %s already at %s)", Count(result.Old, "hidden finding"), result.Since.Name)
	}
	if result.OutOfScope > 0 {
		line += fmt.Sprintf(" (and %s elsewhere in the project)", Count(result.OutOfScope, "finding"))
	}
	return line
}

// maxSkippedNames keeps the line short where every role has its tests.
const maxSkippedNames = 3

func skippedLines(folders []string, verbose bool) []string {
	if len(folders) == 0 {
		return nil
	}
	line := "skipped " + Count(len(folders), "folder") + " with code: "
	if verbose || len(folders) <= maxSkippedNames {
		return []string{line + strings.Join(folders, ", ")}
	}
	// Those near the root are the likeliest to be skipped by mistake.
	folders = slices.Clone(folders)
	slices.SortStableFunc(folders, func(a, b string) int { return strings.Count(a, "/") - strings.Count(b, "/") })
	return []string{fmt.Sprintf("%s%s and %d more (-v lists them)", line, strings.Join(folders[:maxSkippedNames], ", "), len(folders)-maxSkippedNames)}
}

// shortened keeps a list on one screen. More counts what it leaves out.
func shortened(lines []string, verbose bool, more string) []string {
	const maxLines = 10
	if verbose || len(lines) <= maxLines {
		return lines
	}
	return append(lines[:maxLines], fmt.Sprintf(more+" (-v lists them)", len(lines)-maxLines))
}

func staleLines(stale []baseline.Key, verbose bool) []string {
	if len(stale) == 0 {
		return nil
	}
	lines := Each(stale, func(key baseline.Key) string {
		return strings.TrimRight(fmt.Sprintf("  %s: %s %s", key.Owners[0].File, key.Rule, key.Resource), " ")
	})
	return append([]string{Count(len(stale), "stale baseline entry") + " (--write-baseline updates the file)"}, shortened(lines, verbose, "  and %d more")...)
}

// limitLines names each file and the limit that it is past, however many runs met it.
func limitLines(gaps []graph.Gap, verbose bool) []string {
	gaps = slices.DeleteFunc(slices.Clone(gaps), func(gap graph.Gap) bool { return gap.Limit == "" })
	slices.SortFunc(gaps, func(a, b graph.Gap) int {
		return cmp.Or(cmp.Compare(a.At.File.Path, b.At.File.Path), cmp.Compare(a.Limit, b.Limit), cmp.Compare(a.At.Start, b.At.Start))
	})
	gaps = slices.CompactFunc(gaps, func(a, b graph.Gap) bool { return a.At.File.Path == b.At.File.Path && a.Limit == b.Limit })
	lines := Each(gaps, func(gap graph.Gap) string {
		return position(gap.At) + ": not fully checked: past the limit of " + gap.Limit
	})
	return shortened(lines, verbose, "and %d more past a limit")
}

func gapLines(gaps []graph.Gap, verbose bool) []string {
	gaps = slices.DeleteFunc(slices.Clone(gaps), func(gap graph.Gap) bool { return gap.Limit != "" })
	if len(gaps) == 0 {
		return nil
	}
	lines := []string{"could not resolve " + Tally(GapKinds(gaps))}
	if !verbose {
		return []string{lines[0] + " (-v lists them)"}
	}
	return append(lines, Each(gaps, func(gap graph.Gap) string { return listed(gap.At, gap.Kind+" "+gap.Name) })...)
}

func claimLines(c coverage.Claims, verbose bool) []string {
	if c.Total == 0 {
		return nil
	}
	lines := []string{fmt.Sprintf("unknown resource in %d of %s (%.1f%%)",
		len(c.Unknown), Count(c.Total, "claim"), 100*float64(len(c.Unknown))/float64(c.Total))}
	if !verbose {
		return lines
	}
	for _, claim := range c.Unknown {
		lines = append(lines, listed(claim.Owner.At, claim.Name()+" ("+claim.AspectName()+")"))
	}
	return append(lines, fmt.Sprintf("file claims: %d known, %d part-known, %d unknown",
		c.Files[coverage.Known], c.Files[coverage.PartKnown], c.Files[coverage.Unknown]))
}

func listed(at graph.Span, text string) string {
	if at.File == nil {
		return "  " + text
	}
	return "  " + position(at) + ": " + text
}

// Tally lists some counts by their nouns.
func Tally(counts map[string]int) string {
	return strings.Join(Each(slices.Sorted(maps.Keys(counts)), func(noun string) string { return Count(counts[noun], noun) }), ", ")
}

// Count returns a number with its noun: "2 missing roles".
func Count(n int, noun string) string {
	for _, preposition := range []string{" for ", " of "} {
		if head, rest, ok := strings.Cut(noun, preposition); ok {
			return Count(n, head) + preposition + rest
		}
	}
	switch {
	case n == 1:
	case strings.HasSuffix(noun, "y") && !strings.HasSuffix(noun, "ey"):
		noun = strings.TrimSuffix(noun, "y") + "ies"
	case strings.HasSuffix(noun, "s"), strings.HasSuffix(noun, "x"):
		noun += "es"
	default:
		noun += "s"
	}
	return fmt.Sprintf("%d %s", n, noun)
}
