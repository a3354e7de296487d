package modules

import (
	"path"
	"slices"
	"strings"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/internal/base/lazy"
	"github.com/driftvet/driftvet/parser/internal/cloud"
)

// Interpreter is the variable that chooses the Python of a module. A task's Environment holds it like any other.
const Interpreter = "ansible_python_interpreter"

// ReadsEnvironment reports whether the environment bears on the module's object, whatever its arguments are.
func (m *Module) ReadsEnvironment() bool { return m.readsEnvironment }

// Expands reports whether the environment bears on a path. Ansible expands a tilde and variables in each.
func Expands(written string) bool {
	return strings.HasPrefix(written, "~") || strings.Contains(written, "$")
}

// variable returns what the task's environment gives a variable. A mapping that is unknown may hold any.
func (t *Task) variable(name string) graph.Value {
	var unknown graph.Value
	for _, mapping := range slices.Backward(t.Environment) {
		value := cloud.Dig(mapping, name)
		_, isUnknown := mapping.Text()
		switch text, _ := value.Text(); {
		case !slices.ContainsFunc(value.Cases(), func(c graph.Case) bool { return c.Value.IsSet() }):
		case isUnknown:
			unknown = value
		case name == "HOME" && path.Base(text) == t.User:
			return graph.Value{} // the user's own
		default:
			return value
		}
	}
	if name == "HOME" || name == Interpreter {
		return graph.Value{}
	}
	return unknown
}

var variableReference = lazy.Regexp(`\$(\w+|\{\w+\})`)

// expanded returns a resource with the task's environment applied to the paths in its key.
func (t *Task) expanded(resource graph.Resource) graph.Resource {
	key := resource.Key
	if t.Environment == nil && !strings.Contains(key, "$") {
		return resource
	}
	if home := cloud.TextOf(t.variable("HOME")); home != "" && t.namesHome() {
		key = strings.TrimSuffix(strings.Replace(key+"/", CleanPath("~", t.User)+"/", home+"/", 1), "/")
	}
	if strings.Contains(key, "$") {
		key = graph.MapKnown(key, func(text string) string { return variableReference().ReplaceAllStringFunc(text, t.substitute) })
	}
	if key != resource.Key && resource.Kind == graph.FileKind {
		key = CleanPath(key, t.User)
	}
	resource.Key = key
	return resource
}

func (t *Task) substitute(reference string) string {
	name := strings.Trim(reference, "${}")
	switch value := t.variable(name); {
	case len(value.Cases()) > 1:
		return graph.Symbol(graph.Observed, name, slices.Collect(value.Texts())...)
	case value.IsSet():
		return cloud.TextOf(value)
	case name == "USER" || name == "LOGNAME":
		return t.User
	case strings.HasPrefix(name, "XDG_"):
		return graph.Symbol(graph.Input, name, t.User)
	}
	return "$" + name
}

// namesHome reports whether an argument starts at the home folder without naming a user.
func (t *Task) namesHome() bool {
	for _, arg := range t.Owner.Args {
		for text := range arg.Value.Texts() {
			if first, _, _ := strings.Cut(text, "/"); first == "~" || first == "$HOME" || first == "${HOME}" {
				return true
			}
		}
	}
	return false
}
