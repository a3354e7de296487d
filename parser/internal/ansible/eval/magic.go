package eval

import (
	"path"
	"strings"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/parser/internal/ansible/project"
	"github.com/driftvet/driftvet/parser/internal/jinja"
)

// magic returns a variable that Ansible itself provides, or else an undefined one.
func (e *Evaluator) magic(v *variable) *Fact {
	name := v.name
	if place, ok := e.place(name); ok {
		f := e.host.implicitFact(name, place, func() jinja.Value { return place })
		f.isOfPlace = false // the play and the role tell it
		return f
	}
	if e.lookInPlay(v).isPerHost {
		f := e.host.input(name)
		f.isOverlooked = e.host.Class.Overlooked[name]
		return f
	}
	if ofHost := hostVariable(name); ofHost != nil {
		return e.host.implicitFact(name, "", func() jinja.Value { return ofHost(e) })
	}
	if context, value := e.ofPlay(v); value != nil {
		return e.host.implicitFact(name, context, value)
	}
	if e.isObserved(name) {
		return e.host.observed(name)
	}
	if context, value := e.configured(name); value != nil {
		return e.host.implicitFact(name, context, value)
	}
	f := &v.unset
	if e.host.Sealed {
		f = &v.sealed
	}
	if *f == nil {
		*f = KnownFact(unsetValue(name, e.host.Sealed))
		_, (*f).isUnset = (*f).knownValue().(jinja.Undefined)
	}
	return *f
}

// configured returns how to compute a variable whose usual value the run's settings change, and what that depends on.
func (e *Evaluator) configured(name string) (context string, value func() jinja.Value) {
	play := e.View.scope.Play
	short, isAnsibles := strings.CutPrefix(name, "ansible_")
	switch managed := play.Settings.Managed; {
	case !isAnsibles:
	case play.Invocation != nil && (short == "run_tags" && !graph.Known(strings.Join(play.Invocation.Tags, "")) ||
		short == "skip_tags" && !graph.Known(strings.Join(play.Invocation.SkipTags, ""))):
		return "input", func() jinja.Value { return jinja.NewUnknown(graph.Input, name) }
	case short == "run_tags" && play.Tags.Run != nil:
		return "", func() jinja.Value { return jinja.ListOf(play.Tags.Run) }
	case short == "skip_tags" && play.Tags.Skip != nil:
		return "", func() jinja.Value { return jinja.ListOf(play.Tags.Skip) }
	case short == "managed" && strings.ContainsAny(managed, "{%"):
		return "input", func() jinja.Value { return jinja.NewUnknown(graph.Input, name) }
	case short == "managed" && managed != "":
		return managed, func() jinja.Value { return managed }
	case play.MayLackFacts && short != "version" && !strings.HasPrefix(short, "play_"):
		return "ungathered", func() jinja.Value {
			usual := unsetValue(name, false)
			if fact, isFact := usual.(*jinja.Unknown); isFact && short != "facts" && !fact.MaybeUndefined {
				fact = new(*fact)
				fact.MaybeUndefined = true
				return fact
			}
			return usual
		}
	}
	return "", nil
}

// hostVariable returns how to compute one of the variables that Ansible gives each host, or nil.
func hostVariable(name string) func(*Evaluator) jinja.Value {
	switch name {
	case "inventory_hostname":
		return func(e *Evaluator) jinja.Value { return e.host.Name() }
	case "group_names":
		return (*Evaluator).groupNames
	case "groups":
		return (*Evaluator).groups
	case "hostvars":
		return (*Evaluator).hostvars
	case "inventory_dir":
		return (*Evaluator).inventoryDir
	case "inventory_file":
		return (*Evaluator).inventoryFile
	case "inventory_hostname_short":
		return (*Evaluator).shortName
	case "vars":
		return func(e *Evaluator) jinja.Value { return e.variables(name) }
	}
	return nil
}

var roleVariables = []string{"role_path", "role_name", "ansible_role_name", "ansible_collection_name"}

// place returns the variables that depend on where the walk is.
func (e *Evaluator) place(name string) (string, bool) {
	s := e.View.scope
	switch {
	case name == "playbook_dir":
		return project.ControllerPath(s.Play.Dir), true
	case len(s.Roles) == 0:
		return "", false
	case name == "role_path":
		return project.ControllerPath(s.Roles[0].Dir), true
	case name == "role_name":
		return s.Roles[0].Name, true
	case name == "ansible_role_name":
		return s.Roles[0].FullName(), true
	case name == "ansible_collection_name":
		return s.Roles[0].Collection, s.Roles[0].Collection != ""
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
	case "play_hosts", "role_names", "role_uuid", "environment", "template_path",
		"template_host", "template_destpath", "template_fullpath", "template_uid":
		return jinja.NewUnknown(graph.Input, name)
	}
	if short, isFact := strings.CutPrefix(name, "ansible_"); isFact {
		return gatheredFact(short)
	}
	if sealed {
		// A file that cannot be read may or may not set it.
		isSet := graph.Truthy(graph.Symbol(graph.Uncomputed, name, "is defined"))
		return jinja.Either(isSet, jinja.NewUnknown(graph.Input, name), jinja.Undefined{Name: name})
	}
	return jinja.Undefined{Name: name}
}

func (e *Evaluator) inventoryDir() jinja.Value {
	switch name := e.host.Inventory.Name; {
	case e.Tree.IsFile(name):
		return project.ControllerPath(path.Dir(name))
	case name != "" && e.Tree.IsDir(name):
		return project.ControllerPath(name)
	}
	return jinja.NewUnknown(graph.Input, "inventory_dir")
}
