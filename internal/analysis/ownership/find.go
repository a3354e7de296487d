package ownership

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/agext/levenshtein"
	"github.com/bmatcuk/doublestar/v4"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/internal/base/printable"
)

const maxNear = 5

// Find returns the resources that a user means by a path, a folder, KIND:KEY or a glob over either spelling. A path
// that only a recursive claim or a purge reaches counts. A hidden resource is found by its exact name only. Where
// these find nothing, the query may be a Terraform address, an ARN or a bare name.
func (x *Index) Find(query string) ([]*Resource, error) {
	if file := strings.TrimPrefix(query, graph.FileKind+":"); graph.IsOnDrive(file) {
		query = graph.WindowsPath(file)
	}
	id := x.parse(query)
	exact, isGlob := x.exact(id), isGlob(query)
	var found []*Resource
	// A name such as "/srv/[old" may be meant as it stands.
	switch {
	case len(exact.claims) > 0 || !isGlob && len(x.fromAbove(exact)) > 0:
		found = append(found, exact)
	case isGlob && !doublestar.ValidatePattern(query):
		return nil, fmt.Errorf("%q is not a valid glob: a bracket or a brace is left open", query)
	}
	below := strings.TrimSuffix(id.key, "/") + "/"
	for _, r := range x.Resources() {
		switch {
		case r.Hidden || r.identity == id:
		case isGlob && r.matches(query),
			r.identity.kind == id.kind && (r.identity.key == id.key || r.Key == id.key),
			r.identity.kind == id.kind && strings.HasPrefix(r.identity.key, below):
			found = append(found, r)
		}
	}
	if len(found) == 0 {
		q := parseBlockQuery(query)
		found = slices.DeleteFunc(x.Resources(), func(r *Resource) bool { return !q.finds(r) })
	}
	return found, nil
}

// isGlob does not take the {{ name }} of an unknown part for alternatives.
func isGlob(query string) bool {
	return strings.ContainsAny(strings.ReplaceAll(query, "{{ ", ""), "*?[{")
}

// parse takes a query for a path unless it starts with a kind that the graph has.
func (x *Index) parse(query string) identity {
	kind, key, hasKind := strings.Cut(query, ":")
	if hasKind && kind != graph.FileKind {
		for id := range x.resources {
			if id.kind == kind {
				return identity{kind: kind, key: key}
			}
		}
	}
	return identity{kind: graph.FileKind, key: path.Clean(strings.TrimPrefix(query, graph.FileKind+":"))}
}

// exact returns the resource of one name, with the hidden claims.
func (x *Index) exact(id identity) *Resource {
	known := x.resources[id]
	if known != nil && x.secret[id] == nil {
		return known
	}
	r := &Resource{Kind: printable.Line(id.kind), Key: printable.Escape(graph.Readable(id.key)), Known: !strings.Contains(id.key, "{{"), identity: id}
	if r.claims = x.secret[id]; known != nil {
		r.claims, r.public = slices.Concat(known.claims, r.claims), known
	}
	return r
}

// Public returns the resource that Index.Of gives for this one's claims in the clear. That is itself, unless Find has
// added the hidden ones.
func (r *Resource) Public() *Resource { return cmp.Or(r.public, r) }

// matches lets a glob with no slash match the last part of a key, as in .gitignore.
func (r *Resource) matches(glob string) bool {
	kind, key := r.identity.kind, r.identity.key
	if !strings.Contains(glob, "/") {
		key = path.Base(key)
	}
	return doublestar.MatchUnvalidated(glob, key) || strings.Contains(glob, ":") && doublestar.MatchUnvalidated(glob, kind+":"+key)
}

// Near returns a few names that a query which found nothing may have meant, the likeliest first.
func (x *Index) Near(query string) []string {
	type candidate struct {
		name string
		rank int
	}
	query = strings.ToLower(query)
	word := path.Base(query[strings.IndexByte(query, ':')+1:])
	slips := min(max(1, len(word)/4), 3)
	var candidates []candidate
	for _, r := range x.resources {
		name, last := strings.ToLower(r.String()), strings.ToLower(path.Base(r.Key))
		distance := levenshtein.Distance(query, name, nil)
		switch {
		case r.Hidden:
		case distance <= slips+1 && distance < len(word):
			candidates = append(candidates, candidate{r.String(), distance})
		case levenshtein.Distance(word, last, nil) <= slips && len(word) > 2:
			candidates = append(candidates, candidate{r.String(), 1000 + distance})
		case strings.Contains(name, word) && len(word) > 2:
			candidates = append(candidates, candidate{r.String(), 2000 + distance})
		}
	}
	slices.SortFunc(candidates, func(a, b candidate) int { return cmp.Or(cmp.Compare(a.rank, b.rank), cmp.Compare(a.name, b.name)) })
	names := []string{}
	for _, c := range slices.Compact(candidates) {
		if len(names) < maxNear {
			names = append(names, c.name)
		}
	}
	return names
}

// Within reports whether some owner of a resource lies in, or is reached through, one of these files and folders.
func (x *Index) Within(r *Resource, paths []string) bool {
	covers := func(at graph.Span) bool {
		return at.File != nil && slices.ContainsFunc(paths, func(path string) bool {
			return path == "." || at.File.Path == path || strings.HasPrefix(at.File.Path, path+"/")
		})
	}
	owned := func(claim *graph.Claim) bool {
		return covers(claim.Owner.At) || slices.ContainsFunc(claim.Owner.Chain(), func(step *graph.Step) bool { return covers(step.At) })
	}
	return slices.ContainsFunc(r.claims, owned) || slices.ContainsFunc(x.fromAbove(r), func(one reached) bool { return owned(one.Claim) })
}

// HiddenTasks counts the tasks that manage a hidden resource, which only an exact name finds.
func (x *Index) HiddenTasks() int {
	tasks := map[place]bool{}
	for id, r := range x.resources {
		if r.Hidden {
			tasks[id.place] = true
		}
	}
	return len(tasks)
}

// IsBroad reports whether a query is a glob or a folder with something below it, and so could miss hidden resources.
func (x *Index) IsBroad(query string) bool {
	id := x.parse(query)
	below := strings.TrimSuffix(id.key, "/") + "/"
	for other := range x.resources {
		if other.kind == id.kind && strings.HasPrefix(other.key, below) {
			return true
		}
	}
	return isGlob(query)
}
