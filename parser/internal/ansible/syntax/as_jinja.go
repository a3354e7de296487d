package syntax

import (
	"strconv"
	"strings"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/internal/base/lazy"
	"github.com/driftvet/driftvet/internal/base/yaml"
)

var (
	template    = lazy.Regexp(`(?s)\{\{(.*?)\}\}`)
	jinjaString = lazy.Regexp(`'[^']*'|"[^"]*"`)
	yamlComment = lazy.Regexp(`#[^\r\n]*`)
)

// asJinja implements graph.ArgSyntax.AsJinja.
func asJinja(file *graph.File, pair yaml.Pair) (expression string, comments []string, ok bool) {
	w := jinjaWriter{source: file.Text, done: pair.Key.End, ok: true}
	expression = w.value(pair.Value)
	w.skipTo(pair.Value.End)
	return expression, w.comments, w.ok
}

// A jinjaWriter spells YAML as a Jinja expression with the same value. It clears ok at anything that it cannot carry over.
type jinjaWriter struct {
	source   string
	done     int // the offset up to which the source was read
	comments []string
	ok       bool
}

// skipTo reads the punctuation between two scalars.
func (w *jinjaWriter) skipTo(offset int) {
	if offset < w.done {
		w.ok = false
		return
	}
	gap := w.source[w.done:offset]
	w.comments = append(w.comments, yamlComment().FindAllString(gap, -1)...)
	w.ok = w.ok && strings.Trim(yamlComment().ReplaceAllString(gap, ""), " \t\r\n:,-[]{}") == ""
}

func (w *jinjaWriter) value(n *yaml.Node) string {
	if w.ok = w.ok && !n.Shared; !w.ok {
		return ""
	}
	var parts []string
	switch n.Kind {
	case yaml.Mapping:
		for _, pair := range n.Pairs {
			parts = append(parts, w.value(pair.Key)+": "+w.value(pair.Value))
		}
		return "{" + strings.Join(parts, ", ") + "}"
	case yaml.Sequence:
		for _, item := range n.Items {
			parts = append(parts, w.value(item))
		}
		return "[" + strings.Join(parts, ", ") + "]"
	default:
		return w.scalar(n)
	}
}

func (w *jinjaWriter) scalar(n *yaml.Node) string {
	w.skipTo(n.Start)
	w.done = n.End
	switch value := n.Value.(type) {
	case nil:
		return "none"
	case bool:
		return strconv.FormatBool(value)
	case int:
		return strconv.Itoa(value)
	case string:
		// Releases of Ansible differ on backslashes, and a block scalar's header may hold a comment.
		w.ok = w.ok && !strings.ContainsAny(value, "\\\n") && !strings.ContainsAny(w.source[n.Start:n.Start+1], "|>")
		return w.text(value)
	}
	w.ok = false
	return ""
}

// text joins a string's literal parts and templates.
func (w *jinjaWriter) text(text string) string {
	var parts []string
	literal := func(part string) {
		w.ok = w.ok && !strings.ContainsAny(part, "'{}")
		if part != "" || text == "" {
			parts = append(parts, "'"+part+"'")
		}
	}
	done := 0
	for _, match := range template().FindAllStringSubmatchIndex(text, -1) {
		literal(text[done:match[0]])
		expression := text[match[2]:match[3]]
		// An open quote or a brace means that the template may not end here, and a dash or plus controls whitespace.
		w.ok = w.ok && !strings.ContainsAny(jinjaString().ReplaceAllString(expression, ""), `'"{}`) && strings.Trim(expression, "-+") == expression
		parts, done = append(parts, "("+strings.TrimSpace(expression)+")"), match[1]
	}
	literal(text[done:])
	return strings.Join(parts, " ~ ")
}
