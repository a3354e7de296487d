package ansible

import (
	"cmp"
	"strconv"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/parser/internal/ansible/modules"
	"github.com/driftvet/driftvet/parser/internal/ansible/syntax"
	"github.com/driftvet/driftvet/parser/internal/jinja"
)

// An ownedTask is a task instance that became an owner.
type ownedTask struct {
	modules.Task
	play    int
	runOnce bool
	*unconverted
	// listVariables are the variables behind the allow-list of a purge.
	listVariables []string
}

// unmodelled stands in for the record of a module that has none.
var unmodelled = &modules.Module{}

// own makes the owner of one instance of a task, at a decided site.
func (w *walker) own(s site, task *syntax.Task, name string, module *modules.Module) *ownedTask {
	owner := &graph.Owner{
		Run: w.host.run, Type: name, Name: task.Name,
		Routine: s.routine, At: task.At, Body: task.Body, Via: s.via, When: s.condition(),
		Secret:     w.isNoLog(s),
		CheckMode:  w.checkMode(s),
		Unmodelled: module == nil,
		Tags:       s.tags, Register: task.Register, Reads: s.reads,
	}
	if r := s.scope.role(); r != nil {
		owner.Role, owner.Unit, owner.Installed = r.name, r.unit, r.installed
	} else {
		owner.Unit = "task " + strconv.Quote(cmp.Or(task.Name, task.Module))
	}
	if s.notifiers != nil {
		owner.Handler, owner.NotifiedBy = true, s.notifiers.owners
	}
	owned := &ownedTask{Task: modules.Task{Owner: owner, Module: cmp.Or(module, unmodelled)}, play: w.play.index}
	w.owners++
	w.giveArguments(owned, s, task)
	w.host.tasks = append(w.host.tasks, owned)
	if module == nil {
		for _, expression := range task.Expressions {
			owner.Reads = union(owner.Reads, w.test(expression).registered)
		}
		_, owner.ReadOnly = statements[task.Module]
		return owned
	}
	w.Spend(stepsPerOwner)
	owned.Scope, owned.User, owned.Files = w.target(s, task), w.user(s), &taskFiles{w.evaluator, w.host, w.view}
	owned.HasWhen, owned.HasChangedWhen = s.hasWhen, task.ChangedWhen != nil && task.ChangedWhen.Value != true
	owned.MayFail = s.options.IgnoreErrors != nil && s.options.IgnoreErrors.Value != false
	owned.runOnce = s.options.RunOnce != nil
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

func (w *walker) checkMode(s site) graph.Value {
	if s.options.CheckMode == nil {
		return graph.Value{}
	}
	return graphValue(jinja.FromCondition(jinja.BoolOf(w.evaluate(s.options.CheckMode).value)))
}
