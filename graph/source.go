package graph

import (
	"cmp"
	"slices"
	"strings"
	"sync"
)

// A File is one source file. Text has no byte order mark and keeps its line ends.
type File struct {
	Path string // slash-separated, relative to the root of the file system that was loaded
	Text string
	// Untracked marks what the repository does not hold: an ignored file, one from outside, or text from the command line.
	Untracked bool

	indexOnce  sync.Once
	lineStarts []int
}

// Line returns the 1-based number of the line that holds offset, and that line without its line end.
func (f *File) Line(offset int) (number int, line Span) {
	f.indexOnce.Do(func() {
		f.lineStarts = []int{0}
		for i, b := range []byte(f.Text) {
			if b == '\n' || b == '\r' && !strings.HasPrefix(f.Text[i+1:], "\n") {
				f.lineStarts = append(f.lineStarts, i+1)
			}
		}
	})
	number, _ = slices.BinarySearch(f.lineStarts, max(offset, 0)+1)
	start, end := f.lineStarts[number-1], len(f.Text)
	if number < len(f.lineStarts) {
		end = f.lineStarts[number]
	}
	return number, Span{f, start, start + len(strings.TrimRight(f.Text[start:end], "\r\n"))}
}

// A Span is a range of byte offsets in a file's Text. The zero Span is no position.
type Span struct {
	File       *File
	Start, End int
}

// Text returns the source that the span covers.
func (s Span) Text() string {
	if s.File == nil {
		return ""
	}
	return s.File.Text[s.Start:s.End]
}

// Contains reports whether another span lies within this one. Files are compared by path, since each load has its own.
func (s Span) Contains(inner Span) bool {
	return s.File != nil && inner.File != nil && s.File.Path == inner.File.Path && s.Start <= inner.Start && inner.End <= s.End
}

// Compare orders two spans that have a file, by path and start.
func (s Span) Compare(other Span) int {
	return cmp.Or(cmp.Compare(s.File.Path, other.File.Path), cmp.Compare(s.Start, other.Start))
}
