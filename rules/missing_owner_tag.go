package rules

import (
	"strings"

	"golang.org/x/tools/go/analysis"

	"github.com/driftvet/driftvet/graph"
)

// DefaultOwnerTag is the tag that missing-owner-tag asks for unless the configuration names another.
const DefaultOwnerTag = "managed_by"

// MissingOwnerTag returns the rule that asks for this tag.
func MissingOwnerTag(tag string) Rule {
	return offByDefault(New("missing-owner-tag", Note, "a cloud object that Ansible creates has no tag that names its owner",
		func(pass *analysis.Pass, g *graph.Graph) {
			created, taggedByID := taggableIn(g), runsThatTagByID(g, tag)
			taggers := map[graph.Resource][]*graph.Claim{}
			for _, claim := range created {
				if lacksTag(claim.Owner, tag, isAzure(claim)) != graph.Always {
					taggers[claim.Resource] = append(taggers[claim.Resource], claim)
				}
			}
			for _, claim := range created {
				if !taggedByID[claim.Owner.Run] && !isTaggedElsewhere(claim, taggers[claim.Resource]) {
					reportUntagged(pass, claim, tag)
				}
			}
		}))
}

// taggableIn returns the claims by which tasks create something that takes tags.
func taggableIn(g *graph.Graph) (created []*graph.Claim) {
	for owner := range g.Owners() {
		for _, claim := range owner.Claims {
			if owner.Module.Has(graph.TakesTags) && claim.Aspect == graph.Exists && !claim.Removes() {
				created = append(created, claim)
			}
		}
	}
	return created
}

// runsThatTagByID finds where a module such as ec2_tag may set the tag. Its object is known only while running.
func runsThatTagByID(g *graph.Graph, tag string) map[*graph.Run]bool {
	runs := map[*graph.Run]bool{}
	for owner := range g.Owners() {
		if owner.Unmodelled && strings.HasSuffix(owner.Type, "_tag") && lacksTag(owner, tag, false) != graph.Always {
			runs[owner.Run] = true
		}
	}
	return runs
}

// isAzure tells the cloud that compares the names of tags without case.
func isAzure(claim *graph.Claim) bool { return strings.HasPrefix(claim.Resource.Kind, "azurerm_") }

// lacksTag returns the condition that a task's tags are known, and the tag is not among them.
func lacksTag(task *graph.Owner, tag string, foldsCase bool) *graph.Condition {
	return task.Args["tags"].Value.When(func(tags graph.Value) *graph.Condition {
		fields, isMap := tags.Fields()
		if !isMap {
			return graph.If(!tags.IsSet())
		}
		lacks := graph.Always
		for name, value := range fields {
			if name == tag || foldsCase && strings.EqualFold(name, tag) || !graph.Known(name) {
				lacks = graph.And(lacks, value.When(func(v graph.Value) *graph.Condition { return graph.If(!v.IsSet()) }))
			}
		}
		return lacks
	})
}

func isTaggedElsewhere(claim *graph.Claim, taggers []*graph.Claim) bool {
	for _, other := range taggers {
		if likeness, _ := claim.SameObject(other); other.Owner.At != claim.Owner.At && likeness != graph.Different {
			return true
		}
	}
	return false
}

func reportUntagged(pass *analysis.Pass, claim *graph.Claim, tag string) {
	finding, ok := about(claim, graph.And(claim.FirstRun, lacksTag(claim.Owner, tag, isAzure(claim))))
	if !ok {
		return
	}
	finding.At = Location{Span: claim.Owner.At, Label: claim.Owner.Unit}
	finding.Message = finding.Resource + " is created without the tag " + tag + ", so nothing on it tells who manages it"
	finding.Help = "add " + tag + " to the task's tags argument, or to module_defaults"
	Report(pass, finding)
}
