package ansible

import (
	"path"
	"strings"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/parser/internal/jinja"
)

// magic returns a variable that Ansible itself provides, or else an undefined one.
func (e *evaluator) magic(v *variable) *fact {
	name := v.name
	if place, ok := e.place(name); ok {
		return e.host.implicitFact(name, place, func() jinja.Value { return place })
	}
	if e.lookInPlay(v).isPerHost {
		return e.host.input(name)
	}
	if ofHost := hostVariable(name); ofHost != nil {
		return e.host.implicitFact(name, "", func() jinja.Value { return ofHost(e) })
	}
	f := &v.unset
	if e.host.sealed {
		f = &v.sealed
	}
	if *f == nil {
		*f = knownFact(unsetValue(name, e.host.sealed))
	}
	return *f
}

// hostVariable returns how to compute one of the variables that Ansible gives each host, or nil.
func hostVariable(name string) func(*evaluator) jinja.Value {
	switch name {
	case "inventory_hostname":
		return func(e *evaluator) jinja.Value { return e.host.name() }
	case "group_names":
		return (*evaluator).groupNames
	case "groups":
		return (*evaluator).groups
	case "hostvars":
		return (*evaluator).hostvars
	case "inventory_dir":
		return (*evaluator).inventoryDir
	case "vars":
		return func(e *evaluator) jinja.Value { return e.variables(name) }
	}
	return nil
}

// place returns the variables that depend on where the walk is.
func (e *evaluator) place(name string) (string, bool) {
	s := e.view.scope
	switch {
	case name == "playbook_dir":
		return controllerPath(s.play.dir), true
	case len(s.roles) == 0:
		return "", false
	case name == "role_path":
		return controllerPath(s.roles[0].dir), true
	case name == "role_name" || name == "ansible_role_name":
		return s.roles[0].name, true
	}
	return "", false
}

func unsetValue(name string, sealed bool) jinja.Value {
	switch name {
	case "omit":
		return jinja.Omit{}
	case "ansible_check_mode":
		return jinja.FromCondition(graph.Truthy(graph.CheckMode))
	case "ansible_managed":
		return "Ansible managed"
	case "ansible_run_tags":
		return []jinja.Value{"all"}
	case "ansible_skip_tags":
		return []jinja.Value{}
	case "ansible_facts":
		return gatheredFacts
	case "inventory_hostname_short", "inventory_file", "play_hosts", "role_names", "environment", "template_path",
		"template_host", "template_destpath", "template_fullpath", "template_uid":
		return jinja.NewUnknown(graph.Input, name)
	}
	if short, isFact := strings.CutPrefix(name, "ansible_"); isFact {
		return gatheredFact(short)
	}
	if sealed {
		return maybeDefined(name)
	}
	return jinja.Undefined{Name: name}
}

// maybeDefined stands for a variable that a file which cannot be read may or may not set.
func maybeDefined(name string) jinja.Value {
	isSet := graph.Truthy(graph.Symbol(graph.Observed, name, "is defined"))
	return jinja.Choose(
		jinja.Case{When: isSet, Value: jinja.NewUnknown(graph.Input, name)},
		jinja.Case{When: graph.Not(isSet), Value: jinja.Undefined{Name: name}},
	)
}

func (e *evaluator) inventoryDir() jinja.Value {
	switch name := e.host.inventory.Name; {
	case e.tree.IsFile(name):
		return controllerPath(path.Dir(name))
	case name != "" && e.tree.IsDir(name):
		return controllerPath(name)
	}
	return jinja.NewUnknown(graph.Input, "inventory_dir")
}
