package fix

import (
	"fmt"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/internal/base/secret"
	"github.com/driftvet/driftvet/rules"
)

const fullContext = 3

// Diff returns a plan as a patch for "git apply" or "patch -p1". Context shrinks to keep clear of secrets. A fix whose
// own or neighbouring lines hold one is withheld, since git takes no patch without context.
func (d Disk) Diff(plan Plan, secrets []graph.Span) (patch string, withheld []rules.Fix, err error) {
	hidden := map[*graph.File][]graph.Span{}
	for _, change := range plan.Changes {
		hidden[change.File] = secretsIn(change.File, secrets)
	}
	var shown []rules.Fix
	for _, fix := range plan.Fixes {
		if fix.Secret || slices.ContainsFunc(fix.Edits, func(edit rules.Edit) bool { return clearance(edit, hidden[edit.File]) < 1 }) {
			withheld = append(withheld, fix)
		} else {
			shown = append(shown, fix)
		}
	}
	var out strings.Builder
	for _, change := range combine(shown).Changes {
		text, err := d.diff(change, hidden[change.File])
		if err != nil {
			return "", nil, Refusal{change.File.Path, err}
		}
		out.WriteString(text)
	}
	return out.String(), withheld, nil
}

func (d Disk) diff(change Change, hidden []graph.Span) (string, error) {
	old, err := d.find(change.File)
	if err != nil {
		return "", err
	}
	context, shift := fullContext, len(old.mark)
	var edits []udiff.Edit
	for _, edit := range change.Edits {
		context = min(context, clearance(edit, hidden))
		edits = append(edits, udiff.Edit{Start: edit.Start + shift, End: edit.End + shift, New: edit.NewText})
	}
	return udiff.ToUnified(label("a/"+change.File.Path), label("b/"+change.File.Path), old.mark+change.File.Text, edits, context)
}

func secretsIn(file *graph.File, secrets []graph.Span) []graph.Span {
	var spans []graph.Span
	for _, span := range secrets {
		if span.File != nil && span.File.Path == file.Path && span.Start < span.End && span.End <= len(file.Text) {
			spans = append(spans, span)
		}
	}
	// These cover the tasks that no run reaches, in which the graph marks nothing.
	start := 0
	for line := range strings.Lines(file.Text) {
		for _, at := range secret.InLine(line) {
			spans = append(spans, graph.Span{File: file, Start: start + at[0], End: start + at[1]})
		}
		start += len(line)
	}
	return spans
}

// clearance counts the lines between an edit and the nearest secret, as a patch counts them: by line feeds alone.
func clearance(edit rules.Edit, hidden []graph.Span) int {
	lines, text := fullContext, edit.File.Text
	for _, span := range hidden {
		switch {
		case span.End <= edit.Start:
			lines = min(lines, strings.Count(text[span.End-1:edit.Start], "\n")-1)
		case edit.End <= span.Start:
			lines = min(lines, strings.Count(text[edit.End:span.Start], "\n")-1)
		default:
			return -1
		}
	}
	return lines
}

// label spells a path as git does in a patch's header.
func label(path string) string {
	var quoted strings.Builder
	for _, b := range []byte(path) {
		if b < ' ' || b > '~' || b == '"' || b == '\\' {
			fmt.Fprintf(&quoted, `\%03o`, b)
		} else {
			quoted.WriteByte(b)
		}
	}
	switch {
	case quoted.String() != path:
		return `"` + quoted.String() + `"`
	case strings.Contains(path, " "):
		return path + "\t"
	}
	return path
}
