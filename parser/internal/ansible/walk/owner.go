package walk

import (
	"cmp"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/internal/base/yaml"
	"github.com/driftvet/driftvet/parser/internal/ansible/eval"
	"github.com/driftvet/driftvet/parser/internal/ansible/modules"
	"github.com/driftvet/driftvet/parser/internal/ansible/syntax"
	"github.com/driftvet/driftvet/parser/internal/jinja"
)

// An ownedTask is a task instance that became an owner.
type ownedTask struct {
	modules.Task
	prospect
	play int
	// isLocal is set for a task with a result that runs on the controller.
	isLocal bool
	// account is set where the settings or the host's variables decide who the task runs as.
	account string
	files   *eval.TaskFiles
	*eval.RawArgs
	// source and inherited let the arguments be evaluated again, and names holds the variables behind them.
	source    *syntax.Task
	inherited eval.Inherited
	names     eval.NameSet
	// needs is the condition that the owner's setup holds.
	needs *graph.Condition
	// listVariables are the variables behind the allow-list of a purge.
	listVariables []string
	// purgesBy is set for the purge of a listing. It holds the variables that decide what goes.
	purgesBy map[string]bool
}

// own makes the owner of one instance of a task, at a decided site.
func (w *walker) own(s site, task *syntax.Task, name string, module *modules.Module) *ownedTask {
	inAnySetup := s.condition()
	owner := &graph.Owner{
		Run: w.host.Run, Type: name, Name: task.Name,
		Routine: s.routine, At: task.At, Body: task.Body, Via: s.via, Guards: s.guards,
		When: w.Narrowed(inAnySetup), Setup: w.Setup(), InAnySetup: inAnySetup,
		Secret: w.isNoLog(s),
		Module: module.Facts, Unmodelled: module == noRecord || module.Effect != 0, ReadOnly: module.Effect != 0,
		HasWhen: s.hasWhen, HasChangedWhen: task.ChangedWhen != nil && task.ChangedWhen.Value != true,
		HidesChange:  task.ChangedWhen != nil && (task.ChangedWhen.Value == false || strings.EqualFold(task.ChangedWhen.Text, "false")),
		ForcesChange: task.ChangedWhen != nil && task.ChangedWhen.Value == true,
		RunsOnce:     jinja.BoolOf(w.ValueOr(s.options.RunOnce, false)) != graph.Never,
		Tags:         s.tags, Register: task.Register, Reads: s.reads,
		Handler: s.notifiers != nil, NotifiedBy: s.notifiers, AfterGap: w.host.hasGap,
		ImpactOf: modules.ImpactOf,
	}
	if s.options.CheckMode != nil {
		owner.CheckMode = eval.GraphValue(jinja.FromCondition(jinja.BoolOf(w.Evaluate(s.options.CheckMode).Value)))
	}
	if r := s.scope.Role(); r != nil {
		owner.Role, owner.Unit, owner.Installed = r.NestedName, r.Unit, r.Installed
	} else {
		owner.Unit = "task " + strconv.Quote(cmp.Or(task.Name, task.Module))
	}
	owned := &ownedTask{Task: modules.Task{Owner: owner, Module: module}, play: w.play.index}
	w.owners++
	owned.RawArgs, owned.names = w.GiveArguments(&owned.Task, task, s.Inherited)
	owned.source, owned.inherited, owned.names, owned.needs = task, s.Inherited, owned.names.With(s.names), w.Needs(s.when)
	owner.Dependencies = w.Tracer(owner, owned.RawArgs, module.SourceFolder == "templates")
	w.host.tasks = append(w.host.tasks, owned)
	for _, expression := range task.Expressions {
		w.Disregarding(func() { owner.Reads = eval.Union(owner.Reads, w.Test(expression).Registered) })
	}
	if module == noRecord {
		if owner.ReadOnly = modules.ManagesNothing(name); !owner.ReadOnly {
			owner.Mentions = modules.Mentions(owner, func() string { return w.user(s) })
		}
	}
	if w.Trace && !owner.ReadOnly && (owner.Unmodelled || owner.Module.Has(graph.RunsCommand)) {
		owner.Environment = w.environment(s)
	}
	owned.isLocal = task.Register != "" && w.target(s, task) == graph.Controller
	owner.DelegatedToController = (s.options.DelegateTo != nil || task.Local) && w.target(s, task) == graph.Controller
	if owner.Unmodelled {
		return owned
	}
	w.Spend(stepsPerOwner)
	owned.files = w.Files()
	owned.files.Args = task.Args
	owned.Scope, owned.User, owned.Files = w.target(s, task), w.user(s), owned.files
	if owned.Peer = owned.Scope; s.options.DelegateTo != nil || task.Local {
		owned.Peer, owner.Delegated = w.host.ownScope(), true
	}
	owner.User = owned.User
	owned.account = w.configuredUser(s)
	owned.MayFail = s.options.IgnoreErrors != nil && s.options.IgnoreErrors.Value != false
	owner.MayFail = task.FailedWhen != nil || owned.MayFail && jinja.BoolOf(w.ValueOr(s.options.IgnoreErrors, true)).Assuming(graph.CheckMode, false) != graph.Never
	owned.Login, owned.Becomes = w.play.login, s.options.BecomeUser != nil && s.options.Become != nil && jinja.BoolOf(w.ValueOr(s.options.Become, false)) == graph.Always
	w.notePurge(s, owned)
	return owned
}

// withGivenNames returns the site of a task that is off by default, with each empty setting that names its resource standing
// for the name that the user must give.
func (w *walker) withGivenNames(s site, task *syntax.Task, module *modules.Module) site {
	if len(w.Setup()) == 0 || module == noRecord || module.Effect != 0 {
		return s
	}
	for _, arg := range task.Args {
		if name := module.Canonical(arg.Name); name != "path" && name != "dest" && name != "name" {
			continue
		}
		for _, setting := range w.EmptySettings(w.Evaluate(arg.Value)) {
			given := s.under(setting.Changed())
			if w.Needs(given.when) == graph.Never {
				continue
			}
			// A setting that only picks among names leaves a choice.
			w.look(given)
			switch name := w.Evaluate(arg.Value).Value; name.(type) {
			case string, *jinja.Unknown:
				if !graph.Known(jinja.Text(name)) {
					s = given
				}
			}
			w.look(s)
		}
	}
	return s
}

func (w *walker) isNoLog(s site) bool {
	return jinja.BoolOf(w.ValueOr(s.options.NoLog, w.Settings.For(s.scope.Play.Dir).NoLog)) != graph.Never
}

// hideUnderNoLog keeps all of a task that may be under no_log out of excerpts, except for its names and short settings.
func (w *walker) hideUnderNoLog(s site, task *syntax.Task, module *modules.Module) {
	noLog := s.options.NoLog
	if noLog == nil && !w.Settings.For(s.scope.Play.Dir).NoLog || noLog != nil && noLog.Value == false {
		return
	}
	nodes := slices.Concat(task.Environment, task.ArgsFrom, []*yaml.Node{task.Loop})
	for _, def := range task.Vars.Defs {
		nodes = append(nodes, def.Value)
	}
	for _, arg := range task.Args {
		if !module.Shows(module.Canonical(arg.Name)) {
			nodes = append(nodes, arg.Value)
		}
	}
	for _, node := range nodes {
		if node != nil {
			w.Tree.Hide(graph.Span{File: task.At.File, Start: node.Start, End: node.End})
		}
	}
}

// addLibrary loads the modules beside a playbook or in a role. Ansible then offers them to every later task.
func (w *walker) addLibrary(holder string) {
	if !w.host.libraries[holder] {
		w.host.libraries[holder] = true
		w.loadLibrary(path.Join(holder, "library"))
		w.loadLibrary(path.Join(holder, "action_plugins"))
	}
}

func (w *walker) loadLibrary(dir string) {
	if names := w.Library(dir); names != nil {
		w.host.localModules, w.host.libraryFolders = eval.Union(w.host.localModules, names), append(w.host.libraryFolders, dir)
	}
}

func (w *walker) environment(s site) (values []graph.Value) {
	w.Disregarding(func() {
		for _, node := range s.Environment {
			values = append(values, eval.GraphValue(w.Evaluate(node).Value))
		}
	})
	return values
}
