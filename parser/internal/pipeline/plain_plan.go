package pipeline

import (
	"cmp"
	"slices"
	"strings"

	"github.com/driftvet/driftvet/graph"
)

// lacksDetail reports whether a plan is sure to have no -detailed-exitcode: no unknown word may stand for it.
func (s *shell) lacksDetail(line commandLine, args []value) bool {
	all := slices.Concat(args, s.vars["TF_CLI_ARGS"], s.vars["TF_CLI_ARGS_plan"])
	return len(line.operands) == 0 && line.flags["detailed-exitcode"] == "" && !slices.ContainsFunc(all, func(v value) bool {
		name, _, _ := strings.Cut(v.text, "=")
		return strings.HasPrefix(name, "-") && strings.Contains(name, hole)
	})
}

// missingFlag finds a test that waits for code 2 from a plan that cannot give it. It pretends that the plan does.
func (l *loader) missingFlag(e *entry, plan call) *graph.Masking {
	// One test may serve several plans.
	if slices.ContainsFunc(e.survey.calls, func(c call) bool { return c.job == plan.job && c.command.Subcommand == "plan" && !c.plain }) {
		return nil
	}
	drift, clean := l.trial(plan.site, driftCode), l.trial(plan.site, "0")
	drift.unstopped = true
	if !l.follow(e.run, drift, clean) || drift.awaited.File == nil || drift.isRecoded || slices.Equal(drift.trace, clean.trace) {
		return nil
	}
	if plan.command.Program == "terragrunt" && l.unitsName("detailed-exitcode") {
		return nil
	}
	return &graph.Masking{Kind: graph.MissingFlag, Test: drift.awaited}
}

// awaits notes a test that is true of code 2 alone.
func (t *trial) awaits(a, b value, at graph.Span) {
	if (a.fromPlan || b.fromPlan) && a.text == driftCode && b.text == driftCode {
		t.awaited = cmp.Or(t.awaited, at)
	}
}
