package sarif

import (
	"unicode/utf16"

	gosarif "github.com/owenrumney/go-sarif/v2/sarif"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/rules"
)

func fixesOf(f rules.Finding) []*gosarif.Fix {
	var fixes []*gosarif.Fix
	for _, fix := range f.Fixes {
		if !fix.Secret && len(fix.Edits) > 0 {
			fixes = append(fixes, fixOf(fix))
		}
	}
	return fixes
}

func fixOf(fix rules.Fix) *gosarif.Fix {
	out := &gosarif.Fix{Description: gosarif.NewTextMessage(escape(fix.Message))}
	out.Properties = gosarif.Properties{"unsafe": fix.Unsafe}
	changes := map[*graph.File]*gosarif.ArtifactChange{}
	for _, edit := range fix.Edits {
		change := changes[edit.File]
		if change == nil {
			change = gosarif.NewArtifactChange(locationOf(edit.Span, "").PhysicalLocation.ArtifactLocation)
			changes[edit.File], out.ArtifactChanges = change, append(out.ArtifactChanges, change)
		}
		startLine, startColumn := place(edit.File, edit.Start)
		endLine, endColumn := place(edit.File, edit.End)
		deleted := gosarif.NewSimpleRegion(startLine, endLine).WithStartColumn(startColumn).WithEndColumn(endColumn)
		change.WithReplacement(gosarif.NewReplacement(deleted).WithInsertedContent(gosarif.NewArtifactContent().WithText(edit.NewText)))
	}
	return out
}

func place(file *graph.File, offset int) (line, column int) {
	line, at := file.Line(offset)
	return line, 1 + len(utf16.Encode([]rune(file.Text[at.Start:offset])))
}
