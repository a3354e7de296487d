package rules

import (
	"cmp"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/internal/base/secret"
)

// A Fix is one way to remove a finding. Its edits are applied together or not at all.
type Fix struct {
	// Message is a lower-case imperative with no secret in it.
	Message string
	Edits   []Edit
	// Unsafe marks a fix that changes what a real run does. A SuggestedFix that is given straight to pass.Report
	// cannot say, so it is unsafe.
	Unsafe bool
	// Secret marks a fix whose edits may be applied, but not shown. Run sets it when one rewrites secret text.
	Secret bool
	// Order lists the insertions that may share their place with others of that kind. The lowest number comes first.
	Order map[Edit]int
}

func (f Fix) sortEdits() {
	slices.SortStableFunc(f.Edits, func(a, b Edit) int { return cmp.Or(a.Compare(b.Span), f.Order[a]-f.Order[b]) })
}

// An Edit replaces a span, which is empty for an insertion.
type Edit struct {
	graph.Span
	NewText string
}

func (d *driver) suggested(fixes []Fix) []analysis.SuggestedFix {
	var suggestions []analysis.SuggestedFix
	for _, fix := range fixes {
		suggestion := analysis.SuggestedFix{Message: fix.Message}
		for _, edit := range fix.Edits {
			pos, end := d.positions(edit.Span)
			suggestion.TextEdits = append(suggestion.TextEdits, analysis.TextEdit{Pos: pos, End: end, NewText: []byte(edit.NewText)})
		}
		suggestions = append(suggestions, suggestion)
	}
	return suggestions
}

// fixesOf returns the suggestions that can be applied. The finding's own fixes say what a suggestion has no field for.
func (d *driver) fixesOf(finding Finding, suggestions []analysis.SuggestedFix) []Fix {
	var fixes []Fix
	for i, suggestion := range suggestions {
		fix := Fix{Unsafe: true}
		if i < len(finding.Fixes) {
			fix = finding.Fixes[i]
		}
		fix.Message, fix.Edits = suggestion.Message, nil
		for _, edit := range suggestion.TextEdits {
			fix.Edits = append(fix.Edits, Edit{d.span(edit.Pos, edit.End), string(edit.NewText)})
		}
		if len(fix.Edits) > 0 && !slices.ContainsFunc(fix.Edits, d.isOffLimits) {
			fix.Secret = fix.Secret || slices.ContainsFunc(fix.Edits, d.touchesSecret)
			fixes = append(fixes, fix)
		}
	}
	return fixes
}

// isOffLimits reports whether an edit has no place, or lies in third-party code.
func (d *driver) isOffLimits(edit Edit) bool {
	if d.installed == nil {
		d.installed = map[*graph.File]bool{}
		for owner := range d.graph.Owners() {
			d.installed[owner.At.File] = d.installed[owner.At.File] || owner.Installed
		}
	}
	return edit.File == nil || d.installed[edit.File]
}

func (d *driver) touchesSecret(edit Edit) bool {
	return slices.ContainsFunc(strings.Split(edit.NewText, "\n"), func(line string) bool { return secret.InLine(line) != nil }) ||
		slices.ContainsFunc(d.graph.Secrets, func(at graph.Span) bool { return at.File == edit.File && at.Start < edit.End && edit.Start < at.End })
}

func sameFixes(a, b []Fix) bool {
	return slices.EqualFunc(a, b, func(a, b Fix) bool { return a.Unsafe == b.Unsafe && slices.Equal(a.Edits, b.Edits) })
}
