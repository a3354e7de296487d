// Package rehearsal finds the tasks that make a run under --check fail or lie, because they do nothing there.
package rehearsal

import (
	"cmp"
	"slices"

	"golang.org/x/tools/go/analysis"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/internal/analysis/input"
	"github.com/driftvet/driftvet/internal/base/parallel"
)

// Analyzer gives a []Gap.
var Analyzer = input.NewAnalyzer("rehearsal", "finds the tasks that others miss under --check",
	func(_ *analysis.Pass, g *graph.Graph) []Gap { return parallel.Collect(g.Runs, gapsIn) })

// A Gap is a task that does nothing under --check, and the tasks that miss it. The worst off comes first.
type Gap struct {
	Task    *graph.Owner
	Readers []Reader
}

// A Reader is a task that misses another's result or file.
type Reader struct {
	At graph.Span
	// Owner is nil for an include.
	Owner *graph.Owner
	// Kind is zero for a task that misses a file. Misses is then that.
	Kind   graph.MisreadingKind
	Misses *graph.Thing
	Harm   Harm
	// Possible tells that more must hold than that both tasks run.
	Possible bool
}

// A Harm is what becomes of the check run.
type Harm int

// The harms, least first.
const (
	Lies           Harm = iota // it may invent or hide a change
	FailsOnNewHost             // it fails where something is yet to be changed
	Fails                      // it fails on a settled host
)

func gapsIn(run *graph.Run) (gaps []Gap) {
	position := map[graph.Span]int{}
	add := func(task *graph.Owner, reader Reader) {
		i, isKnown := position[task.At]
		if !isKnown {
			i, position[task.At], gaps = len(gaps), len(gaps), append(gaps, Gap{Task: task})
		}
		if gap := &gaps[i]; len(gap.Readers) == 0 || worstFirst(reader, gap.Readers[0]) < 0 {
			gap.Task, gap.Readers = task, slices.Insert(gap.Readers, 0, reader)
		} else {
			gap.Readers = append(gap.Readers, reader)
		}
	}
	for _, m := range run.Misreadings {
		if reader, ok := judge(m); ok {
			add(m.Skipped, reader)
		}
	}
	missedFiles(run, add)
	for i := range gaps {
		seen := map[graph.Span]bool{}
		slices.SortStableFunc(gaps[i].Readers, worstFirst)
		gaps[i].Readers = slices.DeleteFunc(gaps[i].Readers, func(r Reader) bool {
			defer func() { seen[r.At] = true }()
			return seen[r.At]
		})
	}
	return gaps
}

func worstFirst(a, b Reader) int {
	rank := func(r Reader) int {
		if r.Possible {
			return int(r.Harm) - int(Fails) - 1
		}
		return int(r.Harm)
	}
	return cmp.Compare(rank(b), rank(a))
}

func judge(m graph.Misreading) (Reader, bool) {
	reader, task := Reader{At: m.At, Owner: m.Reader, Kind: m.Kind}, cmp.Or(m.Reader, m.Skipped)
	when := graph.And(m.When, underCheck(m.Skipped.InAnySetup)).In(task.Setup)
	switch {
	case m.Kind.Fails() && !task.Handler && WithPaths(when) != graph.Never:
		reader.Harm = Fails
	case m.Kind.Fails():
		reader.Harm, when = FailsOnNewHost, m.FirstRun.In(task.Setup)
	}
	if graph.Meet(graph.Always, when) == graph.Disjoint {
		return reader, false
	}
	// Whatever the two tasks need in order to run is so on some host, or they would not have been written.
	given := graph.And(underCheck(m.Skipped.FirstRun), underCheck(task.FirstRun)).In(task.Setup)
	more := when.Beyond(underCheck(m.Skipped.When).In(task.Setup)).Beyond(underCheck(task.When).In(task.Setup)).Beyond(given)
	reader.Possible = !given.Implies(when) && graph.Meet(graph.Always, more) != graph.Overlaps
	return reader, true
}

func underCheck(when *graph.Condition) *graph.Condition { return when.Assuming(graph.CheckMode, true) }

// WithPaths returns a condition where every path that a task has looked for is there.
func WithPaths(when *graph.Condition) *graph.Condition {
	for _, subject := range when.Subjects() {
		if !graph.Known(subject) && graph.NameOf(subject) == graph.StatExists {
			when = when.Assuming(subject, true)
		}
	}
	return when
}
