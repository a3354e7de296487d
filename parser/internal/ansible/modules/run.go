package modules

import (
	"io/fs"
	"iter"
	"slices"

	"github.com/driftvet/driftvet/graph"
)

// A Task is one instance of a task.
type Task struct {
	Owner  *graph.Owner
	Module *Module
	// Scope is the host that the task acts on, where that is not the run's own.
	Scope string
	// Peer is the scope of the host that the task is for, which differs from Scope if it is delegated.
	Peer string
	// User is the account that the task runs as. It may be a symbol.
	User string
	// Login is the account that the play connects as, and Becomes tells that the task names another to switch to.
	Login   string
	Becomes bool
	Files   Files
	// Environment holds the mappings of the environment keyword, the innermost last, where they bear on the task.
	Environment []graph.Value
	// Cache is shared by the instances of the task that have the same arguments.
	Cache *ClaimCache
	// MayFail tells that the run goes on if the task fails.
	MayFail bool
	// HiddenWords are the words of its arguments that no name or setting may show.
	HiddenWords []string
	// Unjudged marks a task with arguments that cannot be told, which makes no claim.
	Unjudged bool

	// contents holds the claims whose content is yet to be read or rendered.
	contents []content
	seeds    []seed
	// once holds the contents of Owner.Seeds.
	once []content
}

// Applies returns the condition under which the task acts. One under check_mode: true only asks what it would change.
func (t *Task) Applies() *graph.Condition { return graph.And(t.Owner.When, graph.Not(t.Rehearses())) }

// Rehearses returns the condition under which the task's own check_mode is true.
func (t *Task) Rehearses() *graph.Condition { return t.Owner.CheckMode.WhenIs("true") }

// Files is the controller's files as one task sees them.
type Files interface {
	// Find returns the path in the project of a name under "files" or "templates".
	Find(kind, name string) (string, bool)
	// List returns the names in a folder, or false for a file.
	List(name string) ([]string, bool)
	Perm(name string) (fs.FileMode, bool)
	// Fitting returns the paths that a part-known name may stand for.
	Fitting(kind, name string) []string
	// Read returns a file's bytes, and Render a template's output. Either may hold symbols. The settings are written as in
	// a #jinja2: header.
	Read(name string) graph.Value
	Render(name, settings string) graph.Value
	// OneOf returns a symbol for any of several contents.
	OneOf(contents []graph.Value) graph.Value
	// Outliner returns a function like graph.Claim.Outline.
	Outliner() func(content string) []string
	// MayVary reports whether a template's output may differ on every run.
	MayVary(name string) bool
	// PrintsSet returns the condition under which a template's output shows the order of a set, and HoldsSet that under
	// which the argument at a place does.
	PrintsSet(name, settings string) *graph.Condition
	HoldsSet(argument graph.Span) *graph.Condition
	// Exceed tells the summary of a limit.
	Exceed(at graph.Span, limit string)
}

// content is costly to compute, and matters only where it meets another claim or may be volatile.
type content struct {
	claim   *graph.Claim
	compute func(Files) graph.Value
	mayVary bool
	// printsSet is set for a template.
	printsSet func(Files) *graph.Condition
}

// A Run is the tasks that are applied to one host.
type Run struct {
	folders map[graph.Resource]bool
	copied  int
}

// MakeClaims gives each task's owner its claims. Contents stay unknown until FillContents.
func MakeClaims(tasks []*Task) {
	run := &Run{folders: map[graph.Resource]bool{}}
	// What copy does with a dest depends on whether it is a folder, which the other modules tell.
	for _, isWriter := range []bool{false, true} {
		for _, task := range tasks {
			if task.Module.manages != nil && !task.Unjudged && task.Module.intoFolders == isWriter {
				task.adopt(task.Module.manages.claim, run, &task.Cache.claims)
			}
		}
	}
	noteFootings(tasks, run)
	spellKeyFiles(tasks)
	followLinks(tasks)
}

// noteFootings gives each task's owner its footing.
func noteFootings(tasks []*Task, run *Run) {
	for _, task := range tasks {
		if !task.Unjudged && (task.Module.footing != nil || task.Becomes) {
			task.Owner.Footing = &task.outcomeOf(footingClaims, run, graph.Always, &task.Cache.footings).footing
		}
	}
}

// FillContents reads and renders the contents that rules will need.
func FillContents(tasks []*Task) {
	writers := map[graph.Resource][]*graph.Claim{}
	for _, task := range tasks {
		for _, claim := range task.Owner.Claims {
			if claim.Aspect == graph.Content {
				writers[claim.Object()] = append(writers[claim.Object()], claim)
			}
		}
	}
	seedEdits(tasks, writers)
	markSamples(tasks, writers)
	for _, task := range tasks {
		noteUnorderedSets(task)
		task.contents = slices.DeleteFunc(task.contents, func(c content) bool {
			isNeeded := c.matters(writers[c.claim.Object()])
			if isNeeded {
				c.claim.Demand = c.compute(task.Files).AsSecret()
			}
			return isNeeded
		})
		outlineContents(task, writers)
		noteVolatileDemands(task.Owner)
	}
}

// Unrendered yields the claims whose content FillContents left unknown, and the function that computes it.
func (t *Task) Unrendered() iter.Seq2[*graph.Claim, func(Files) graph.Value] {
	return func(yield func(*graph.Claim, func(Files) graph.Value) bool) {
		for _, c := range slices.Concat(t.contents, t.once) {
			if !yield(c.claim, c.compute) {
				return
			}
		}
	}
}

func (c content) matters(writers []*graph.Claim) bool {
	if c.claim.Resource.IsTemporary() {
		return false
	}
	// A file on the controller may meet a Terraform resource.
	if c.mayVary || c.claim.Resource.Scope == graph.Controller {
		return true
	}
	// Two rounds of a loop over a list that cannot be computed only seem to write one file.
	isNamedAtRunTime := graph.VariabilityOf(c.claim.Resource.Key) > graph.Input
	return slices.ContainsFunc(writers, func(other *graph.Claim) bool {
		isSameTask := other.Owner == c.claim.Owner || isNamedAtRunTime && other.Owner.At == c.claim.Owner.At
		return !isSameTask && graph.And(other.When, c.claim.When) != graph.Never
	})
}
