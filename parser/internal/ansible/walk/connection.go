package walk

import (
	"cmp"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/parser/internal/ansible/syntax"
	"github.com/driftvet/driftvet/parser/internal/jinja"
)

// target returns the scope of what a task acts on.
func (w *walker) target(s site, task *syntax.Task) string {
	name := jinja.Text(w.ValueOr(cmp.Or(s.options.DelegateTo, w.Overridden(s.scope, nil, "ansible_host")), ""))
	switch {
	case task.Local || isController(name) || name == "" && w.ValueOr(w.Overridden(s.scope, s.options.Connection, "ansible_connection"), nil) == "local":
		return graph.Controller
	case name == "" || name == jinja.Text(w.host.Name()):
		return w.host.ownScope()
	}
	return name
}

func (w *walker) user(s site) string {
	become, becomeUser := w.Overridden(s.scope, s.options.Become, "ansible_become"), w.Overridden(s.scope, s.options.BecomeUser, "ansible_become_user")
	if become != nil || becomeUser != nil {
		// Become is often switched on in ansible.cfg or on the command line.
		switch jinja.BoolOf(w.ValueOr(become, true)) {
		case graph.Always:
			return jinja.Text(w.ValueOr(becomeUser, "root"))
		case graph.Never:
		default:
			return jinja.Text(jinja.Derive("become_user", w.ValueOr(become, nil), w.ValueOr(becomeUser, nil)))
		}
	}
	return jinja.Text(w.ValueOr(w.Overridden(s.scope, s.options.RemoteUser, "ansible_user"), graph.LoginUser))
}
