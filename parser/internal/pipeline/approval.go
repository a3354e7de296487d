package pipeline

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/driftvet/driftvet/graph"
)

func (s *shell) selfApproval(program string, line commandLine) string {
	switch {
	case len(line.operands) > 0 || line.flags["out-dir"] != "":
		return ""
	case line.is("auto-approve", true):
		return "-auto-approve"
	case program == "terragrunt" && line.queueFlag() != "":
		return line.queueFlag()
	case s.isFedYes && !line.is("input", false) && !slices.Contains([]string{"0", "false"}, joined(s.vars["TF_INPUT"]).text):
		return graph.FedYes
	}
	return ""
}

// printsYes reports whether a command prints the one answer that the prompt takes. A bare yes prints only "y".
func (s *shell) printsYes(stmt *syntax.Stmt) bool {
	c, ok := stmt.Cmd.(*syntax.CallExpr)
	return ok && len(c.Args) > 1 && slices.Contains([]string{"echo", "printf", "yes"}, c.Args[0].Lit()) && s.isYes(c.Args[len(c.Args)-1])
}

func (s *shell) readsYes(stmt *syntax.Stmt) bool {
	return slices.ContainsFunc(stmt.Redirs, func(r *syntax.Redirect) bool {
		return r.Op == syntax.WordHdoc && s.isYes(r.Word) || r.Hdoc != nil && strings.TrimSpace(r.Hdoc.Lit()) == "yes"
	})
}

func (s *shell) isYes(word *syntax.Word) bool {
	return strings.TrimSuffix(strings.Trim(s.script.span(word).Text(), `"'\`), `\n`) == "yes"
}

// A savedPlan is the file that the followed plan has written, and that nobody has had the chance to read.
type savedPlan struct {
	file string
	// guesses counts the unknown conditions around the plan.
	guesses int
}

// followSavedPlan notes the applies that are sure to follow the plan that wrote their file.
func (s *shell) followSavedPlan(c call, subcommand string, line commandLine) {
	switch {
	case s.optionalSteps > 0 || s.job.isOptional:
	case c.site == s.plan && len(s.ways) == 0:
		s.saved = savedPlan{line.flags["out"], s.guessing}
	case subcommand == "apply" && c.job == s.plan.job && s.saved.file != "" && s.guessing <= s.saved.guesses:
		if len(line.operands) == 1 && strings.TrimPrefix(line.operands[0], "./") == strings.TrimPrefix(s.saved.file, "./") {
			s.appliedAtOnce = append(s.appliedAtOnce, c.site)
		}
	}
}

// markAppliedAtOnce runs a pipeline as its timer does, with changes in one plan, to find the applies of that plan.
func (l *loader) markAppliedAtOnce(e *entry, plan call) {
	if !slices.ContainsFunc(e.survey.calls, func(c call) bool { return c.job == plan.job && c.command.Applies }) {
		return
	}
	t := l.trial(plan.site, "0")
	if t.onSchedule = true; plan.detailed {
		t.code = driftCode
	}
	if !l.follow(e.run, t) {
		return
	}
	for i, c := range e.survey.calls {
		if c.command.Applies && slices.Contains(t.appliedAtOnce, c.site) {
			e.survey.calls[i].command.SelfApproval = graph.AppliedAtOnce
		}
	}
}
