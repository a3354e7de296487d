package report

import (
	"strings"

	"github.com/rivo/uniseg"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/internal/base/printable"
)

const (
	ellipsis = "..."
	tab      = "    "
	// A line wider than maxColumns is cut to a window that opens leadColumns before the span.
	maxColumns  = 120
	leadColumns = 30
)

// An excerpt is one source line, ready to print, and the columns to underline.
type excerpt struct {
	text          string
	indent, width int
}

// A cell is what is shown for the source up to end: one character, its escape, or a mask.
type cell struct {
	text  string
	end   int
	width int
}

// excerptOf shows the line on which a span starts. Hidden holds that line's secrets, in order.
func excerptOf(at graph.Span, hidden []graph.Span) excerpt {
	_, line := at.File.Line(at.Start)
	end := min(at.End, line.Start+len(strings.TrimRight(line.Text(), " \t")))

	var before, marked, after []cell
	for offset, rest := line.Start, 0; offset < line.End && rest <= maxColumns; {
		var c cell
		c, hidden = nextCell(line, offset, hidden)
		switch {
		case c.end <= at.Start:
			before = append(before, c)
		case offset < end:
			marked, rest = append(marked, c), rest+c.width
		default:
			after, rest = append(after, c), rest+c.width
		}
		offset = c.end
	}
	return window(before, marked, after)
}

func nextCell(line graph.Span, offset int, hidden []graph.Span) (cell, []graph.Span) {
	limit := line.End
	if len(hidden) > 0 {
		if hidden[0].Start <= offset {
			return cell{mask, hidden[0].End, len(mask)}, hidden[1:]
		}
		limit = hidden[0].Start
	}
	character, _, _, _ := uniseg.FirstGraphemeClusterInString(line.File.Text[offset:limit], -1)
	text := printable.Escape(character)
	if character == "\t" {
		text = tab
	}
	return cell{text, offset + len(character), uniseg.StringWidth(text)}, hidden
}

func window(before, marked, after []cell) excerpt {
	var shown excerpt
	var text strings.Builder
	if lead := widthOf(before); lead+min(widthOf(marked), maxColumns-leadColumns) > maxColumns {
		for ; lead > leadColumns-len(ellipsis); before = before[1:] {
			lead -= before[0].width
		}
		text.WriteString(ellipsis)
		shown.indent = len(ellipsis)
	}
	shown.indent += widthOf(before)
	for _, c := range before {
		text.WriteString(c.text)
	}
	column := shown.indent
	for i, c := range append(marked, after...) {
		if column += c.width; column > maxColumns {
			text.WriteString(ellipsis)
			break
		}
		text.WriteString(c.text)
		if i < len(marked) {
			shown.width += c.width
		}
	}
	shown.text, shown.width = text.String(), max(shown.width, 1)
	return shown
}

func widthOf(cells []cell) int {
	width := 0
	for _, c := range cells {
		width += c.width
	}
	return width
}
