package yaml

import (
	"fmt"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

func (p *parser) scalar(t token, text string, value any) *Node {
	n := p.newNode(Scalar, t.start, t.end)
	n.Text, n.Value = text, value
	p.size += len(text) / bytesPerValue
	return n
}

func (p *parser) plainScalar(t token) *Node {
	text := p.text[t.start:t.end]
	if c := text[0]; strings.IndexByte("@`%,]}", c) >= 0 || c == '?' && isBlank(byteAt(p.text, t.start+1)) {
		p.fail(t.start, fmt.Sprintf("a value that starts with %q must be quoted", text[:1]))
	}
	if hasBreak(text) {
		text, _ = fold(text, 0)
	}
	// The lexer lets a second colon pass inside braces, where it nearly always means that a comma is missing.
	if t.inFlow && strings.Contains(text, ": ") {
		p.fail(t.start, `a comma is missing after this value, or it holds ": " and must be quoted`)
	}
	if t.inFlow && strings.ContainsAny(text, "]}") {
		p.fail(t.start+strings.IndexAny(p.text[t.start:], "]}"), "this bracket closes nothing: remove it, or quote the value")
	}
	if p.isJSON && strings.ContainsAny(text, "eE") {
		if number, err := strconv.ParseFloat(text, 64); err == nil {
			return p.scalar(t, text, number)
		}
	}
	return p.scalar(t, text, Typed(text))
}

func (p *parser) quotedScalar(t token) *Node {
	quote, text := p.text[t.start], p.text[t.start+1:t.end-1]
	if hasBreak(text) || strings.IndexByte(text, escapeOf(quote)) >= 0 {
		var bad int
		if text, bad = fold(text, quote); bad >= 0 {
			p.fail(t.start+1+bad, causeEscape)
		}
	}
	return p.scalar(t, text, text)
}

func hasBreak(text string) bool {
	return strings.IndexByte(text, '\n') >= 0 || strings.IndexByte(text, '\r') >= 0
}

// escapeOf returns the byte that starts an escape between these quotes.
func escapeOf(quote byte) byte {
	if quote == '"' {
		return '\\'
	}
	return quote
}

// fold joins the lines of a plain or quoted scalar and undoes its escapes. It also returns the offset of a bad escape, or -1.
func fold(raw string, quote byte) (text string, bad int) {
	var out strings.Builder
	out.Grow(len(raw))
	for i := 0; i < len(raw); {
		switch c := raw[i]; {
		case isBlank(c):
			blanks, breaks := leadingBlanks(raw[i:])
			switch breaks {
			case 0:
				out.WriteString(blanks)
			case 1:
				out.WriteByte(' ')
			default:
				out.WriteString(strings.Repeat("\n", breaks-1))
			}
			i += len(blanks)
		case c != escapeOf(quote):
			out.WriteByte(c)
			i++
		case c == '\'':
			out.WriteByte(c)
			i += 2
		case i+1 < len(raw) && isBreak(raw[i+1]):
			blanks, breaks := leadingBlanks(raw[i+1:])
			out.WriteString(strings.Repeat("\n", breaks-1))
			i += 1 + len(blanks)
		default:
			r, size := unescape(raw[i:])
			if size == 0 {
				return "", i
			}
			out.WriteRune(r)
			i += size
		}
	}
	return out.String(), -1
}

func leadingBlanks(text string) (blanks string, breaks int) {
	i := 0
	for ; i < len(text) && isBlank(text[i]); i++ {
		if text[i] == '\n' || text[i] == '\r' && (i+1 == len(text) || text[i+1] != '\n') {
			breaks++
		}
	}
	return text[:i], breaks
}

var (
	escapes = map[byte]rune{
		'0': 0, 'a': '\a', 'b': '\b', 't': '\t', '\t': '\t', 'n': '\n', 'v': '\v', 'f': '\f', 'r': '\r', 'e': 0x1b,
		' ': ' ', '"': '"', '/': '/', '\\': '\\', 'N': 0x85, '_': 0xa0, 'L': 0x2028, 'P': 0x2029,
	}
	hexDigits = map[byte]int{'x': 2, 'u': 4, 'U': 8}
)

// unescape reads the escape that starts text. Its size is 0 if it is not valid.
func unescape(text string) (r rune, size int) {
	if r, ok := escapes[byteAt(text, 1)]; ok {
		return r, 2
	}
	r, size = hexEscape(text)
	// JSON writes a character beyond 16 bits as two escapes.
	if utf16.IsSurrogate(r) {
		low, lowSize := hexEscape(text[size:])
		if r = utf16.DecodeRune(r, low); r != utf8.RuneError {
			size += lowSize
		}
	}
	return r, size
}

func hexEscape(text string) (r rune, size int) {
	size = 2 + hexDigits[byteAt(text, 1)]
	if size > len(text) || text[0] != '\\' {
		return 0, 0
	}
	code, err := strconv.ParseUint(text[2:size], 16, 31)
	if err != nil || code > utf8.MaxRune {
		return 0, 0
	}
	return rune(code), size
}
