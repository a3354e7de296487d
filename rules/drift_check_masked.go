package rules

import (
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis"

	"github.com/driftvet/driftvet/graph"
)

var driftCheckMasked = New("drift-check-masked", Error, "a drift check passes although it finds drift",
	func(pass *analysis.Pass, g *graph.Graph) {
		for owner := range allCommands(g) {
			reportUnreadCheck(pass, g, owner)
			masked := owner.Command.Masked
			if masked == nil {
				continue
			}
			consequence := "drift passes unnoticed"
			if masked.Test.File != nil {
				consequence = "the test for drift is never true"
			}
			wording := maskingWordings[masked.Kind]
			message := owner.Name + " -detailed-exitcode reports drift with exit code 2, but " + wording.says + ", so " + consequence
			if masked.Kind == graph.MissingFlag {
				message = owner.Name + " " + wording.says + ", so " + consequence
			}
			finding := aboutHabit(owner, wording.says, message, wording.help)
			if masked.At.File != nil && masked.At != owner.At {
				finding.Related = append(finding.Related, Location{Span: masked.At, Label: "the code is lost here"})
			}
			if masked.Test.File != nil {
				finding.Related = append(finding.Related, Location{Span: masked.Test, Label: "this never sees drift"})
			}
			Report(pass, finding)
		}
	})

func reportUnreadCheck(pass *analysis.Pass, g *graph.Graph, owner *graph.Owner) {
	if !owner.Command.Scheduled || owner.Command.Throwaway || !hidesChanges(owner.Command) {
		return
	}
	// Before an apply, the check is there to catch errors, and those do reach its status.
	for apply := range allCommands(g) {
		if apply.Command.Scheduled && slices.Contains(apply.Command.Gates, owner) {
			return
		}
	}
	finding := aboutHabit(owner, "unread check",
		"ansible-playbook --check exits with 0 when tasks would change, and this scheduled job reads nothing of its output, so drift passes unnoticed",
		"keep the output with `| tee check.log` under `set -o pipefail`, then fail the job if `grep -E 'changed=[1-9]' check.log` matches")
	// Someone may read the job's log.
	finding.Level = Warning
	Report(pass, finding)
}

// hidesChanges reports whether a check run ends the same with and without changes: nothing reads its output, and its
// playbook does not turn a change into a failure.
func hidesChanges(check *graph.Command) bool {
	return check.Unread && !slices.ContainsFunc(check.Runs, func(run *graph.Run) bool { return slices.ContainsFunc(run.Owners, failsOnChange) })
}

func failsOnChange(task *graph.Owner) bool {
	body := task.Body.Text()
	if task.Type == "ansible.builtin.assert" || task.Type == "ansible.builtin.fail" {
		return task.Handler || len(task.Reads) > 0 && strings.Contains(body, "changed")
	}
	_, test, _ := strings.Cut(body, "failed_when:")
	return strings.Contains(test, ".changed") || strings.Contains(test, "is changed")
}

const keepTheCode = "keep the code with `code=0; terraform plan -detailed-exitcode || code=$?`, then test it for 2"

var maskingWordings = map[graph.MaskingKind]struct{ says, help string }{
	graph.Overwritten:   {"its status is replaced before anything acts on it", keepTheCode},
	graph.OrList:        {"the command after || replaces its status", keepTheCode},
	graph.Negated:       {"! turns its status into 0", keepTheCode},
	graph.Errexit:       {"the shell runs with -e and stops there", keepTheCode},
	graph.EarlierBranch: {"an earlier branch takes every code but 0", "test for 2 before treating other codes as errors"},
	graph.AfterScript:   {"the status of after_script is ignored", "move the plan to script"},
	graph.Wrapper:       {"the setup action's wrapper replaces it", "test `steps.ID.outputs.exitcode == 2`, or turn the wrapper off"},
	graph.MissingFlag:   {"has no -detailed-exitcode and exits with 0 on drift", "add -detailed-exitcode"},
	graph.IgnoredByMake: {"make ignores the errors of this line", "remove the - before the line, or make's -i or .IGNORE"},
	graph.NoPipefail: {
		"without pipefail the pipe takes the status of its last command",
		"add `set -o pipefail` (in a workflow, `shell: bash`), or read ${PIPESTATUS[0]}",
	},
	graph.LaterWrappedCall: {
		"the setup action's wrapper replaces it and a later call in the step overwrites outputs.exitcode",
		"give the plan a step of its own, and test that step's outputs.exitcode",
	},
	graph.NeverStored: {
		"nothing stores it where the test looks",
		"only the setup action's wrapper sets outputs.exitcode; without it, write the code to $GITHUB_OUTPUT",
	},
	graph.ContinueOnError: {
		"continue-on-error turns it into success",
		"test the step's outcome or its exit code in a later step, or remove continue-on-error",
	},
	graph.StepFails: {
		"the step fails and what follows is skipped",
		"add `!cancelled() &&` to the later condition, or keep the step from failing on code 2",
	},
	graph.AllowFailure: {
		"allow_failure lets the pipeline pass on drift and on errors alike",
		"remove allow_failure, or narrow it to `exit_codes: [2]` so that a warning means drift",
	},
}
