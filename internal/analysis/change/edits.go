package change

import (
	"slices"
	"strings"

	"github.com/driftvet/driftvet/graph"
)

// An edit is a stretch of whole lines in the revision, and what stands in its place now. Either may be empty, and has no
// file where that came or went.
type edit struct{ then, now graph.Span }

// edits returns those of a file, in order.
func (d *Diff) edits(name string) []*edit {
	if !d.Then.Changed[name] {
		return nil
	}
	return d.editsOf.Get(name, func() (all []*edit) {
		then, now := whole(d.Then.Open(name)), whole(d.Now.Open(name))
		shift := 0
		// On Windows, git checks out with CRLF what the revision holds with LF.
		thenText, inThen := withoutCR(then.Text())
		nowText, inNow := withoutCR(now.Text())
		for _, e := range diffLines(thenText, nowText) {
			start := e.Start + shift
			shift += len(e.New) - (e.End - e.Start)
			all = append(all, &edit{
				graph.Span{File: then.File, Start: inThen(e.Start), End: inThen(e.End)},
				graph.Span{File: now.File, Start: inNow(start), End: inNow(start + len(e.New))},
			})
		}
		return all
	})
}

func whole(file *graph.File) graph.Span {
	if file == nil {
		return graph.Span{}
	}
	return graph.Span{File: file, End: len(file.Text)}
}

func (e *edit) side(isOld bool) graph.Span {
	if isOld {
		return e.then
	}
	return e.now
}

// lines calls yield with the offset and the text of each line on one side.
func (e *edit) lines(isOld bool, yield func(start int, text string) bool) {
	at := e.side(isOld)
	for text := range strings.Lines(at.Text()) {
		if !yield(at.Start, text) {
			return
		}
		at.Start += len(text)
	}
}

// place returns the current line for the one that starts at an offset of one side. A deleted line has the one that follows
// it, and one of a deleted file has itself.
func (e *edit) place(isOld bool, start int) (line graph.Span, isGone bool) {
	if e.now.File == nil {
		_, line = e.then.File.Line(start)
		return line, true
	}
	if isOld {
		skipped := strings.Count(e.then.File.Text[e.then.Start:start], "\n")
		_, old := e.then.File.Line(start)
		start = min(e.now.Start, max(0, len(e.now.File.Text)-1))
		// Of the lines that replace it, the one that starts most alike is taken, and else the one in its position.
		best := -1
		e.lines(false, func(at int, text string) bool {
			likeness := 2 * sharedWords(old.Text(), text)
			if skipped >= 0 {
				likeness++
			}
			if likeness > best || likeness == best && skipped >= 0 {
				start, best = at, likeness
			}
			skipped--
			return true
		})
		if holdsCode(old.Text()) {
			start = nearestCode(e.now.File, start)
		}
	}
	_, line = e.now.File.Line(start)
	return line, false
}

func holdsCode(line string) bool {
	word := strings.TrimSpace(line)
	return word != "" && word[0] != '#' && word != "---"
}

// nearestCode returns the start of the first line with code from an offset on, or else of the last one before it.
func nearestCode(file *graph.File, offset int) int {
	found, start := offset, 0
	for text := range strings.Lines(file.Text) {
		if holdsCode(text) {
			if found = start; start+len(text) > offset {
				break
			}
		}
		start += len(text)
	}
	return found
}

// sharedWords counts the words that two lines start with alike, less a list's dash.
func sharedWords(a, b string) (count int) {
	x, y := strings.Fields(strings.TrimLeft(a, " -")), strings.Fields(strings.TrimLeft(b, " -"))
	for count < min(len(x), len(y)) && x[count] == y[count] {
		count++
	}
	return count
}

// within returns the start of the first line on one side that lies in a span. With isCode, blank lines and comments do not count.
func (e *edit) within(isOld bool, at graph.Span, isCode bool) (first int, ok bool) {
	e.lines(isOld, func(start int, text string) bool {
		word := strings.TrimSpace(text)
		first, ok = start, start < at.End && at.Start < start+len(text) && (!isCode || word != "" && word[0] != '#')
		return !ok && start < at.End
	})
	return first, ok
}

// offsetNow returns where the start of an old span is now, which for an edited line is the start of what replaced it.
func (d *Diff) offsetNow(old graph.Span) int {
	offset := old.Start
	for _, e := range d.edits(old.File.Path) {
		if e.then.Start <= old.Start {
			offset = e.now.Start
		}
		if e.then.End <= old.Start {
			offset = e.now.End + old.Start - e.then.End
		}
	}
	return offset
}

// IsEdited reports whether the change wrote a line of a current span that is more than a comment.
func (d *Diff) IsEdited(at graph.Span) bool {
	for _, e := range d.edits(at.File.Path) {
		if _, ok := e.within(false, at, true); ok || e.now.Start == e.now.End && at.Start < e.now.Start && e.now.Start < at.End {
			return true
		}
	}
	return false
}

// withoutCR returns a text with LF for each CRLF, and a function that takes an offset in it back to the original.
func withoutCR(text string) (plain string, original func(offset int) int) {
	var dropped []int
	end := 0
	for line := range strings.Lines(text) {
		if end += len(line); strings.HasSuffix(line, "\r\n") {
			end--
			dropped = append(dropped, end)
		}
	}
	return strings.ReplaceAll(text, "\r\n", "\n"), func(offset int) int {
		before, _ := slices.BinarySearch(dropped, offset+1)
		return offset + before
	}
}
