package fate

import (
	"cmp"
	"maps"
	"path"
	"slices"

	"github.com/driftvet/driftvet/graph"
)

// A folder is the runs of one root module.
type folder []*graph.Run

// pairRoots returns the runs that a change may bear on, each with its other self.
func pairRoots(now *graph.Graph, then *graph.Revision) (roots []*Root) {
	olds, news := foldersOnlyIn(then.Graph, now), foldersOnlyIn(now, then.Graph)
	calledThen, calledNow := calledBy(olds), calledBy(news)
	take := func(old, current folder) {
		roots = append(roots, pairRuns(old, current)...)
	}
	olds, news = pairFolders(olds, news, func(f folder) string { return f[0].Entry }, take)
	olds, news = pairFolders(olds, news, func(f folder) string { return stateOf(f[0]) }, take)
	// A module that gains its first caller or loses its last was never applied by itself.
	olds = slices.DeleteFunc(olds, func(f folder) bool { return f[0].Backend == nil && calledNow[f[0].Entry] })
	news = slices.DeleteFunc(news, func(f folder) bool { return f[0].Backend == nil && calledThen[f[0].Entry] })
	olds, news = pairBest(olds, news, folderLikeness(), take)
	for _, f := range olds {
		take(f, nil)
	}
	for _, f := range news {
		take(nil, f)
	}
	roots = slices.DeleteFunc(roots, func(r *Root) bool { return r.isUntouched(then.Changed) })
	slices.SortStableFunc(roots, func(a, b *Root) int {
		return cmp.Or(cmp.Compare(a.Run().Entry, b.Run().Entry), cmp.Compare(a.Run().Target, b.Run().Target))
	})
	return roots
}

// foldersOnlyIn leaves out the runs that two graphs share.
func foldersOnlyIn(g, other *graph.Graph) (folders []folder) {
	isShared := map[*graph.Run]bool{}
	for _, run := range other.Runs {
		isShared[run] = true
	}
	for _, run := range g.Runs {
		switch last := len(folders) - 1; {
		case run.Replay == nil || run.Hypothetical || isShared[run]:
		case last >= 0 && folders[last][0].Entry == run.Entry:
			folders[last] = append(folders[last], run)
		default:
			folders = append(folders, folder{run})
		}
	}
	return folders
}

// calledBy returns the folders of the modules that some roots lead to.
func calledBy(folders []folder) map[string]bool {
	files := map[*graph.File]bool{}
	for _, f := range folders {
		for _, owner := range f[0].Owners {
			files[owner.At.File] = true
			for step := owner.Via; step != nil && step.At.File != nil; step = step.Parent {
				files[step.At.File] = true
			}
		}
	}
	called := map[string]bool{}
	for file := range files {
		called[path.Dir(file.Path)] = true
	}
	return called
}

func stateOf(run *graph.Run) string {
	if run.Backend == nil {
		return ""
	}
	return run.Backend.State
}

// pairFolders takes the folders that have the same key, and returns the rest.
func pairFolders(olds, news []folder, keyOf func(folder) string, take func(old, current folder)) (_, _ []folder) {
	waiting := map[string]int{}
	for i, old := range olds {
		waiting[keyOf(old)] = i
	}
	news = slices.DeleteFunc(news, func(current folder) bool {
		i, ok := waiting[keyOf(current)]
		if ok = ok && keyOf(current) != "" && olds[i] != nil; ok {
			take(olds[i], current)
			olds[i] = nil
		}
		return ok
	})
	return slices.DeleteFunc(olds, func(f folder) bool { return f == nil }), news
}

// pairBest takes the pairs whose score is above zero, the best first, and returns the rest.
func pairBest[T any](olds, news []T, score func(old, current T) float64, take func(old, current T)) (oldsLeft, newsLeft []T) {
	type pair struct {
		old, current int
		score        float64
	}
	var pairs []pair
	for i, old := range olds {
		for j, current := range news {
			if s := score(old, current); s > 0 {
				pairs = append(pairs, pair{i, j, s})
			}
		}
	}
	slices.SortStableFunc(pairs, func(a, b pair) int { return cmp.Compare(b.score, a.score) })
	isOldTaken, isNewTaken := make([]bool, len(olds)), make([]bool, len(news))
	for _, p := range pairs {
		if !isOldTaken[p.old] && !isNewTaken[p.current] {
			isOldTaken[p.old], isNewTaken[p.current] = true, true
			take(olds[p.old], news[p.current])
		}
	}
	return untaken(olds, isOldTaken), untaken(news, isNewTaken)
}

func untaken[T any](all []T, isTaken []bool) (left []T) {
	for i, one := range all {
		if !isTaken[i] {
			left = append(left, one)
		}
	}
	return left
}

// A sketch holds what an owner's code says and what it names, without the symbols, which tell where the root lies.
type sketch struct{ arguments, name string }

func sketchesOf(run *graph.Run) map[string]sketch {
	sketches := map[string]sketch{}
	for _, owner := range run.Replay.Owners() {
		var s sketch
		for _, name := range slices.Sorted(maps.Keys(owner.Args)) {
			s.arguments += name + "=" + graph.ReplaceSymbols(spell(owner.Args[name].Value, false), "?")
		}
		if len(owner.Claims) > 0 && owner.Claims[0].Resource.Kind != graph.FileKind {
			s.name = graph.ReplaceSymbols(owner.Claims[0].Resource.Key, "?")
		}
		sketches[owner.Name] = s
	}
	return sketches
}

// overlap returns the share of owners that two runs have alike, and whether one of them names another object.
func overlap(old, current map[string]sketch) (share float64, namesDiffer bool) {
	for address, then := range old {
		if now, ok := current[address]; ok && now.arguments == then.arguments {
			share++
		} else if ok {
			share, namesDiffer = share+0.4, namesDiffer || now.name != then.name
		}
	}
	return share / float64(max(1, len(old), len(current))), namesDiffer
}

// folderLikeness scores a root that has gone and one that is new. A copy for another environment names other objects.
func folderLikeness() func(old, current folder) float64 {
	known := map[*graph.Run]map[string]sketch{}
	sketches := func(f folder) map[string]sketch {
		run := f[len(f)-1] // one with variable files knows more
		if known[run] == nil {
			known[run] = sketchesOf(run)
		}
		return known[run]
	}
	return func(old, current folder) float64 {
		share, namesDiffer := overlap(sketches(old), sketches(current))
		if namesDiffer || share < 0.7 {
			return 0
		}
		if path.Base(old[0].Entry) == path.Base(current[0].Entry) {
			share += 0.01
		}
		return share
	}
}

// pairRuns pairs the runs of one root by their variable files, or by their values where a file was renamed.
func pairRuns(olds, news folder) (roots []*Root) {
	if slices.EqualFunc(olds, news, func(a, b *graph.Run) bool { return a.Target == b.Target }) {
		for i := range olds {
			roots = append(roots, &Root{Then: olds[i], Now: news[i]})
		}
		return roots
	}
	sketches := map[*graph.Run]map[string]sketch{}
	for _, run := range slices.Concat(olds, news) {
		if olds != nil && news != nil {
			sketches[run] = sketchesOf(run)
		}
	}
	oldsLeft, newsLeft := pairBest(olds, news, func(old, current *graph.Run) float64 {
		share, namesDiffer := overlap(sketches[old], sketches[current])
		switch {
		case old.Target == current.Target && old.Target != "":
			return 3
		case old.Target == current.Target:
			return share + 0.01
		case namesDiffer || share < 0.7:
			return 0
		}
		return share
	}, func(old, current *graph.Run) { roots = append(roots, &Root{Then: old, Now: current}) })
	// Beside runs with variable files, the one without is seldom applied.
	for _, run := range oldsLeft {
		if run.Target != "" || len(olds) == 1 {
			roots = append(roots, &Root{Then: run})
		}
	}
	for _, run := range newsLeft {
		if run.Target != "" || len(news) == 1 {
			roots = append(roots, &Root{Now: run})
		}
	}
	return roots
}

// isUntouched reports whether a run was evaluated again for nothing, as a Terragrunt unit may be.
func (r *Root) isUntouched(changed map[string]bool) bool {
	if r.Then == nil || r.Now == nil || r.Then.Entry != r.Now.Entry {
		return false
	}
	for name := range changed {
		if r.Then.Replay.Reads(name) || r.Now.Replay.Reads(name) {
			return false
		}
	}
	// Another root's outputs may still have changed.
	return slices.EqualFunc(r.Then.Owners, r.Now.Owners, func(a, b *graph.Owner) bool {
		return a.Name == b.Name && a.When.ID() == b.When.ID() &&
			maps.EqualFunc(a.Args, b.Args, func(a, b graph.Arg) bool { return graph.Compare(a.Value, b.Value) == graph.Same })
	})
}

func (r *Root) brokenFile(now *graph.Graph, then *graph.Revision) graph.Span {
	for _, problem := range slices.Concat(now.Problems, then.Problems) {
		if file := problem.At.File; file != nil && then.Changed[file.Path] &&
			(r.Now != nil && r.Now.Replay.Reads(file.Path) || r.Then != nil && r.Then.Replay.Reads(file.Path)) {
			return problem.At
		}
	}
	return graph.Span{}
}

// stateMoves takes another kind of backend for a migration, and a local state to go along with its folder.
func (r *Root) stateMoves() bool {
	if r.Then == nil || r.Now == nil || r.Then.Backend == nil || r.Now.Backend == nil || r.Then.Backend.Type != r.Now.Backend.Type ||
		r.Now.Backend.Type == "local" && (r.Then.Entry != r.Now.Entry || stateOf(r.Then) != "" && stateOf(r.Then) == stateOf(r.Now)) {
		return false
	}
	return len(r.StateArguments()) > 0
}

// StateArguments returns the arguments of the backend that now choose another state.
func (r *Root) StateArguments() (names []string) {
	for _, name := range slices.Sorted(maps.Keys(r.New.State)) {
		if old := r.Old.State[name]; old.IsSet() && graph.Compare(old, r.New.State[name]) == graph.Different {
			names = append(names, name)
		}
	}
	return names
}
