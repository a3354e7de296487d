package ownership

import (
	"slices"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/internal/analysis/purge"
)

// fromAbove returns the recursive claims and the purges that get at a path from a folder above it.
func (x *Index) fromAbove(r *Resource) []reached {
	if r.identity.kind != graph.FileKind || r.Hidden {
		return nil
	}
	key := r.identity.key
	if len(r.claims) > 0 {
		key = r.claims[0].Resource.Key // with its symbols
	}
	var found []reached
	for above := range (graph.Resource{Kind: graph.FileKind, Key: key}).Parents() {
		folder := x.resources[identity{kind: graph.FileKind, key: graph.Display(above.Key)}]
		if folder == nil {
			continue
		}
		for _, claim := range folder.reaching {
			if claim.Resource.Key != above.Key || !r.isIn(claim.Resource.Scope) {
				continue
			}
			one := reached{claim, madeWhen(claim), Recursive, folder}
			if claim.Purge != nil {
				one.reach, one.when = Purge, graph.And(one.when, purge.Deletes(claim, key, r.entryKind()))
			}
			if one.when != graph.Never {
				found = append(found, one)
			}
		}
	}
	return found
}

// isIn reports whether the resource is managed in a scope. One that nothing names may be anywhere.
func (r *Resource) isIn(scope string) bool {
	return len(r.claims) == 0 || slices.ContainsFunc(r.claims, func(claim *graph.Claim) bool { return claim.Resource.Scope == scope })
}

// entryKind returns what a listing would take the path for.
func (r *Resource) entryKind() string {
	for _, claim := range r.claims {
		if kind, _ := claim.Demand.Text(); claim.Aspect == graph.Exists && (kind == "directory" || kind == "link") {
			return kind
		}
	}
	return "file"
}
