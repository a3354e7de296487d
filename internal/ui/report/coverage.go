package report

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/driftvet/driftvet/internal/analysis/coverage"
	"github.com/driftvet/driftvet/internal/base/printable"
)

// Totals are the figures of a coverage report, as every format for programs spells them.
type Totals struct {
	Total         int `json:"total"`
	Reached       int `json:"reached"`
	Modelled      int `json:"modelled"`
	Changed       int `json:"changed"`
	NotUnderstood int `json:"changed_not_understood"`
}

// TotalsOf returns a report's figures.
func TotalsOf(r *coverage.Report) Totals {
	return Totals{r.Total, r.Reached, r.Modelled, r.Changed, len(r.Unclear)}
}

type jsonCoverage struct {
	Totals
	Unreached  []jsonMiss     `json:"unreached"`
	Unmodelled map[string]int `json:"unmodelled"`
}

type jsonMiss struct {
	Path   string          `json:"path"`
	Line   int             `json:"line"`
	Count  int             `json:"count"`
	Reason coverage.Reason `json:"reason"`
}

func jsonCoverageOf(r *coverage.Report) jsonCoverage {
	misses := Each(r.Unreached, func(m coverage.Miss) jsonMiss {
		return jsonMiss{m.At.File.Path, PointAt(m.At.File, m.At.Start).Line, m.Count, m.Reason}
	})
	types := map[string]int{}
	for name, count := range r.Unmodelled {
		types[typeName(name)] += count
	}
	return jsonCoverage{TotalsOf(r), misses, types}
}

func typeName(name string) string { return cmp.Or(printable.Line(name), "(computed)") }

// coverageLines words a report on the statements that noun names.
func coverageLines(r *coverage.Report, noun string, verbose bool) []string {
	var lines []string
	if r.Total > 0 || verbose && len(r.Unreached) > 0 {
		lines = append(lines, fmt.Sprintf("%s: %d reached, %d of those modelled", Count(r.Total, noun), r.Reached, r.Modelled))
	}
	if !verbose {
		if r.Modelled < r.Total {
			lines[0] += " (-v lists the rest)"
		}
		return append(lines, changedLines(r, noun, verbose)...)
	}
	for _, m := range r.Unreached {
		what := Count(m.Count, noun) + " not reached: "
		if m.Count == 0 {
			what = "not counted: "
		}
		lines = append(lines, listed(m.At, what+reasonText(m)))
	}
	for _, name := range slices.SortedFunc(maps.Keys(r.Unmodelled), func(a, b string) int {
		return cmp.Or(r.Unmodelled[b]-r.Unmodelled[a], cmp.Compare(a, b))
	}) {
		lines = append(lines, fmt.Sprintf("  %s: %s not modelled", typeName(name), Count(r.Unmodelled[name], noun)))
	}
	return append(lines, changedLines(r, noun, verbose)...)
}

// reasonTexts holds each reason by itself, and where it has a cause in another file.
var reasonTexts = map[coverage.Reason][2]string{
	coverage.ParseError:  {"the file cannot be parsed", "its include may be behind the parse error at %s"},
	coverage.Limit:       {"a limit ended the run", "a limit ended the run before the include at %s"},
	coverage.Condition:   {"conditions, tags or hosts rule that out", "conditions, tags or hosts rule out the include at %s"},
	coverage.UnknownName: {1: "the name at %s could not be resolved"},
	coverage.NotChosen:   {1: "the include at %s never runs with this name"},
	coverage.Indirect:    {1: "the include at %s is not reached either"},
	coverage.UnusedRole:  {"nothing uses the role"},
	coverage.NotIncluded: {"no playbook includes the file"},
	coverage.NotNotified: {"no reached task triggers the handler"},
	coverage.NoInstance:  {"count or for_each makes no instance"},
	coverage.Rescue:      {"a rescue runs only after a failure"},
}

func reasonText(m coverage.Miss) string {
	if m.Cause.File == nil {
		return reasonTexts[m.Reason][0]
	}
	return fmt.Sprintf(reasonTexts[m.Reason][1], position(m.Cause))
}

var statusTexts = [...]string{
	coverage.Unreached: "not reached", coverage.Unmodelled: "not modelled", coverage.UnknownResource: "with an unknown resource",
}

func changedLines(r *coverage.Report, noun string, verbose bool) []string {
	changed := Count(r.Changed, "changed "+noun)
	if r.Changed == 0 {
		return nil
	} else if len(r.Unclear) == 0 {
		return []string{changed + ", all understood"}
	}
	var counts [len(statusTexts)]int
	for _, one := range r.Unclear {
		counts[one.Status]++
	}
	var parts []string
	for status, count := range counts {
		if count > 0 {
			parts = append(parts, fmt.Sprint(count, " ", statusTexts[status]))
		}
	}
	line := fmt.Sprintf("%s, %d not understood: %s", changed, len(r.Unclear), strings.Join(parts, ", "))
	if !verbose {
		return []string{line + " (-v lists them)"}
	}
	return append([]string{line}, Each(r.Unclear, func(one coverage.Unclear) string {
		return listed(one.At, typeName(one.Type)+", "+statusTexts[one.Status])
	})...)
}
