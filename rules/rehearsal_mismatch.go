package rules

import (
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis"

	"github.com/driftvet/driftvet/graph"
)

var rehearsalMismatch = New("rehearsal-mismatch", Warning, "the --check that gates an apply rehearses another run",
	func(pass *analysis.Pass, g *graph.Graph) {
		commands := slices.Collect(allCommands(g))
		for _, apply := range commands {
			if check := mismatchedGate(apply, commands); check != nil {
				what := strings.Join(differences(check, apply), " and ")
				finding := aboutCommand(check,
					"this --check gates an apply of the same playbook with "+what+", so it can pass where the apply fails or changes other things",
					"give both commands the same arguments and collections, or add a --check with those of the apply")
				finding.Owners = []*graph.Owner{check, apply}
				finding.Related = []Location{{Span: apply.At, Label: "applied with " + what}}
				Report(pass, finding)
			}
		}
	})

// mismatchedGate returns the last check of the apply's playbooks that rehearses no apply, unless another rehearses this one.
func mismatchedGate(apply *graph.Owner, commands []*graph.Owner) (found *graph.Owner) {
	for _, check := range apply.Command.Gates {
		if len(differences(check, apply)) == 0 && !hasOtherPlaybooks(check, apply) {
			return nil
		}
		// A staging check before a staging apply has done its job, whatever comes after.
		hasOwnApply := slices.ContainsFunc(commands, func(other *graph.Owner) bool {
			return other.Type == check.Type && other.Command.Applies && other.Run.Entry == check.Run.Entry &&
				!hasOtherPlaybooks(check, other) && len(differences(check, other)) == 0
		})
		if !hasOwnApply && !hasOtherPlaybooks(check, apply) && !check.Command.Throwaway {
			found = check
		}
	}
	return found
}

func hasOtherPlaybooks(check, apply *graph.Owner) bool {
	a, b := check.Command.Given, apply.Command.Given
	return a != nil && b != nil && a.Playbooks.Differs(b.Playbooks)
}

// differences words what is sure to differ between two commands.
func differences(check, apply *graph.Owner) (found []string) {
	a, b := check.Command.Given, apply.Command.Given
	if a == nil || b == nil {
		return nil
	}
	if a.Inventory.Differs(b.Inventory) {
		found = append(found, "another inventory")
	}
	if a.Variables.Differs(b.Variables) {
		found = append(found, "other variables")
	}
	if a.Tags.Differs(b.Tags) || a.SkipTags.Differs(b.SkipTags) {
		found = append(found, "other tags")
	}
	// A job that installs nothing may have the same collections from its image or a cache.
	isComparable := check.Run == apply.Run || len(a.Installed) > 0 && len(b.Installed) > 0
	if a.CollectionsPath.Differs(b.CollectionsPath) || isComparable && a.Installed.Differs(b.Installed) {
		found = append(found, "other collections")
	}
	return found
}
