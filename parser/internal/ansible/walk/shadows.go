package walk

import (
	"slices"
	"strings"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/parser/internal/ansible/eval"
	"github.com/driftvet/driftvet/parser/internal/ansible/modules"
	"github.com/driftvet/driftvet/parser/internal/ansible/syntax"
	"github.com/driftvet/driftvet/parser/internal/jinja"
)

// This file gives later tasks what a rehearsed one leaves under --check.

func (r *rehearsal) setFact(name string, value eval.Shadow, when *graph.Condition) {
	if r.facts == nil {
		r.facts = map[string]eval.Shadow{}
	}
	note(&value, r.steering)
	if when = graph.And(r.needs, when); when != graph.Always {
		before := r.Variable(name)
		if value.Value = jinja.Either(when, value.Value, before.Value); len(value.From) == 0 {
			note(&value, before)
		}
	}
	r.facts[name] = value
}

func (r *rehearsal) leaveFacts() {
	if r.first == nil {
		return
	}
	if r.first.Module.Effect == modules.ControlsPlay && len(r.steering.From) > 0 && isEnd(r.task) {
		r.w.play.underCheck = graph.And(r.w.play.underCheck, graph.Not(graph.And(r.needs, r.runs)))
	}
	if r.first.Module.Effect != modules.SetsFacts {
		return
	}
	r.look(r.site.scope)
	for _, arg := range r.task.Args {
		shadow, isSet := r.facts[arg.Name]
		if !isSet {
			shadow = r.Variable(arg.Name)
			note(&shadow, r.steering)
		}
		if shadow.Value = jinja.Either(graph.And(r.needs, r.steady), jinja.Lost(shadow.Value), shadow.Value); len(shadow.From) > 0 {
			r.SetShadow(arg.Name, r.before, shadow)
		}
	}
}

func isEnd(task *syntax.Task) bool {
	return slices.Contains([]string{"end_play", "end_host", "end_batch"}, task.Arg(syntax.FreeForm).String())
}

// ownResult returns the result of an item that has passed its gates.
func (r *rehearsal) ownResult(scope *eval.Scope) jinja.Value {
	name := r.task.Register
	if r.support == modules.Rehearses {
		result := jinja.NewUnknown(graph.Observed, name, "under --check")
		result.Fields = r.withItem(scope, jinja.DictOf("skipped", jinja.Undefined{Name: name + ".skipped"}))
		return result
	}
	result := jinja.DictOf("changed", false, "skipped", true)
	set := func(keys string, value jinja.Value) {
		for key := range strings.FieldsSeq(keys) {
			result.Set(key, value)
		}
	}
	if set("msg", "skipped under --check"); r.support != modules.Refuses {
		set("failed", false)
	}
	if r.support == modules.SkipsCommand || r.task.Async != nil {
		set("stdout stderr", "")
		set("stdout_lines stderr_lines", []jinja.Value{})
	}
	if r.support == modules.SkipsCommand {
		set("rc", 0)
		set("start end delta", nil)
		set("cmd", jinja.NewUnknown(graph.Observed, name+".cmd"))
	}
	if r.task.Async != nil {
		set("started finished", true)
		set("ansible_job_id results_file", jinja.NewUnknown(graph.Observed, name, "job"))
	}
	if r.task.Until != nil {
		set("attempts", 1)
	}
	return jinja.Incomplete(r.withItem(scope, result))
}

func (r *rehearsal) withItem(scope *eval.Scope, result *jinja.Dict) *jinja.Dict {
	if r.task.Loop != nil {
		result.Set(r.task.LoopVar, scope.Local(r.task.LoopVar))
		result.Set("ansible_loop_var", r.task.LoopVar)
	}
	return result
}

// itemResult blames --check for a false condition only where the other conditions hold.
func (r *rehearsal) itemResult(scope *eval.Scope, runs, steady *graph.Condition) jinja.Value {
	if r.task.Loop != nil && r.entered.Implies(runs) {
		return r.ownResult(scope)
	}
	passedOver := jinja.Incomplete(r.withItem(scope, jinja.DictOf("changed", false, "skipped", true, "skip_reason", "", "false_condition", "")))
	return jinja.Either(runs, r.ownResult(scope), jinja.Either(steady, passedOver, r.withItem(scope, jinja.DictOf("changed", false, "skipped", true))))
}

func (r *rehearsal) leaveResult() {
	shadow := eval.Shadow{From: r.steering.From}
	switch {
	case r.first == nil:
		return
	case r.support != modules.Rehearses && r.runs != graph.Never:
		shadow.From = []*graph.Owner{r.first.Owner}
	case len(r.Faults) > 0 || r.runs != graph.Never || len(shadow.From) == 0:
		return // it runs, so its result is as good as a real one
	}
	if r.task.Loop == nil {
		shadow.Value = r.results[0]
	} else {
		shadow.Value = jinja.DictOf("changed", false, "skipped", true, "msg", "", "results", append([]jinja.Value{}, r.results...))
	}
	// Where a real run does not get here either, the variable keeps what it held.
	r.look(r.site.scope)
	if reached := r.UnderCheck(r.site.when); r.site.when != graph.Always {
		shadow.Value = jinja.Either(graph.And(r.needs, reached), shadow.Value, jinja.NewUnknown(graph.Observed, r.task.Register, "elsewhere"))
	}
	r.SetShadow(r.task.Register, r.before, shadow)
}
