package jinja

import (
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/driftvet/driftvet/internal/base/lazy"
)

var (
	numberPattern = lazy.Regexp(`^(?i:0x[\da-f_]+|0o[0-7_]+|0b[01_]+|\d[\d_]*(?:\.\d[\d_]*)?(?:e[+-]?\d+)?)`)
	longOperators = []string{"==", "!=", "<=", ">=", "//", "**"}
)

func (l *lexer) token(rawStrings bool) {
	rest := l.source[l.at:]
	kind, length := operatorToken, 1
	switch c := rest[0]; {
	case c == '\'' || c == '"':
		l.text(rawStrings)
		return
	case '0' <= c && c <= '9' && l.at > 0 && l.source[l.at-1] == '.': // item.0.1
		kind, length = numberToken, len(rest)-len(strings.TrimLeft(rest, "0123456789"))
	case '0' <= c && c <= '9':
		kind, length = numberToken, len(numberPattern().FindString(rest))
	case nameLength(rest) > 0:
		kind, length = nameToken, nameLength(rest)
	default:
		for _, operator := range longOperators {
			length += oneIf(strings.HasPrefix(rest, operator))
		}
	}
	l.at += length
	l.emit(kind, rest[:length])
}

func nameLength(text string) int {
	for i, r := range text {
		if r != '_' && !unicode.IsLetter(r) && (i == 0 || !unicode.IsDigit(r)) {
			return i
		}
	}
	return len(text)
}

func (l *lexer) text(raw bool) {
	rest := l.source[l.at:]
	for i := 1; i < len(rest); i++ {
		switch rest[i] {
		case '\\':
			i++
		case rest[0]:
			text := rest[1:i]
			if l.at += i + 1; !raw {
				text = unescape(text)
			}
			l.emit(textToken, text)
			return
		}
	}
	l.fail("a string is not closed")
}

// unescape reads Python's escapes, which keep the backslash of any that they do not know.
func unescape(text string) string {
	if !strings.Contains(text, `\`) {
		return text
	}
	var out []byte
	for {
		before, rest, found := strings.Cut(text, `\`)
		if out = append(out, before...); !found || rest == "" {
			return string(out)
		}
		r, _, tail, err := strconv.UnquoteChar(text[len(before):], 0)
		switch octal := min(3, len(rest)-len(strings.TrimLeft(rest, "01234567"))); {
		case octal > 0:
			code, _ := strconv.ParseInt(rest[:octal], 8, 32)
			out, text = utf8.AppendRune(out, rune(code)), rest[octal:]
		case rest[0] == '\n':
			text = rest[1:]
		case rest[0] == '\'' || rest[0] == '"':
			out, text = append(out, rest[0]), rest[1:]
		case err == nil:
			out, text = utf8.AppendRune(out, r), tail
		default:
			out, text = append(out, '\\'), rest
		}
	}
}
