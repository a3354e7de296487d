package yaml

import (
	"bytes"
	"strings"

	"github.com/goccy/go-yaml/lexer"
	goccy "github.com/goccy/go-yaml/token"
)

// maxRelexes bounds how often a text is lexed again because a plain scalar goes on with an indicator.
const maxRelexes = 50

type tokenKind byte

const (
	plain tokenKind = iota
	quoted
	blockText
	anchor
	tag
	dash
	question
	colon
	comma
	openList
	closeList
	openMap
	closeMap
	comment
	// The kinds from here on end a document.
	documentStart
	documentEnd
	invalid
	endOfText
)

// kinds maps goccy's token types. All the others are plain scalars, which it types by rules that are not Ansible's.
var kinds = [goccy.InvalidType + 1]tokenKind{
	goccy.SingleQuoteType: quoted, goccy.DoubleQuoteType: quoted,
	goccy.LiteralType: blockText, goccy.FoldedType: blockText,
	goccy.AnchorType: anchor, goccy.TagType: tag,
	goccy.SequenceEntryType: dash, goccy.MappingKeyType: question, goccy.MappingValueType: colon,
	goccy.CollectEntryType:  comma,
	goccy.SequenceStartType: openList, goccy.SequenceEndType: closeList,
	goccy.MappingStartType: openMap, goccy.MappingEndType: closeMap,
	goccy.CommentType:        comment,
	goccy.DocumentHeaderType: documentStart, goccy.DocumentEndType: documentEnd,
	goccy.InvalidType: invalid,
}

type token struct {
	start, end int
	column     int
	kind       tokenKind
	inFlow     bool // the token leaves a bracket open
	first      bool // nothing precedes it on its line
	opens      bool // a block list or mapping may start here
	key        bool // it starts the key of a block mapping
}

// indents reports whether the token counts as indentation for what follows it, as the dash in "- key: value" does.
func (t token) indents() bool {
	return t.opens && (t.kind == dash || t.kind == question || t.kind == colon)
}

// lex returns the tokens of text from an offset on, without comments. The last one is endOfText, and an invalid token
// can only come just before it.
func lex(text string, from int) ([]token, *Error) {
	masked, err := mask(text, from)
	if err != nil {
		return nil, err
	}
	fillWords(masked[from:])
	for relexes := 0; ; relexes++ {
		tokens, misread := place(masked, from)
		if misread < 0 {
			layOut(text, from, tokens)
			return append(tokens, token{start: len(text), end: len(text), kind: endOfText, first: true}), nil
		}
		if relexes == maxRelexes {
			return nil, &Error{misread, causeContinuations}
		}
		masked[misread] = filler
	}
}

// place finds where goccy's tokens lie. It stops at an indicator that is really part of a plain scalar, and returns
// that offset; otherwise -1.
func place(masked []byte, from int) (tokens []token, misread int) {
	pieces := lexer.Tokenize(abridge(masked[from:]))
	tokens = make([]token, 0, len(pieces)+1)
	size := len(masked) - len(endMarker)
	at, brackets := from, 0
	growing := false // a plain piece would belong to the last token
	for _, piece := range pieces {
		t := locate(masked, at, piece)
		if t.start >= size {
			break
		}
		at = t.end
		last := len(tokens) - 1
		if growing && tokens[last].kind == plain && strings.IndexByte(`-?&!|>'"`, masked[t.start]) >= 0 {
			return nil, t.start
		}
		// The lexer reads on from a line that starts with a dash as if it were in a block scalar.
		if t.kind == plain && (!growing || tokens[last].kind != blockText) {
			if offset := leadingDash(masked[t.start:t.end]); offset >= 0 {
				return nil, t.start + offset
			}
		}
		switch t.kind {
		case plain:
			joined := growing
			if joined {
				tokens[last].end = t.end
				growing = tokens[last].kind == plain
			}
			if joined || t.start == t.end {
				continue
			}
		case comment:
			growing = growing && tokens[last].kind == blockText
			continue
		case invalid:
			return append(tokens, token{start: t.start, end: t.start, kind: invalid}), -1
		case openList, openMap:
			brackets++
		case closeList, closeMap:
			brackets--
		default:
		}
		t.inFlow = brackets > 0
		growing = t.kind == blockText || t.kind == anchor || t.kind == plain && t.inFlow
		tokens = append(tokens, t)
	}
	return tokens, -1
}

// locate matches the visible bytes of a piece against the text, since goccy's own positions drift.
func locate(masked []byte, at int, piece *goccy.Token) token {
	t := token{start: -1, kind: kinds[piece.Type]}
	for i := range len(piece.Origin) {
		c := piece.Origin[i]
		if isBlank(c) {
			continue
		}
		for at < len(masked) && isBlank(masked[at]) {
			at++
		}
		if t.start < 0 {
			t.start = at
		}
		if at == len(masked) || masked[at] != c {
			t.kind = invalid
			break
		}
		if at++; c == filler {
			at = wordsEnd(masked, at-1)
		}
	}
	if t.start < 0 {
		t.start = at
	}
	t.end = at
	return t
}

// leadingDash returns the offset of the first dash that starts a later line of a scalar, or -1.
func leadingDash(scalar []byte) int {
	for rest, more := scalar, true; more; {
		_, rest, more = bytes.Cut(rest, []byte{'\n'})
		if rest = bytes.TrimLeft(rest, " "); len(rest) > 0 && rest[0] == '-' {
			return len(scalar) - len(rest)
		}
	}
	return -1
}

// layOut gives each token its column, and marks those that start a block collection or a key.
func layOut(text string, from int, tokens []token) {
	previous := token{start: from, end: from}
	line := from
	var opener *token // where a key would start if a colon came now
	for i := range tokens {
		t := &tokens[i]
		for at := t.start - 1; at >= previous.start; at-- {
			if isBreak(text[at]) {
				line, opener = at+1, nil
				break
			}
		}
		t.column, t.first = t.start-line, line >= previous.end
		t.opens = !previous.inFlow && (t.first || previous.indents())
		switch {
		case t.opens && t.kind < documentStart:
			opener = t
		case t.kind == colon && !t.inFlow && opener != nil:
			opener.key, opener = true, nil
		}
		previous = *t
	}
}
