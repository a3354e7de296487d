package lsp

import (
	"cmp"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/internal/base/lazy"
	"github.com/driftvet/driftvet/internal/base/printable"
	"github.com/driftvet/driftvet/internal/project/config"
	"github.com/driftvet/driftvet/internal/ui/report"
	"github.com/driftvet/driftvet/rules"
)

const source = "driftvet"

var severities = map[rules.Level]int{rules.Error: severityError, rules.Warning: severityWarning, rules.Note: severityInformation}

// diagnostics returns what to show, by file.
func (v *view) diagnostics() map[string][]diagnostic {
	byFile := map[string][]diagnostic{}
	for _, f := range v.shown() {
		byFile[f.At.File.Path] = append(byFile[f.At.File.Path], v.diagnosticOf(f))
	}
	for _, list := range byFile {
		slices.SortStableFunc(list, func(a, b diagnostic) int {
			return cmp.Or(cmp.Compare(a.Range.Start.Line, b.Range.Start.Line), cmp.Compare(a.Code, b.Code), cmp.Compare(a.Message, b.Message))
		})
	}
	if v.configFault != nil {
		name := path.Join(v.workspace.Root, config.FileName)
		byFile[name] = append(byFile[name], faultIn(name, v.configFault))
	}
	return byFile
}

// shown returns each finding from each of its sides. A half-typed file has its parse error and nothing else.
func (v *view) shown() (sides []rules.Finding) {
	type place struct {
		rule, cause string
		at          graph.Span
	}
	isShown := map[place]bool{}
	show := func(f rules.Finding) {
		if here := (place{f.Rule, f.Cause, f.At.Span}); f.Cause == "" || !isShown[here] {
			isShown[here], sides = true, append(sides, f)
		}
	}
	parts := v.parts()
	for _, whole := range rules.Join(parts) {
		if whole.Cause != "" {
			show(whole)
		}
	}
	for _, part := range parts {
		f := rules.Join([]rules.Finding{part})[0]
		show(f)
		if _, ok := report.OtherOwner(f); ok {
			show(otherSide(f))
		}
	}
	sides = slices.DeleteFunc(sides, func(f rules.Finding) bool {
		return !isOpenable(f.At.Span) || f.At.Revision != "" || v.isHeld(f.At.File.Path)
	})
	for _, b := range v.buffers {
		if b.problem != nil {
			// The rule words the finding and the policy sets its level. Were that to fail, so would the load.
			found, _ := v.judgePart(&graph.Graph{Problems: []graph.Problem{*b.problem}})
			for _, f := range rules.Join(found) {
				f.Help = "correct the file; until then its last readable text is checked"
				sides = append(sides, f)
			}
		}
	}
	return sides
}

var here = lazy.Regexp(` here\b`)

// otherSide returns a conflict as its second owner sees it, for whom "here" is elsewhere.
func otherSide(f rules.Finding) rules.Finding {
	if unit := f.Owners[0].Unit; len(here().FindAllString(f.Message, 2)) == 1 {
		f.Message = here().ReplaceAllLiteralString(f.Message, " in "+unit)
	} else {
		f.Message = "in " + unit + ": " + f.Message
	}
	f.At, f.Related = f.Related[0], slices.Concat([]rules.Location{f.At}, f.Related[1:])
	f.Owners = slices.Concat([]*graph.Owner{f.Owners[1], f.Owners[0]}, f.Owners[2:])
	return f
}

func (v *view) diagnosticOf(f rules.Finding) diagnostic {
	f.Fixes = nil // they are offered as code actions
	lines := append([]string{printable.Line(f.Message)}, report.Advice(f)...)
	d := diagnostic{
		Range: rangeOf(underlined(v.current(f.At.Span))), Severity: severities[f.Level], Code: f.Rule, Source: source,
		Message: strings.Join(lines, "\n"),
	}
	relate := func(span graph.Span, label string) {
		if !isOpenable(span) {
			return
		}
		if info := (relatedInfo{v.locate(span), printable.Line(label)}); !slices.Contains(d.Related, info) {
			d.Related = append(d.Related, info)
		}
	}
	// The lines of a revision are not those that the editor would open.
	current := slices.DeleteFunc(slices.Clone(f.Related), func(related rules.Location) bool { return related.Revision != "" })
	for _, related := range current {
		relate(related.Span, cmp.Or(related.Label, "related"))
	}
	for _, place := range slices.Concat([]rules.Location{f.At}, current) {
		for _, origin := range place.Origins {
			relate(origin.At, origin.Name+" is set here")
		}
	}
	return d
}

// underlined keeps to a span's first line, and gives an empty span the rest of its line.
func underlined(span graph.Span) graph.Span {
	_, line := span.File.Line(span.Start)
	if span.Start == span.End || span.End > line.End {
		span.End = max(span.Start, line.End)
	}
	return span
}

// faultIn puts a fault of the configuration on the line that it names, or else on the first.
func faultIn(name string, fault error) diagnostic {
	d := diagnostic{Severity: severityError, Source: source, Message: printable.Line(fault.Error())}
	if rest, ok := strings.CutPrefix(fault.Error(), name+":"); ok {
		number, cause, _ := strings.Cut(rest, ": ")
		if line, err := strconv.ParseUint(number, 10, 32); err == nil && line > 0 {
			d.Range.Start.Line, d.Message = uint32(line-1), printable.Line(cause)
		}
	}
	d.Range.End.Line = d.Range.Start.Line + 1
	return d
}
