package rules

import (
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis"

	"github.com/driftvet/driftvet/graph"
)

var checkModeOverride = New("check-mode-override", Warning, "check_mode: false makes a delete real under --check",
	func(pass *analysis.Pass, g *graph.Graph) {
		for _, run := range g.Runs {
			forced := slices.DeleteFunc(slices.Clone(run.Owners), func(task *graph.Owner) bool { return ignoresCheckMode(task) == graph.Never })
			for _, task := range forced {
				reportForcedDeletes(pass, task, forced)
			}
		}
	})

// ignoresCheckMode returns the condition under which a task runs for real under --check.
func ignoresCheckMode(task *graph.Owner) *graph.Condition {
	return task.CheckMode.WhenIs("false").Assuming(graph.CheckMode, true)
}

func reportForcedDeletes(pass *analysis.Pass, task *graph.Owner, forced []*graph.Owner) {
	report := func(what string, when *graph.Condition) {
		if graph.Meet(graph.Always, graph.And(when.Assuming(graph.CheckMode, true), ignoresCheckMode(task))) == graph.Disjoint {
			return
		}
		Report(pass, Finding{
			// A task that only waits for a result deletes whenever it runs, but an unknown keyword may be true.
			Possible: ignoresCheckMode(task) != graph.Always,
			Message:  what + " even under --check, because check_mode is false for this task",
			At:       Location{Span: task.At, Label: task.Unit},
			Notes:    []string{"it runs " + task.Run.Where()},
			Help:     `keep check_mode: false for the tasks that only read, or add "when: not ansible_check_mode" to this one`,
			Resource: task.Type,
			Owners:   []*graph.Owner{task},
		})
	}
	hasClaim := false
	for _, claim := range task.Claims {
		if !isRemoval(claim) {
			continue
		}
		hasClaim = true
		switch {
		case claim.Resource.Kind == "object" && !claim.Hidden:
			report(claim.Resource.Key+" runs", claim.When)
		case !isMadeUnderCheck(claim, forced):
			report(claim.Name()+" "+claim.Says, claim.When)
		}
	}
	if !hasClaim {
		report("state absent deletes", graph.And(task.When, task.Args["state"].Value.WhenIs(graph.Absent)))
	}
}

// isMadeUnderCheck reports whether a deleted path is one that its role or play makes under --check too.
func isMadeUnderCheck(deleted *graph.Claim, forced []*graph.Owner) bool {
	key := deleted.Resource.Key
	isTemporary := strings.HasPrefix(key, "/tmp/") || strings.HasPrefix(key, "/var/tmp/") || strings.HasPrefix(key, "/dev/shm/")
	return deleted.Resource.Kind == graph.FileKind && slices.ContainsFunc(forced, func(maker *graph.Owner) bool {
		line, _ := maker.Args["cmd"].Value.Text()
		dest, _ := maker.Args["dest"].Value.Text()
		switch {
		case maker.At == deleted.Owner.At || maker.Routine != deleted.Owner.Routine:
			return false
		case maker.Module.Has(graph.MakesTemporary) || strings.Contains(line, "mktemp"):
			return graph.VariabilityOf(key) >= graph.Observed && deleted.Purge == nil || !strings.HasPrefix(key, "/") && !graph.Known(key)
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
