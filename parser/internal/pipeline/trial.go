package pipeline

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/driftvet/driftvet/graph"
)

const (
	// maxSteps bounds one run of a pipeline, with all its jobs.
	maxSteps = 150_000
	maxDepth = 24
)

// A site is one command in one job.
type site struct {
	at  graph.Span
	job string
}

// A trial is one abstract run of a pipeline. A survey follows no plan and takes every branch that may run. The other
// trials give one plan a fixed exit code, and record all that an observer could see.
type trial struct {
	*loader
	plan site
	code string
	// unstopped lets the run go on where the plan's exit code would end it, to find the tests that lie beyond.
	unstopped bool
	// needsFlag leaves the plan alone where it has no -detailed-exitcode, and onSchedule makes a timer start the run.
	needsFlag, onSchedule bool

	job          job
	via          *graph.Step
	steps, depth int
	planRuns     int
	// stoppedAt is the first command or step that was left out for lack of steps.
	stoppedAt graph.Span
	// guessing counts the shell's unknown conditions around the current command, and optionalSteps those of steps.
	guessing, optionalSteps int
	unsure                  bool

	// selected holds the backend and the workspace that each job has chosen.
	selected map[string]selection
	calls    []call
	// installed holds the operands of each job's ansible-galaxy commands.
	installed map[string][]string
	// ways names the branches and conditional steps around the current command.
	ways    []string
	reached map[string]bool // script and workflow files

	// exports names the variables that any later command may read.
	exports map[string]bool
	trace   []string
	// codeTest is a comparison of the plan's exit code with 2, and failureTest a test that its step failed.
	codeTest, failureTest driftTest
	loss, stop            *graph.Masking
	// awaited is a test that the plan's code is 2. isRecoded tells that make has passed the code on: it gives 2 for errors too.
	awaited   graph.Span
	isRecoded bool
	// namesDriftCode tells that anything at all is compared with 2.
	namesDriftCode bool
	saved          savedPlan
	appliedAtOnce  []site
}

type job struct {
	name            string
	inCI, scheduled bool
	// isOptional marks a job that waits for a person, or has an unknown condition.
	isOptional bool
	// endsEnvironment marks a job that runs when a branch or its review environment ends.
	endsEnvironment bool
	// testsChanges marks a job that a push or a pull request starts too, and keepsFiles one with GitLab artifacts.
	testsChanges, keepsFiles bool
	// follows tells whether the job waits for another. It is nil outside CI.
	follows func(job string) bool
}

type driftTest struct {
	at        graph.Span
	seesDrift bool
}

// A call is a command that a survey met.
type call struct {
	site
	via     *graph.Step
	command graph.Command
	state   selection
	// playbook is set for ansible-playbook.
	playbook *PlaybookCall
	ways     []string
	follows  func(job string) bool
	output   output
	// destroys marks a destroy of everything, and isCertain a call under no unknown condition.
	detailed, destroys, isCertain bool
	// plain marks a plan that is sure to lack -detailed-exitcode, and saves one with -out.
	plain, saves bool
}

func (t *trial) surveying() bool { return t.code == "" }

// spend reports whether the run may take one more step: the command or CI step at a place, or a branch at none.
func (t *trial) spend(at graph.Span) bool {
	if t.steps++; t.steps <= maxSteps {
		return true
	}
	t.stoppedAt = cmp.Or(t.stoppedAt, at)
	return false
}

// limitsEntry stands for every pipeline in the record of limits, since all are run again on each load.
const limitsEntry = "pipelines"

func (l *loader) exceed(at graph.Span, limit string) {
	if at.File != nil {
		l.tree.Exceed(limitsEntry, at, limit)
	}
}

// nested runs do one level deeper, unless that would be runaway recursion.
func (t *trial) nested(kind graph.StepKind, name string, at graph.Span, do func()) {
	if t.depth >= maxDepth {
		t.exceed(at, fmt.Sprint(maxDepth, " levels of scripts, functions and workflows"))
	}
	if t.depth >= maxDepth || !t.spend(at) {
		t.unsure = true
		return
	}
	outer := t.via
	t.via = &graph.Step{Parent: outer, Kind: kind, Name: name, At: at}
	t.depth++
	do()
	t.depth--
	t.via = outer
}

// show records something that can be seen from outside.
func (t *trial) show(values ...value) {
	if t.planRuns > 0 {
		t.trace = append(t.trace, derived(values...).text)
	}
}

// compared notes a comparison that asks whether the plan found drift.
func (t *trial) compared(a, b value, at graph.Span) {
	t.namesDriftCode = t.namesDriftCode || a.text == driftCode || b.text == driftCode
	if b.fromPlan {
		a, b = b, a
	}
	if a.fromPlan && b.text == driftCode {
		t.codeTest.at = cmp.Or(t.codeTest.at, at)
		if a.text == "" {
			t.loss = &graph.Masking{Kind: graph.NeverStored}
		}
		t.codeTest.seesDrift = t.codeTest.seesDrift || a.text == driftCode || !a.known()
	}
}

// lose records the first reason for which a status may not get through.
func (t *trial) lose(status value, kind graph.MaskingKind, at graph.Span) {
	if status.fromPlan && status.failed() && t.loss == nil {
		t.loss = &graph.Masking{Kind: kind, At: at}
	}
}

// stops reports whether a failed status ends the script or job.
func (t *trial) stops(status value, kind graph.MaskingKind) bool {
	if status.fromPlan && !t.codeTest.seesDrift && !t.failureTest.seesDrift {
		t.stop = &graph.Masking{Kind: kind}
	}
	return !status.fromPlan || !t.unstopped
}

// follow runs trials, and reports whether each met its plan and was read to the end.
func (l *loader) follow(run func(*trial), trials ...*trial) bool {
	for _, t := range trials {
		run(t)
		if l.planSteps += t.steps; t.unsure || t.steps > maxSteps || t.planRuns == 0 {
			return false
		}
	}
	return true
}

// masking runs a pipeline with and without drift in one plan, and returns nil unless the drift is provably missed.
func (l *loader) masking(run func(*trial), plan site) *graph.Masking {
	drift, clean, beyond := l.trial(plan, driftCode), l.trial(plan, "0"), l.trial(plan, driftCode)
	beyond.unstopped = true
	drift.needsFlag, clean.needsFlag, beyond.needsFlag = true, true, true
	if !l.follow(run, drift, clean, beyond) {
		return nil
	}
	var missed graph.Span
	if !drift.codeTest.seesDrift {
		missed = cmp.Or(drift.codeTest.at, beyond.codeTest.at)
		if !drift.failureTest.seesDrift {
			missed = cmp.Or(missed, beyond.failureTest.at)
		}
	}
	if missed.File == nil && !drift.codeTest.seesDrift && !drift.failureTest.seesDrift && clean.codeTest.at.File != nil {
		return &graph.Masking{Kind: graph.EarlierBranch, Test: clean.codeTest.at}
	}
	if missed.File == nil && !slices.Equal(drift.trace, clean.trace) {
		return nil
	}
	reason := cmp.Or(drift.loss, &graph.Masking{Kind: graph.Overwritten})
	if drift.stop != nil && beyond.stop != nil && (beyond.codeTest.seesDrift || beyond.failureTest.seesDrift) {
		reason = beyond.stop
	} else if beyond.loss != nil && beyond.loss.Kind == graph.NeverStored {
		reason = beyond.loss
	}
	reason.Test = missed
	return reason
}

func (l *loader) trial(plan site, code string) *trial {
	return &trial{
		loader: l, plan: plan, code: code, reached: map[string]bool{}, exports: map[string]bool{}, selected: map[string]selection{},
		installed: map[string][]string{},
	}
}
