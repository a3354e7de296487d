package rules

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/internal/analysis/churn"
	"github.com/driftvet/driftvet/internal/analysis/rehearsal"
)

var checkModeOverride = New("check-mode-override", Warning, "check_mode: false makes a write or a delete real under --check",
	func(pass *analysis.Pass, g *graph.Graph) {
		for _, run := range g.Runs {
			forced := slices.DeleteFunc(slices.Clone(run.Owners), func(task *graph.Owner) bool { return ignoresCheckMode(task) == graph.Never })
			// The tasks that inherit one keyword follow each other, and one edit of it ends all their findings.
			var cause string
			for _, task := range run.Owners {
				if ignoresCheckMode(task) == graph.Never {
					cause = ""
				} else if hasOwnCheckMode(task) {
					reportForced(pass, task, forced, "")
				} else {
					cause = cmp.Or(cause, causeAt(task.At))
					reportForced(pass, task, forced, cause+" in "+task.Routine)
				}
			}
		}
	})

func hasOwnCheckMode(task *graph.Owner) bool {
	return strings.Contains(task.Body.Text(), "check_mode:") || strings.Contains(task.Body.Text(), "always_run:")
}

// ignoresCheckMode returns the condition under which a task runs for real under --check.
func ignoresCheckMode(task *graph.Owner) *graph.Condition {
	return task.CheckMode.WhenIs("false").Assuming(graph.CheckMode, true)
}

// A forcedChange is one thing that a task does under --check.
type forcedChange struct {
	what string
	when *graph.Condition
	// meant tells what shows that the change is wanted, if anything does.
	meant string
}

func reportForced(pass *analysis.Pass, task *graph.Owner, forced []*graph.Owner, cause string) {
	changes := forcedDeletes(task, forced)
	if len(changes) == 0 {
		changes = forcedWrites(task, forced)
	}
	for _, change := range changes {
		if task.Meets(graph.And(change.when.Assuming(graph.CheckMode, true), ignoresCheckMode(task))) == graph.Disjoint {
			continue
		}
		finding := Finding{
			// A task that only waits for a result acts whenever it runs, but an unknown keyword may be true.
			Possible: ignoresCheckMode(task) != graph.Always,
			Message:  change.what + " even under --check, because check_mode is false for this task",
			At:       Location{Span: task.At, Label: task.Unit},
			Notes:    []string{"it runs " + task.Run.Where()},
			Help:     `keep check_mode: false for the tasks that only read, or add "when: not ansible_check_mode" to this one`,
			Resource: task.Type,
			Owners:   []*graph.Owner{task},
			Cause:    cause,
		}
		finding.meant(change.meant)
		Report(pass, finding)
	}
}

const onlyScratch = "it is a scratch file"

func forcedDeletes(task *graph.Owner, forced []*graph.Owner) (changes []forcedChange) {
	add := func(what string, when *graph.Condition, isScratch bool) {
		change := forcedChange{what: what, when: when}
		// Neither sign is enough where the keyword comes from a block that was written for other tasks.
		if isScratch && (task.HidesChange || hasOwnCheckMode(task)) {
			change.meant = onlyScratch
		} else if task.HidesChange && hasOwnCheckMode(task) {
			change.meant = hidesChange
		}
		changes = append(changes, change)
	}
	for _, claim := range task.Claims {
		if !isRemoval(claim) {
			continue
		}
		switch {
		case claim.Resource.Kind == "object" && !claim.Hidden:
			add(claim.Resource.Key+" runs", claim.When, false)
		case !claim.Resource.IsTemporary() && !isMadeUnderCheck(claim, forced):
			add(claim.Name()+" "+claim.Says, claim.When, churn.IsScratch(claim.Resource))
		}
	}
	isOnOwnFile := slices.ContainsFunc(task.Claims, func(claim *graph.Claim) bool {
		return claim.Resource.IsTemporary() || isMadeUnderCheck(claim, forced)
	})
	absent := graph.And(task.When, task.Args["state"].Value.WhenIs(graph.Absent))
	if absent != graph.Never && !slices.ContainsFunc(task.Claims, isRemoval) && !isOnOwnFile {
		add("state absent deletes", absent, len(task.Claims) > 0 && churn.IsScratch(task.Claims[0].Resource))
	}
	return changes
}

// forcedWrites returns one change at most, since a task's claims are aspects of one write. Here changed_when: false is
// no sign of intent: it is copied from probes along with check_mode, and only hides the write.
func forcedWrites(task *graph.Owner, forced []*graph.Owner) []forcedChange {
	impact := task.Impact()
	if impact.Kind != graph.PlainlyWrites {
		return nil
	}
	change := forcedChange{what: cmp.Or(impact.By, task.Type) + " makes a change", when: task.When}
	var written []graph.Resource
	for _, name := range impact.Paths {
		written = append(written, graph.Resource{Kind: graph.FileKind, Key: path.Clean(name)})
	}
	if len(written) == 0 && !impact.Elsewhere && len(task.Claims) > 0 {
		change.when = graph.Never
		for _, claim := range task.Claims {
			if !isRemoval(claim) {
				written, change.when = append(written, claim.Resource), graph.Or(change.when, claim.When)
			}
		}
	}
	if len(written) == 0 || impact.Elsewhere {
		return []forcedChange{change}
	}
	written = slices.DeleteFunc(written, func(r graph.Resource) bool { return isOwnFile(task, r, forced) })
	if len(written) == 0 {
		return nil
	}
	if i := slices.IndexFunc(task.Claims, func(c *graph.Claim) bool { return c.Resource == written[0] }); i >= 0 && impact.By == "" {
		change.what = task.Claims[i].Name() + " is changed"
	}
	if !slices.ContainsFunc(written, func(r graph.Resource) bool { return !churn.IsScratch(r) && r.Key != "/tmp" }) {
		change.meant = onlyScratch
	} else if seedsController(task) {
		change.meant = "it only makes what the controller lacks"
	}
	return []forcedChange{change}
}

// seedsController reports whether a task is forced by itself to make a folder or a missing file on the controller, as
// one is whose file a later copy reads under --check too.
func seedsController(task *graph.Owner) bool {
	return task.DelegatedToController && hasOwnCheckMode(task) &&
		(task.Args["state"].Value.Is("directory") || task.Args["creates"].Value.IsSet() || rehearsal.WithPaths(task.When) == graph.Never)
}

// isOwnFile reports whether a written path lasts only for the run: it is temporary, or is removed under --check too.
func isOwnFile(task *graph.Owner, written graph.Resource, forced []*graph.Owner) bool {
	return written.IsTemporary() || written.Kind == graph.FileKind && slices.ContainsFunc(forced, func(other *graph.Owner) bool {
		if line, _ := other.Args["cmd"].Value.Text(); strings.Contains(line, "mktemp") && graph.VariabilityOf(written.Key) > graph.Uncomputed {
			return other.Routine == task.Routine
		}
		return other.Routine == task.Routine && slices.ContainsFunc(other.Claims, func(removed *graph.Claim) bool {
			return isRemoval(removed) && removed.Purge == nil && removed.Resource.Kind == graph.FileKind &&
				strings.HasPrefix(written.Key+"/", removed.Resource.Key+"/")
		})
	})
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
