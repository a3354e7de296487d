package secret

import (
	"iter"
	"strings"
	"unicode"
	"unicode/utf8"
)

func isInWord(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

// Words yields the runs of letters and digits in a text.
func Words(text string) iter.Seq[string] {
	return strings.FieldsFuncSeq(text, func(r rune) bool { return !isInWord(r) })
}

// Occurrences yields each offset at which a text has a part, and not merely inside a longer word.
func Occurrences(text, part string) iter.Seq[int] {
	first, _ := utf8.DecodeRuneInString(part)
	last, _ := utf8.DecodeLastRuneInString(part)
	return func(yield func(int) bool) {
		for start := 0; part != ""; start++ {
			skipped := strings.Index(text[start:], part)
			if skipped < 0 {
				return
			}
			start += skipped
			before, _ := utf8.DecodeLastRuneInString(text[:start])
			after, _ := utf8.DecodeRuneInString(text[start+len(part):])
			isInside := isInWord(before) && isInWord(first) || isInWord(after) && isInWord(last)
			if !isInside && !yield(start) {
				return
			}
		}
	}
}

// Mentions reports whether a text has a part, and not merely inside a longer word.
func Mentions(text, part string) bool {
	for range Occurrences(text, part) {
		return true
	}
	return false
}

// LineAt returns the line of a text around an offset, and the offset within that line.
func LineAt(text string, offset int) (string, int) {
	start := strings.LastIndexByte(text[:offset], '\n') + 1
	line, _, _ := strings.Cut(text[start:], "\n")
	return line, offset - start
}

// IsMarked reports whether a key or a URL on its line marks the text at an offset as a credential.
func IsMarked(text string, offset int) bool {
	line, column := LineAt(text, offset)
	for _, at := range InLine(line) {
		if at[0] <= column && column < at[1] {
			return true
		}
	}
	return false
}
