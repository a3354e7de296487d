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
		if _, place, ok := strings.Cut(old.Resource.Key, " in /"); ok {
			holders = append(holders, holder{graph.Resource{Kind: graph.FileKind, Key: "/" + place}, graph.Content})
		}
		if user, ok := old.Owner.Args["user"].Value.Text(); ok && !old.Owner.Args["cron_file"].Value.IsSet() {
			holders = append(holders, holder{resource: graph.Resource{Kind: "user", Key: user}})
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

// stores gives, by kind, the start of the paths in which a module keeps its entries under a name of its own choice.
var stores = map[string]string{"apt_repository": "/etc/apt/sources.list", "apt_key": "/etc/apt/trusted.gpg"}

func mayBeStoredIn(file graph.Resource, old *graph.Claim) bool {
	store := stores[old.Resource.Kind]
	return store != "" && file.Kind == graph.FileKind && strings.HasPrefix(file.Key, store)
}
