package rules

import (
	"slices"
	"strconv"
	"strings"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/internal/lazy"
	"github.com/driftvet/driftvet/internal/yaml"
)

// Nothing in Jinja binds more loosely than else, so any expression may follow this as it stands.
const omitGuard = "omit if ansible_check_mode else"

var (
	loneTemplate = lazy.Regexp(`(?s)^((?:["']|[>|][-+]?\s+)?\{\{-?).*\}\}["']?\s*$`)
	template     = lazy.Regexp(`(?s)\{\{(.*?)\}\}`)
	jinjaString  = lazy.Regexp(`'[^']*'|"[^"]*"`)
	yamlComment  = lazy.Regexp(`#[^\r\n]*`)
)

// omitOptions leaves delete_options out under --check. A real run gets the same options as before.
func (all layouts) omitOptions(task *graph.Owner) []Fix {
	// The check_mode keyword does not set ansible_check_mode.
	if task.CheckMode.IsSet() {
		return nil
	}
	// Where a real run has dryRun it fails, and removing the key would turn that into a delete.
	realDryRun := whenValue(task.Args[deleteOptions].Value, hasDryRun).Assuming(graph.CheckMode, false)
	if graph.Meet(nil, realDryRun) != graph.Disjoint {
		return nil
	}
	options, ok := all.spelling(task, deleteOptions)
	if !ok {
		return nil
	}
	edits := guardTemplate(options.ValueAt)
	if options.pair.Value != nil && options.pair.Value.Kind == yaml.Mapping {
		edits = guardMapping(options)
	}
	if edits == nil {
		return nil
	}
	return []Fix{{Message: "omit delete_options in check mode", Edits: edits}}
}

func guardTemplate(value graph.Span) []Edit {
	written := value.Text()
	match := loneTemplate().FindStringSubmatch(written)
	if match == nil || strings.Count(written, "{{") != 1 || strings.Contains(written, omitGuard) {
		return nil
	}
	guard := " " + omitGuard
	if written[len(match[1])] != ' ' {
		guard += " "
	}
	return []Edit{insertion(value.File, value.Start+len(match[1]), guard)}
}

// guardMapping turns a mapping into one template. The comments inside it move above the key.
func guardMapping(options spelling) []Edit {
	file, key, mapping := options.At.File, options.pair.Key, options.pair.Value
	w := jinjaWriter{layout: options.layout, source: file.Text, done: key.End, ok: true}
	literal := w.value(mapping)
	w.skipTo(mapping.End)
	indent, opensLine := options.indent()
	if !w.ok || len(w.comments) > 0 && !opensLine {
		return nil
	}
	edits := []Edit{{graph.Span{File: file, Start: key.End, End: mapping.End}, ": " + strconv.Quote("{{ "+omitGuard+" "+literal+" }}")}}
	if len(w.comments) > 0 {
		next := lineEnd(file, key.Start) + indent
		edits = slices.Insert(edits, 0, insertion(file, key.Start, strings.Join(w.comments, next)+next))
	}
	return edits
}

// A jinjaWriter spells YAML as a Jinja expression with the same value. It clears ok at anything that it cannot carry over.
type jinjaWriter struct {
	layout   *layout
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
	if w.ok = w.ok && w.layout.uses[n] == 1; !w.ok {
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
