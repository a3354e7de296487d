package walk

import (
	"cmp"
	"slices"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/internal/base/lazy"
	"github.com/driftvet/driftvet/internal/base/yaml"
	"github.com/driftvet/driftvet/parser/internal/ansible/eval"
	"github.com/driftvet/driftvet/parser/internal/ansible/modules"
	"github.com/driftvet/driftvet/parser/internal/ansible/syntax"
	"github.com/driftvet/driftvet/parser/internal/jinja"
)

// A rehearsal is one visit of a task under --check. Only a task that --check skips, or that reads what such a one has
// left, is evaluated again for it.
type rehearsal struct {
	*eval.Rehearsal
	w    *walker
	site site
	task *syntax.Task
	// before is the variables as the task found them.
	before eval.View
	// first is the first instance of a real run, and nil for an include. needs is the condition of its setup.
	first *ownedTask
	needs *graph.Condition
	// isReader tells that a real run's instance reads a shadow.
	hasInstance, isReader bool
	template              *jinja.Template

	support modules.CheckSupport
	// entered is the condition that --check gets to the task, and runs that some item passes its gates. steady is the part
	// of that which no skipped task bears on.
	entered, runs, steady *graph.Condition
	// steering is what the loop and the gates have read, and given what the arguments have.
	steering, given eval.Shadow
	// facts holds what a set_fact has set so far, and results the result of each item.
	facts   map[string]eval.Shadow
	results []jinja.Value
	// isCut tells that the loop has more than maxRehearsedItems.
	isCut bool
}

// maxRehearsedItems bounds the items of a loop that are evaluated again. What a longer one sets is unknown.
const maxRehearsedItems = 64

// newRehearsal comes before the walk of the task.
func (w *walker) newRehearsal(s site, task *syntax.Task) rehearsal {
	w.look(s)
	return rehearsal{w: w, site: s, task: task, before: w.View}
}

// add takes an instance of the real run, while its variables are in view.
func (r *rehearsal) add(s site, owned *ownedTask) {
	w := r.w
	if r.isReader = r.isReader || s.readsShadow; !r.hasInstance {
		r.first, r.needs, r.hasInstance = owned, w.Needs(s.when), true
	}
	if owned == nil || !w.host.HasShadows() {
		return
	}
	r.isReader = r.isReader || slices.ContainsFunc(owned.From, w.ReadsShadow) ||
		slices.ContainsFunc(r.task.Expressions, func(that *yaml.Node) bool { return w.ReadsShadow(w.Test(that)) })
	if owned == r.first && (r.task.FailedWhen != nil || r.task.Until != nil) {
		r.isReader = r.isReader || slices.ContainsFunc(slices.Concat(r.task.FailedWhen.List(), r.task.Until.List()), func(test *yaml.Node) bool {
			return w.ReadsShadow(w.Test(test))
		})
	}
	if owned == r.first && owned.Module.SourceFolder == "templates" {
		if src, _ := owned.Owner.Args["src"].Value.Text(); src != "" && graph.Known(src) {
			if name, ok := w.Find(s.scope, "templates", src); ok {
				r.template = w.ShadowedTemplate(name)
			}
		}
		r.isReader = r.isReader || r.template != nil
	}
}

// finish returns the condition that the task runs under --check, as far as skipped tasks decide that.
func (r *rehearsal) finish(module *modules.Module) *graph.Condition {
	w, s := r.w, r.site
	if r.first != nil && (r.isReader || r.task.Register != "" || r.task.Until != nil) && !r.first.Owner.CheckMode.IsSet() {
		r.support = r.first.UnderCheck()
		// A job that nobody waits for is started under --check too, and its result only names it.
		if poll := r.task.Poll; r.task.Async != nil && poll != nil && (poll.Text == "0" || jinja.IsTemplate(poll.Text)) {
			r.support = modules.Rehearses
		}
	}
	if !r.isReader && r.support == modules.Rehearses || w.host.IsSpent() {
		return graph.Always
	}
	defer func(view eval.View) { w.View = view }(w.View)
	r.Rehearsal, r.site.when = w.Rehearse(), graph.And(s.when, r.needs)
	r.look(s.scope)
	r.entered = graph.And(w.UnderCheck(graph.And(s.condition(), w.play.notEnded)), w.UnderCheck(graph.And(s.underCheck, w.play.underCheck)))
	if r.runs, r.steady = graph.Never, graph.Never; r.entered == graph.Never {
		return graph.Always
	}
	isWhole := r.eachItem(cmp.Or(module.SourceFolder, "files"))
	if isWhole && len(r.Faults) == 0 {
		r.leaveFacts()
	}
	if isWhole && r.task.Register != "" {
		r.leaveResult()
	}
	r.record()
	if r.isCut || len(r.Faults) > 0 || len(r.steering.From) == 0 {
		return graph.Always
	}
	return r.runs
}

func (r *rehearsal) look(scope *eval.Scope) { r.LookBack(r.before, scope, r.site.when) }

func note(into *eval.Shadow, read eval.Shadow) {
	into.From, into.IsOutput = eval.Union(into.From, read.From), into.IsOutput || read.IsOutput
}

// eachItem reports whether the items were those of one list, so that what they leave can be told.
func (r *rehearsal) eachItem(kind string) bool {
	task := r.task
	if task.Loop == nil {
		r.item(r.site.scope, r.entered)
		return true
	}
	reached, gates := r.withoutItem()
	r.look(r.site.scope)
	list := r.Items(task, kind, r.entered)
	// Where the condition is false without an item, Ansible forgives what is undefined in the loop, and nothing else.
	for i, fault := range r.Faults {
		if fault.Kind != graph.Unparsable {
			r.Faults[i].When = graph.And(fault.When, reached)
		}
	}
	if r.Faults = slices.DeleteFunc(r.Faults, func(fault eval.Fault) bool { return fault.When == graph.Never }); len(r.Faults) > 0 {
		return false
	}
	if reached == graph.Never {
		r.steering, r.steady = gates, graph.And(r.entered, graph.If(len(gates.From) > 0))
		return true
	}
	note(&r.steering, list)
	if len(list.From) > 0 {
		r.steady = reached
	}
	cases := slices.DeleteFunc(slices.Clone(jinja.CasesOf(list.Value)), func(c jinja.Case) bool { return graph.And(reached, c.When) == graph.Never })
	isWhole := len(cases) == 1
	for _, c := range cases {
		when := graph.And(reached, c.When)
		items, isList := c.Value.([]jinja.Value)
		if !isList && (c.Value == nil || c.Value == "") {
			r.fail(graph.NoList, when, list)
		} else if !isList {
			// One item stands for all.
			items, isWhole = []jinja.Value{jinja.Derive("item", c.Value)}, isWhole && r.support != modules.Rehearses
		}
		for i, item := range items[:min(len(items), maxRehearsedItems)] {
			scope := r.site.scope.InLoop(task.LoopVar, task.IndexVar)
			if task.IndexVar != "" {
				scope = scope.WithLocal(task.IndexVar, eval.KnownFact(i))
			}
			r.item(scope.WithLocal(task.LoopVar, r.ShadowFact(task.LoopVar, eval.Shadow{Value: item, From: list.From, IsOutput: list.IsOutput})), when)
		}
		r.isCut = r.isCut || len(items) > maxRehearsedItems
	}
	if r.isCut {
		r.w.Tree.GapAt("long rehearsed loop", task.At)
	}
	return isWhole && !r.isCut
}

// withoutItem returns what the gates of a loop ask whatever the item, and what the last of those has read.
func (r *rehearsal) withoutItem() (reached *graph.Condition, last eval.Shadow) {
	r.look(r.site.scope.WithLocal(r.task.LoopVar, eval.AnyItem))
	reached = r.entered
	for _, gate := range r.site.gates {
		if reached != graph.Never && !r.Test(gate).DependsOnAnyItem() {
			last = r.Holds(gate, graph.Never)
			reached = graph.And(reached, eval.Holds(last.Value))
		}
	}
	return reached, last
}

func (r *rehearsal) item(scope *eval.Scope, when *graph.Condition) {
	for name, shadow := range r.facts {
		scope = scope.WithLocal(name, r.ShadowFact(name, shadow))
	}
	r.look(scope)
	steady := when
	var gates eval.Shadow
	for _, gate := range r.site.gates {
		passes := r.Holds(gate, when)
		if when != graph.Never {
			note(&gates, passes)
		}
		if when = graph.And(when, eval.Holds(passes.Value)); len(passes.From) == 0 {
			steady = graph.And(steady, eval.Holds(passes.Value))
		}
	}
	note(&r.steering, gates)
	r.runs, r.steady = graph.Or(r.runs, when), graph.Or(r.steady, steady)
	if r.first == nil {
		return
	}
	if when != graph.Never && len(r.Faults) == 0 {
		r.act(when, gates)
		r.testResult(scope, when)
	}
	if r.task.Register != "" {
		r.results = append(r.results, r.itemResult(scope, when, steady))
	}
}

func (r *rehearsal) fail(kind graph.MisreadingKind, when *graph.Condition, read eval.Shadow) {
	if when != graph.Never && len(read.From) > 0 {
		r.Faults = append(r.Faults, eval.Fault{Kind: kind, When: when, From: read.From})
	}
}

// act evaluates the arguments, which Ansible does even for a module that it then skips.
func (r *rehearsal) act(when *graph.Condition, gates eval.Shadow) {
	if !r.isReader {
		return
	}
	effect := r.first.Module.Effect
	for _, node := range r.task.ArgsFrom {
		note(&r.given, r.Value(node, when))
	}
	for _, arg := range r.task.Args {
		if effect == modules.Asserts && arg.Name == "that" {
			continue
		}
		value := r.Value(arg.Value, when)
		if note(&r.given, value); effect == modules.SetsFacts {
			r.setFact(arg.Name, value, when)
		}
	}
	if r.template != nil {
		note(&r.given, r.Rendered(r.template, when))
	}
	switch {
	case r.task.FailedWhen != nil:
	case effect == modules.Fails:
		r.fail(graph.FailedTest, when, gates)
	case effect == modules.Asserts:
		r.demand(graph.FailedTest, r.task.Expressions, when)
	}
}

// demand fails the task unless all the tests hold.
func (r *rehearsal) demand(kind graph.MisreadingKind, tests []*yaml.Node, when *graph.Condition) {
	for _, test := range tests {
		faults := len(r.Faults)
		holds := r.Holds(test, when)
		if len(r.Faults) > faults {
			return
		}
		r.fail(kind, graph.And(when, graph.Not(jinja.Truth(holds.Value))), holds)
		when = graph.And(when, jinja.Truth(holds.Value))
	}
}

// testResult evaluates what sees the task's own result. Of that, a skipped task gets only to its until.
func (r *rehearsal) testResult(scope *eval.Scope, when *graph.Condition) {
	task, isSkipped := r.task, r.support != modules.Rehearses
	if r.support == modules.Refuses || task.Until == nil && (isSkipped || task.FailedWhen == nil && task.ChangedWhen == nil) {
		return
	}
	if own := (eval.Shadow{Value: r.ownResult(scope)}); task.Register != "" {
		if isSkipped {
			own.From = []*graph.Owner{r.first.Owner}
		}
		r.look(scope.WithLocal(task.Register, r.ShadowFact(task.Register, own)))
	}
	if !isSkipped {
		r.allHold(task.ChangedWhen, when)
		if fails, read := r.allHold(task.FailedWhen, when); len(r.Faults) == 0 {
			r.fail(graph.FailedTest, fails, read)
		}
	}
	r.demand(graph.EndlessRetry, task.Until.List(), when)
}

func (r *rehearsal) allHold(tests *yaml.Node, when *graph.Condition) (_ *graph.Condition, read eval.Shadow) {
	for _, test := range tests.List() {
		holds := r.Holds(test, when)
		note(&read, holds)
		when = graph.And(when, jinja.Truth(holds.Value))
	}
	return when, read
}

// record tells the run what the task has made of the skipped results.
func (r *rehearsal) record() {
	if len(r.Faults) > 0 {
		faults := r.Faults
		stops := graph.Always
		if ignores := r.site.forgiveness(); ignores != nil {
			stops = graph.Not(jinja.BoolOf(r.Value(ignores, graph.Never).Value))
		}
		for _, fault := range faults {
			r.misread(fault.Kind, graph.And(fault.When, stops), fault.From)
		}
		return
	}
	if r.support != modules.Rehearses || r.first != nil && (r.first.Owner.ReadOnly || r.first.Owner.HidesChange) {
		return
	}
	switch {
	case r.expectsSkip():
	case r.steering.IsOutput && !r.isCut && r.runs == graph.Never:
		r.misread(graph.NeverRuns, r.steady, r.steering.From)
	case r.first == nil:
	case r.given.IsOutput:
		r.misread(graph.OtherArguments, r.runs, r.given.From)
	case r.steering.IsOutput && r.steady.Implies(r.runs) && !r.runs.Implies(r.UnderCheck(r.first.Owner.When)):
		r.misread(graph.AlwaysRuns, r.runs, r.steering.From)
	}
}

var linesOrNone = lazy.Regexp(`\.stdout_lines\s*\|\s*d(efault)?\(\s*\[\s*\]\s*\)`)

// expectsSkip reports whether a loop says what to do without the lines of a command that only --check can skip. That asks
// whether the command was skipped, as "is skipped" does.
func (r *rehearsal) expectsSkip() bool {
	return r.task.Loop != nil && r.first != nil && r.runs == graph.Never && linesOrNone().MatchString(r.task.Loop.Text) &&
		!slices.ContainsFunc(r.steering.From, func(probe *graph.Owner) bool { return !r.site.when.Implies(probe.When) })
}

func (r *rehearsal) misread(kind graph.MisreadingKind, when *graph.Condition, from []*graph.Owner) {
	run := r.w.host.Run
	for _, skipped := range from {
		m := graph.Misreading{Kind: kind, Skipped: skipped, At: r.task.At, When: graph.And(r.needs, when)}
		if r.first != nil {
			m.Reader = r.first.Owner
		}
		if last := len(run.Misreadings) - 1; last >= 0 && run.Misreadings[last].At == m.At && run.Misreadings[last].Kind == kind &&
			run.Misreadings[last].Skipped == skipped && m.When.Implies(run.Misreadings[last].When) {
			continue
		}
		if when != graph.Never {
			run.Misreadings = append(run.Misreadings, m)
		}
	}
}
