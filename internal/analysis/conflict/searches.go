package conflict

import (
	"path"
	"slices"
	"strings"

	"github.com/driftvet/driftvet/graph"
)

func unscoped(claim *graph.Claim) graph.Resource {
	object := claim.Object()
	return graph.Resource{Kind: object.Kind, Key: object.Key}
}

func gradeIf(holds bool) Grade {
	if holds {
		return Certain
	}
	return None
}

func withinRun(run *graph.Run) search {
	ceiling := Certain
	if run.Fragment {
		ceiling = Likely // nothing tells how it is run
	}
	return search{claims: Standing(run), key: (*graph.Claim).Object, ceiling: ceiling, within: run}
}

// acrossScopes finds what conflicts within a root module if two accounts, regions or clusters turn out to be one.
func acrossScopes(run *graph.Run) search {
	claims, first, hasSeveral := objectClaims(nil, run), map[graph.Resource]string{}, map[graph.Resource]bool{}
	for _, claim := range claims {
		if scope, isSeen := first[unscoped(claim)]; !isSeen {
			first[unscoped(claim)] = claim.Object().Scope
		} else if scope != claim.Object().Scope {
			hasSeveral[unscoped(claim)] = true
		}
	}
	claims = slices.DeleteFunc(claims, func(claim *graph.Claim) bool { return !hasSeveral[unscoped(claim)] })
	return amongResources(claims, unscoped, Possible, func(a, b *graph.Claim) bool {
		return graph.Compare(graph.Text(a.Object().Scope), graph.Text(b.Object().Scope)) == graph.Undecided
	})
}

// acrossRoots finds the conflicts on objects whose name and scope are known in full. They are only likely, since
// nothing in the repository proves that both roots are applied.
func acrossRoots(runs []*graph.Run) search {
	var claims []*graph.Claim
	for _, run := range appliedRoots(runs) {
		if !run.Hypothetical {
			claims = objectClaims(claims, run)
		}
	}
	claims = slices.DeleteFunc(claims, func(claim *graph.Claim) bool { return !graph.Known(claim.Object().Key + placed(claim).Scope) })
	named := environments{}
	for _, claim := range claims {
		named.add(claim)
	}
	found := amongResources(claims, placed, Likely, func(a, b *graph.Claim) bool {
		return a.Owner.Run.Entry != b.Owner.Run.Entry || named.standSideBySide(a.Owner.Run, b.Owner.Run)
	})
	found.spansStates = true
	return found
}

// amongResources holds each claim against the whole demands, which therefore come first.
func amongResources(claims []*graph.Claim, key func(*graph.Claim) graph.Resource, ceiling Grade, meet func(a, b *graph.Claim) bool) search {
	isEdit := func(claim *graph.Claim) bool { return claim.Edit != nil }
	wholes := slices.DeleteFunc(slices.Clone(claims), isEdit)
	return search{
		claims: append(wholes, slices.DeleteFunc(claims, func(claim *graph.Claim) bool { return !isEdit(claim) })...),
		key:    key, ceiling: ceiling, isUnordered: true,
		sameObject: func(later, earlier *graph.Claim) Grade { return gradeIf(!isEdit(earlier) && meet(later, earlier)) },
	}
}

// objectClaims appends a run's claims on what a provider manages elsewhere.
func objectClaims(claims []*graph.Claim, run *graph.Run) []*graph.Claim {
	for claim := range run.Claims() {
		if claim.Resource.Kind != graph.FileKind {
			claims = append(claims, claim)
		}
	}
	return claims
}

// appliedRoots leaves out excluded units, and the bare defaults of a root that has variable files of its own.
func appliedRoots(runs []*graph.Run) []*graph.Run {
	hasVarFiles := map[string]bool{}
	for _, run := range runs {
		if len(run.VarFiles) > 0 && !run.Hypothetical {
			hasVarFiles[run.Entry] = true
		}
	}
	return slices.DeleteFunc(slices.Clone(runs), func(run *graph.Run) bool {
		return run.Tool != graph.Terraform || run.Fragment || run.Excluded || len(run.VarFiles) == 0 && hasVarFiles[run.Entry]
	})
}

// acrossTools finds the tasks that demand something else of an object than a Terraform resource does.
func acrossTools(runs []*graph.Run) search {
	var resources []*graph.Claim
	managed := map[graph.Resource]bool{} // with the folders above each file
	for _, run := range appliedRoots(runs) {
		for claim := range run.Claims() {
			if key := sharedKey(claim); key.Key != "" {
				resources, managed[key] = append(resources, claim), true
				for folder := range key.Parents() {
					managed[folder] = true
				}
			}
		}
	}
	tasks, touched := taskClaimsOn(runs, managed), map[graph.Resource]bool{}
	for _, claim := range tasks {
		touched[sharedKey(claim)] = true
	}
	resources = slices.DeleteFunc(resources, func(claim *graph.Claim) bool {
		return claim.Resource.Kind != graph.FileKind && !touched[sharedKey(claim)]
	})
	return search{claims: append(resources, tasks...), key: sharedKey, ceiling: Certain, isUnordered: true, sameObject: sharedPlace}
}

// sharedKey returns the resource as both tools spell it. Its Key is empty where the other tool cannot mean it.
func sharedKey(claim *graph.Claim) graph.Resource {
	key := graph.Resource{Kind: claim.Resource.Kind, Key: claim.Resource.Key}
	isFile := key.Kind == graph.FileKind
	if isFile && claim.Resource.Scope != graph.Controller || !graph.Known(key.Key) {
		return graph.Resource{}
	}
	if isFile && !path.IsAbs(key.Key) {
		// A local connection starts in the playbook's folder.
		playbook := claim.Owner.Innermost(graph.PlaybookStep)
		if playbook == nil || strings.HasPrefix(key.Key, "~") {
			return graph.Resource{}
		}
		key.Key = path.Join(graph.ProjectDir, path.Dir(playbook.Name), key.Key)
	}
	return key
}

// taskClaimsOn returns the tasks' claims on some resources, without the removals and stops that a run takes back.
func taskClaimsOn(runs []*graph.Run, resources map[graph.Resource]bool) (all []*graph.Claim) {
	type demand struct {
		resource graph.Resource
		aspect   graph.Aspect
	}
	for _, run := range runs {
		if len(resources) == 0 || run.Tool != graph.Ansible || run.Fragment {
			continue
		}
		start, last := len(all), map[demand]*graph.Claim{}
		for _, claim := range slices.Backward(Standing(run)) {
			key := demand{claim.Resource, claim.Aspect}
			if later := last[key]; resources[sharedKey(claim)] && (later == nil || !isDeliberate(claim, later) || !claim.When.Implies(later.When)) {
				all, last[key] = append(all, claim), claim
			}
		}
		slices.Reverse(all[start:])
	}
	return all
}

// sharedPlace tells how surely a task and a resource act in one place. What only one side states, the other is taken to share.
func sharedPlace(task, resource *graph.Claim) Grade {
	a, b := task.Resource.Scope, resource.Resource.Scope
	switch {
	case task.Owner.Run.Tool == resource.Owner.Run.Tool:
		return None
	case a == graph.Worldwide || b == graph.Worldwide || a == graph.Controller || b == graph.Controller:
		return gradeIf(a == b)
	}
	grade := Likely
	for own := range strings.SplitSeq(a, ",") {
		name, _, _ := strings.Cut(own, "=")
		for other := range strings.SplitSeq(b, ",") {
			if !strings.HasPrefix(other, name+"=") {
				continue
			}
			switch graph.Compare(graph.Text(own), graph.Text(other)) {
			case graph.Different:
				return None
			case graph.Undecided:
				grade = Possible
			case graph.Same:
			}
		}
	}
	return grade
}

// Applied returns the runs of both tools that somebody may make for real.
func Applied(runs []*graph.Run) []*graph.Run {
	playbooks := slices.DeleteFunc(slices.Clone(runs), func(run *graph.Run) bool { return run.Tool != graph.Ansible || run.Fragment })
	return slices.DeleteFunc(append(appliedRoots(runs), playbooks...), func(run *graph.Run) bool { return run.Hypothetical })
}

// AreApart reports whether a resource's claim and another on a namesake of its object are surely in different places.
func AreApart(resource, other *graph.Claim) bool {
	if other.Owner.Run.Tool == graph.Ansible {
		return sharedKey(resource) == sharedKey(other) && sharedPlace(other, resource) == None
	}
	return unscoped(resource) == unscoped(other) && graph.Compare(graph.Text(placed(resource).Scope), graph.Text(placed(other).Scope)) == graph.Different
}
