package feature

import (
	"slices"

	"github.com/driftvet/driftvet/graph"
)

// governed is the owners of a run that need one setting changed.
type governed struct {
	owners     []*graph.Owner
	onlyResets bool
	// keepers are those that keep up a state.
	keepers []*graph.Owner
}

func (x *Index) governedBy(run *graph.Run, setting graph.Setting) *governed {
	return x.runs.Get(run, func() map[graph.Setting]*governed {
		all := map[graph.Setting]*governed{}
		for _, owner := range run.Owners {
			for _, change := range owner.Setup {
				if all[change.Setting] == nil {
					all[change.Setting] = &governed{}
				}
				if !owner.InOthersSetup {
					all[change.Setting].owners = append(all[change.Setting].owners, owner)
				}
			}
		}
		for _, g := range all {
			g.keepers = slices.DeleteFunc(slices.Clone(g.owners), func(owner *graph.Owner) bool { return !keepsState(owner) })
			g.onlyResets = onlyResets(g.owners)
		}
		return all
	})[setting]
}

// onlyActs reports whether a setting brings no state of its own. A task that the playbook also runs without it, on any
// host, is only called once more.
func (x *Index) onlyActs(g *graph.Graph, run *graph.Run, setting graph.Setting) bool {
	setups := x.setups.Get(run.Entry, func() map[graph.Span][]graph.Setup { return setupsOfTasks(g, run.Entry) })
	return !slices.ContainsFunc(x.governedBy(run, setting).keepers, func(owner *graph.Owner) bool {
		return !slices.ContainsFunc(setups[owner.At], func(setup graph.Setup) bool { return !setup.Has(setting) })
	})
}

// setupsOfTasks returns the setups in which a playbook runs each task, up to the first that is empty.
func setupsOfTasks(g *graph.Graph, entry string) map[graph.Span][]graph.Setup {
	setups := map[graph.Span][]graph.Setup{}
	for _, run := range g.Runs {
		if run.Entry != entry {
			continue
		}
		for _, owner := range run.Owners {
			if !slices.ContainsFunc(setups[owner.At], func(seen graph.Setup) bool { return len(seen) == 0 || slices.Equal(seen, owner.Setup) }) {
				setups[owner.At] = append(setups[owner.At], owner.Setup)
			}
		}
	}
	return setups
}

// onlyResets reports whether some owners remove or stop something, and make nothing but what they remove.
func onlyResets(owners []*graph.Owner) bool {
	removed, made, takesAway := map[graph.Resource]bool{}, []*graph.Claim{}, false
	for _, owner := range owners {
		if owner.Handler {
			continue
		}
		isUndoing := slices.ContainsFunc(owner.Claims, undoes)
		for _, claim := range owner.Claims {
			switch {
			case claim.Removes() || claim.Purge != nil:
				removed[claim.Resource] = true
			case !isUndoing && claim.Aspect != graph.Running && !claim.Resource.IsTemporary():
				made = append(made, claim)
			}
		}
		takesAway = takesAway || isUndoing
	}
	return takesAway && !slices.ContainsFunc(made, func(claim *graph.Claim) bool {
		for folder := range claim.Resource.Parents() {
			if removed[folder] {
				return false
			}
		}
		return !removed[claim.Resource]
	})
}

func undoes(claim *graph.Claim) bool {
	switch {
	case claim.Removes() || claim.Purge != nil || claim.Owner.Args["state"].Value.Is(graph.Absent):
		return true
	case claim.Aspect == graph.Content:
		return claim.Edit == nil && claim.Demand.Is("")
	}
	return claim.Aspect == graph.Running && claim.Demand.Is("stopped") || claim.Resource.Kind == "service" && claim.Demand.Is("false")
}

// keepsState reports whether an owner does more than upgrade, restart, clean up or run a command.
func keepsState(owner *graph.Owner) bool {
	isUpgrade := slices.ContainsFunc(owner.Claims, func(claim *graph.Claim) bool {
		return claim.Aspect == graph.Version && claim.Demand.Is(graph.Latest)
	})
	isAction := slices.ContainsFunc(owner.Churn, func(reason graph.Churn) bool {
		return reason.Kind == graph.RepeatedAction || reason.Kind == graph.Touch
	})
	return !isUpgrade && !isAction && !owner.Handler && slices.ContainsFunc(owner.Claims, func(claim *graph.Claim) bool {
		return claim.Aspect != graph.Running && !claim.Removes() && !claim.Resource.IsTemporary()
	})
}
