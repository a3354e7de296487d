package pyregexp

import (
	"strings"
	"unicode/utf8"

	"github.com/driftvet/driftvet/internal/base/lazy"
)

// endOfText stands in a translation for Python's $, which also matches before a final line feed.
const endOfText = "\uFDD0"

var (
	leadingFlags = lazy.Regexp(`^\(\?([imsux]+)\)`)
	groupOpening = lazy.Regexp(`^\(\?(?:[is]*(?:-[is]+)?:|P<[A-Za-z_]\w*>)`)
	repetition   = lazy.Regexp(`^\{(?:\d+|\d*,\d*)\}`)
	codePoint    = lazy.Regexp(`^(?:x[[:xdigit:]]{2}|u[[:xdigit:]]{4}|U[[:xdigit:]]{8})`)
)

// Python's classes take in all of Unicode.
var classes = map[byte]string{'d': `\p{Nd}`, 'w': `\pL\pN_`, 's': `\t-\r\x1c-\x20\x85\pZ`}

type translator struct {
	rest                       string
	out                        strings.Builder
	multiline, dotAll, verbose bool
}

func translate(pattern string, flags Flags) (string, bool) {
	letters := ""
	for i, letter := range "ims" {
		if flags&(1<<i) != 0 {
			letters += string(letter)
		}
	}
	for found := leadingFlags().FindStringSubmatch(pattern); found != nil; found = leadingFlags().FindStringSubmatch(pattern) {
		letters, pattern = letters+found[1], pattern[len(found[0]):]
	}
	t := translator{rest: pattern, multiline: strings.Contains(letters, "m"), verbose: strings.Contains(letters, "x")}
	t.dotAll = strings.Contains(letters, "s") || strings.Contains(pattern, "(?s")
	if letters = strings.NewReplacer("u", "", "x", "").Replace(letters); letters != "" {
		t.out.WriteString("(?" + letters + ")")
	}
	for t.rest != "" {
		if !t.next() {
			return "", false
		}
	}
	return t.out.String(), true
}

func (t *translator) emit(consumed int, text string) bool {
	t.rest = t.rest[consumed:]
	t.out.WriteString(text)
	return true
}

func (t *translator) next() bool {
	switch c := t.rest[0]; {
	case c == '\\':
		return t.escape(false)
	case c == '[':
		return t.class()
	case c == '$' && !t.multiline:
		// What follows a $ could match the line feed that the translation consumes.
		after := strings.TrimLeft(t.rest[1:], ")$")
		if !t.dotAll {
			after = strings.TrimLeft(strings.TrimPrefix(strings.TrimPrefix(after, "("), ".*"), ")$")
		}
		if t.verbose {
			after = strings.TrimSpace(after)
		}
		return (after == "" || after[0] == '|') && t.emit(1, endOfText)
	case strings.HasPrefix(t.rest, "(?#"):
		end := strings.IndexByte(t.rest, ')')
		return end >= 0 && t.emit(end+1, "")
	case strings.HasPrefix(t.rest, "(?"):
		opening := groupOpening().FindString(t.rest)
		return opening != "" && t.emit(len(opening), opening)
	case c == '{':
		if count := repetition().FindString(t.rest); count != "" {
			return (count[1] != '0' || !isDigit(count[2])) && t.emit(len(count), strings.Replace(count, "{,", "{0,", 1))
		}
		return t.emit(1, `\{`)
	case t.verbose && c == '#':
		_, t.rest, _ = strings.Cut(t.rest, "\n")
		return true
	case t.verbose && strings.IndexByte(" \t\n\r\v\f", c) >= 0:
		return t.emit(1, "")
	}
	return t.emit(1, t.rest[:1])
}

func (t *translator) class() bool {
	t.emit(1, "[")
	if strings.HasPrefix(t.rest, "^") {
		t.emit(1, "^")
	}
	for first := true; t.rest != ""; first = false {
		switch c := t.rest[0]; {
		case c == ']' && !first:
			return t.emit(1, "]")
		case c == '[' || c == ']': // Python has no [:alpha:]
			t.emit(1, `\`+t.rest[:1])
		case c != '\\':
			t.emit(1, t.rest[:1])
		case !t.escape(true):
			return false
		}
	}
	return false
}

func (t *translator) escape(inClass bool) bool {
	if len(t.rest) < 2 {
		return false
	}
	c := t.rest[1]
	if code := codePoint().FindString(t.rest[1:]); code != "" {
		return t.emit(1+len(code), `\x{`+code[1:]+`}`)
	}
	switch {
	case c >= utf8.RuneSelf:
		return t.emit(1, "")
	case inClass && classes[c] != "":
		return t.emit(2, classes[c])
	case inClass && c == 'b':
		return t.emit(2, `\x08`)
	case classes[c] != "":
		return t.emit(2, "["+classes[c]+"]")
	case !inClass && strings.IndexByte("DWS", c) >= 0:
		return t.emit(2, "[^"+classes[c+'a'-'A']+"]")
	case c == 'Z':
		return t.emit(2, `\z`)
	case isDigit(c) && c != '0', isLetter(c) && strings.IndexByte("AbBDWSafnrtvz", c) < 0:
		return false
	}
	return t.emit(2, t.rest[:2])
}

func isDigit(c byte) bool  { return '0' <= c && c <= '9' }
func isLetter(c byte) bool { return 'a' <= c|0x20 && c|0x20 <= 'z' }
