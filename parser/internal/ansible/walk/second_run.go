package walk

import (
	"maps"
	"path"
	"slices"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/parser/internal/jinja"
)

// A stat is a test of whether a path exists. Its answer depends on tasks that may come later.
type stat struct {
	symbol string
	file   graph.Resource
	when   *graph.Condition
	task   *graph.Owner
}

func (h *host) statResult(one instance, result string) jinja.Value {
	exists := graph.Symbol(graph.VariabilityOf(result), graph.StatExists, result)
	written := jinja.Text(one.owned.Path)
	file := graph.Resource{Kind: graph.FileKind, Scope: one.owned.Scope, Key: one.owned.Module.FileKey(written, one.owned.User)}
	h.stats = append(h.stats, stat{exists, file, one.site.when.In(one.owned.Owner.Setup), one.owned.Owner})
	value := jinja.NewUnknown(graph.VariabilityOf(result), "stat", result)
	value.Fields = jinja.DictOf("exists", jinja.FromCondition(graph.Truthy(exists)))
	return value
}

// settleConditions fills in what is known once a first run has succeeded: managed paths exist, settled tasks report no
// change, and required variables are set.
func (w *walker) settleConditions() {
	h := w.host
	// The user sets the required variables before the first run.
	required := maps.Clone(h.assumed)
	maps.DeleteFunc(required, func(symbol string, _ bool) bool { return graph.VariabilityOf(symbol) != graph.Input })
	h.decideStats()
	first, settle := graph.Given(required), graph.Given(h.assumed)
	for _, task := range h.tasks {
		task.Owner.FirstRun, task.Owner.When = first(task.Owner.When), settle(task.Owner.When)
		task.Owner.InAnySetup = settle(task.Owner.InAnySetup)
		for i, churn := range task.Owner.Churn {
			task.Owner.Churn[i].When = settle(churn.When)
		}
		for _, claim := range task.Owner.Claims {
			claim.FirstRun, claim.When = first(claim.When), settle(claim.When)
			if claim.Purge != nil {
				claim.Purge.Empty = settle(claim.Purge.Empty)
				claim.Purge.ListDrivesWrites = slices.ContainsFunc(task.listVariables, func(name string) bool { return h.loops[name] })
			}
		}
		if !task.Owner.Unmodelled {
			w.Tree.NoteUndecidable(task.Owner)
		}
	}
	for i, m := range h.Run.Misreadings {
		h.Run.Misreadings[i].FirstRun, h.Run.Misreadings[i].When = first(m.When), settle(m.When)
	}
	h.doubtFailedTasks()
}

func (h *host) decideStats() {
	if len(h.stats) == 0 {
		return
	}
	claims := map[graph.Resource][]*graph.Claim{}
	for _, s := range h.stats {
		claims[s.file] = nil
	}
	for _, task := range h.tasks {
		for _, claim := range task.Owner.Claims {
			if claim.Aspect != graph.Exists || claim.Resource.Kind != graph.FileKind || task.Owner.Handler {
				continue
			}
			// A file brings its folder with it.
			parent := claim.Resource
			parent.Key = path.Dir(parent.Key)
			for _, file := range []graph.Resource{claim.Resource, parent} {
				if list, isTested := claims[file]; isTested && (file == claim.Resource || !claim.Demand.Is(graph.Absent)) {
					claims[file] = append(list, claim)
				}
			}
		}
	}
	h.Run.Stats = map[string]*graph.Owner{}
	for _, s := range h.stats {
		if exists, known := s.answer(claims[s.file]); known {
			h.assumed[s.symbol] = exists
		} else {
			h.Run.Stats[s.symbol] = s.task
		}
	}
}

// answer tells whether the path exists when it is tested, given the tasks that create and remove it.
func (s stat) answer(claims []*graph.Claim) (exists, known bool) {
	var created, mayBeCreated, removed, removedRegardless bool
	for _, claim := range claims {
		switch when := claim.When.In(s.task.Setup); {
		case when == graph.Never:
		case claim.Demand.Is(graph.Absent):
			removed = removed || s.when.Implies(when.Assuming(s.symbol, true))
			removedRegardless = removedRegardless || when.Assuming(s.symbol, false) != graph.Never
		default:
			created, mayBeCreated = created || s.when.Implies(when.Assuming(s.symbol, false)), true
		}
	}
	return created, created && !removedRegardless || removed && !mayBeCreated
}
