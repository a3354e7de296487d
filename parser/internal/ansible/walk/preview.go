package walk

import (
	"maps"
	"slices"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/parser/internal/ansible/syntax"
)

// An application is one time that a run enters a task file whose tasks may run.
type application struct {
	run   *graph.Run
	via   *graph.Step
	setup graph.Setup
}

func (a application) isOn() bool { return a.run != nil && len(a.setup) == 0 }

// outranks prefers a run in which the file is on by default, and then the one that is quickest to walk.
func (a application) outranks(other application) bool {
	if other.run == nil || a.isOn() != other.isOn() {
		return other.run == nil || a.isOn()
	}
	return len(a.run.Owners) < len(other.run.Owners)
}

// noteApplied keeps a host's first application of a task file, or the first that is on by default.
func (w *walker) noteApplied(s site, taskFile string) {
	first := w.host.applies[taskFile]
	if first.isOn() || w.preview != nil || w.host.Run.Hypothetical || s.isSkippedByTag() {
		return
	}
	if when := w.decide(s).when; when.Assuming(graph.CheckMode, false) != graph.Never && (first.run == nil || len(w.Setup()) == 0) {
		w.host.applies[taskFile] = application{w.host.Run, s.via, w.Setup()}
	}
}

// A preview is the part of a playbook that tells soonest what an edit of a task file does: one run, less the features that
// the file has nothing to do with.
type preview struct {
	taskFile, target string
	features         graph.Setup
}

// passesOver reports whether a preview leaves out a task that needs a setup. Any other walk has no preview.
func (p *preview) passesOver(task *syntax.Task, setup graph.Setup) bool {
	return p != nil && task.At.File.Path != p.taskFile && slices.ContainsFunc(setup, func(change graph.Change) bool { return !p.features.Has(change.Setting) })
}

// PreviewOf returns a playbook that walks just one of the runs that apply a task file, or nil if there is none.
func PreviewOf(taskFile string, outcomes map[string]*Outcome) *Playbook {
	var best *Outcome
	for _, entry := range slices.Sorted(maps.Keys(outcomes)) {
		o := outcomes[entry]
		switch own := o.previews[taskFile]; {
		case own.run == nil:
		case best == nil, own.isOn() && !best.previews[taskFile].isOn(), own.isOn() == best.previews[taskFile].isOn() && o.outranks(best):
			best = o
		}
	}
	if best == nil {
		return nil
	}
	book, chosen := *best.book, best.previews[taskFile]
	book.preview = &preview{taskFile, chosen.run.Target, chosen.setup}
	for _, owner := range chosen.run.Owners {
		if owner.Via == chosen.via && owner.At.File.Path == taskFile {
			book.preview.features = book.preview.features.With(owner.Setup)
		}
	}
	return &book
}

// outranks prefers the main playbook: a large one, and among those the one with the shortest name.
func (o *Outcome) outranks(other *Outcome) bool {
	if o.IsStarted() != other.IsStarted() {
		return other.IsStarted()
	}
	size, otherSize := len(o.Touched), len(other.Touched)
	if size > 2*otherSize || otherSize > 2*size {
		return size > otherSize
	}
	return len(o.book.Entry) < len(other.book.Entry)
}
