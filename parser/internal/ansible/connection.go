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
func (w *walker) overridden(s site, keyword *yaml.Node, name string) *yaml.Node {
	v := w.variable(name)
	if def := cmp.Or(v.params.find(s.scope.params, name), v.taskVars.find(s.scope.taskVars, name)); def != nil {
		return def.Value
	}
	return keyword
}

// target returns the scope of what a task acts on.
func (w *walker) target(s site, task *syntax.Task) string {
	name := jinja.Text(w.valueOr(cmp.Or(s.options.DelegateTo, w.overridden(s, nil, "ansible_host")), ""))
	switch {
	case task.Local || isController(name) || name == "" && w.valueOr(w.overridden(s, s.options.Connection, "ansible_connection"), nil) == "local":
		return modules.Controller
	case name == "" || name == jinja.Text(w.host.name()):
		return w.host.ownScope()
	}
	return name
}

var loginUser = graph.Symbol(graph.Input, "ansible_user")

func (w *walker) user(s site) string {
	become, becomeUser := w.overridden(s, s.options.Become, "ansible_become"), w.overridden(s, s.options.BecomeUser, "ansible_become_user")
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
	return jinja.Text(w.valueOr(w.overridden(s, s.options.RemoteUser, "ansible_user"), loginUser))
}
