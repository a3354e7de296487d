package yaml

import (
	"strings"
)

// endMarker follows every text given to the lexer, which mishandles a tag or a block scalar that ends its input.
const endMarker = "\n...\n"

// mask returns a copy of text in which goccy's lexer (v1.19.2) finds the token boundaries that libyaml finds. Whatever it
// gets wrong becomes an underscore or a space, byte for byte, so every offset holds in the original. Aliases and merge
// keys then arrive as plain scalars. testdata/yaml-traps has an input for each fault.
func mask(text string, from int) ([]byte, *Error) {
	masked := append(append(make([]byte, 0, len(text)+len(endMarker)), text...), endMarker...)
	lastBreak, lastMark := from-1, from-1 // the latest line end, and the latest byte that is not blank
	for i := from; i < len(text); i++ {
		switch c := text[i]; {
		case c == ' ':
		case c == '\t', c == '\r' && byteAt(text, i+1) == '\n':
			masked[i] = ' '
		case isBreak(c):
			// An empty line becomes trailing space: the lexer is quadratic in those that end a block scalar.
			if lastBreak > lastMark {
				masked[lastBreak] = ' '
			}
			masked[i], lastBreak = '\n', i
		case c < ' ':
			return nil, &Error{i, causeControl}
		case c >= 'a' && c <= 'z':
			lastMark = i
		case c == '\\' && byteAt(text, i+1) == '\\':
			masked[i], masked[i+1] = '_', '_'
			i++
			lastMark = i
		default:
			masked[i] = maskByte(text[i:], byteAt(text, lastMark), i == lastBreak+1, lastMark <= lastBreak)
			lastMark = i
		}
	}
	return masked, nil
}

// maskByte returns what stands in for the first byte of rest, given the last byte before it that is not blank.
func maskByte(rest string, before byte, atMargin, opensLine bool) byte {
	c, next := rest[0], byteAt(rest, 1)
	keep := c < 0x80
	switch c {
	case '*', '<', '@', '`':
		keep = false
	case '\\':
		keep = next == '"'
	case '-':
		keep = !opensLine || isBlank(next) || atMargin && isMarker(rest)
	case '.':
		keep = !atMargin || isMarker(rest)
	case ':':
		keep = isBlank(next) || strings.IndexByte(",[]{}", next) >= 0 || strings.IndexByte(`"']}`, before) >= 0
	case '%':
		if atMargin && (strings.HasPrefix(rest, "%YAML ") || strings.HasPrefix(rest, "%TAG ")) {
			return '#'
		}
		keep = false
	}
	if keep {
		return c
	}
	return '_'
}

// isMarker reports whether a line opens or closes a document.
func isMarker(line string) bool {
	return (strings.HasPrefix(line, "---") || strings.HasPrefix(line, "...")) && isBlank(byteAt(line, 3))
}

// byteAt returns a line end for a position outside the text.
func byteAt(text string, i int) byte {
	if i < 0 || i >= len(text) {
		return '\n'
	}
	return text[i]
}

func isBreak(c byte) bool { return c == '\n' || c == '\r' }

func isBlank(c byte) bool { return c <= ' ' }
