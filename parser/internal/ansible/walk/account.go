package walk

import (
	"cmp"
	"slices"
	"strings"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/parser/internal/ansible/modules"
	"github.com/driftvet/driftvet/parser/internal/jinja"
)

// configuredUser returns the account that a task runs as where ansible.cfg or a variable of the host has a say, or "".
func (w *walker) configuredUser(s site) string {
	config, become, becomeUser := s.scope.Play.Settings, w.Definition("ansible_become"), w.Definition("ansible_become_user")
	if !config.Become && config.BecomeUser == "" && become == nil && becomeUser == nil {
		return ""
	}
	s.options.Become, s.options.BecomeUser = cmp.Or(become, s.options.Become), cmp.Or(becomeUser, s.options.BecomeUser)
	if config.Become {
		s.options.Become = cmp.Or(s.options.Become, alwaysTrue)
	}
	switch {
	case s.options.Become == nil:
		return ""
	case s.options.BecomeUser == nil && config.BecomeUser != "" && jinja.BoolOf(w.ValueOr(s.options.Become, true)) == graph.Always:
		return config.BecomeUser
	}
	return w.user(s)
}

// connection follows Ansible's precedence: a variable, then a keyword, then ansible.cfg.
func (w *walker) connection(s site, current *play) *graph.Connection {
	config := s.scope.Play.Settings
	user := cmp.Or(w.Definition("ansible_user"), w.Definition("ansible_ssh_user"), s.options.RemoteUser)
	port := cmp.Or(w.Definition("ansible_port"), w.Definition("ansible_ssh_port"), current.Port)
	return &graph.Connection{
		User:     jinja.Text(w.ValueOr(user, cmp.Or(config.RemoteUser, graph.LoginUser))),
		Port:     jinja.Text(w.ValueOr(port, config.RemotePort)),
		Keywords: current.Connects,
	}
}

// selectAccounts points the claims on a crontab or a home folder at those of the configured account. Their resources stay
// as the tasks write them, since findings are stored by those.
func (h *host) selectAccounts() {
	var tasks, twins []*modules.Task
	for _, task := range h.tasks {
		if task.account != "" && task.account != task.User &&
			slices.ContainsFunc(task.Owner.Claims, func(claim *graph.Claim) bool { return strings.Contains(claim.Object().Key, task.User) }) {
			owner := *task.Owner
			owner.Claims, owner.Churn, owner.Seeds = nil, nil, nil
			twin := new(task.Task)
			twin.Owner, twin.User = &owner, task.account
			tasks, twins = append(tasks, &task.Task), append(twins, twin)
		}
	}
	modules.MakeClaims(twins)
	for i, task := range tasks {
		actual := twins[i].Owner.Claims
		for j := 0; len(actual) == len(task.Owner.Claims) && j < len(actual); j++ {
			selection := *cmp.Or(actual[j].Selection, &graph.Selection{})
			selection.Key = actual[j].Object().Key
			task.Owner.Claims[j].Selection = &selection
		}
	}
}
