package pipeline

import "github.com/driftvet/driftvet/graph"

const keepTheCode = "keep the code with `code=0; terraform plan -detailed-exitcode || code=$?`, then test it for 2"

// The ways in which an exit code gets lost.
var (
	overwritten = graph.Masking{Says: "its status is replaced before anything acts on it", Help: keepTheCode}
	discarded   = graph.Masking{Says: "the command after || replaces its status", Help: keepTheCode}
	inverted    = graph.Masking{Says: "! turns its status into 0", Help: keepTheCode}
	errexit     = graph.Masking{Says: "the shell runs with -e and stops there", Help: keepTheCode}
	bypassed    = graph.Masking{Says: "an earlier branch takes every code but 0", Help: "test for 2 before treating other codes as errors"}
	piped       = graph.Masking{
		Says: "without pipefail the pipe takes the status of its last command",
		Help: "add `set -o pipefail` (in a workflow, `shell: bash`), or read ${PIPESTATUS[0]}",
	}
	wrapped = graph.Masking{
		Says: "the setup action's wrapper replaces it",
		Help: "test `steps.ID.outputs.exitcode == 2`, or turn the wrapper off",
	}
	calledAgain = graph.Masking{
		Says: "the setup action's wrapper replaces it and a later call in the step overwrites outputs.exitcode",
		Help: "give the plan a step of its own, and test that step's outputs.exitcode",
	}
	neverStored = graph.Masking{
		Says: "nothing stores it where the test looks",
		Help: "only the setup action's wrapper sets outputs.exitcode; without it, write the code to $GITHUB_OUTPUT",
	}
	continued = graph.Masking{
		Says: "continue-on-error turns it into success",
		Help: "test the step's outcome or its exit code in a later step, or remove continue-on-error",
	}
	skipsTheRest = graph.Masking{
		Says: "the step fails and what follows is skipped",
		Help: "add `!cancelled() &&` to the later condition, or keep the step from failing on code 2",
	}
	allowedToFail = graph.Masking{
		Says: "allow_failure lets the pipeline pass on drift and on errors alike",
		Help: "remove allow_failure, or narrow it to `exit_codes: [2]` so that a warning means drift",
	}
	afterScript = graph.Masking{Says: "the status of after_script is ignored", Help: "move the plan to script"}
)
