package pipeline

import (
	"errors"
	"path"
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/internal/base/lazy"
	shellsyntax "github.com/driftvet/driftvet/internal/base/shell"
	"github.com/driftvet/driftvet/internal/base/yaml"
)

// A script is parsed shell text: a file, or one scalar of a YAML file.
type script struct {
	whole graph.Span
	// body is nil if the text does not parse.
	body *syntax.File
	// offsets holds the place in the file of each byte of the text.
	offsets []int
	// expressions holds the ${{ }} that placeholders stand for.
	expressions []string
	// values holds what they stand for in a recipe, which make has expanded already.
	values []value
}

const unparsedScript = "unparsed script"

const placeholder = "ZqZ"

var (
	expressionPattern  = lazy.Regexp(`(?s)\$\{\{.*?\}\}`)
	placeholderPattern = lazy.Regexp(placeholder + `(\d+)_`)
	indirectPattern    = lazy.Regexp(`\.(?:ba)?sh\b|\./|\bmake\b|\$\{?[@*]|\b(?:` + strings.Join(subcommands, "|") + `)\b`)
	shebangPattern     = lazy.Regexp(`^#![ \t]*(?:\S*/env[ \t]+(?:-S[ \t]+)?)?(?:\S*/)?(?:ba|da|a|k|z)?sh\b([^\r\n]*)`)
)

func mentionsTool(text string) bool {
	return slices.ContainsFunc(programs, func(name string) bool { return strings.Contains(text, name) })
}

// mayMatter reports whether a script in a process of its own could run a tool: by name, by a variable or by another script.
func (l *loader) mayMatter(name string) bool {
	matters, ok := l.relevant[name]
	if !ok {
		text := l.tree.Peek(name)
		matters = mentionsTool(text) || indirectPattern().MatchString(text)
		l.relevant[name] = matters
	}
	return matters
}

func hasShellSuffix(name string) bool { return path.Ext(name) == ".sh" || path.Ext(name) == ".bash" }

// scriptFile returns nil for a file that cannot be read.
func (l *loader) scriptFile(name string) *script {
	file, err := l.tree.Read(name)
	if err != nil {
		return nil
	}
	return l.parsed(graph.Span{File: file, End: len(file.Text)}, strings.ReplaceAll(file.Text, "\r\n", "\n"), 0)
}

func (l *loader) scriptScalar(at graph.Span, n *yaml.Node) *script {
	skip := 0
	if raw := at.Text(); strings.HasPrefix(raw, "|") || strings.HasPrefix(raw, ">") {
		skip = max(strings.IndexAny(raw, "\r\n"), 0)
	}
	return l.parsed(at, n.String(), skip)
}

func (l *loader) parsed(at graph.Span, text string, skip int) *script {
	if s, ok := l.scripts[at]; ok {
		return s
	}
	s := &script{whole: at}
	l.scripts[at] = s
	body, err := shellsyntax.Parse(expressionPattern().ReplaceAllStringFunc(text, s.mask), false)
	if err == nil {
		s.body, s.offsets = body, align(text, at, skip)
		l.hideValues(s)
	} else if limit, ok := errors.AsType[shellsyntax.LimitError](err); ok {
		l.exceed(at, string(limit))
	} else if mentionsTool(text) {
		l.tree.Gap(unparsedScript, lineName(at), at)
	}
	return s
}

// mask replaces an expression by a plain word of its length, which is valid wherever the expression can stand.
func (s *script) mask(expression string) string {
	word := placeholder + strconv.Itoa(len(s.expressions)) + "_"
	if len(word) > len(expression) {
		return "$" + strings.Repeat("_", len(expression)-1)
	}
	s.expressions = append(s.expressions, expression)
	return word + strings.Repeat("_", len(expression)-len(word))
}

// align finds each byte of text in its source. Folding, indentation and line ends change only the blanks between them.
func align(text string, source graph.Span, skip int) []int {
	raw, next := source.Text(), skip
	escapes := strings.HasPrefix(raw, `"`)
	offsets := make([]int, len(text))
	for i := range len(text) {
		offsets[i] = source.Start + next
		if c := text[i]; c == ' ' || c == '\t' || c == '\n' || c == '\r' {
			if escapes && c != ' ' && strings.HasPrefix(raw[next:], `\`) {
				next = min(next+2, len(raw))
			}
		} else if found := strings.IndexByte(raw[next:min(next+maxValueLen, len(raw))], c); found >= 0 {
			offsets[i] = source.Start + next + found
			next += found + 1
		}
	}
	return offsets
}

func (s *script) span(n syntax.Node) graph.Span {
	start, end := int(n.Pos().Offset()), min(int(n.End().Offset()), len(s.offsets))
	if start >= end {
		return s.whole
	}
	return graph.Span{File: s.whole.File, Start: s.offsets[start], End: min(s.offsets[end-1]+1, s.whole.End)}
}

// hideValues keeps the values of variables, which may be credentials, out of every excerpt of a script.
func (l *loader) hideValues(s *script) {
	syntax.Walk(s.body, func(n syntax.Node) bool {
		switch n := n.(type) {
		case *syntax.Assign:
			// What is computed, as in code=$? or out=$(plan), is not in the source.
			if at := s.span(n); n.Value != nil && !strings.Contains(at.Text(), "=$") {
				l.hideAfterEquals(at)
			}
		case *syntax.CallExpr:
			for _, word := range n.Args {
				at := s.span(word)
				text := strings.TrimLeft(at.Text(), `"'`)
				isPlainFlag := strings.HasPrefix(text, "-") && strings.Count(text, "=") == 1 && !secretFlagPattern().MatchString(text)
				if !isPlainFlag && strings.Trim(text, "!=") != "" {
					l.hideAfterEquals(at)
				}
			}
		}
		return true
	})
}

var secretFlagPattern = lazy.Regexp(`(?i)^[\w-]*(pass|token|secret|key|extra-vars)`)

func (l *loader) hideAfterEquals(at graph.Span) {
	if i := strings.IndexByte(at.Text(), '='); i >= 0 {
		at.Start += i + 1
		l.tree.Hide(at)
	}
}
