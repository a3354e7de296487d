package change

import (
	"slices"
	"strings"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/internal/base/lazy"
)

var writtenAbsent = lazy.Regexp(`^["']?absent["']?$`)

// LoneRemovals returns the claims by which tasks with a written "state: absent" remove what nothing else claims. Such a
// task has done its work once each host has run it.
func LoneRemovals(g *graph.Graph) (removals []*graph.Claim) {
	next := Compare(g, &graph.Revision{Graph: &graph.Graph{}}).successors()
	isNeeded := map[graph.Span]bool{}
	for owner := range g.Owners() {
		if owner.Handler || owner.Run.Hypothetical || !writtenAbsent().MatchString(owner.Args["state"].ValueAt.Text()) {
			continue
		}
		for _, claim := range owner.Claims {
			isEntry := claim.Edit != nil && claim.Aspect == graph.Content && claim == owner.Claims[len(owner.Claims)-1] && !slices.ContainsFunc(owner.Claims, (*graph.Claim).Removes)
			if claim.Removes() && claim.Aspect == graph.Exists || isEntry {
				removals, isNeeded[owner.At] = append(removals, claim), isNeeded[owner.At] || next.mayReturn(claim)
			}
		}
	}
	// An item that is still needed keeps its task.
	return slices.DeleteFunc(removals, func(claim *graph.Claim) bool { return isNeeded[claim.Owner.At] })
}

// mayReturn reports whether something in the project may make again what a claim removes.
func (s *successors) mayReturn(removal *graph.Claim) bool {
	task, resource := removal.Owner, unscoped(removal.Resource)
	if !isLasting(resource.Key) || graph.ReplaceSymbols(resource.Key, "") == "" || resource.Kind == graph.FileKind && isScratch(resource.Key) {
		return true
	}
	makes := func(other *graph.Claim) bool {
		return other.Owner.At != task.At && !other.Removes() && !other.Owner.Args["state"].Value.Is(graph.Absent) && (removal.Edit == nil || removes(removal, other))
	}
	if slices.ContainsFunc(s.on[resource], makes) || len(s.using[resource]) > 0 || slices.ContainsFunc(s.vague, func(other *graph.Claim) bool {
		return other.Owner.Routine == task.Routine && makes(other) && mayCover(other, removal)
	}) {
		return true
	}
	// A teardown undoes other playbooks, and a command or an archive of the same run may make the thing each time.
	return s.isTeardownRun(task.Run) || slices.ContainsFunc(task.Run.Owners, func(other *graph.Owner) bool {
		return other.At != task.At && !other.ReadOnly && !slices.ContainsFunc(other.Claims, (*graph.Claim).Removes) && namesPath(other, removal)
	})
}

// removes reports whether an edit may take out what another claim puts into the file.
func removes(edit, other *graph.Claim) bool {
	if other.Aspect != graph.Content {
		return false
	}
	entry := addedText(other)
	after, isKnown := applied(edit, entry)
	return entry == "" || !isKnown || after != entry
}

func namesPath(task *graph.Owner, removal *graph.Claim) bool {
	if removal.Resource.Kind != graph.FileKind || removal.Edit != nil {
		return false
	}
	unpacked, _ := task.Args["dest"].Value.Text()
	if strings.HasSuffix(task.Type, "archive") && unpacked != "" && strings.HasPrefix(removal.Resource.Key, strings.TrimSuffix(unpacked, "/")+"/") {
		return true
	}
	for _, arg := range task.Args {
		for text := range arg.Value.Texts() {
			if strings.Contains(text, removal.Resource.Key) {
				return true
			}
		}
	}
	return false
}
