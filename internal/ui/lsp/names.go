package lsp

import (
	"fmt"
	"strings"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/internal/analysis/meaning"
	"github.com/driftvet/driftvet/internal/base/printable"
)

// A hover on a variable lists at most so many of each.
const (
	maxAnswers = 12
	maxListed  = 4
)

// nameAt returns the name at a position, or nil. A buffer that does not parse has only those of its last readable text.
func (v *view) nameAt(d *document, at position) *meaning.Subject {
	subject := meaning.At(v.graph, v.nameOf(d), v.loadedOffset(d, at))
	if subject == nil {
		return nil
	}
	shown, offset := v.current(subject.At), offsetAt(d.file.Text, at)
	if offset < shown.Start || shown.End < offset || strings.ReplaceAll(shown.Text(), "\r", "") != strings.ReplaceAll(subject.At.Text(), "\r", "") {
		return nil
	}
	return subject
}

func (v *view) definition(d *document, q *query) any {
	places := []location{}
	if subject := v.nameAt(d, *q.Position); subject != nil {
		for _, at := range subject.Definitions() {
			if isOpenable(at) {
				places = append(places, v.locate(at))
			}
		}
	}
	return places
}

// hover is on the variable under the cursor, or else on the task or block.
func (v *view) hover(d *document, q *query) any {
	subject := v.nameAt(d, *q.Position)
	if subject == nil {
		return v.hoverOnOwner(d, q)
	}
	answers := subject.Answers()
	if answers == nil {
		return v.hoverOnOwner(d, q)
	}
	var text strings.Builder
	fmt.Fprintf(&text, "**%s**\n\n", code(subject.Title()))
	for _, answer := range answers[:min(len(answers), maxAnswers)] {
		v.writeAnswer(&text, answer, subject)
	}
	writeRest(&text, "- ", len(answers)-maxAnswers)
	if subject.IsOverridden(answers) {
		text.WriteString("\nThis definition wins in none of these runs.")
	}
	return hover{markup{"markdown", strings.TrimSpace(text.String())}, new(rangeOf(v.current(subject.At)))}
}

func (v *view) writeAnswer(text *strings.Builder, answer meaning.Answer, subject *meaning.Subject) {
	text.WriteString("- " + listed(answer.Values, " or ", func(value meaning.Value) string {
		if value.Words == "" {
			return code(value.Text)
		}
		return strings.TrimSpace(code(value.Text) + " *" + value.Words + "*")
	}))
	text.WriteString(" " + listed(answer.Where, "; ", code))
	if answer.Needs != nil {
		text.WriteString(", with " + listed(answer.Needs, ", ", code) + " changed")
	}
	if answer.At != nil {
		text.WriteString(", set " + listed(answer.At, ", ", func(at graph.Span) string {
			if subject.IsDefinedBy(at) {
				return "here"
			}
			if at.File.Path == "--extra-vars" {
				return "by " + code(at.File.Path)
			}
			return "at " + code(v.lineOf(at))
		}))
	}
	text.WriteString("\n")
}

// lineOf spells a position as path:line, in the text that the editor shows.
func (v *view) lineOf(at graph.Span) string {
	now := v.current(at)
	line, _ := now.File.Line(now.Start)
	return fmt.Sprintf("%s:%d", printable.Line(at.File.Path), line)
}

func listed[T any](items []T, separator string, spell func(T) string) string {
	var parts []string
	for _, item := range items[:min(len(items), maxListed)] {
		parts = append(parts, spell(item))
	}
	if len(items) > maxListed {
		parts = append(parts, fmt.Sprintf("%d more", len(items)-maxListed))
	}
	return strings.Join(parts, separator)
}
