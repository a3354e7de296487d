package change

import (
	"strings"

	"github.com/aymanbagabas/go-udiff"
)

// diffLines pairs the lines of code first, and then what lies between them. A plain diff may as well pair two comments or
// blank lines, and take the code around them for edited.
func diffLines(then, now string) (edits []udiff.Edit) {
	thenCode, thenLines := codeOf(then)
	nowCode, nowLines := codeOf(now)
	var inCode, thenEnd, nowEnd int
	upTo := func(thenLine, nowLine stretch) {
		if old, current := then[thenEnd:thenLine.start], now[nowEnd:nowLine.start]; old != current {
			for _, e := range udiff.Lines(old, current) {
				edits = append(edits, udiff.Edit{Start: thenEnd + e.Start, End: thenEnd + e.End, New: e.New})
			}
		}
		thenEnd, nowEnd = thenLine.end, nowLine.end
	}
	for _, e := range append(udiff.Lines(thenCode, nowCode), udiff.Edit{Start: len(thenCode), End: len(thenCode)}) {
		for range strings.Lines(thenCode[inCode:e.Start]) {
			upTo(thenLines[0], nowLines[0])
			thenLines, nowLines = thenLines[1:], nowLines[1:]
		}
		thenLines, nowLines, inCode = thenLines[countLines(thenCode[e.Start:e.End]):], nowLines[countLines(e.New):], e.End
	}
	upTo(stretch{start: len(then)}, stretch{start: len(now)})
	return edits
}

type stretch struct{ start, end int }

// codeOf returns the lines that hold code, and where each lies.
func codeOf(text string) (string, []stretch) {
	var code strings.Builder
	var lines []stretch
	start := 0
	for line := range strings.Lines(text) {
		if holdsCode(line) {
			code.WriteString(line)
			lines = append(lines, stretch{start, start + len(line)})
		}
		start += len(line)
	}
	return code.String(), lines
}

func countLines(text string) (count int) {
	for range strings.Lines(text) {
		count++
	}
	return count
}
