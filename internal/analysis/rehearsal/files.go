package rehearsal

import (
	"slices"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/internal/analysis/order"
)

// A maker is the first task of a run that makes a path.
type maker struct {
	owner *graph.Owner
	when  *graph.Condition
	// isReal tells that it, or a later maker, acts under --check too.
	isReal bool
}

// missedFiles finds the tasks that need a path which, on a new host, only a real run has made by then.
func missedFiles(run *graph.Run, add func(*graph.Owner, Reader)) {
	if !slices.ContainsFunc(run.Owners, func(task *graph.Owner) bool { return len(pathsNeeded(task)) > 0 }) {
		return
	}
	makers := map[graph.Resource]maker{}
	for _, task := range run.Owners {
		if task.InOthersSetup {
			continue
		}
		for _, need := range pathsNeeded(task) {
			m, isMade := makers[need.Resource]
			if !isMade || m.isReal || m.owner.At == task.At || !isNew(need) {
				continue
			}
			// What the task's condition observes may be this very path.
			when, made := underCheck(graph.And(task.FirstRun, need.When)).In(task.Setup), m.when.In(task.Setup)
			if !when.Excludes(made) && when.Beyond(made).Variability() <= graph.Input {
				add(m.owner, Reader{At: task.At, Owner: task, Misses: &need, Harm: FailsOnNewHost})
			}
		}
		for path, when := range pathsMade(task) {
			m, isMade := makers[path]
			if !isMade {
				m = maker{owner: task, when: when}
			}
			m.isReal = m.isReal || task.CheckMode.IsSet()
			makers[path] = m
		}
	}
}

// isNew reports whether a host comes without a path. One named while running, as after a release, is no part of a system.
func isNew(path graph.Thing) bool {
	return order.IsMissingAtFirst(path) || graph.VariabilityOf(path.Resource.Key) > graph.Input && !path.Resource.IsTemporary()
}

func pathsNeeded(task *graph.Owner) []graph.Thing {
	if task.Footing == nil || task.MayFail || task.Handler {
		return nil
	}
	var needs []graph.Thing
	for _, need := range task.Footing.Needs {
		if need.Resource.Kind == graph.FileKind && !need.OnlyToWrite {
			needs = append(needs, need)
		}
	}
	return needs
}

// pathsMade leaves out what a task needs itself, as one does that only sets a mode.
func pathsMade(task *graph.Owner) func(func(graph.Resource, *graph.Condition) bool) {
	return func(yield func(graph.Resource, *graph.Condition) bool) {
		for _, claim := range task.Claims {
			if claim.Aspect != graph.Exists || claim.Resource.Kind != graph.FileKind || claim.Demand.Is(graph.Absent) || claim.FirstRun == graph.Never {
				continue
			}
			isNeeded := task.Footing != nil && slices.ContainsFunc(task.Footing.Needs, func(need graph.Thing) bool { return need.Resource == claim.Resource })
			if !isNeeded && !yield(claim.Resource, claim.FirstRun) {
				return
			}
		}
		if task.Footing != nil && task.Footing.Creates.Key != "" {
			yield(task.Footing.Creates, task.FirstRun)
		}
	}
}
