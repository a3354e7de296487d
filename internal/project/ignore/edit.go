package ignore

import (
	"path"
	"slices"
	"strings"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/rules"
)

// Edits returns the insertions of the comment lines that silence one of a graph's findings, and nil where none can. A
// finding that joins several owners needs a comment for each. The reason may be empty.
func Edits(g *graph.Graph, f rules.Finding, reason string) (edits []rules.Edit) {
	hasComment := map[graph.Span]bool{}
	for _, report := range append([]*rules.Finding{&f}, f.Reports...) {
		if slices.ContainsFunc(report.Owners, func(owner *graph.Owner) bool { return hasComment[owner.At] }) && !isOrphan(*report) {
			continue
		}
		if edit, ok := editFor(g, *report, reason); ok && !slices.Contains(edits, edit) {
			edits = append(edits, edit)
		}
		if len(report.Owners) > 0 {
			hasComment[report.Owners[0].At] = true
		}
	}
	return edits
}

func editFor(g *graph.Graph, f rules.Finding, reason string) (rules.Edit, bool) {
	at := f.At.Span
	if len(f.Owners) > 0 && !isOrphan(f) {
		at = f.Owners[0].At
	}
	if at.File == nil || f.At.Revision != "" || f.Rule == "parse-error" || f.Rule == "unused-ignore" || path.Ext(at.File.Path) == ".json" {
		return rules.Edit{}, false
	}
	text := "# " + marker + "ignore " + f.Rule
	if words := strings.Fields(reason); len(words) > 0 {
		text += " -- " + strings.Join(words, " ")
	}
	newline := "\n"
	if strings.Contains(at.File.Text, "\r\n") {
		newline = "\r\n"
	}
	line, _ := at.File.Line(at.Start)
	isPipeline, rows := New(g, nil).isPipeline(at.File), lineSpans(at.File)
	for _, l := range layoutsOf(at.File, isPipeline) {
		for _, u := range slices.Backward(l.units) {
			if !u.hold(line) || u.isMidLine {
				continue
			}
			row := rows[u.first-1]
			indent := strings.TrimSuffix(row.Text(), strings.TrimLeft(row.Text(), " \t"))
			row.End = row.Start
			if edit := (rules.Edit{Span: row, NewText: indent + text + newline}); wouldCover(edit, isPipeline, f.Rule, line) {
				return edit, true
			}
		}
	}
	return rules.Edit{}, false
}

// wouldCover reports whether the edited file has a comment for the rule on what is now this line.
func wouldCover(edit rules.Edit, isPipeline bool, rule string, line int) bool {
	old := edit.File
	edited := &graph.File{Path: old.Path, Text: old.Text[:edit.Start] + edit.NewText + old.Text[edit.Start:]}
	return slices.ContainsFunc(scan(edited, isPipeline), func(d *Directive) bool { return d.Rule == rule && d.covers.hold(line+1) })
}
