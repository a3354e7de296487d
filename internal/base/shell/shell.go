// Package shell is the one shell parser, with the limits that keep a script from overflowing the stack.
package shell

import (
	"fmt"
	"runtime"
	"strings"
	"sync"

	"mvdan.cc/sh/v3/syntax"
)

const (
	// maxLength is lower than that of a file, since a syntax tree takes hundreds of bytes for a word.
	maxLength = 512 << 10
	// maxNesting counts the levels of the syntax tree. A bracket or an && adds two to four.
	maxNesting = 2000
	// maxFrames is more than the parser needs to build a tree of maxNesting levels.
	maxFrames = 10 * maxNesting
)

// A LimitError names the limit that a script is past.
type LimitError string

func (e LimitError) Error() string { return "the script is past the limit of " + string(e) }

var (
	errTooLong = LimitError(fmt.Sprint(maxLength>>10, " KiB in a shell script"))
	errTooDeep = LimitError(fmt.Sprint(maxNesting, " levels of shell syntax"))
)

var parsers = sync.Pool{New: func() any { return syntax.NewParser() }}

// Parse parses Bash. Whoever walks the result may recurse freely.
func Parse(text string, keepComments bool) (*syntax.File, error) {
	if len(text) > maxLength {
		return nil, errTooLong
	}
	parser, _ := parsers.Get().(*syntax.Parser)
	defer parsers.Put(parser)
	syntax.KeepComments(keepComments)(parser)
	file, err := parser.Parse(shallowReader{strings.NewReader(text)}, "")
	if err != nil {
		return nil, err
	}
	if isTooDeep(file) {
		return nil, errTooDeep
	}
	return file, nil
}

// A shallowReader ends the text once the stack is deep. The parser has no limit of its own, and reads 1 KiB at a time.
type shallowReader struct{ text *strings.Reader }

func (r shallowReader) Read(buffer []byte) (int, error) {
	var frame [1]uintptr
	if r.text.Size() > maxNesting && runtime.Callers(maxFrames, frame[:]) > 0 {
		return 0, errTooDeep
	}
	return r.text.Read(buffer)
}

// isTooDeep also finds chains of operators, which the parser builds without recursion.
func isTooDeep(file *syntax.File) (found bool) {
	depth := 0
	syntax.Walk(file, func(node syntax.Node) bool {
		switch {
		case node == nil:
			depth--
		case depth == maxNesting:
			found = true
			return false
		default:
			depth++
		}
		return true
	})
	return found
}
