// Package walk is an abstract interpreter of playbooks. It walks each one in execution order, once per class of
// hosts, and turns the tasks it meets into owners.
package walk

import (
	"cmp"
	"maps"
	"slices"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/internal/base/yaml"
	"github.com/driftvet/driftvet/parser/internal/ansible/eval"
	"github.com/driftvet/driftvet/parser/internal/ansible/modules"
	"github.com/driftvet/driftvet/parser/internal/ansible/syntax"
	"github.com/driftvet/driftvet/parser/internal/jinja"
)

// A walker goes through one playbook, for one host after another. Branches merge under conditions and never fork it.
type walker struct {
	*eval.Evaluator
	done    <-chan struct{}
	preview *preview
	play    *playState
	host    *host
	// owners counts those of the playbook, on all its hosts.
	owners int
	// part is that of the current inventory.
	part *part
	// peers holds the hosts of the current inventory that have been walked, and gifts what they give to others.
	peers []*host
	gifts []*gift
	// reusable holds the hosts that need no walk.
	reusable finishedHosts
	// gaveUp is set once a host has used up its steps. The playbook's other hosts would most likely do the same.
	gaveUp bool
	// entries holds all the playbooks that it has walked.
	entries map[string]bool
}

// A site is what the tasks at one place inherit from the plays, roles, blocks and includes around them.
type site struct {
	scope *eval.Scope
	// when is settled: the host pattern, and the conditions of dynamic includes. It holds for any setup.
	when *graph.Condition
	// gates are inherited when expressions, which Ansible evaluates anew for each task.
	gates   []*yaml.Node
	hasWhen bool
	// guards are the gates that have been decided, and left open.
	guards *graph.Guard
	trail  *eval.Trail
	// underCheck is what dynamic includes add to when under --check, and readsShadow tells that the task's loop or gates
	// may come out differently there.
	underCheck  *graph.Condition
	readsShadow bool
	// listed holds the conditions that depend on a folder's listing.
	listed []*jinja.Deferred
	// listedBy holds the results that they come from.
	listedBy []*eval.Result

	options syntax.Options
	eval.Inherited
	// collections is where roles are looked for, and searchList where modules are.
	collections, searchList []string
	tags                    []string
	// includeTags holds the tags of each dynamic include on the way, which its tasks do not inherit.
	includeTags [][]string
	// reads lists the results that decided whether and how often the walk gets here.
	reads []graph.Result
	// names holds the variables behind the innermost loop and the conditions on its items.
	names eval.NameSet
	// loop is the list of the innermost loop, and someItems is set where its items are unknown.
	loop      *eval.Result
	someItems jinja.Value
	// loopNeeds is the condition of the setup in which the loop has that list.
	loopNeeds *graph.Condition

	via     *graph.Step
	routine string
	// files are the task files being included.
	files []string
	// attempt is set inside a block that has a rescue.
	attempt *attempt
	// notifiers is set inside a handler.
	notifiers []*graph.Owner
}

// inside returns the site of the tasks that these keywords apply to.
func (s site) inside(k *syntax.Keywords) site {
	s.scope = s.scope.WithVars(k.Vars)
	s.gates = append(slices.Clip(s.gates), k.When...)
	s.hasWhen = s.hasWhen || len(k.When) > 0
	s.options.Override(&k.Options)
	s.searchList = append(slices.Clip(k.Collections), s.searchList...)
	if len(k.ModuleDefaults) > 0 {
		outer := s.Defaults
		s.Defaults = map[string]syntax.Defaults{}
		maps.Copy(s.Defaults, outer)
		for name, defaults := range k.ModuleDefaults {
			fullName, _ := modules.Resolve(name, s.searchList)
			s.Defaults[fullName] = defaults
		}
	}
	s.collections = append(slices.Clip(k.Collections), s.collections...)
	s.Environment = append(slices.Clip(s.Environment), k.Environment...)
	s.tags = eval.Union(s.tags, k.Tags)
	return s
}

func (s site) under(when *graph.Condition) site {
	s.when = graph.And(s.when, when)
	return s
}

func (s site) step(kind graph.StepKind, name string, at graph.Span) site {
	s.via = &graph.Step{Parent: s.via, Kind: kind, Name: name, At: at}
	return s
}

// look makes variables be read from a site, as they are now.
func (w *walker) look(s site) {
	w.Trail = s.trail
	w.LookFrom(s.scope, s.when)
}

// decide evaluates the site's gates, and returns the site with them settled.
func (w *walker) decide(s site) site {
	s.when = graph.And(s.when, w.play.running)
	for _, gate := range s.gates {
		if s.when == graph.Never {
			break
		}
		s = w.pass(s, gate)
	}
	if s.gates = nil; w.Needs(s.when) == graph.Never {
		s.when = graph.Never
	}
	w.look(s)
	return s
}

// decideFor is decide for an instance of a task. With a whole table replaced, every item of a loop would run and none be
// known. So that is left to the loop's own list, and elsewhere one instance that needs it stands for all.
func (w *walker) decideFor(task *syntax.Task, undecided site) site {
	s := w.decide(undecided)
	if s.when == graph.Never {
		return s
	}
	if w.preview.passesOver(task, w.Setup()) || (w.host.hasInstance[task] || task.Loop != nil) && slices.ContainsFunc(w.Setup(), func(change graph.Change) bool {
		return change.Kind == graph.TableSetting && !w.Needs(undecided.when).Implies(change.Changed())
	}) {
		s.when = graph.Never
		return s
	}
	w.host.hasInstance[task] = true
	return s
}

// pass returns the site past one gate.
func (w *walker) pass(s site, gate *yaml.Node) site {
	w.look(s)
	when := jinja.Truth(w.Gate(gate).Value)
	s.readsShadow = s.readsShadow || w.host.HasShadows() && w.ReadsShadow(w.Test(gate))
	if s.when = graph.And(s.when, when); s.when == graph.Never {
		return s
	}
	if when.HasSettings() {
		w.look(s)
	}
	tested := w.Test(gate)
	s.reads, s.trail = eval.Union(s.reads, tested.Registered), w.Past(s.trail, tested)
	if s.loop != nil {
		s.names = s.names.With(tested.Names)
	}
	if deferred := jinja.AsDeferred(tested.Value); deferred != nil {
		s.listedBy = append(slices.Clip(s.listedBy), tested)
		s.listed, when = append(slices.Clip(s.listed), w.BindToView(deferred)), graph.And(when, graph.Truthy(deferred.Symbol))
	}
	if w.Narrowed(when) != graph.Always && gate.Tag != "!vault" {
		s.guards = &graph.Guard{Outer: s.guards, Text: gate.Text, When: when}
	}
	return s
}

// decidePlainly is decide in the site's own setup: no gate changes a setting.
func (w *walker) decidePlainly(s site) site {
	w.look(s)
	s.when = graph.And(s.when, w.Settled(w.play.running))
	for i := 0; i < len(s.gates) && s.when != graph.Never; i++ {
		w.look(s)
		s.when = graph.And(s.when, eval.Holds(w.Test(s.gates[i]).Value))
	}
	s.gates = nil
	w.look(s)
	return s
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
	w.At = task.At
	w.note(&outer, sight{kind: graph.TaskSight, at: &task.Body, task: task})
	defer w.noteEnd(task)
	switch task.Module {
	case "":
		w.block(outer.inside(&task.Keywords), task)
	case "import_tasks":
		w.includeTasks(outer.inside(&task.Keywords), task)
	case "import_role":
		w.includeRole(outer.inside(&task.Keywords), task)
	case "include", "include_tasks", "include_role":
		w.inTurn(outer, task, (*walker).include)
	default:
		w.inTurn(outer, task, (*walker).action)
	}
}

// action walks a task that calls a module.
func (w *walker) action(outer site, task *syntax.Task) {
	s := w.withPlainTags(outer.inside(&task.Keywords))
	name, module := w.FindModule(task.Action, s.scope.Play.Dir, s.searchList, w.host.localModules)
	module = cmp.Or(module, noRecord)
	w.hideUnderNoLog(s, task, module)
	w.host.survey.note(s, task, module, w.host.Clock())
	if s.isSkippedByTag() || w.host.isIdle(task, module) {
		return
	}
	if s = w.withGroupDefaults(s, name); module.Effect == modules.SetsFacts {
		w.recallCached(s, task)
	}
	registration, rehearsal := w.newRegistration(s, task), w.newRehearsal(s, task)
	w.eachItem(s, task, module, func(undecided site) bool {
		w.Disregarding(func() { w.guard(undecided, task, module.Effect) })
		s := w.decideFor(task, undecided)
		if s.when == graph.Never {
			registration.add(s, nil)
			return false
		}
		owned := w.own(w.withGivenNames(s, task, module), task, name, module)
		w.noteOwner(&s, owned.Owner)
		w.look(s)
		w.Disregarding(func() {
			rehearsal.add(s, owned)
			owned.prospect = w.prospectOf(undecided, task, owned)
		})
		w.takeEffect(s, task, module.Effect)
		w.noteFailure(s, task, module.Effect)
		w.notify(s, owned)
		w.Disregarding(func() { registration.add(s, owned) })
		return true
	})
	registration.finish()
	w.Disregarding(func() { rehearsal.finish(module) })
}

// noRecord stands in for the record of a module that has none.
var noRecord = &modules.Module{}
