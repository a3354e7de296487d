package walk

import (
	"slices"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/internal/base/yaml"
	"github.com/driftvet/driftvet/parser/internal/ansible/eval"
	"github.com/driftvet/driftvet/parser/internal/ansible/modules"
	"github.com/driftvet/driftvet/parser/internal/ansible/syntax"
	"github.com/driftvet/driftvet/parser/internal/jinja"
)

// An attempt is one walk of a block that has a rescue.
type attempt struct {
	// entered is the condition that the block runs.
	entered *graph.Condition
	// ignoreErrors is the keyword that the tasks inside have unless they set their own.
	ignoreErrors *yaml.Node
	hasFailed    bool
	// failsAgain tells that the rescue only cleans up or explains, and then fails too.
	failsAgain bool
	outer      *attempt
}

// endsInFailure reports whether a rescue always gets to a fail.
func endsInFailure(rescue []*syntax.Task) bool {
	for _, task := range rescue {
		switch {
		case task.Module == "meta":
			return false
		case task.Module == "fail" && len(task.When) == 0 && task.Loop == nil && task.FailedWhen == nil && task.IgnoreErrors == nil:
			return true
		}
	}
	return false
}

// forgiveness returns the ignore_errors that decides whether the run outlives a failure here. A rescue counts as true,
// unless it fails again.
func (s site) forgiveness() *yaml.Node {
	ignores := s.options.IgnoreErrors
	for tried := s.attempt; ignores == alwaysTrue && tried != nil && tried.failsAgain; tried = tried.outer {
		ignores = tried.ignoreErrors
	}
	return ignores
}

// block skips the rescue, as a settled host does, unless a task is sure to fail.
func (w *walker) block(s site, task *syntax.Task) {
	if len(task.Rescue) == 0 {
		w.tasks(s, task.Block)
		w.tasks(s, task.Always)
		return
	}
	tried, running := s, w.play.running
	tried.attempt = &attempt{entered: w.decide(s).when, ignoreErrors: s.options.IgnoreErrors, failsAgain: endsInFailure(task.Rescue), outer: s.attempt}
	// A failure here does not stop the run, so it guards nothing.
	tried.options.IgnoreErrors = alwaysTrue
	if w.tasks(tried, task.Block); tried.attempt.hasFailed {
		w.play.running = graph.And(running, w.play.notEnded)
		w.tasks(s.under(tried.attempt.entered), task.Rescue)
	} else {
		w.skip(s, task.Rescue)
	}
	w.tasks(s, task.Always)
}

// noteFailure ends a block at a task that is sure to fail.
func (w *walker) noteFailure(s site, task *syntax.Task, effect modules.Effect) {
	if s.attempt == nil || !w.Narrowed(s.attempt.entered).Implies(w.Narrowed(s.condition())) {
		return
	}
	ignoreErrors := s.options.IgnoreErrors
	if ignoreErrors == alwaysTrue {
		ignoreErrors = s.attempt.ignoreErrors
	}
	w.look(s)
	fails := effect == modules.Fails || effect == modules.Asserts &&
		slices.ContainsFunc(task.Expressions, func(that *yaml.Node) bool { return jinja.Truth(w.Test(that).Value) == graph.Never })
	if task.FailedWhen != nil {
		fails = task.FailedWhen.Value == true
	}
	if fails && jinja.BoolOf(w.ValueOr(ignoreErrors, false)) == graph.Never {
		s.attempt.hasFailed, w.play.running = true, graph.Never
	}
}

var alwaysTrue = &yaml.Node{Text: "true", Value: true}

// skip gives the tasks that do not run their results.
func (w *walker) skip(s site, tasks []*syntax.Task) {
	syntax.Visit(tasks, func(task *syntax.Task) {
		if task.Register != "" {
			w.SetFact(task.Register, s.when, eval.ResultFact(task, skippedResult))
		}
	})
}
