package yaml

import (
	"bytes"
	"strings"
)

// filler stands for a byte that means nothing to the lexer. It is also the one letter that the lexer does not try to
// read a number from.
const filler = '_'

// signs are the bytes that can start or end a token wherever they stand, and indicators those that can only start one.
const (
	signs      = "\n'\"\\[]{},:#"
	indicators = "&!|>-?."
)

var isSign, isIndicator = byteSet(signs), byteSet(indicators)

func byteSet(members string) (set [256]bool) {
	for _, c := range []byte(members) {
		set[c] = true
	}
	return set
}

// fillWords turns into filler all of a masked text but its punctuation, block scalar headers, anchors and tags.
func fillWords(masked []byte) {
	var inWords, inProperty bool // whether filler is the last thing on this line; whether a blank must end the token
	for i, c := range masked {
		switch {
		case c == ' ':
			inProperty = false
		case isSign[c]:
			inWords, inProperty = false, inProperty && c != '\n'
		case isIndicator[c] && !inWords:
			inProperty = inProperty || c != '-' && c != '?' && c != '.'
		case !inProperty:
			masked[i], inWords = filler, true
		case c == filler:
			masked[i] = 'x'
		}
	}
}

// wordsEnd returns the end of the filler at an offset, and of any more that follows it after spaces.
func wordsEnd(masked []byte, at int) int {
	end := at
	for ; masked[at] == filler || masked[at] == ' '; at++ { // endMarker ends the loop
		if masked[at] == filler {
			end = at + 1
		}
	}
	return end
}

// abridge returns the text to lex, since the lexer's time and memory grow with each letter. One filler stands for all
// the words up to wordsEnd.
func abridge(masked []byte) string {
	var kept strings.Builder
	kept.Grow(len(masked) / 2)
	for at := 0; at < len(masked); {
		c := masked[at]
		if c == '#' && (at == 0 || masked[at-1] == '\n') {
			if length := blankRemark(masked[at:]); length > 0 {
				at += length
				continue
			}
		}
		kept.WriteByte(c)
		if at++; c == filler {
			at = wordsEnd(masked, at-1)
		} else if c == '?' && masked[at] == '\n' {
			kept.WriteByte(' ') // the lexer takes "?" for an explicit key only before a space
		}
	}
	return kept.String()
}

// blankRemark blanks a comment line at the margin that another follows, and returns its length. If the two are really
// inside a scalar, the scalar ends where it did, since the last line stays and so does any with a quote.
func blankRemark(rest []byte) int {
	end := bytes.IndexByte(rest, '\n')
	if rest[end+1] != '#' || bytes.IndexByte(rest[:end], '"') >= 0 || bytes.IndexByte(rest[:end], '\'') >= 0 {
		return 0
	}
	for i := range end {
		rest[i] = ' '
	}
	return end + 1
}
