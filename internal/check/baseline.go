package check

import (
	"io/fs"
	"path"
	"slices"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/internal/baseline"
)

// stale returns the baseline's entries that accept more than there is.
func (r *Result) stale() []baseline.Key {
	if len(r.judge.Baseline) == 0 {
		return nil
	}
	now := baseline.Of(r.found, r.judge.Load.Root)
	return slices.DeleteFunc(r.judge.Baseline.Keys(), func(key baseline.Key) bool {
		return now[key] >= r.judge.Baseline[key] || !r.speaksFor(key)
	})
}

// Accept moves the findings into the baseline, and returns that without its stale entries. Entries about what this
// check did not look at stay as they are.
func (r *Result) Accept() baseline.Baseline {
	j := r.judge
	all := baseline.Of(r.found, j.Load.Root)
	next := baseline.Of(slices.DeleteFunc(slices.Clone(r.found), j.isElsewhere), j.Load.Root)
	for key, count := range j.Baseline {
		if r.speaksFor(key) {
			count = min(count, all[key])
		}
		if count > next[key] {
			next[key] = count
		}
	}
	r.Baselined += len(r.Findings)
	r.Findings, r.Stale = nil, nil
	return next
}

// speaksFor reports whether this check would have shown an entry's finding, were it still there.
func (r *Result) speaksFor(key baseline.Key) bool {
	j := r.judge
	if !j.ran(key.Rule, r.Graph) || key.Possible && !j.Load.Possible {
		return false
	}
	isInScope := len(j.Scope) == 0
	for _, owner := range key.Owners {
		if owner.File == "" {
			continue
		}
		file := path.Join(j.Load.Root, owner.File)
		if r.passedOver(file) {
			return false
		}
		isInScope = isInScope || slices.ContainsFunc(j.Scope, func(path string) bool { return under(file, path) })
	}
	return isInScope
}

// passedOver reports whether a file is there and yet was not read: it is broken, or in a folder that only PATH opens.
func (r *Result) passedOver(file string) bool {
	if matches(r.judge.Load.Exclude, file) {
		return false
	}
	if r.Graph.Files[file] != nil {
		return slices.ContainsFunc(r.Graph.Problems, func(p graph.Problem) bool { return p.At.File != nil && p.At.File.Path == file })
	}
	_, err := fs.Stat(r.judge.fsys, file)
	return err == nil
}
