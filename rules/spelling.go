package rules

import (
	"strings"

	"github.com/driftvet/driftvet/graph"
)

// A spelling is an argument that a fix may edit.
type spelling struct{ graph.Arg }

// spellingOf finds an argument that is written under this name in the task itself, and serves nothing else.
func spellingOf(task *graph.Owner, name string) (spelling, bool) {
	arg := task.Args[name]
	isOwn := arg.Syntax.Style != 0 && !arg.Syntax.Shared && task.Body.Contains(arg.At)
	return spelling{arg}, isOwn && strings.HasPrefix(strings.TrimLeft(arg.At.Text(), `"'`), name)
}

// replace rewrites a value that is one literal word, inside whatever quotes it has.
func (s spelling) replace(word, with string) (Edit, bool) {
	written := s.ValueAt.Text()
	if strings.Trim(written, `"'`) != word {
		return Edit{}, false
	}
	start := s.ValueAt.Start + strings.Index(written, word)
	return Edit{graph.Span{File: s.At.File, Start: start, End: start + len(word)}, with}, true
}

// follow adds arguments with one plain value after this one, in its style.
func (s spelling) follow(names []string, value string) (Edit, bool) {
	file := s.At.File
	list := func(before, between, after string) string {
		return before + strings.Join(names, between+value+after+before) + between + value + after
	}
	if s.Syntax.Style == graph.KeyValueStyle {
		return insertion(file, s.At.End, list(" ", "=", "")), true
	}
	if s.Syntax.InAnchor {
		return Edit{}, false // a mapping that merges this one would gain the arguments too
	}
	if s.Syntax.Style == graph.FlowStyle {
		if file.Text[s.At.Start] == '"' {
			return insertion(file, s.At.End, list(`, "`, `": "`, `"`)), true
		}
		return insertion(file, s.At.End, list(", ", ": ", "")), true
	}
	indent, ok := s.indent()
	_, line := file.Line(s.At.End)
	switch eol := lineEnd(file, s.At.End); {
	case !ok || strings.ContainsAny(s.ValueAt.Text(), "\r\n"):
		return Edit{}, false
	case line.End == len(file.Text):
		return insertion(file, line.End, list(eol+indent, ": ", "")), true
	default:
		return insertion(file, line.End+len(eol), list(indent, ": ", eol)), true
	}
}

// indent returns what stands before the key, and whether that is only blanks.
func (s spelling) indent() (string, bool) {
	_, line := s.At.File.Line(s.At.Start)
	indent := s.At.File.Text[line.Start:s.At.Start]
	return indent, strings.Trim(indent, " ") == ""
}

func insertion(file *graph.File, offset int, text string) Edit {
	return Edit{graph.Span{File: file, Start: offset, End: offset}, text}
}

// lineEnd returns the end of the line at offset, or of the first line if that one has none.
func lineEnd(file *graph.File, offset int) string {
	_, line := file.Line(offset)
	if line.End == len(file.Text) {
		_, line = file.Line(0)
	}
	for _, eol := range []string{"\r\n", "\r"} {
		if strings.HasPrefix(file.Text[line.End:], eol) {
			return eol
		}
	}
	return "\n"
}
