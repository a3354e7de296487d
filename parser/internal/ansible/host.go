package ansible

import (
	"path"
	"strconv"
	"strings"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/parser/internal/ansible/inventory"
	"github.com/driftvet/driftvet/parser/internal/ansible/modules"
	"github.com/driftvet/driftvet/parser/internal/ansible/syntax"
	"github.com/driftvet/driftvet/parser/internal/jinja"
)

// A host is what one run knows about the class of hosts that it is applied to.
type host struct {
	run       *graph.Run
	inventory *inventory.Inventory
	class     *inventory.Class
	// overridesDefaults turns the switches among role defaults into symbols; inEveryGroup lets the host be in any group.
	overridesDefaults, inEveryGroup bool

	// facts holds set_fact and register, and included the lower-ranking include_vars, each newest first.
	// grouped holds the group_vars that came with a group_by.
	facts, included, grouped map[*variable]*fact
	clock                    int
	choices                  map[*fact]*result
	registered               map[*syntax.Task]int
	// implicit caches the variables that no file defines.
	implicit map[implicitKey]*fact
	// sealed is set once a vaulted or missing file is in scope, which may define any variable.
	sealed bool
	// groupings are the group_by tasks so far.
	groupings []grouping

	touched   map[string]use
	appliedTo map[string]string
	// plays lists, by index, the plays that the host is surely in.
	plays []int
	// sharesTasks is set for a host that delegates to another, or is delegated to. isFinished marks one that an earlier
	// load walked.
	sharesTasks, isFinished bool
	steps                   int
	tasks                   []*ownedTask
	// assumed holds the truth that symbols have on the second run, and stats the tests that are yet to be decided.
	assumed map[string]bool
	stats   []stat
	// required holds the variables that guards set. Their facts also replace parameters, since the caller must set those.
	required map[*variable]bool
	// loops holds the variables that looped writers read their items from.
	loops map[string]bool
}

func newHost(run *graph.Run, inv *inventory.Inventory, class *inventory.Class) *host {
	return &host{
		run: run, inventory: inv, class: class, sealed: class.Vars.Sealed,
		facts: map[*variable]*fact{}, included: map[*variable]*fact{}, grouped: map[*variable]*fact{},
		choices: map[*fact]*result{}, registered: map[*syntax.Task]int{},
		implicit: map[implicitKey]*fact{}, assumed: map[string]bool{}, loops: map[string]bool{},
		touched: map[string]use{}, appliedTo: map[string]string{}, required: map[*variable]bool{},
	}
}

// ownScope returns the scope of the host's own resources.
func (h *host) ownScope() string {
	if len(h.class.Hosts) == 1 && isController(h.class.Hosts[0]) {
		return modules.Controller
	}
	return ""
}

func isController(name string) bool {
	return name == "localhost" || name == "127.0.0.1" || name == "::1"
}

type implicitKey struct {
	name, context string
}

func controllerPath(inTree string) string { return path.Join(graph.ProjectDir, inTree) }

// treePath maps a controller path back into the tree.
func treePath(onController string) (string, bool) {
	rest, inside := strings.CutPrefix(path.Clean(onController)+"/", graph.ProjectDir+"/")
	return path.Clean(rest), inside
}

func (h *host) implicitFact(name, context string, value func() jinja.Value) *fact {
	key := implicitKey{name, context}
	f := h.implicit[key]
	if f == nil {
		f = knownFact(value())
		h.implicit[key] = f
	}
	return f
}

// input returns the symbol for a variable that the user sets.
func (h *host) input(name string) *fact {
	return h.implicitFact(name, "input", func() jinja.Value { return jinja.NewUnknown(graph.Input, name) })
}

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
		return func(e *evaluator) jinja.Value { return e.host.groupNames() }
	case "groups":
		return func(e *evaluator) jinja.Value { return e.host.groups() }
	case "hostvars":
		return (*evaluator).hostvars
	case "inventory_dir":
		return (*evaluator).inventoryDir
	case "vars":
		return func(e *evaluator) jinja.Value { return e.variables(name) }
	}
	return nil
}

// place returns the variables that depend on where and when the walk is.
func (e *evaluator) place(name string) (string, bool) {
	s := e.view.scope
	switch {
	case name == filesVariable:
		return strconv.Itoa(e.edition), true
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

// variables returns a mapping of all variables, which reads them from the view that is current when it is used.
func (e *evaluator) variables(name string) *jinja.Unknown {
	all := jinja.NewUnknown(graph.Observed, name)
	all.Field = func(key jinja.Value) (jinja.Value, bool) {
		variable, ok := key.(string)
		if !ok || !graph.Known(variable) || e.view.scope == nil {
			return nil, false
		}
		return e.Var(variable), true
	}
	all.Contains = func(key jinja.Value) (*graph.Condition, bool) {
		value, ok := all.Field(key)
		return isDefined(value), ok
	}
	return all
}

func (e *evaluator) hostvars() jinja.Value {
	own, self := e.variables("hostvars"), jinja.Text(e.host.name())
	all := jinja.NewUnknown(graph.Observed, "hostvars")
	all.Field = func(key jinja.Value) (jinja.Value, bool) { return own, jinja.Text(key) == self }
	return all
}

func isDefined(value jinja.Value) *graph.Condition {
	defined := graph.Never
	for _, c := range jinja.CasesOf(value) {
		if _, undefined := c.Value.(jinja.Undefined); !undefined {
			defined = graph.Or(defined, c.When)
		}
	}
	return defined
}
