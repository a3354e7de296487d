package syntax

import (
	"slices"
	"strings"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/internal/base/yaml"
	"github.com/driftvet/driftvet/parser/internal/ansible/modules"
)

// commandOptions are the only key=value words that the command modules take out of a command line.
var commandOptions = []string{"creates", "removes", "chdir", "executable", "warn", "stdin", "stdin_add_newline", "strip_empty_ends"}

// freeFormStatements take a bare word, as commands do, so a lone template is that word and not a mapping of arguments.
var freeFormStatements = []string{"include", "include_tasks", "import_tasks", "meta"}

// setAction reads action and local_action: "module k=v", or a mapping with a module key.
func (r Reader) setAction(task *Task, action *yaml.Node) {
	line := action
	if action.Kind == yaml.Mapping {
		line = action.Get("module")
	}
	words := splitWords(line.String())
	if len(words) == 0 {
		return
	}
	task.Action, task.Module = words[0], ShortName(words[0])
	if action.Kind == yaml.Mapping {
		r.addArgs(task, action)
		r.addArgs(task, action.Get("args"))
		task.Args = slices.DeleteFunc(task.Args, func(arg Arg) bool { return arg.Name == "module" || arg.Name == "args" })
	}
	r.addWords(task, line, words[1:])
}

func (r Reader) addArgs(task *Task, node *yaml.Node) {
	if node.IsNull() {
		return
	}
	for _, pair := range node.Pairs {
		task.Args = append(task.Args, Arg{pair.Key.Text, pair.Value, r.pairSpan(pair), r.pairSyntax(node, pair)})
	}
	if node.Kind == yaml.Scalar {
		r.addWords(task, node, splitWords(node.Text))
	}
}

func (r Reader) pairSyntax(holder *yaml.Node, pair yaml.Pair) graph.ArgSyntax {
	written := graph.ArgSyntax{Style: graph.BlockStyle, Shared: pair.Key.Shared || pair.Value.Shared, InAnchor: holder.Anchored}
	switch {
	case pair.Key.Start < holder.Start || pair.Key.End > holder.End:
		written.Style = 0
	case r.File.Text[holder.Start] == '{':
		written.Style = graph.FlowStyle
	}
	if pair.Value.Kind == yaml.Mapping {
		written.AsJinja = func() (string, []string, bool) { return asJinja(r.File, pair) }
	}
	return written
}

func (r Reader) pairSpan(pair yaml.Pair) graph.Span {
	at := r.span(pair.Key)
	if pair.Value.Start >= at.End { // an alias's value lies before it
		at.End = pair.Value.End
	}
	return at
}

func (r Reader) addWords(task *Task, line *yaml.Node, words []string) {
	isCommand := modules.TakesCommandLine(task.Action)
	var bare []string
	rest := r.span(line)
	for _, word := range words {
		name, value, isPair := strings.Cut(word, "=")
		if !isPair || name == "" || strings.ContainsAny(name, `'"`) || isCommand && !slices.Contains(commandOptions, name) ||
			strings.Count(name, "{") != strings.Count(name, "}") {
			bare = append(bare, word)
			continue
		}
		// Folding and escapes can make a word differ from its source; it then gets the whole scalar's position.
		at, valueStart, written := r.span(line), line.Start, graph.ArgSyntax{Shared: line.Shared}
		if i := strings.Index(rest.Text(), word); i >= 0 {
			at.Start, at.End = rest.Start+i, rest.Start+i+len(word)
			valueStart, rest.Start, written.Style = at.Start+len(name)+1, at.End, graph.KeyValueStyle
		}
		task.Args = append(task.Args, Arg{name, scalar(unquote(value), valueStart, at.End, line.Tag), at, written})
	}
	if len(bare) == 0 {
		return
	}
	text := strings.Join(bare, " ")
	if isCommand && len(bare) == len(words) && len(words) == len(splitWords(line.Text)) {
		text = line.Text // a script's line ends matter
	}
	node := scalar(text, line.Start, line.End, line.Tag)
	if strings.HasPrefix(text, "{{") && !isCommand && !slices.Contains(freeFormStatements, task.Module) &&
		EffectOf(task.Action) != modules.LoadsVars {
		task.ArgsFrom = append(task.ArgsFrom, node)
		return
	}
	task.Args = append(task.Args, Arg{Name: FreeForm, Value: node, At: r.span(line)})
}

func scalar(text string, start, end int, tag string) *yaml.Node {
	return &yaml.Node{Kind: yaml.Scalar, Start: start, End: end, Tag: tag, Text: text, Value: text}
}

// KeyValues reads key=value words, as given to -e.
func (r Reader) KeyValues() []Arg {
	var holder Task
	r.addArgs(&holder, scalar(r.File.Text, 0, len(r.File.Text), ""))
	return holder.Args
}

// splitWords splits at blanks that are outside quotes and Jinja.
func splitWords(text string) []string {
	var words []string
	var quote byte
	depth, start := 0, 0
	for i := 0; i < len(text); i++ {
		c, pair := text[i], text[i:min(i+2, len(text))]
		switch {
		case c == '\\':
			i++
		case pair == "{{" || pair == "{%" || pair == "{#":
			depth, i = depth+1, i+1
		case depth > 0:
			if pair == "}}" || pair == "%}" || pair == "#}" {
				depth, i = depth-1, i+1
			}
		case quote != 0:
			if c == quote {
				quote = 0
			}
		case c == '"' || c == '\'':
			quote = c
		case c == ' ' || c == '\n' || c == '\t':
			words, start = append(words, text[start:i]), i+1
		}
	}
	return slices.DeleteFunc(append(words, text[start:]), func(word string) bool { return word == "" })
}

// Ansible decodes these escapes in key=value words, and leaves others, such as a regexp's, alone.
var escapes = strings.NewReplacer(`\\`, `\`, `\'`, `'`, `\"`, `"`, `\n`, "\n", `\t`, "\t", `\r`, "\r",
	`\a`, "\a", `\b`, "\b", `\f`, "\f", `\v`, "\v")

func unquote(value string) string {
	if last := len(value) - 1; last > 0 && value[0] == value[last] && (value[0] == '"' || value[0] == '\'') {
		value = value[1:last]
	}
	return escapes.Replace(value)
}
