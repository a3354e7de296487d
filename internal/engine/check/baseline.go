package check

import (
	"io/fs"
	"path"
	"slices"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/internal/project/baseline"
	"github.com/driftvet/driftvet/internal/project/footprint"
)

// inBaseline returns what the baseline knows of the findings.
func (r *Result) inBaseline(now *footprint.State) matched {
	if len(r.judge.Baseline) == 0 {
		return nil
	}
	return r.judge.Baseline.Compare(now, r.isUnread)
}

// stale returns the baseline's entries whose findings are gone.
func (r *Result) stale(known matched) (keys []baseline.Key) {
	successors := known.byEarlier()
	for _, e := range r.judge.Baseline {
		if successors[e.Entry] == nil && r.speaksFor(e.Entry) {
			keys = append(keys, e.Key)
		}
	}
	return slices.Compact(keys)
}

// Accept moves the findings into the baseline, and returns that without its stale entries. Entries about what this
// check did not look at stay as they are.
func (r *Result) Accept() (next baseline.Baseline) {
	j := r.judge
	now := footprint.Of(r.Graph, r.found, j.Load.Root)
	known := r.inBaseline(now)
	successors := known.byEarlier()
	isHere := func(e *footprint.Entry) bool { return !j.isElsewhere(*e.Finding) }
	for _, e := range now.Entries {
		if !isHere(e) {
			continue
		}
		if then := known[e].Then; then != nil {
			e.Reach = append(e.Reach, slices.DeleteFunc(slices.Clone(then.Reach), func(old footprint.Reach) bool { return !r.isUnread(old.Through) })...)
		}
		next = append(next, baseline.Entry{Entry: e, Targets: now.Targets})
	}
	for _, e := range j.Baseline {
		if successors := successors[e.Entry]; successors == nil && !r.speaksFor(e.Entry) || slices.ContainsFunc(successors, func(e *footprint.Entry) bool { return !isHere(e) }) {
			next = append(next, baseline.Entry{Entry: e.Entry, Targets: now.Targets})
		}
	}
	r.Baselined += len(r.Findings)
	r.Findings, r.Parts, r.Stale = nil, nil, nil
	return next
}

// speaksFor reports whether this check would have shown an entry's finding, were it still there.
func (r *Result) speaksFor(e *footprint.Entry) bool {
	j := r.judge
	if !j.ran(e.Rule) || e.Possible && !j.Load.Possible ||
		slices.ContainsFunc(e.Reach, func(reach footprint.Reach) bool { return r.isUnread(reach.Through) }) {
		return false
	}
	isInScope := len(j.Scope) == 0
	for _, owner := range e.Owners {
		if owner.File == "" {
			continue
		}
		if r.isUnread(owner.File) {
			return false
		}
		file := path.Join(j.Load.Root, owner.File)
		isInScope = isInScope || slices.ContainsFunc(j.Scope, func(path string) bool { return under(file, path) })
	}
	return isInScope
}

// isUnread is passedOver for a file as a baseline names it.
func (r *Result) isUnread(file string) bool {
	return file != "" && r.passedOver(path.Join(r.judge.Load.Root, file))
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
