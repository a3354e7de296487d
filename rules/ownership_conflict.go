package rules

import (
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/internal/parallel"
)

var ownershipConflict = New("ownership-conflict", Error, "two owners demand different things of one resource",
	func(pass *analysis.Pass, g *graph.Graph) {
		history := &precedents{previous: g.Previous, claims: map[string]map[string][]*graph.Claim{}}
		reportAcrossTools(pass, g, history)
		for _, found := range conflictsAcrossRoots(g.Runs) {
			reportConflict(pass, found, history)
		}
		known := &knownClashes{}
		conflicts := parallel.Collect(g.Runs, func(run *graph.Run) []conflict {
			if run.Fragment {
				return nil
			}
			return append(conflictsIn(run, known), conflictsAcrossScopes(run)...)
		})
		for _, found := range conflicts {
			reportConflict(pass, found, history)
		}
	})

// reportConflict leaves out the rivals that are silenced, so that none of them hides the rest.
func reportConflict(pass *analysis.Pass, c conflict, history *precedents) {
	heard := slices.DeleteFunc(slices.Clone(c.candidates), func(r rival) bool {
		return isSilenced(pass, "ownership-conflict", c.later, r.Claim)
	})
	if len(heard) > 0 && len(heard) < len(c.candidates) {
		c = conflictWith(c.later, heard)
	}
	Report(pass, conflictFinding(history.newestFirst(c)))
}

// isSilenced reports whether a rule's finding on two claims would be left out.
func isSilenced(pass *analysis.Pass, rule string, a, b *graph.Claim) bool {
	silenced := driverOf(pass).silenced
	return silenced != nil && silenced(Finding{Rule: rule, At: Location{Span: a.At}, Owners: []*graph.Owner{a.Owner, b.Owner}})
}

func conflictFinding(c conflict) Finding {
	later, earlier := c.later, c.rivals[0]
	name := later.Name()
	if earlier.Hidden {
		name = earlier.Name()
	} else if len(earlier.Resource.Key) > len(later.Resource.Key) && !later.Hidden {
		name = earlier.Name() // the later claim reaches it from a folder above
	}
	finding := Finding{
		Possible: c.grade == possible,
		Message:  name + " " + bothDemands(later, earlier) + ", so " + consequence(c),
		At:       locate(later),
		Notes:    []string{"both run " + whereItRuns(later.Owner.Run)},
		Help:     conflictAdvice(later, earlier),
		Resource: name,
		Owners:   []*graph.Owner{later.Owner, earlier.Owner},
	}
	if c.grade == likely {
		finding.Level = Warning
	}
	for _, rival := range c.rivals {
		finding.Related = append(finding.Related, locate(rival))
	}
	if later.Owner.Run.Tool == graph.Terraform && earlier.Owner.Run.Tool == graph.Terraform {
		return inTerraformWords(finding, c)
	}
	return finding
}

// bothDemands leaves out the words that the second demand shares with the first: "gets mode 0644 here and 0600 from role base".
func bothDemands(later, earlier *graph.Claim) string {
	other := earlier.Owner.Unit
	switch {
	case later.Owner.At == earlier.Owner.At:
		other = "another instance of this one"
	case other == later.Owner.Unit && earlier.Owner.Role != "":
		other = "another task of " + other
	case other == later.Owner.Unit:
		other = "another " + other
	}
	shared := later.Says[:strings.LastIndex(later.Says, " ")+1]
	rest, isAlike := strings.CutPrefix(earlier.Says, shared)
	switch {
	case later.Says == earlier.Says:
		return later.Says + " here, and differently in " + other
	case isAlike && strings.HasPrefix(shared, "gets ") && !strings.HasSuffix(shared, " from ") && !strings.Contains(rest, " "):
		return later.Says + " here and " + rest + " from " + other
	}
	return later.Says + " here but " + earlier.Says + " in " + other
}

func consequence(c conflict) string {
	changes := "every run changes it" + firing(c.later.Owner, c.rivals[0].Owner)
	if c.isUndecided {
		return changes + " unless the two come out equal"
	}
	return changes
}

func conflictAdvice(later, earlier *graph.Claim) string {
	switch {
	case later.Owner.At == earlier.Owner.At:
		return "give each instance a resource of its own, or let only one of them run"
	case later.Aspect == graph.Exists:
		return "decide whether it should exist, and put one of the two under a condition"
	case later.Subtree || earlier.Subtree:
		return "drop the recursion, or give the folder and what is in it values that agree"
	case later.Aspect == graph.Content:
		return "let one owner write the file, and give the other a variable or a drop-in file"
	}
	return "let one owner set the " + later.AspectName() + ", or take both values from one variable"
}
