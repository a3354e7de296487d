package ansible

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/internal/yaml"
	"github.com/driftvet/driftvet/parser/internal/ansible/modules"
	"github.com/driftvet/driftvet/parser/internal/ansible/syntax"
	"github.com/driftvet/driftvet/parser/internal/jinja"
)

// An ownedTask is a task instance that became an owner.
type ownedTask struct {
	modules.Task
	play    int
	runOnce bool
	// These are arguments before conversion, which results and purges are made from.
	path, dest, cmd jinja.Value
	// listVariables are the variables behind the allow-list of a purge.
	listVariables []string
}

// own makes the owner of one instance of a task, at a decided site.
func (w *walker) own(s site, task *syntax.Task, module *modules.Module) *ownedTask {
	owner := &graph.Owner{
		Run: w.host.run, Type: module.Name, Name: task.Name,
		Routine: s.routine, At: task.At, Body: task.Body, Via: s.via, When: s.condition(),
		Args:      make(map[string]graph.Arg, len(task.Args)),
		Secret:    jinja.BoolOf(w.valueOr(s.options.NoLog, false)) != graph.Never,
		CheckMode: w.checkMode(s),
	}
	if r := s.scope.role(); r != nil {
		owner.Role, owner.Unit, owner.Installed = r.name, r.unit, r.installed
	} else {
		owner.Unit = "task " + strconv.Quote(cmp.Or(task.Name, task.Module))
	}
	if s.notifiers != nil {
		owner.Handler, owner.NotifiedBy = true, s.notifiers.owners
	}
	owned := &ownedTask{
		Task: modules.Task{
			Owner: owner, Module: module, Scope: w.target(s, task), User: w.user(s),
			Files:   &taskFiles{w.evaluator, w.host, w.view},
			HasWhen: s.hasWhen, HasChangedWhen: task.ChangedWhen != nil && task.ChangedWhen.Value != true,
			MayFail: s.options.IgnoreErrors != nil && s.options.IgnoreErrors.Value != false,
		},
		play:    w.play.index,
		runOnce: s.options.RunOnce != nil,
	}
	w.Spend(stepsPerOwner)
	w.addEnvironment(owned, s.environment)
	for _, key := range append(slices.Clip(module.DefaultsFrom), module.Name) {
		if defaults, ok := s.defaults[key]; ok {
			w.addArgs(owned, defaults.ArgsFrom, defaults.Args)
		}
	}
	w.addArgs(owned, task.ArgsFrom, task.Args)
	w.host.tasks = append(w.host.tasks, owned)
	w.notePurge(s, owned)
	return owned
}

// defaultsKey returns the one spelling of a key of module_defaults.
func defaultsKey(name string) string {
	if module := modules.Lookup(name); module != nil {
		return module.Name
	}
	return name
}

// addEnvironment gives a task the arguments that its module falls back on environment variables for.
func (w *walker) addEnvironment(task *ownedTask, mappings []*yaml.Node) {
	if task.Module.FromEnvironment == nil {
		return
	}
	for _, node := range mappings {
		if dict, isDict := w.evaluate(node).value.(*jinja.Dict); isDict {
			for variable, value := range dict.All() {
				if name := task.Module.FromEnvironment[jinja.Text(variable)]; name != "" {
					w.setArg(task, name, value, graph.Arg{At: task.Owner.At}, &result{})
				}
			}
		}
	}
}

func (w *walker) addArgs(task *ownedTask, mappings []*yaml.Node, args []syntax.Arg) {
	for _, node := range mappings {
		at := graph.Span{File: task.Owner.At.File, Start: node.Start, End: node.End}
		if at.Start < task.Owner.Body.Start || at.End > task.Owner.Body.End {
			at = task.Owner.At
		}
		r := w.evaluate(node)
		dict, isDict := r.value.(*jinja.Dict)
		if !isDict {
			// Any argument may be among them, so the ones that are written out cannot be judged.
			task.Unjudged = true
			continue
		}
		for name, value := range dict.All() {
			w.setArg(task, jinja.Text(name), value, graph.Arg{At: at, ValueAt: at}, r)
		}
	}
	for _, arg := range args {
		r := w.evaluate(arg.Value)
		valueAt := graph.Span{File: arg.At.File, Start: arg.Value.Start, End: arg.Value.End}
		w.setArg(task, arg.Name, r.value, graph.Arg{At: arg.At, ValueAt: valueAt}, r)
	}
}

func (w *walker) setArg(task *ownedTask, name string, value jinja.Value, arg graph.Arg, from *result) {
	name = task.Module.Canonical(name)
	if isOmit(value) {
		delete(task.Owner.Args, name)
		task.keep(name, nil)
		return
	}
	task.keep(name, value)
	if name == "mode" || name == "directory_mode" {
		value = jinja.Map(value, modeText)
	}
	if arg.Value = w.argumentValue(value); task.Owner.Secret || task.Module.Hides(name) || task.Module.HidesValue(name, arg.Value) {
		arg.Value = arg.Value.AsSecret()
		w.tree.Hide(arg.ValueAt)
		// What goes into a file is not secret for that: its variables also spell paths and owners.
		if task.Owner.Secret || name != "content" && name != "block" {
			w.hideDefinitions(from)
		}
	} else {
		arg.Origins = from.originList()
	}
	task.Owner.Args[name] = arg
}

func (t *ownedTask) keep(name string, value jinja.Value) {
	switch name {
	case "path":
		t.path = value
	case "dest":
		t.dest = value
	case "cmd":
		t.cmd = value
	}
}

// hideDefinitions keeps what a secret argument was read from out of every output.
func (w *walker) hideDefinitions(from *result) {
	for _, used := range from.reads {
		if def := used.binding.def; def != nil && def.Value.Kind == yaml.Scalar {
			w.tree.Hide(graph.Span{File: def.File, Start: def.Value.Start, End: def.Value.End})
		}
	}
}

func (w *walker) checkMode(s site) graph.Value {
	if s.options.CheckMode == nil {
		return graph.Value{}
	}
	return graphValue(jinja.FromCondition(jinja.BoolOf(w.evaluate(s.options.CheckMode).value)))
}
