package inventory

import (
	"errors"
	"fmt"
	"strings"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/internal/base/lazy"
	"github.com/driftvet/driftvet/internal/base/yaml"
	"github.com/driftvet/driftvet/parser/internal/ansible/vars"
)

var (
	sectionHeader = lazy.Regexp(`^\[([^:\]\s]+)(?::(\w+))?\]\s*(?:#.*)?$`)
	childLine     = lazy.Regexp(`^([^:\]\s]+)\s*(?:#.*)?$`)
)

type iniReader struct {
	group, section string
	entries        []entry
	expander       expander
}

// readINI reads Ansible's own INI dialect. A group that is only referred to is no error, since another source of the
// same inventory may define it.
func readINI(file *graph.File) ([]entry, *graph.Problem) {
	r := &iniReader{group: ungrouped}
	for offset := 0; offset < len(file.Text); {
		length := strings.IndexAny(file.Text[offset:], "\r\n")
		if length < 0 {
			length = len(file.Text) - offset
		}
		line := trimmed(graph.Span{File: file, Start: offset, End: offset + length})
		if err := r.line(line); err != nil {
			return nil, &graph.Problem{At: line, Cause: err.Error()}
		}
		offset += length + 1
	}
	return r.entries, nil
}

func trimmed(span graph.Span) graph.Span {
	span.Start = span.End - len(strings.TrimLeft(span.Text(), " \t"))
	span.End = span.Start + len(strings.TrimRight(span.Text(), " \t"))
	return span
}

func (r *iniReader) line(line graph.Span) error {
	text := line.Text()
	if text == "" || text[0] == '#' || text[0] == ';' {
		return nil
	}
	if text[0] == '[' {
		if header := sectionHeader().FindStringSubmatch(text); header != nil {
			return r.start(header[1], header[2])
		}
		if strings.HasSuffix(text, "]") || !strings.Contains(text, "]") {
			return errors.New("a section must be [group], [group:vars] or [group:children], with no blanks")
		}
	}
	switch r.section {
	case "vars":
		return r.variable(line)
	case "children":
		child := childLine().FindStringSubmatch(text)
		if child == nil {
			return errors.New("expected the name of a group")
		}
		r.entries = append(r.entries, entry{group: r.group, child: child[1], at: line})
		return nil
	}
	return r.host(line)
}

func (r *iniReader) start(group, section string) error {
	if section != "" && section != "hosts" && section != "vars" && section != "children" {
		return fmt.Errorf("the section type must be vars or children, not %s", section)
	}
	r.group, r.section = group, section
	r.entries = append(r.entries, entry{group: group})
	return nil
}

func (r *iniReader) variable(line graph.Span) error {
	equals := strings.IndexByte(line.Text(), '=')
	if equals < 0 {
		return errors.New("expected name=value")
	}
	key, value := splitAt(line, equals)
	r.entries = append(r.entries, entry{group: r.group, defs: []*vars.Def{newDef(key.Text(), key, value.Text(), value)}})
	return nil
}

func (r *iniReader) host(line graph.Span) error {
	words, err := shellWords(line)
	if err != nil || len(words) == 0 {
		return err
	}
	hosts, err := r.expander.expand(words[0].text)
	if err != nil {
		return err
	}
	defs := portDef(line.File, words[0].text, words[0].at.End)
	for _, w := range words[1:] {
		name, text, found := strings.Cut(w.text, "=")
		if !found {
			return errors.New("expected name=value after the host; quote a value that holds blanks")
		}
		key, value := splitAt(w.at, strings.IndexByte(w.at.Text(), '='))
		defs = append(defs, newDef(name, key, text, value))
	}
	r.entries = append(r.entries, entry{group: r.group, hosts: hosts, defs: defs})
	return nil
}

func splitAt(span graph.Span, index int) (before, after graph.Span) {
	before, after = span, span
	before.End, after.Start = span.Start+index, span.Start+index+1
	return trimmed(before), trimmed(after)
}

func newDef(name string, key graph.Span, text string, value graph.Span) *vars.Def {
	return &vars.Def{
		Name:  name,
		File:  key.File,
		Key:   &yaml.Node{Start: key.Start, End: key.End, Text: name, Value: name},
		Value: typed(text, value),
	}
}

type word struct {
	text string
	at   graph.Span
}

// shellWords splits a line as Python's shlex does, for which a # starts a comment even inside a word.
func shellWords(line graph.Span) ([]word, error) {
	var words []word
	for line.Start < line.End && line.Text()[0] != '#' {
		text, length, err := shellWord(line.Text())
		if err != nil {
			return nil, err
		}
		words = append(words, word{text, graph.Span{File: line.File, Start: line.Start, End: line.Start + length}})
		line.Start += length
		line = trimmed(line)
	}
	return words, nil
}

func shellWord(source string) (text string, length int, err error) {
	var unquoted strings.Builder
	var quote byte
	for ; length < len(source); length++ {
		switch c := source[length]; {
		case quote == 0 && (c == ' ' || c == '\t' || c == '#'):
			return unquoted.String(), length, nil
		case quote == 0 && (c == '"' || c == '\''):
			quote = c
		case quote != 0 && c == quote:
			quote = 0
		case c == '\\' && length+1 < len(source) && (quote == 0 || quote == '"' && strings.IndexByte(`"\`, source[length+1]) >= 0):
			length++
			unquoted.WriteByte(source[length])
		default:
			unquoted.WriteByte(c)
		}
	}
	if quote != 0 {
		return "", 0, errors.New("a quote is not closed")
	}
	return unquoted.String(), length, nil
}
