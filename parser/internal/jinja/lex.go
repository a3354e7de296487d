package jinja

import (
	"cmp"
	"fmt"
	"strings"
	"unicode"
)

type tokenKind byte

const (
	endOfSource tokenKind = iota
	dataToken
	printStart
	blockStart
	tagEnd
	nameToken
	textToken
	numberToken
	operatorToken
)

type token struct {
	kind   tokenKind
	text   string
	offset int
}

// An Error is a syntax error. Its cause never quotes the source, which may hold a secret.
type Error struct {
	Offset int // in bytes, with each CRLF counted as one
	Cause  string
}

func (e *Error) Error() string { return fmt.Sprintf("%s at offset %d", e.Cause, e.Offset) }

// A dialect holds the settings that a #jinja2: header can change.
type dialect struct {
	printStart, printEnd, blockStart, blockEnd, commentStart, commentEnd string
	trimBlocks, lstripBlocks                                             bool
	// rawStrings keeps the backslashes of string literals inside {{ }}, as Ansible does in YAML values.
	rawStrings bool
	newline    string
}

var standard = dialect{"{{", "}}", "{%", "%}", "{#", "#}", true, false, false, "\n"}

const maxTokens = 1 << 19

type lexer struct {
	dialect
	source string
	at     int
	tokens []token
	err    *Error
}

func (l *lexer) fail(cause string) {
	l.err = cmp.Or(l.err, &Error{l.at, cause})
	l.at = len(l.source)
}

func (l *lexer) emit(kind tokenKind, text string) {
	if l.tokens = append(l.tokens, token{kind, text, l.at}); len(l.tokens) > maxTokens {
		l.fail(causeTooLong)
	}
}

func (l *lexer) skip(prefix string) bool {
	found := strings.HasPrefix(l.source[l.at:], prefix)
	if found {
		l.at += len(prefix)
	}
	return found
}

func (l *lexer) skipSpace() {
	l.at = len(l.source) - len(strings.TrimLeftFunc(l.source[l.at:], unicode.IsSpace))
}

func (l *lexer) template() {
	for l.at < len(l.source) {
		start, opener := l.nextTag()
		l.data(start, opener)
		switch opener {
		case "":
		case l.printStart:
			l.emit(printStart, "")
			l.tag(l.printEnd)
		case l.commentStart:
			l.comment()
		default:
			if !l.raw() {
				l.emit(blockStart, "")
				l.tag(l.blockEnd)
			}
		}
	}
}

func (l *lexer) nextTag() (int, string) {
	for i := l.at; i < len(l.source); i++ {
		if c := l.source[i]; c != l.printStart[0] && c != l.blockStart[0] && c != l.commentStart[0] {
			continue
		}
		longest := ""
		for _, opener := range [...]string{l.printStart, l.blockStart, l.commentStart} {
			if len(opener) > len(longest) && strings.HasPrefix(l.source[i:], opener) {
				longest = opener
			}
		}
		if longest != "" {
			return i, longest
		}
	}
	return len(l.source), ""
}

// data emits the text up to a tag, and moves past the tag's opener and its whitespace control.
func (l *lexer) data(end int, opener string) {
	text, start := l.source[l.at:end], l.at
	l.at = end + len(opener)
	switch {
	case l.skip("-"):
		text = strings.TrimRightFunc(text, unicode.IsSpace)
	case l.skip("+"):
	case l.lstripBlocks && opener != l.printStart && opener != "":
		trimmed := strings.TrimRight(text, " \t")
		if edge := start + len(trimmed); edge == 0 || l.source[edge-1] == '\n' {
			text = trimmed
		}
	}
	if text != "" {
		l.emit(dataToken, strings.ReplaceAll(text, "\n", l.newline))
	}
}

// closes moves past the end of a tag and the whitespace that it takes with it.
func (l *lexer) closes(closer string) bool {
	sign := byte(0)
	rest := l.source[l.at:]
	if rest != "" && (rest[0] == '-' || rest[0] == '+') && strings.HasPrefix(rest[1:], closer) {
		sign = rest[0]
		l.at++
	}
	if closer == "" || !l.skip(closer) {
		return false
	}
	if sign == '-' {
		l.skipSpace()
	} else if sign == 0 && l.trimBlocks && closer != l.printEnd {
		l.skip("\n")
	}
	return true
}

func (l *lexer) comment() {
	length := strings.Index(l.source[l.at:], l.commentEnd)
	if length < 0 {
		l.fail("a comment is not closed")
		return
	}
	if l.at += length; length > 0 && strings.IndexByte("+-", l.source[l.at-1]) >= 0 {
		l.at--
	}
	l.closes(l.commentEnd)
}

// isTag moves past the rest of a tag if it holds just this word.
func (l *lexer) isTag(word string) bool {
	start := l.at
	if l.skipSpace(); l.skip(word) {
		if l.skipSpace(); l.closes(l.blockEnd) {
			return true
		}
	}
	l.at = start
	return false
}

func (l *lexer) raw() bool {
	trimBlocks := l.trimBlocks
	l.trimBlocks = false // the line end after {% raw %} stays
	isRaw := l.isTag("raw")
	if l.trimBlocks = trimBlocks; !isRaw {
		return false
	}
	for start := l.at; ; {
		length := strings.Index(l.source[l.at:], l.blockStart)
		if length < 0 {
			l.fail("a raw block is not closed")
			return true
		}
		end := l.at + length
		l.at = end + len(l.blockStart)
		_ = l.skip("-") || l.skip("+")
		if l.isTag("endraw") {
			after := l.at
			l.at = start
			l.data(end, l.blockStart)
			l.at = after
			return true
		}
	}
}

// tag reads tokens up to closer, or to the end of the source if that is empty.
func (l *lexer) tag(closer string) {
	depth := 0
	for l.skipSpace(); l.at < len(l.source); l.skipSpace() {
		if depth <= 0 && closer != "" && l.closes(closer) {
			l.emit(tagEnd, "")
			return
		}
		switch l.source[l.at] {
		case '(', '[', '{':
			depth++
		case ')', ']', '}':
			depth--
		}
		l.token(l.rawStrings && closer == l.printEnd)
	}
	if closer != "" {
		l.fail("a tag is not closed")
	}
}
