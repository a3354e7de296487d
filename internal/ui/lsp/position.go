package lsp

import (
	"unicode/utf16"

	"github.com/aymanbagabas/go-udiff"

	"github.com/driftvet/driftvet/graph"
)

func positionAt(file *graph.File, offset int) position {
	number, line := file.Line(offset)
	at := position{Line: uint32(number - 1)}
	for _, r := range file.Text[line.Start:min(offset, line.End)] {
		at.Character += uint32(utf16.RuneLen(r))
	}
	return at
}

// offsetAt takes a position past the end of its line, or of the text, to be that end.
func offsetAt(text string, at position) int {
	var here position
	for i, r := range text {
		isLineEnd := r == '\n' || r == '\r'
		switch {
		case here.Line == at.Line && (isLineEnd || here.Character >= at.Character):
			return i
		case r == '\r' && i+1 < len(text) && text[i+1] == '\n':
		case isLineEnd:
			here = position{Line: here.Line + 1}
		default:
			here.Character += uint32(utf16.RuneLen(r))
		}
	}
	return len(text)
}

func rangeOf(span graph.Span) textRange {
	return textRange{positionAt(span.File, span.Start), positionAt(span.File, span.End)}
}

// A differ carries spans from one text of a file to another, and remembers the differences that it has found.
type differ map[[2]*graph.File][]udiff.Edit

func (d differ) carry(span graph.Span, to *graph.File) graph.Span {
	pair := [2]*graph.File{span.File, to}
	edits, ok := d[pair]
	if !ok {
		edits = udiff.Lines(span.File.Text, to.Text)
		for i, edit := range edits {
			edits[i] = narrowed(edit, span.File.Text)
		}
		d[pair] = edits
	}
	start := moved(span.Start, edits, false)
	return graph.Span{File: to, Start: start, End: max(start, moved(span.End, edits, true))}
}

// narrowed takes what stays the same off both ends of an edit. Comparing lines first keeps a new task from being
// matched letter by letter with its neighbour.
func narrowed(edit udiff.Edit, text string) udiff.Edit {
	for edit.Start < edit.End && edit.New != "" && text[edit.End-1] == edit.New[len(edit.New)-1] {
		edit.End, edit.New = edit.End-1, edit.New[:len(edit.New)-1]
	}
	for edit.Start < edit.End && edit.New != "" && text[edit.Start] == edit.New[0] {
		edit.Start, edit.New = edit.Start+1, edit.New[1:]
	}
	return edit
}

// moved returns where an offset is after the edits. Text inserted right at it comes before a start and after an end.
func moved(offset int, edits []udiff.Edit, isEnd bool) int {
	shift := 0
	for _, edit := range edits {
		if edit.Start > offset || edit.Start == offset && isEnd {
			break
		}
		if edit.End > offset {
			return edit.Start + shift
		}
		shift += len(edit.New) - (edit.End - edit.Start)
	}
	return offset + shift
}
