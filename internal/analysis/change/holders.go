package change

import (
	"slices"
	"strings"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/internal/analysis/purge"
)

// A holder is a folder, a file, a list or an account that takes a resource with it when it goes or is replaced.
type holder struct {
	resource graph.Resource
	// whole is the aspect whose demand replaces all that it holds, if there is one.
	whole graph.Aspect
}

func (h holder) isClearedBy(next *graph.Claim) bool {
	return next.Removes() || next.Aspect == h.whole && next.Edit == nil
}

func holdersOf(old *graph.Claim) []holder {
	var holders []holder
	if old.Resource.Kind != graph.FileKind {
		for _, sibling := range old.Owner.Claims {
			if sibling.Edit != nil {
				holders = append(holders, holder{unscoped(sibling.Resource), sibling.Aspect})
			} else if sibling.Resource.Kind == graph.FileKind {
				holders = append(holders, holder{unscoped(sibling.Resource), graph.Content})
			}
		}
	}
	if place := old.Place; place != nil && place.Path != "" {
		holders = append(holders, holder{graph.Resource{Kind: graph.FileKind, Key: place.Path}, graph.Content})
	}
	if place := old.Place; place != nil && place.User != "" {
		holders = append(holders, holder{resource: graph.Resource{Kind: "user", Key: place.User}})
	}
	if old.Place != nil {
		for _, resource := range old.Place.Holders {
			holders = append(holders, holder{resource: resource})
		}
	}
	for _, inner := range append(slices.Clip(holders), holder{resource: unscoped(old.Resource)}) {
		for folder := range inner.resource.Parents() {
			holders = append(holders, holder{resource: folder})
		}
	}
	return holders
}

func mayPurge(claim, old *graph.Claim) bool {
	if claim.Purge.Deletes == nil {
		return claim.Resource.Kind == old.Resource.Kind
	}
	// An entry goes with the file that holds it.
	return slices.ContainsFunc(old.Owner.Claims, func(own *graph.Claim) bool {
		if own.Resource.Kind != graph.FileKind || old.Resource.Kind == graph.FileKind && own.Resource != old.Resource {
			return false
		}
		kind := "file"
		if old.Resource.Kind == graph.FileKind && old.Edit == nil {
			kind, _ = old.Demand.Text()
		}
		return strings.HasPrefix(own.Resource.Key, strings.TrimSuffix(claim.Resource.Key, "/")+"/") && purge.Deletes(claim, own.Resource.Key, kind) != graph.Never
	})
}

func mayBeStoredIn(file graph.Resource, old *graph.Claim) bool {
	return old.Place != nil && old.Place.PathPrefix != "" && file.Kind == graph.FileKind && strings.HasPrefix(file.Key, old.Place.PathPrefix)
}
