package yaml

import (
	"fmt"
	"strings"
)

// An Error is the first fault in a text. Its cause never quotes the text, which may hold a secret.
type Error struct {
	Offset int // in bytes
	Cause  string
}

func (e *Error) Error() string { return e.Cause }

const (
	causeControl       = "a control character is not allowed in YAML: remove it, or write it as an escape in double quotes"
	causeTab           = "a tab is used for indentation, which YAML does not allow: use spaces"
	causeIndentation   = "this line's indentation fits no list or mapping above it: line it up with its siblings"
	causeNoKey         = `expected "key: value" or "- item": check the indentation, and for a missing colon or space`
	causeColon         = `a value that holds ": " or ends in ":" must be quoted`
	causeKeyInValue    = "this key continues the value above it: line it up with its siblings, or add the colon that the line above lacks"
	causeAfterQuote    = "text follows a closing quote: quote the whole value, and check that the quote before it is closed"
	causeAfterBracket  = `text follows a closing bracket: a value that starts with "[" or "{" must be quoted`
	causeTemplate      = `a value that starts with "{{" or "{%" must be quoted`
	causeInlineList    = "a list cannot start on this line: move the item to a line of its own, or quote the value"
	causeUnclosedQuote = "this quote is never closed"
	causeEscape        = "unknown escape in double quotes: double the backslash, or use single quotes"
	causeBlockHeader   = `text after "|" or ">" must start on the next line, indented: move it, or quote the value`
	causeBlockIndent   = `this line is indented less than the text block that holds it`
	causeComplexKey    = "a key must be a scalar, not a list or a mapping"
	causeMerge         = `"<<" merges only a mapping or a list of mappings`
	causeUnknownAlias  = `this alias names no anchor above it: define one with "&", or quote a value that starts with "*"`
	causeAnchorName    = `an anchor's name holds only letters, digits, "-" and "_": quote a value that starts with "&"`
	causeCycle         = "this alias is inside the value that it names"
	causeContinuations = `too many unquoted values go on with a line that starts with "-" or another indicator: quote them`
	causeUnexpected    = "this is not valid YAML here: check the indentation, or quote the value"
)

var (
	causeDepth     = fmt.Sprintf("values are nested more than %d deep", maxDepth)
	causeExpansion = fmt.Sprintf("aliases expand to more than %d values", maxExpansion)
)

// diagnose says why a token cannot follow the previous one.
func diagnose(text string, previous, t token) string {
	c := byteAt(text, t.start)
	switch {
	case t.kind == invalid && (c == '"' || c == '\''):
		return causeUnclosedQuote
	case t.kind == invalid && (c == '|' || c == '>'):
		return causeBlockHeader
	case t.kind == invalid && previous.kind == blockText:
		return causeBlockIndent
	case t.kind == invalid:
		return causeUnexpected
	case t.first && (t.key || t.kind == dash):
		return causeIndentation
	case t.first && previous.kind == blockText && t.column > 0:
		return causeBlockIndent
	case t.first:
		return causeNoKey
	case t.kind == colon && previous.kind == plain && strings.ContainsAny(text[previous.start:previous.end], "\r\n"):
		return causeKeyInValue
	case previous.kind == quoted:
		return causeAfterQuote
	case previous.kind == closeList || previous.kind == closeMap:
		return causeAfterBracket
	case t.kind == colon:
		return causeColon
	case t.kind == dash:
		return causeInlineList
	}
	return causeUnexpected
}

// misplacedTab returns the offset of a tab that libyaml refuses between from and the next token, or -1. The lexer saw
// spaces there. Indent is the column of the collection that holds t.
func misplacedTab(text string, t token, from, to, indent int) int {
	// libyaml reads the blanks after a plain scalar as part of it, and allows tabs there once a line is indented enough.
	inPlain, inComment := t.kind == plain, false
	indenting := t.indents() || t.start == t.end || t.kind == blockText
	line := from
	for i := from; i < to; i++ {
		switch c := text[i]; {
		case isBreak(c):
			line, indenting, inComment = i+1, true, false
		case c == '#' && i >= t.end:
			inPlain, inComment = false, true
		case !isBlank(c):
			indenting = false
		case c == '\t' && indenting && !inComment && (inPlain && i-line <= indent || !inPlain && !t.inFlow):
			return i
		}
	}
	return -1
}
