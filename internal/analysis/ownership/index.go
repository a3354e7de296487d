// Package ownership answers who manages a resource, merging what all runs say of it.
//
// Every string in an answer is one printable line that holds no secret. The runs and spans are the graph's own.
package ownership

import (
	"cmp"
	"maps"
	"slices"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/internal/base/printable"
	"github.com/driftvet/driftvet/internal/base/secret"
)

// An Index finds resources and their owners in one graph. It is for one goroutine at a time.
type Index struct {
	graph     *graph.Graph
	resources map[identity]*Resource
	// secret holds the hidden claims by their true resource, for those who already know its name.
	secret     map[identity][]*graph.Claim
	conditions *conditions
}

// A Resource is one name, on whichever hosts or in whichever accounts it is managed.
type Resource struct {
	Kind, Key string
	// Known is false if a part of the key is unknown, as in "{{ dir }}/app.conf".
	Known bool
	// Hidden marks what one task manages under names that a secret spells. Its key is "(hidden)".
	Hidden bool

	identity identity
	public   *Resource
	claims   []*graph.Claim
	// reaching holds those of the claims that extend below a folder.
	reaching []*graph.Claim
}

// identity keeps apart the keys that only look alike, by the place that spells them.
type identity struct {
	kind, key string
	place     place
}

// A place is equal for the instances of one task or block.
type place struct {
	path   string
	offset int
}

func placeOf(at graph.Span) place {
	if at.File == nil {
		return place{}
	}
	return place{at.File.Path, at.Start}
}

func (p place) compare(other place) int {
	return cmp.Or(cmp.Compare(p.path, other.path), cmp.Compare(p.offset, other.offset))
}

// String returns the resource as users write it: "/etc/hosts" or "package:nginx".
func (r *Resource) String() string {
	if r.Hidden {
		return r.Kind + ":" + r.Key
	}
	return graph.Resource{Kind: r.Kind, Key: r.Key}.String()
}

// New indexes a graph.
func New(g *graph.Graph) *Index {
	x := &Index{
		graph: g, resources: map[identity]*Resource{}, secret: map[identity][]*graph.Claim{}, conditions: newConditions(g),
	}
	for _, run := range g.Runs {
		for _, owner := range run.Owners {
			for _, claim := range owner.Claims {
				if madeWhen(claim) != graph.Never {
					x.add(claim)
				}
			}
		}
	}
	return x
}

// madeWhen falls back on the first run, since a task that acts only once still owns what it made.
func madeWhen(claim *graph.Claim) *graph.Condition {
	if claim.When == graph.Never {
		return claim.FirstRun
	}
	return claim.When
}

func (x *Index) add(claim *graph.Claim) {
	id := identityOf(claim)
	r := x.resources[id]
	if r == nil {
		r = &Resource{Kind: printable.Line(id.kind), Key: printable.Escape(graph.Readable(id.key)), Hidden: claim.Hidden, identity: id}
		r.Known = !r.Hidden && graph.Known(claim.Resource.Key)
		x.resources[id] = r
	}
	r.claims = append(r.claims, claim)
	if claim.Subtree || claim.Purge != nil && claim.Purge.Deletes != nil {
		r.reaching = append(r.reaching, claim)
	}
	if r.Hidden {
		id = identity{kind: id.kind, key: graph.Display(claim.Resource.Key)}
		x.secret[id] = append(x.secret[id], claim)
	}
}

func identityOf(claim *graph.Claim) identity {
	id := identity{kind: claim.Resource.Kind, key: graph.Display(claim.Resource.Key)}
	switch {
	case claim.Hidden:
		id.key, id.place = secret.Mask, placeOf(claim.Owner.At)
	case isAnonymous(claim.Resource.Key):
		id.place = placeOf(claim.Owner.At)
	}
	return id
}

// isAnonymous reports whether a key's spelling says nothing about what it names, as with "{{ item.path }}".
func isAnonymous(key string) bool {
	return !graph.Known(key) && (graph.VariabilityOf(key) > graph.Input || graph.ReplaceSymbols(key, "") == "")
}

// Resources returns every resource, by kind and key.
func (x *Index) Resources() []*Resource {
	return slices.SortedFunc(maps.Values(x.resources), compareResources)
}

// AreAll reports whether a list of different resources leaves none out.
func (x *Index) AreAll(resources []*Resource) bool {
	missing := len(x.resources)
	for _, r := range resources {
		if x.resources[r.identity] != nil {
			missing--
		}
	}
	return missing <= 0
}

func compareResources(a, b *Resource) int {
	return cmp.Or(cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.Key, b.Key), a.identity.place.compare(b.identity.place))
}

// Of returns the resource that a claim of the graph is on, or nil if the claim is never made.
func (x *Index) Of(claim *graph.Claim) *Resource {
	if madeWhen(claim) == graph.Never {
		return nil
	}
	return x.resources[identityOf(claim)]
}

// An Ownership is one owner of one resource.
type Ownership struct {
	Resource *Resource
	Owner    Owner
}

// At returns what the task or block around a byte offset of a file manages, by resource. The Resource of each result
// leads to the other owners.
func (x *Index) At(path string, offset int) []Ownership {
	claims := map[*Resource][]reached{}
	for _, run := range x.graph.Runs {
		for _, owner := range run.Owners {
			if !holds(owner.Body, path, offset) && !holds(owner.At, path, offset) {
				continue
			}
			for _, claim := range owner.Claims {
				if r := x.Of(claim); r != nil {
					claims[r] = append(claims[r], reached{Claim: claim, when: madeWhen(claim), reach: Direct})
				}
			}
		}
	}
	var found []Ownership
	for _, r := range slices.SortedFunc(maps.Keys(claims), compareResources) {
		for _, owner := range x.merge(claims[r]) {
			found = append(found, Ownership{r, owner})
		}
	}
	return found
}

func holds(span graph.Span, path string, offset int) bool {
	return span.Start <= offset && offset <= span.End && span.File != nil && span.File.Path == path
}
