package rules

import (
	"strings"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/internal/lazy"
	"github.com/driftvet/driftvet/internal/yaml"
)

// maxAnchorGap is how many bytes before a mapping are searched for its anchor.
const maxAnchorGap = 1000

var anchorBefore = lazy.Regexp(`&\S+\s*(#.*\s*)*$`)

// A spelling is how one argument is written in its own task, which a fix needs and the graph does not keep.
type spelling struct {
	graph.Arg
	// holder is the mapping with the pair, or the scalar with the key=value word.
	holder *yaml.Node
	pair   yaml.Pair
	layout *layout
}

// A layout is the syntax of one file.
type layout struct {
	// uses counts the places at which a node stands, which is more than one for what an alias or a merge repeats.
	uses map[*yaml.Node]int
	// holders has the mapping of each key, by the key's offset.
	holders map[int]*yaml.Node
	// lines has the scalars that may hold key=value words.
	lines []*yaml.Node
}

// layouts reads only the files with something to fix, once each.
type layouts map[*graph.File]*layout

func (all layouts) of(file *graph.File) *layout {
	if all[file] == nil {
		all[file] = &layout{uses: map[*yaml.Node]int{}, holders: map[int]*yaml.Node{}}
		documents, _ := yaml.Parse(file.Text)
		for _, root := range documents {
			all[file].add(root)
		}
	}
	return all[file]
}

func (l *layout) add(n *yaml.Node) {
	if l.uses[n]++; l.uses[n] > 2 {
		return
	}
	if strings.Contains(n.Text, "=") {
		l.lines = append(l.lines, n)
	}
	for _, item := range n.Items {
		l.add(item)
	}
	for _, pair := range n.Pairs {
		if n.Start <= pair.Key.Start && pair.Key.End <= n.End {
			l.holders[pair.Key.Start] = n
		}
		l.add(pair.Key)
		l.add(pair.Value)
	}
}

// spelling finds an argument that is written in the task itself and serves nothing else.
func (all layouts) spelling(task *graph.Owner, name string) (spelling, bool) {
	s := spelling{Arg: task.Args[name]}
	if s.At.File == nil || s.At.File != task.Body.File || s.At.Start < task.Body.Start || s.At.End > task.Body.End {
		return s, false
	}
	s.layout = all.of(s.At.File)
	if strings.HasPrefix(s.At.Text(), name+"=") {
		for _, line := range s.layout.lines {
			if line.Start <= s.At.Start && s.At.End <= line.End {
				s.holder = line
				return s, s.layout.uses[line] == 1 && s.ValueAt.Start == s.At.Start+len(name+"=")
			}
		}
	}
	s.holder = s.layout.holders[s.At.Start]
	s.pair = s.holder.Pair(name)
	return s, s.pair.Key != nil && s.pair.Key.Start == s.At.Start && s.layout.uses[s.pair.Key] == 1 && s.layout.uses[s.pair.Value] == 1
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
	if s.holder.Kind == yaml.Scalar {
		return insertion(file, s.At.End, list(" ", "=", "")), true
	}
	if anchorBefore().MatchString(file.Text[max(0, s.holder.Start-maxAnchorGap):s.holder.Start]) {
		return Edit{}, false // a mapping that merges this one would gain the arguments too
	}
	if file.Text[s.holder.Start] == '{' {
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
