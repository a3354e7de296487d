package modules

import (
	"path"
	"slices"
	"strings"

	"github.com/driftvet/driftvet/graph"
)

const targetAspect graph.Aspect = "target"

// linkTarget returns the path that a link leads to. A relative one starts in the link's folder.
func linkTarget(link graph.Resource, target string) string {
	if piece, _, _ := strings.Cut(target, "/"); piece != "" && graph.Known(piece) && piece[0] != '~' {
		return path.Dir(link.Key) + "/" + target
	}
	return target
}

// followLinks moves the claims that act through a managed link to the file that it leads to.
func followLinks(tasks []*Task) {
	links := map[graph.Resource][]*graph.Claim{}
	for _, task := range tasks {
		for _, claim := range task.Owner.Claims {
			if claim.Aspect == targetAspect && claim.Resource.Kind == graph.FileKind && !claim.Resource.IsTemporary() &&
				!claim.Hidden && !claim.Demand.IsSecret() {
				links[claim.Object()] = append(links[claim.Object()], claim)
			}
		}
	}
	for _, task := range tasks {
		for _, claim := range task.Owner.Claims {
			// With several link tasks, where it leads depends on the moment.
			made := links[claim.Object()]
			if len(made) > 0 {
				made = slices.DeleteFunc(slices.Clone(made), func(link *graph.Claim) bool { return link.Beside(claim) == graph.Never })
			}
			if len(made) == 1 && claim.Beside(claim).Implies(made[0].Beside(claim)) && task.followsLink(claim.Aspect) {
				target, _ := made[0].Demand.Text()
				claim.Link, claim.Resource.Key = claim.Resource.Key, CleanPath(linkTarget(claim.Resource, target), task.User)
				claim.Selection = withKey(task.selection(), claim.Resource.Key, task.expanded(claim.Resource).Key)
			}
		}
	}
}

// followsLink reports whether the task sets this aspect on a link's target, and does not replace the link.
func (t *Task) followsLink(aspect graph.Aspect) bool {
	follow := t.Owner.Args["follow"].Value
	text, _ := follow.Text()
	return (!follow.IsSet() || isYes(text)) && slices.Contains(t.Module.throughLinks, aspect)
}
