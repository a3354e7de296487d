package rules

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"golang.org/x/tools/go/analysis"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/internal/analysis/change"
	"github.com/driftvet/driftvet/internal/analysis/input"
	"github.com/driftvet/driftvet/internal/base/lazy"
)

var orphanedResource = New("orphaned-resource", Warning, "a change leaves a resource on the hosts with no owner (needs --since)",
	func(pass *analysis.Pass, _ *graph.Graph) {
		if diff := input.ResultOf[*change.Diff](pass, change.Analyzer); diff != nil {
			for _, orphan := range diff.Orphans() {
				finding := orphanFinding(orphan.Claims, diff.Anchor(orphan.Claims[0].Owner), diff.Then.Name)
				if finding.Possible = orphan.Possible; orphan.MayBeNeeded {
					finding.Level = Note
				}
				Report(pass, finding)
			}
		}
	}, change.Analyzer)

var fateLabels = map[change.Fate]string{
	change.StillRuns: "no longer makes it", change.CutOff: "no longer leads to the task", change.Unused: "no playbook runs this any more",
	change.Gone: "the task is gone", change.Lost: "the task is gone",
}

func orphanFinding(orphans []*graph.Claim, at change.Anchor, revision string) Finding {
	first := orphans[0]
	var items, names []string
	isNamed := map[string]bool{}
	for _, claim := range orphans {
		name := claim.Name()
		if items = append(items, name); claim.Edit != nil {
			name = claim.Edit.Entry + " in " + name
		}
		if !isNamed[name] {
			isNamed[name], names = true, append(names, name)
		}
	}
	if more := len(orphans) - len(names); more > 0 {
		names = append(names, fmt.Sprintf("%d more", more))
	}
	message := names[0] + " is no longer managed and nothing removes it, so it stays behind"
	if last := len(names) - 1; last > 0 {
		message = strings.Join(names[:last], ", ") + " and " + names[last] + " are no longer managed and nothing removes them, so they stay behind"
	}
	finding := Finding{
		Message:  message,
		At:       Location{Span: at.Span, Label: fateLabels[at.Fate]},
		Related:  []Location{{Span: first.Owner.At, Label: "at " + revision + ": " + first.Owner.Unit, Revision: revision}},
		Notes:    []string{"at " + revision + " it ran " + first.Owner.Run.Where()},
		Help:     removalAdvice(orphans),
		Resource: first.Name(),
		Owners:   []*graph.Owner{first.Owner},
		Items:    items,
	}
	if at.Fate == change.Lost {
		finding.At.Revision, finding.Related = revision, nil // the old task is all that is left to point at
	}
	return finding
}

// removalAdvice gives the task that removes what one old task left.
func removalAdvice(orphans []*graph.Claim) string {
	first := orphans[0]
	task, ok := removalTask(first)
	switch {
	case !ok:
		return "keep the old task, with " + cmp.Or(first.Owner.Module.RemovedBy, "state: absent")
	case len(orphans) > 1:
		return "add a task like this for each: " + task
	case first.Demand.Is("directory"):
		return "if nothing in it is needed, add this task: " + task
	}
	return "add this task: " + task
}

func removalTask(claim *graph.Claim) (string, bool) {
	task := claim.Owner.Module.Undo(claim)
	if task == nil || claim.Hidden || claim.Resource.Kind == "group_membership" || claim.Resource.Kind == "mysql_grant" {
		return "", false
	}
	var fields []string
	for _, arg := range task.Args {
		text, isText := arg.Value.Text()
		if !isText || arg.IsFreeText || arg.Value.IsSecret() || graph.Display(text) != text {
			return "", false
		}
		fields = append(fields, arg.Name+": "+yamlScalar(text, arg.IsFlag))
	}
	return "- " + task.Module + ": {" + strings.Join(fields, ", ") + "}", true
}

var (
	plainScalar = lazy.Regexp(`^[A-Za-z/][\w./-]*$`)
	typedWord   = lazy.Regexp(`^(?i:y|n|yes|no|on|off|true|false|null)$`)
	jinjaOpener = lazy.Regexp(`\{[{%#]`)
)

// yamlScalar spells an argument so that Ansible reads this very text.
func yamlScalar(text string, isFlag bool) string {
	switch {
	case plainScalar().MatchString(text) && (isFlag || !typedWord().MatchString(text)):
		return text
	case jinjaOpener().MatchString(text):
		return "!unsafe " + strconv.Quote(text)
	}
	return strconv.Quote(text)
}
