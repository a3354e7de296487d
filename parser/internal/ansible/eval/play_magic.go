package eval

import (
	"net/netip"
	"path"
	"slices"
	"strings"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/parser/internal/ansible/project"
	"github.com/driftvet/driftvet/parser/internal/ansible/settings"
	"github.com/driftvet/driftvet/parser/internal/jinja"
)

// A PlayInfo is what magic variables tell of a play. A role or task file that runs by itself has none.
type PlayInfo struct {
	// ID differs between the plays of a run.
	ID, Name, Pattern, Limit string
	// IsOneBatch tells that all hosts run at once, in the inventory's order.
	IsOneBatch bool
	Roles      PlayRoles
}

// PlayRoles holds the names of the roles that a play lists, and of their dependencies.
type PlayRoles struct {
	Listed, Dependencies []string
	// IsComplete is unset where the play imports roles, or names one that is not known.
	IsComplete bool
}

// CalledFromRole returns the scope of a role that the current one includes or imports. A dependency is no such call.
func (s *Scope) CalledFromRole() *Scope {
	if s.Role() == nil {
		return s
	}
	inner := *s
	inner.callers = slices.Concat(s.Roles[:1], s.callers)
	return &inner
}

// InLoop adds the variables that name a loop's own.
func (s *Scope) InLoop(loopVar, indexVar string) *Scope {
	if indexVar != "" {
		s = s.WithLocal("ansible_index_var", KnownFact(indexVar))
	}
	return s.WithLocal("ansible_loop_var", KnownFact(loopVar))
}

// NoteIncludedRole ends what is known of the play's list of roles, to which Ansible adds each included one.
func (e *Evaluator) NoteIncludedRole(play *PlayScope) {
	if len(play.published) == 0 && play.Info != nil && play.Info.Roles.IsComplete {
		e.Publish(play, noRole)
	}
}

var noRole = &project.Role{}

// ofPlay returns how to compute a magic variable that depends on the play or the command, and what it depends on. The
// list is that of VariableManager._get_magic_variables and load_options_vars in ansible-core 2.20.
func (e *Evaluator) ofPlay(v *variable) (context string, value func() jinja.Value) {
	play := e.View.scope.Play
	if play.Info == nil {
		return "", nil
	}
	switch info, name := play.Info, v.name; name {
	case "ansible_parent_role_names", "ansible_parent_role_paths":
		return e.callers(name)
	case "ansible_play_name":
		if !jinja.IsTemplate(info.Name) {
			return info.ID, func() jinja.Value { return info.Name }
		}
	case "ansible_play_role_names", "role_names", "ansible_dependent_role_names", "ansible_role_names":
		isComplete := info.Roles.IsComplete && e.lookInPlay(v).published == 0
		if context = info.ID; !isComplete {
			context += " and more"
		}
		return context, func() jinja.Value { return roleNames(name, info, isComplete) }
	case "ansible_play_hosts_all", "ansible_play_hosts", "ansible_play_batch", "play_hosts":
		if h := e.host; (info.IsOneBatch || strings.HasPrefix(name, "ansible_play_hosts")) && !h.IsAssumed() && len(h.groupings) == 0 && h.Inventory.Lists(info.Pattern) {
			return info.ID, func() jinja.Value {
				return jinja.ListOf(h.Inventory.Within(info.Limit, h.Inventory.Lineup(info.Pattern, "")))
			}
		}
	case "ansible_limit":
		if info.Limit != "" {
			return "given", func() jinja.Value { return info.Limit }
		} else if play.Invocation != nil && !play.Invocation.Partial && play.Invocation.Choice == "" {
			return "given", func() jinja.Value { return jinja.Undefined{Name: name} }
		}
	case "ansible_config_file":
		if file := path.Join(play.Settings.Dir, settings.FileName); e.Tree.IsFile(file) {
			return file, func() jinja.Value { return project.ControllerPath(file) }
		}
	}
	return "", nil
}

func (e *Evaluator) callers(name string) (context string, value func() jinja.Value) {
	var items []string
	for _, r := range e.View.scope.callers {
		if name == "ansible_parent_role_paths" {
			items = append(items, project.ControllerPath(r.Dir))
		} else {
			items = append(items, r.FullName())
		}
	}
	if items == nil {
		return "none", func() jinja.Value { return jinja.Undefined{Name: name} }
	}
	return "/" + strings.Join(items, "\x00"), func() jinja.Value { return jinja.ListOf(items) }
}

// roleNames knows only the members of the lists that Ansible makes from sets.
func roleNames(name string, info *PlayInfo, isComplete bool) jinja.Value {
	names, isOrdered := info.Roles.Listed, false
	switch name {
	case "ansible_dependent_role_names":
		names = info.Roles.Dependencies
	case "ansible_role_names":
		names = Union(names, info.Roles.Dependencies)
	default:
		isOrdered = true
	}
	if isComplete && (isOrdered || len(names) < 2) {
		return jinja.ListOf(names)
	}
	list := jinja.NewUnknown(graph.Input, name, info.ID)
	list.Contains = func(member jinja.Value) (*graph.Condition, bool) {
		text, isText := member.(string)
		return graph.If(slices.Contains(names, text)), isText && graph.Known(text) && (isComplete || slices.Contains(names, text))
	}
	return list
}

// shortName returns inventory_hostname_short. An address stays whole.
func (e *Evaluator) shortName() jinja.Value {
	hosts := e.host.Class.Hosts
	if len(hosts) != 1 {
		return jinja.NewUnknown(graph.Input, "inventory_hostname_short")
	}
	if _, err := netip.ParseAddr(hosts[0]); err == nil {
		return hosts[0]
	}
	short, _, _ := strings.Cut(hosts[0], ".")
	return short
}

func (e *Evaluator) inventoryFile() jinja.Value {
	if files := e.host.Inventory.Files; len(files) == 1 && !e.host.IsAssumed() && e.Tree.IsFile(files[0]) {
		return project.ControllerPath(files[0])
	}
	return jinja.NewUnknown(graph.Input, "inventory_file")
}
