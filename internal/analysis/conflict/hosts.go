package conflict

import (
	"slices"

	"github.com/driftvet/driftvet/graph"
)

// A sharedWrite is what one task demands of a file on the controller, in one start of a playbook.
type sharedWrite struct {
	entry, inventory string
	invocation       *graph.Invocation
	position
	object graph.Resource
	aspect graph.Aspect
}

// acrossHosts finds the tasks that several classes of hosts run on the controller, each with values of its own. A symbol
// means something else on each host, so it keeps to what is known in full.
func acrossHosts(g *graph.Graph) (conflicts []Conflict) {
	first := map[sharedWrite]*graph.Claim{}
	for _, run := range g.Runs {
		if len(run.Hosts) == 0 || run.Hypothetical {
			continue
		}
		for claim := range run.Claims() {
			if !isSharedWrite(claim) {
				continue
			}
			write := sharedWrite{run.Entry, run.HostsFrom, run.Invocation, positionOf(claim.Owner), claim.Object(), claim.Aspect}
			if earlier := first[write]; earlier == nil {
				first[write] = claim
			} else if earlier.Owner.Run != run && slices.ContainsFunc(clashesOf(withContent(g, earlier), withContent(g, claim)), isSure) {
				conflicts = append(conflicts, Conflict{claim, []Rival{{Claim: earlier, Grade: Likely}}})
			}
		}
	}
	return conflicts
}

func isSharedWrite(claim *graph.Claim) bool {
	task, file := claim.Owner, claim.Resource
	return file.Scope == graph.Controller && file.Kind == graph.FileKind && claim.Aspect != graph.Exists && graph.Known(claim.Object().Key) &&
		!file.IsTemporary() && !task.RunsOnce && !task.Handler && !task.HidesChange && claim.When.In(nil) == graph.Always
}

func isSure(c clash) bool { return !c.isUndecided && !c.isOutlined && c.when == graph.Always }

// withContent returns a copy of a claim, with the content that the parser had no need of.
func withContent(g *graph.Graph, claim *graph.Claim) *graph.Claim {
	rendered := *claim
	if g.Content != nil && claim.Aspect == graph.Content {
		rendered.Demand = g.Content(claim)
	}
	return &rendered
}
