package modules

import (
	"path"
	"slices"

	"github.com/driftvet/driftvet/graph"
)

// A ClaimCache holds the outcomes of earlier instances of one task with the same arguments. Most hosts and playbooks that
// reach a task give it those, and copying claims costs far less than making them. It is not safe for concurrent use.
type ClaimCache struct {
	claims, removals, searches, footings []*outcome
}

// maxCached bounds the search among them.
const maxCached = 16

// An outcome is what a module's function made of a task. It never changes once it is complete.
type outcome struct {
	cacheKey
	// when is the task's condition. Unless the function has narrowed that, the outcome serves any other too.
	when       *graph.Condition
	isNarrowed bool
	// checks repeats, in order, what the function asked of the files and asked or told the run. Each reports whether
	// the answer is the same.
	checks []func(Files, *Run) bool

	claims   []*graph.Claim
	churn    []graph.Churn
	contents []content
	seeds    []seed
	searches []*Search
	footing  graph.Footing
	places   map[graph.Resource]*graph.Place
	// actualKeys holds the keys of the resources that have a place, with all that selects it.
	actualKeys map[graph.Resource]string
	selection  *graph.Selection
}

// A cacheKey is all that a module's function reads of a task, besides its condition, its arguments, its environment and its
// place in the source.
type cacheKey struct {
	scope, peer, user, login string
	mayFail, becomes         bool
}

// outcomeOf runs a module's function, unless the cache has its outcome.
func (t *Task) outcomeOf(function func(*call), run *Run, when *graph.Condition, cached *[]*outcome) *outcome {
	now := cacheKey{t.Scope, t.Peer, t.User, t.Login, t.MayFail, t.Becomes}
	for _, earlier := range *cached {
		if earlier.cacheKey == now && earlier.serves(when) && earlier.isValid(t.Files, run) {
			return earlier
		}
	}
	made := &outcome{cacheKey: now, when: when, selection: t.selection()}
	(&call{Task: t, made: made, run: run, when: when}).apart(function)
	if len(*cached) == maxCached {
		*cached = slices.Delete(*cached, 0, 1)
	}
	*cached = append(*cached, made)
	return made
}

func (o *outcome) serves(when *graph.Condition) bool {
	return o.when.ID() == when.ID() || !o.isNarrowed && o.when != graph.Never && when != graph.Never
}

// isValid stops at the first answer that differs, so the run is told only what the function would tell it again.
func (o *outcome) isValid(files Files, run *Run) bool {
	return !slices.ContainsFunc(o.checks, func(isSame func(Files, *Run) bool) bool { return !isSame(files, run) })
}

// adopt gives the task its own copy of a function's outcome, which later steps may change.
func (t *Task) adopt(function func(*call), run *Run, cached *[]*outcome) {
	when := t.Applies()
	o := t.outcomeOf(function, run, when, cached)
	here := func(there *graph.Condition) *graph.Condition {
		if o.isNarrowed {
			return there
		}
		return when
	}
	copies := make([]graph.Claim, len(o.claims))
	t.Owner.Claims = slices.Grow(t.Owner.Claims, len(copies))
	contents := o.contents
	for i, claim := range o.claims {
		own := &copies[i]
		*own = *claim
		own.Owner, own.When = t.Owner, here(claim.When)
		if claim.Purge != nil {
			own.Purge = new(*claim.Purge)
		}
		t.Owner.Claims = append(t.Owner.Claims, own)
		if len(contents) > 0 && contents[0].claim == claim {
			t.contents = append(t.contents, content{own, contents[0].compute, contents[0].mayVary, contents[0].printsSet})
			contents = contents[1:]
		}
	}
	for _, churn := range o.churn {
		churn.When = here(churn.When)
		t.Owner.Churn = append(t.Owner.Churn, churn)
	}
	t.seeds = append(t.seeds, o.seeds...)
	for _, s := range o.seeds {
		if s.once != nil {
			own := new(*s.once)
			own.Owner, t.Owner.Seeds = t.Owner, append(t.Owner.Seeds, own)
			t.once = append(t.once, content{claim: own, compute: s.compute})
		}
	}
}

// ask is the only way from a module's function to the files and the run.
func ask[T comparable](c *call, question func(Files, *Run) T) T {
	answer := question(c.Files, c.run)
	c.made.checks = append(c.made.checks, func(files Files, run *Run) bool { return question(files, run) == answer })
	return answer
}

// uncached returns the files for a use that cannot be checked again, and so keeps the outcome from being reused.
func (c *call) uncached() Files {
	c.made.checks = append(c.made.checks, func(Files, *Run) bool { return false })
	return c.Files
}

// find returns the path in the project of a name under "files" or "templates".
func (c *call) find(kind, name string) (string, bool) {
	found := ask(c, func(files Files, _ *Run) string {
		if found, ok := files.Find(kind, name); ok {
			return found
		}
		return ""
	})
	return found, found != ""
}

// fitting returns the files in the project that a name may stand for.
func (c *call) fitting(kind, name string) []string {
	found := c.Files.Fitting(kind, name)
	ask(c, func(files Files, _ *Run) bool { return slices.Equal(files.Fitting(kind, name), found) })
	return found
}

func (c *call) list(folder string) ([]string, bool) {
	names, isFolder := c.Files.List(folder)
	ask(c, func(files Files, _ *Run) bool {
		now, isFolderNow := files.List(folder)
		return isFolderNow == isFolder && slices.Equal(now, names)
	})
	return names, isFolder
}

func (c *call) mayVary(template string) bool {
	return ask(c, func(files Files, _ *Run) bool { return files.MayVary(template) })
}

func (c *call) exceed(limit string) { c.uncached().Exceed(c.Owner.At, limit) }

func (c *call) isFolder(file graph.Resource) bool {
	return path.Ext(file.Key) == ".d" || graph.IsSystemFolder(file.Key) || ask(c, func(_ Files, run *Run) bool { return run.folders[file] })
}

// noteExists tells the run of a path, and so of the folders above it.
func (c *call) noteExists(file graph.Resource, isFolder bool) {
	ask(c, func(_ Files, run *Run) bool {
		for folder := range file.Parents() {
			if run.folders[folder] {
				break
			}
			run.folders[folder] = true
		}
		if isFolder {
			run.folders[file] = true
		}
		return true
	})
}
