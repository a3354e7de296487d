package rules

import (
	"golang.org/x/tools/go/analysis"

	"github.com/driftvet/driftvet/graph"
)

var missingDriftCheck = offByDefault(New("missing-drift-check", Note, "CI applies, and no scheduled job looks for drift", findMissingDriftChecks))

// findMissingDriftChecks reports the first apply of each tool that no scheduled job rehearses.
func findMissingDriftChecks(pass *analysis.Pass, g *graph.Graph) {
	settled := map[string]bool{}
	for owner := range allCommands(g) {
		if owner.Command.Scheduled && owner.Command.Rehearses && !hidesChanges(owner.Command) {
			settled[rehearsalOf(owner.Command)] = true
		}
	}
	for owner := range allCommands(g) {
		command := owner.Command
		rehearsal := rehearsalOf(command)
		if !command.InCI || !command.Applies || command.Subcommand == "destroy" || settled[rehearsal] {
			continue
		}
		settled[rehearsal] = true
		Report(pass, aboutCommand(owner,
			"CI runs "+owner.Name+" and no scheduled job looks for drift, so it stays unseen until the next deployment",
			"add a scheduled job that runs `"+rehearsal+"` and reports changes"))
	}
}

func rehearsalOf(command *graph.Command) string {
	if command.Program == "ansible-playbook" {
		return "ansible-playbook --check --diff"
	}
	return "plan -detailed-exitcode"
}
