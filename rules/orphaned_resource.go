package rules

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/internal/analysis/change"
	"github.com/driftvet/driftvet/internal/analysis/input"
	"github.com/driftvet/driftvet/internal/base/printable"
)

var orphanedResource = New("orphaned-resource", Warning, "a change leaves a resource on the hosts with no owner (needs --since)",
	func(pass *analysis.Pass, _ *graph.Graph) {
		diff := input.ResultOf[*change.Diff](pass, change.Analyzer)
		if diff == nil {
			return
		}
		orphans := diff.Orphans()
		byClaim := diff.Cleanups(orphans)
		// The parts of one edit share a line, so that one comment there accepts them all.
		lines := map[string]graph.Span{}
		for _, orphan := range orphans {
			var cleanups []*change.Cleanup
			for _, claim := range orphan.Claims {
				cleanups = append(cleanups, byClaim[claim])
			}
			finding := orphanFinding(diff, orphan)
			if finding.Cause != "" {
				lines[finding.Cause] = cmp.Or(lines[finding.Cause], finding.At.Span)
				finding.At.Span = lines[finding.Cause]
			}
			finding.steps, finding.Fixes = removalSteps(diff, cleanups), cleanupFix(diff, cleanups)
			Report(pass, finding)
		}
	}, change.Analyzer)

var fateLabels = map[change.Fate]string{
	change.StillRuns: "no longer makes it", change.CutOff: "no longer leads to the task", change.Unused: "no playbook runs this any more",
	change.Gone: "the task is gone", change.Lost: "the task is gone",
}

func orphanFinding(diff *change.Diff, orphan *change.Orphan) Finding {
	first, revision := orphan.Claims[0], diff.Then.Name
	anchor, causes := diff.Anchor(first.Owner), diff.CausesOf(orphan)
	finding := Finding{
		Possible: orphan.Possible,
		Message:  leftBehind(orphan.Claims) + onHosts(orphan),
		At:       Location{Span: anchor.Span, Label: fateLabels[anchor.Fate]},
		Related:  []Location{{Span: first.Owner.At, Label: "at " + revision + ": " + first.Owner.Unit, Revision: revision}},
		Notes:    []string{"at " + revision + " it ran " + first.Owner.Run.Where()},
		Resource: first.Name(),
		Owners:   []*graph.Owner{first.Owner},
	}
	for _, claim := range orphan.Claims {
		finding.Items = append(finding.Items, claim.Name())
	}
	if orphan.MayBeNeeded {
		finding.Level = Note
	}
	switch {
	case len(causes) > 0:
		// A line of an unrelated file stands in only where the edited one is deleted.
		if own := causes[0]; anchor.Fate == change.Gone && !own.IsGone && own.At.File.Path == first.Owner.At.File.Path && anchor.File.Path != own.At.File.Path {
			finding.At.Span = own.At
		}
		placeOnEdits(&finding, causes)
	case anchor.Fate == change.Lost:
		finding.At.Revision, finding.Related = revision, nil // the old task is all that is left to point at
	default:
		finding.Cause = fmt.Sprint(anchor.File.Path, ":", anchor.Start)
	}
	return finding
}

// placeOnEdits moves a finding to its first cause. The line that is left of the way to the task still takes an ignore comment.
func placeOnEdits(finding *Finding, causes []change.Cause) {
	anchor := finding.At
	for i, cause := range causes {
		at := Location{Span: cause.At, Label: "this edit leaves it behind"}
		if cause.Name != "" {
			at.Label = cause.Name + " changed"
		} else if cause.IsDeletion() {
			at.Label = "deleted next to this line"
		}
		if i == 0 {
			finding.At, finding.Cause = at, cause.ID()
		} else {
			finding.Related = append(finding.Related, at)
		}
	}
	if name := causes[0].Name; name != "" {
		finding.Message += " after this change to " + name
	}
	if !finding.At.Contains(anchor.Span) && anchor.Span != finding.Related[0].Span {
		finding.Related = append(finding.Related, anchor)
	}
}

func entryName(claim *graph.Claim) string {
	if claim.Edit != nil {
		return claim.Edit.Entry + " in " + claim.Name()
	}
	return claim.Name()
}

func leftBehind(claims []*graph.Claim) string {
	var names []string
	named, more := map[string]*graph.Claim{}, 0
	for _, claim := range claims {
		// Hidden names read alike. One path on the controller and on a host is not worth a second mention.
		if name := entryName(claim); named[name] == nil {
			named[name], names = claim, append(names, name)
		} else if claim.Edit != nil || claim.Resource.Key != named[name].Resource.Key {
			more++
		}
	}
	if more > 0 {
		names = append(names, fmt.Sprintf("%d more", more))
	}
	switch isRunning := change.IsRunning(claims[0]); {
	case len(names) == 1 && isRunning:
		return names[0] + " is no longer managed and nothing stops it, so it keeps running"
	case len(names) == 1:
		return names[0] + " is no longer managed and nothing removes it, so it stays behind"
	case isRunning:
		return printable.List(names) + " are no longer managed and nothing stops them, so they keep running"
	}
	return printable.List(names) + " are no longer managed and nothing removes them, so they stay behind"
}

// maxNamedHosts keeps a message on a fleet short.
const maxNamedHosts = 3

func onHosts(orphan *change.Orphan) string {
	first, hosts := orphan.Claims[0], orphan.Hosts()
	switch {
	case first.Owner.Module.Has(graph.ManagesCloud) || first.Owner.Delegated && first.Resource.Scope != "":
		return ""
	case len(hosts) > maxNamedHosts+1:
		hosts = append(hosts[:maxNamedHosts], fmt.Sprintf("%d more hosts", len(hosts)-maxNamedHosts))
	case len(hosts) == 0:
		// With no inventory, the plays' patterns are all that is known.
		for _, left := range orphan.Left[first] {
			if target := left.Owner.Run.Target; strings.HasPrefix(target, "group") && !slices.Contains(hosts, target) {
				hosts = append(hosts, target)
			}
		}
	}
	if len(hosts) == 0 {
		return ""
	}
	return " on " + printable.List(hosts)
}

// removalSteps gives what to mind before anything that one old task left is removed, and the task that does so.
func removalSteps(diff *change.Diff, cleanups []*change.Cleanup) (steps []step) {
	var safe []*change.Cleanup
	for _, c := range cleanups {
		switch name := entryName(c.Claim); {
		case c.Lockout != "":
			steps = append(steps, step{-3, "removing " + name + " can lock people out, since " + c.Lockout + ": keep it managed until another way in works"})
			continue
		case c.Package != "":
			steps = append(steps, step{-2, "package " + c.Package + " may need " + name + ": keep it managed, or put back the package's version"})
			continue
		case c.HoldsData:
			steps = append(steps, step{-2, "removing " + name + " can destroy data: save that first"})
		case c.Account != "":
			steps = append(steps, step{-1, "first make sure that Ansible does not log in as " + c.Account})
		}
		safe = append(safe, c)
	}
	if len(safe) == 0 {
		return steps
	}
	return append(steps, step{safe[0].Stage(), removalAdvice(diff, safe)})
}

func removalAdvice(diff *change.Diff, safe []*change.Cleanup) string {
	first := safe[0]
	args, isSecret, ok := spellArguments(diff, first, nil)
	if !ok || isSecret {
		return untoldRemoval(first)
	}
	task := "- " + first.Task.Module + ": {" + strings.Join(args, ", ") + "}"
	switch {
	case len(safe) > 1:
		return "add a task like this for each: " + task
	case first.Claim.Demand.Is("directory"):
		return "if nothing in it is needed, add this task: " + task
	}
	return "add this task: " + task
}

// untoldRemoval is the advice where the task would show a secret or free text, or cannot be spelled.
func untoldRemoval(c *change.Cleanup) string {
	switch claim := c.Claim; {
	case change.IsRunning(claim):
		return "keep the old task, and have it stop and disable the service"
	case claim.Resource.Kind == graph.FileKind && claim.Edit == nil:
		return "add a task that removes the path, with state: absent"
	case change.IsMembership(claim):
		return "add a task that takes it away, or give the account's task the whole list"
	case claim.Owner.Module.RemovedBy == "":
		return "its module cannot remove it, so add a task of another that does"
	}
	return "keep the old task, with " + c.Claim.Owner.Module.RemovedBy
}
