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

// own makes the owner of one instance of a task, at a decided site.
func (w *walker) own(s site, task *syntax.Task, module *modules.Module) *ownedTask {
	owner := &graph.Owner{
		Run: w.host.run, Type: module.Name, Name: task.Name,
		Routine: s.routine, At: task.At, Body: task.Body, Via: s.via, When: s.condition(),
		Secret:    w.isNoLog(s),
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
	w.giveArguments(owned, s, task)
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

func (w *walker) checkMode(s site) graph.Value {
	if s.options.CheckMode == nil {
		return graph.Value{}
	}
	return graphValue(jinja.FromCondition(jinja.BoolOf(w.evaluate(s.options.CheckMode).value)))
}
