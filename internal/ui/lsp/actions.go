package lsp

import (
	"errors"
	"reflect"
	"slices"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/internal/base/printable"
	"github.com/driftvet/driftvet/internal/engine/fix"
	"github.com/driftvet/driftvet/internal/project/ignore"
	"github.com/driftvet/driftvet/rules"
)

const quickFix = "quickfix"

// codeActions offers the fixes of the findings on the lines of a range, and then to ignore each.
func (v *view) codeActions(d *document, q *query) any {
	fixes, ignores := []codeAction{}, []codeAction{}
	if len(q.Context.Only) > 0 && !slices.Contains(q.Context.Only, quickFix) {
		return fixes
	}
	name := v.nameOf(d)
	for _, f := range v.shown() {
		if f.At.File.Path != name {
			continue
		}
		shown := v.diagnosticOf(f)
		if shown.Range.Start.Line > q.Range.End.Line || shown.Range.End.Line < q.Range.Start.Line {
			continue
		}
		for i, remedy := range f.Fixes {
			action := codeAction{Title: "Fix: " + printable.Line(remedy.Message), IsPreferred: i == 0 && !remedy.Unsafe}
			if remedy.Unsafe {
				action.Title = "Unsafe fix: " + printable.Line(remedy.Message)
			}
			fixes = v.offer(fixes, action, remedy, shown)
		}
		if edits := ignore.Edits(v.graph, f, ""); edits != nil {
			ignores = v.offer(ignores, codeAction{Title: "Ignore " + f.Rule + " here"}, rules.Fix{Edits: edits}, shown)
		}
	}
	return append(fixes, ignores...)
}

// offer adds an action if its edits can be made, and once however many findings it serves.
func (v *view) offer(actions []codeAction, action codeAction, remedy rules.Fix, shown diagnostic) []codeAction {
	plan := fix.NewPlan([]rules.Fix{remedy}, v.allow)
	if len(plan.Changes) == 0 {
		return actions
	}
	action.Kind, action.Diagnostics, action.Edit = quickFix, []diagnostic{shown}, v.editOf(plan)
	for i, other := range actions {
		if reflect.DeepEqual(other.Edit, action.Edit) {
			actions[i].Diagnostics = append(actions[i].Diagnostics, shown)
			return actions
		}
	}
	return append(actions, action)
}

// allow refuses a file whose text is not the one that was checked.
func (v *view) allow(file *graph.File) error {
	d := v.documents[file.Path]
	if d == nil {
		return fix.Disk{Workspace: v.workspace}.Allow(file)
	}
	if !isSameText(d.file.Text, file.Text) {
		return errors.New("it does not parse")
	}
	return nil
}

func (v *view) editOf(plan fix.Plan) workspaceEdit {
	result := workspaceEdit{Changes: map[string][]textEdit{}}
	for _, change := range plan.Changes {
		var edits []textEdit
		for _, edit := range change.Edits {
			edits = append(edits, textEdit{rangeOf(v.current(edit.Span)), edit.NewText})
		}
		if id := v.identify(change.File.Path); v.hasVersionedEdits {
			result.DocumentChanges = append(result.DocumentChanges, documentEdit{id, edits})
		} else {
			result.Changes[id.URI] = edits
		}
	}
	return result
}
