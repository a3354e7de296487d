package ansible

import (
	"cmp"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/internal/yaml"
	"github.com/driftvet/driftvet/parser/internal/ansible/modules"
	"github.com/driftvet/driftvet/parser/internal/ansible/syntax"
	"github.com/driftvet/driftvet/parser/internal/jinja"
)

// overridden returns a connection variable that a task, block or include sets, or else the keyword that it beats.
func (s site) overridden(keyword *yaml.Node, variable string) *yaml.Node {
	if def := cmp.Or(s.scope.params.find(variable), s.scope.taskVars.find(variable)); def != nil {
		return def.Value
	}
	return keyword
}

// target returns the scope of what a task acts on.
func (w *walker) target(s site, task *syntax.Task) string {
	name := jinja.Text(w.valueOr(cmp.Or(s.options.DelegateTo, s.overridden(nil, "ansible_host")), ""))
	switch {
	case task.Local || isController(name) || name == "" && w.valueOr(s.overridden(s.options.Connection, "ansible_connection"), nil) == "local":
		return modules.Controller
	case name == "" || name == jinja.Text(w.host.name()):
		return w.host.ownScope()
	}
	return name
}

var loginUser = graph.Symbol(graph.Input, "ansible_user")

func (w *walker) user(s site) string {
	become, becomeUser := s.overridden(s.options.Become, "ansible_become"), s.overridden(s.options.BecomeUser, "ansible_become_user")
	if become != nil || becomeUser != nil {
		// Become is often switched on in ansible.cfg or on the command line.
		switch jinja.BoolOf(w.valueOr(become, true)) {
		case nil:
			return jinja.Text(w.valueOr(becomeUser, "root"))
		case graph.Never:
		default:
			return jinja.Text(jinja.Derive("become_user", w.valueOr(become, nil), w.valueOr(becomeUser, nil)))
		}
	}
	return jinja.Text(w.valueOr(s.overridden(s.options.RemoteUser, "ansible_user"), loginUser))
}
