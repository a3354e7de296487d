package rules

import (
	"golang.org/x/tools/go/analysis"

	"github.com/driftvet/driftvet/graph"
)

var driftCheckMasked = New("drift-check-masked", Error, "a plan's exit code 2 becomes success, or never reaches its test",
	func(pass *analysis.Pass, g *graph.Graph) {
		for owner := range allCommands(g) {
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

const keepTheCode = "keep the code with `code=0; terraform plan -detailed-exitcode || code=$?`, then test it for 2"

var maskingWordings = map[graph.MaskingKind]struct{ says, help string }{
	graph.Overwritten:   {"its status is replaced before anything acts on it", keepTheCode},
	graph.OrList:        {"the command after || replaces its status", keepTheCode},
	graph.Negated:       {"! turns its status into 0", keepTheCode},
	graph.Errexit:       {"the shell runs with -e and stops there", keepTheCode},
	graph.EarlierBranch: {"an earlier branch takes every code but 0", "test for 2 before treating other codes as errors"},
	graph.AfterScript:   {"the status of after_script is ignored", "move the plan to script"},
	graph.Wrapper:       {"the setup action's wrapper replaces it", "test `steps.ID.outputs.exitcode == 2`, or turn the wrapper off"},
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
