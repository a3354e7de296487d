package rules

import (
	"cmp"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/internal/analysis/churn"
)

var checkModeOverride = New("check-mode-override", Warning, "check_mode: false makes a delete real under --check",
	func(pass *analysis.Pass, g *graph.Graph) {
		for _, run := range g.Runs {
			forced := slices.DeleteFunc(slices.Clone(run.Owners), func(task *graph.Owner) bool { return ignoresCheckMode(task) == graph.Never })
			// The tasks that inherit one keyword follow each other, and one edit of it ends all their findings.
			var cause string
			for _, task := range run.Owners {
				if ignoresCheckMode(task) == graph.Never {
					cause = ""
				} else if hasOwnCheckMode(task) {
					reportForcedDeletes(pass, task, forced, "")
				} else {
					cause = cmp.Or(cause, causeAt(task.At))
					reportForcedDeletes(pass, task, forced, cause+" in "+task.Routine)
				}
			}
		}
	})

func hasOwnCheckMode(task *graph.Owner) bool {
	return strings.Contains(task.Body.Text(), "check_mode:")
}

// ignoresCheckMode returns the condition under which a task runs for real under --check.
func ignoresCheckMode(task *graph.Owner) *graph.Condition {
	return task.CheckMode.WhenIs("false").Assuming(graph.CheckMode, true)
}

func reportForcedDeletes(pass *analysis.Pass, task *graph.Owner, forced []*graph.Owner, cause string) {
	report := func(what string, when *graph.Condition, isScratch bool) {
		if task.Meets(graph.And(when.Assuming(graph.CheckMode, true), ignoresCheckMode(task))) == graph.Disjoint {
			return
		}
		finding := Finding{
			// A task that only waits for a result deletes whenever it runs, but an unknown keyword may be true.
			Possible: ignoresCheckMode(task) != graph.Always,
			Message:  what + " even under --check, because check_mode is false for this task",
			At:       Location{Span: task.At, Label: task.Unit},
			Notes:    []string{"it runs " + task.Run.Where()},
			Help:     `keep check_mode: false for the tasks that only read, or add "when: not ansible_check_mode" to this one`,
			Resource: task.Type,
			Owners:   []*graph.Owner{task},
			Cause:    cause,
		}
		// Neither sign is enough where the keyword comes from a block that was written for other tasks.
		if isScratch && (task.HidesChange || hasOwnCheckMode(task)) {
			finding.meant("it is a scratch file")
		} else if task.HidesChange && hasOwnCheckMode(task) {
			finding.meant(hidesChange)
		}
		Report(pass, finding)
	}
	for _, claim := range task.Claims {
		if !isRemoval(claim) {
			continue
		}
		switch {
		case claim.Resource.Kind == "object" && !claim.Hidden:
			report(claim.Resource.Key+" runs", claim.When, false)
		case !claim.Resource.IsTemporary() && !isMadeUnderCheck(claim, forced):
			report(claim.Name()+" "+claim.Says, claim.When, churn.IsScratch(claim.Resource))
		}
	}
	isOnOwnFile := slices.ContainsFunc(task.Claims, func(claim *graph.Claim) bool {
		return claim.Resource.IsTemporary() || isMadeUnderCheck(claim, forced)
	})
	if !slices.ContainsFunc(task.Claims, isRemoval) && !isOnOwnFile {
		isScratch := len(task.Claims) > 0 && churn.IsScratch(task.Claims[0].Resource)
		report("state absent deletes", graph.And(task.When, task.Args["state"].Value.WhenIs(graph.Absent)), isScratch)
	}
}

// isMadeUnderCheck reports whether a deleted path is one that its role or play makes under --check too.
func isMadeUnderCheck(deleted *graph.Claim, forced []*graph.Owner) bool {
	key := deleted.Resource.Key
	isTemporary := churn.IsScratch(deleted.Resource)
	return deleted.Resource.Kind == graph.FileKind && slices.ContainsFunc(forced, func(maker *graph.Owner) bool {
		line, _ := maker.Args["cmd"].Value.Text()
		dest, _ := maker.Args["dest"].Value.Text()
		switch {
		case maker.At == deleted.Owner.At || maker.Routine != deleted.Owner.Routine:
			return false
		case maker.Module.Has(graph.MakesTemporary) || strings.Contains(line, "mktemp"):
			return graph.VariabilityOf(key) > graph.Input && deleted.Purge == nil || !strings.HasPrefix(key, "/") && !graph.Known(key)
		case isTemporary && !slices.ContainsFunc(maker.Claims, isRemoval) && strings.Contains(line+" "+dest, key):
			return true
		}
		return slices.ContainsFunc(maker.Claims, func(made *graph.Claim) bool {
			isNested := strings.HasPrefix(made.Resource.Key, key+"/") || strings.HasPrefix(key, made.Resource.Key+"/")
			return made.Aspect == graph.Exists && !isRemoval(made) && !made.Resource.IsTemporary() && made.Resource.Scope == deleted.Resource.Scope &&
				(made.Resource == deleted.Resource && deleted.Purge == nil || isTemporary && (isNested || made.Resource == deleted.Resource))
		})
	})
}

func isRemoval(claim *graph.Claim) bool { return claim.Purge != nil || claim.Demand.Is(graph.Absent) }
