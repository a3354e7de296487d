package feature

import (
	"slices"

	"github.com/driftvet/driftvet/graph"
)

// governed is the owners of a run that need one setting changed.
type governed struct {
	owners               []*graph.Owner
	onlyResets, onlyActs bool
}

func (x *Index) governedBy(run *graph.Run, setting graph.Setting) *governed {
	return x.runs.Get(run, func() map[graph.Setting]*governed {
		all, isOn := map[graph.Setting]*governed{}, map[graph.Span]bool{}
		for _, owner := range run.Owners {
			isOn[owner.At] = isOn[owner.At] || len(owner.Setup) == 0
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
			// A task that runs anyway is only called once more.
			g.onlyActs = !slices.ContainsFunc(g.owners, func(owner *graph.Owner) bool { return !isOn[owner.At] && keepsState(owner) })
			g.onlyResets = onlyResets(g.owners)
		}
		return all
	})[setting]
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
