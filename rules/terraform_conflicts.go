package rules

import (
	"strings"

	"github.com/driftvet/driftvet/graph"
)

// meetings indexes claims by target, and keeps the targets in order of appearance.
type meetings struct {
	claims  map[target][]*graph.Claim
	targets []target
}

func (m *meetings) add(key target, claim *graph.Claim) {
	if m.claims == nil {
		m.claims = map[target][]*graph.Claim{}
	}
	if m.claims[key] = append(m.claims[key], claim); len(m.claims[key]) == 2 {
		m.targets = append(m.targets, key)
	}
}

type instances struct {
	run   *graph.Run
	block graph.Span
	when  uint64
}

// wholesAmong returns the whole demands. Among very many, one instance stands for those of its block that exist under
// the same condition.
func wholesAmong(claims []*graph.Claim) (wholes []placed) {
	seen := map[instances]bool{}
	for i, claim := range claims {
		kind := instances{claim.Owner.Run, claim.Owner.At, claim.When.ID()}
		if claim.Edit == nil && (len(wholes) < maxTried || !seen[kind]) {
			wholes, seen[kind] = append(wholes, placed{claim, i}), true
		}
	}
	return wholes
}

// conflicts pairs each claim with the whole demands that meets admits, and grades them no higher than limit.
func (m *meetings) conflicts(limit grade, meets func(a, b *graph.Claim) bool) []conflict {
	var found []conflict
	for _, key := range m.targets {
		wholes := wholesAmong(m.claims[key])
		for i, claim := range m.claims[key] {
			var rivals []rival
			for _, whole := range wholes {
				if claim.Edit == nil && whole.order >= i || len(rivals) == maxTried {
					break
				}
				if !meets(claim, whole.Claim) {
					continue
				}
				if r := judge(placed{claim, i}, whole, clashesOf(claim, whole.Claim)); r.grade != none {
					r.grade = min(r.grade, limit)
					rivals = append(rivals, r)
				}
			}
			if len(rivals) > 0 {
				c := conflictWith(claim, rivals[:1])
				c.candidates = rivals
				found = append(found, c)
			}
		}
	}
	return found
}

func isProviderClaim(claim *graph.Claim) bool {
	return claim.Resource.Kind != graph.FileKind && !claim.ForOtherTool
}

// conflictsAcrossScopes returns what conflicts within a run if two accounts, regions or clusters turn out to be one.
func conflictsAcrossScopes(run *graph.Run) []conflict {
	if run.Tool != graph.Terraform {
		return nil
	}
	var m meetings
	for claim := range claimsOf(run) {
		if isProviderClaim(claim) {
			m.add(target{graph.Resource{Kind: claim.Resource.Kind, Key: claim.Resource.Key}, claim.Aspect}, claim)
		}
	}
	return m.conflicts(possible, func(a, b *graph.Claim) bool {
		return graph.Compare(graph.Text(a.Resource.Scope), graph.Text(b.Resource.Scope)) == graph.Undecided
	})
}

// conflictsAcrossRoots returns the conflicts on objects whose name and scope are known in full. They are warnings,
// since nothing in the repository proves that both roots are applied.
func conflictsAcrossRoots(runs []*graph.Run) []conflict {
	// A root with variable files of its own is not applied with its bare defaults.
	hasVarFiles := map[string]bool{}
	for _, run := range runs {
		if run.Tool == graph.Terraform && run.Target != "" {
			hasVarFiles[run.Entry] = true
		}
	}
	var m meetings
	for _, run := range runs {
		if run.Tool != graph.Terraform || run.Hypothetical || run.Target == "" && hasVarFiles[run.Entry] {
			continue
		}
		for claim := range claimsOf(run) {
			if isProviderClaim(claim) && graph.Known(claim.Resource.Key) && graph.Known(claim.Resource.Scope) {
				m.add(target{claim.Resource, claim.Aspect}, claim)
			}
		}
	}
	return m.conflicts(likely, func(a, b *graph.Claim) bool { return a.Owner.Run.Entry != b.Owner.Run.Entry })
}

// inTerraformWords rewrites the finding for a conflict between two resources.
func inTerraformWords(finding Finding, c conflict) Finding {
	later, earlier := c.later, c.rivals[0]
	other := earlier.Owner.Unit
	if a, b := later.Owner.Run, earlier.Owner.Run; a != b {
		other += " of the root module " + b.Entry
		finding.Notes = []string{"one is applied " + whereItRuns(a) + " and the other " + whereItRuns(b)}
	} else {
		finding.Notes = []string{"both are applied " + whereItRuns(a)}
		if later.Resource.Scope != earlier.Resource.Scope {
			finding.Notes = append(finding.Notes, "they meet only if "+graph.Display(later.Resource.Scope)+" is the same for both")
		}
	}
	demands := later.Says + " here but " + earlier.Says + " in " + other
	if later.Says == earlier.Says {
		demands = later.Says + " here, and differently in " + other
	}
	result := "every apply changes it"
	if later.Aspect == graph.Declaration {
		result = "the second to be created fails or every apply changes it"
	}
	if c.isUndecided && later.Aspect != graph.Declaration {
		result += " unless the two come out equal"
	}
	finding.Message = terraformName(later.Resource) + " " + demands + ", so " + result
	switch {
	case later.Owner.At == earlier.Owner.At && later.Owner.Via == earlier.Owner.Via && later.Advice != "":
		finding.Help = "give each instance an object of its own, or make one resource that holds what they all set"
	case earlier.Advice != "":
		finding.Help = earlier.Advice
	case later.Advice != "":
		finding.Help = later.Advice
	case later.Aspect == graph.Content && later.Owner.At != earlier.Owner.At:
		finding.Help = "let one resource write the file, or give each a file of its own"
	}
	return finding
}

// terraformName calls an object that has only a generated name by the address of its resource.
func terraformName(resource graph.Resource) string {
	name := resource.String()
	if reference, ok := strings.CutPrefix(name, resource.Kind+":{{ "+resource.Kind+"."); ok && strings.Index(reference, " }}") == len(reference)-len(" }}") {
		label, _, _ := strings.Cut(reference, ".")
		return resource.Kind + "." + label
	}
	return name
}
