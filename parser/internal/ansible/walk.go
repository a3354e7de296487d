package ansible

import (
	"maps"
	"slices"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/internal/yaml"
	"github.com/driftvet/driftvet/parser/internal/ansible/modules"
	"github.com/driftvet/driftvet/parser/internal/ansible/syntax"
	"github.com/driftvet/driftvet/parser/internal/jinja"
)

// A walker goes through one playbook, for one host after another. Branches merge under conditions and never fork it.
type walker struct {
	*evaluator
	done <-chan struct{}
	play *playState
	// arguments holds the latest of each sketch.
	arguments map[argumentsKey]*arguments
	// listed holds the hosts of the playbook's inventories that have been walked.
	listed []*host
	// reusable holds the hosts that need no walk.
	reusable finishedHosts
	// gaveUp is set once a host has used up its steps. The playbook's other hosts would most likely do the same.
	gaveUp bool
	// entry is the playbook being walked, and entries holds all that it has walked.
	entry   string
	entries map[string]bool
}

// A site is what the tasks at one place inherit from the plays, roles, blocks and includes around them.
type site struct {
	scope *scope
	// when is settled: the host pattern, and the conditions of dynamic includes.
	when *graph.Condition
	// gates are inherited when expressions, which Ansible evaluates anew for each task.
	gates   []*yaml.Node
	hasWhen bool
	// listed holds the conditions that depend on a folder's listing.
	listed []*jinja.Deferred

	options     syntax.Options
	defaults    map[string]syntax.Defaults
	collections []string
	environment []*yaml.Node
	tags        []string
	// reads lists the results that decided whether and how often the walk gets here.
	reads []graph.Result
	// loop is the list of the innermost loop, and someItems is set where its items are unknown.
	loop      *result
	someItems jinja.Value

	via     *graph.Step
	routine string
	// files are the task files being included.
	files []string
	// notifiers is set inside a handler.
	notifiers *notification
}

// inside returns the site of the tasks that these keywords apply to.
func (s site) inside(k *syntax.Keywords) site {
	s = s.withVars(k)
	s.gates = append(slices.Clip(s.gates), k.When...)
	s.hasWhen = s.hasWhen || len(k.When) > 0
	s.options.Override(&k.Options)
	if len(k.ModuleDefaults) > 0 {
		s.defaults = maps.Clone(s.defaults)
		if s.defaults == nil {
			s.defaults = map[string]syntax.Defaults{}
		}
		for name, defaults := range k.ModuleDefaults {
			s.defaults[defaultsKey(name)] = defaults
		}
	}
	s.collections = append(slices.Clip(k.Collections), s.collections...)
	s.environment = append(slices.Clip(s.environment), k.Environment...)
	s.tags = union(s.tags, k.Tags)
	return s
}

func (s site) withVars(k *syntax.Keywords) site {
	if len(k.Vars.Defs) > 0 {
		inner := *s.scope
		inner.taskVars = inner.taskVars.with(k.Vars)
		s.scope = &inner
	}
	return s
}

func (s site) isSkippedByTag() bool {
	return slices.Contains(s.tags, "never") && !slices.Contains(s.tags, "always")
}

func (s site) step(kind graph.StepKind, name string, at graph.Span) site {
	s.via = &graph.Step{Parent: s.via, Kind: kind, Name: name, At: at}
	return s
}

// look makes variables be read from a site, as they are now.
func (w *walker) look(s site) {
	w.view = view{scope: s.scope, clock: w.host.clock, when: s.when}
}

// decide evaluates the site's gates, and returns the site with them settled.
func (w *walker) decide(s site) site {
	s.when = graph.And(s.when, w.play.running)
	for _, gate := range s.gates {
		if s.when == graph.Never {
			break
		}
		w.look(s)
		tested := w.test(gate)
		value := tested.value
		s.reads = union(s.reads, tested.registered)
		if deferred := jinja.AsDeferred(value); deferred != nil {
			s.listed = append(slices.Clip(s.listed), w.pinned(deferred))
			s.when = graph.And(s.when, mayPass(value))
		} else {
			s.when = graph.And(s.when, holds(value))
		}
	}
	s.gates = nil
	w.look(s)
	return s
}

// holds returns the condition of a when. Text fails the task from ansible-core 2.19 on, and older releases took it for
// true or for another expression, so nothing is built on it.
func holds(value jinja.Value) *graph.Condition {
	if text, isText := value.(string); isText && text != "" && graph.Known(text) {
		return graph.Truthy(graph.Symbol(graph.Observed, "text as a condition", text))
	}
	return jinja.Truth(value)
}

// condition returns all that must hold at a decided site.
func (s site) condition() *graph.Condition { return withListed(s.when, s.listed) }

func withListed(when *graph.Condition, listed []*jinja.Deferred) *graph.Condition {
	for _, deferred := range listed {
		when = graph.And(when, graph.Truthy(deferred.Symbol))
	}
	return when
}

func (w *walker) tasks(s site, tasks []*syntax.Task) {
	for _, task := range tasks {
		if w.isExhausted() {
			return
		}
		w.task(s, task)
	}
}

func (w *walker) task(outer site, task *syntax.Task) {
	w.at = task.At
	switch task.Module {
	case "":
		s := outer.inside(&task.Keywords)
		rescued := s
		if len(task.Rescue) > 0 {
			// A failure here does not stop the run, so it guards nothing.
			rescued.options.IgnoreErrors = alwaysTrue
		}
		w.tasks(rescued, task.Block)
		w.skip(s, task.Rescue)
		w.tasks(s, task.Always)
	case "import_tasks":
		w.includeTasks(outer.inside(&task.Keywords), task)
	case "import_role":
		w.includeRole(outer.inside(&task.Keywords), task)
	case "include", "include_tasks", "include_role":
		w.include(outer, task)
	default:
		w.action(outer, task)
	}
}

var alwaysTrue = &yaml.Node{Text: "true", Value: true}

// skip gives the tasks that do not run their results.
func (w *walker) skip(s site, tasks []*syntax.Task) {
	syntax.Visit(tasks, func(task *syntax.Task) {
		if task.Register != "" {
			w.setFact(task.Register, s.when, resultFact(task, skippedResult))
		}
	})
}

// statements are the modules that only steer the run, each with its effect on what later tasks see.
var statements = map[string]func(*walker, site, *syntax.Task){
	"set_fact":     (*walker).setFacts,
	"include_vars": (*walker).includeVars,
	"group_by":     (*walker).groupBy,
	"meta":         (*walker).meta,
	"assert":       nil,
	"fail":         nil,
	"debug":        nil,
}

// action walks a task that calls a module.
func (w *walker) action(outer site, task *syntax.Task) {
	name, module := task.Action, modules.Lookup(task.Module)
	if module != nil {
		name = module.Name
	}
	effect := statements[task.Module]
	w.hideUnderNoLog(outer, task, module)
	isGuard := task.Module == "assert" || task.Module == "fail"
	s := outer.inside(&task.Keywords)
	if s.isSkippedByTag() {
		return
	}
	registration := w.newRegistration(s, task)
	w.eachItem(s, task, func(undecided site) {
		if isGuard {
			w.guard(undecided, task)
		}
		s := w.decide(undecided)
		if s.when == graph.Never {
			registration.add(s, nil)
			return
		}
		owned := w.own(s, task, name, module)
		if effect != nil {
			effect(w, s, task)
		}
		w.notify(s, owned)
		if module == nil {
			owned = nil
		}
		registration.add(s, owned)
	})
	registration.finish()
}
