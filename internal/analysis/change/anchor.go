package change

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/driftvet/driftvet/graph"
)

// An Anchor is where a task of the revision is to be looked for now.
type Anchor struct {
	graph.Span
	Fate Fate
}

// A Fate is what became of a task.
type Fate int

// The fates. The Anchor of a task that is Lost lies in the revision, since no file is left to point at.
const (
	StillRuns Fate = iota
	CutOff
	Unused
	Gone
	Lost
)

// positions finds tasks and steps in the current files.
type positions struct {
	tasks *Index
	steps map[stepIdentity]graph.Span
}

// A stepIdentity is what stays of a step when its lines move.
type stepIdentity struct {
	file, play, step string
}

func identityOfStep(step *graph.Step) stepIdentity {
	id := stepIdentity{file: step.At.File.Path, step: step.String()}
	if step.Parent != nil && step.Parent.Kind == graph.PlayStep {
		id.play = step.Parent.Name
	}
	return id
}

func (d *Diff) positions(isIdle bool) *positions {
	keep := func(run *graph.Run) bool { return isIdle == (run.Fragment || run.LoneRole) }
	p, seen := &positions{NewIndex(d.Now.Runs, keep), map[stepIdentity]graph.Span{}}, map[*graph.Step]bool{}
	for _, run := range slices.Backward(d.Now.Runs) {
		for _, owner := range slices.Backward(run.Owners) {
			for step := owner.Via; keep(run) && step != nil && !seen[step]; step = step.Parent {
				if seen[step] = true; step.At.File != nil {
					p.steps[identityOfStep(step)] = step.At
				}
			}
		}
	}
	return p
}

// Anchor returns an old task's line if it still runs, or else the innermost step on the way to it that is still there.
func (d *Diff) Anchor(old *graph.Owner) Anchor {
	now, id := d.positionsFor(old), IdentityOf(old)
	if task := now.tasks.Find(id, Edited); task != nil {
		return Anchor{task.Owners[0].At, StillRuns}
	}
	for step := old.Via; step != nil; step = step.Parent {
		if step.At.File == nil {
			continue
		}
		at, ok := now.steps[identityOfStep(step)]
		if !ok && (step.Kind == graph.PlayStep || step.Kind == graph.PlaybookStep) {
			at, ok = d.sameLine(step.At) // it may have no task left
		}
		if ok {
			return Anchor{at, CutOff}
		}
	}
	if task := d.idle.tasks.Find(id, Edited); task != nil {
		return Anchor{task.Owners[0].At, Unused}
	}
	if at := d.anyLine(old); at.File != nil {
		return Anchor{at, Gone}
	}
	return Anchor{old.At, Lost}
}

// current returns what an old file is now, or nil if the project no longer reads it.
func (d *Diff) current(old *graph.File) *graph.File {
	return d.Now.Files[old.Path]
}

func (d *Diff) sameLine(old graph.Span) (graph.Span, bool) {
	file := d.current(old.File)
	if file == nil || file.Text == old.File.Text {
		return graph.Span{File: file, Start: old.Start, End: old.End}, file != nil
	}
	_, line := old.File.Line(old.Start)
	start := 0
	for text := range strings.Lines(file.Text) {
		if strings.TrimRight(text, "\r\n") == line.Text() {
			return graph.Span{File: file, Start: start + old.Start - line.Start, End: start + len(line.Text())}, true
		}
		start += len(text)
	}
	return graph.Span{}, false
}

// anyLine returns the top of a file on the old way, or else the start of the first run, or else of any changed file.
func (d *Diff) anyLine(old *graph.Owner) graph.Span {
	files := []*graph.File{d.current(old.At.File)}
	for step := old.Via; step != nil; step = step.Parent {
		if step.At.File != nil {
			files = append(files, d.current(step.At.File))
		}
	}
	for _, run := range d.Now.Runs {
		if len(run.Owners) == 0 {
			continue
		}
		if chain := run.Owners[0].Chain(); len(chain) > 0 {
			files = append(files, chain[0].At.File)
		}
		files = append(files, run.Owners[0].At.File)
	}
	for _, name := range slices.Sorted(maps.Keys(d.Then.Changed)) {
		files = append(files, d.Now.Files[name])
	}
	file := cmp.Or(files...)
	if file == nil {
		return graph.Span{}
	}
	_, line := file.Line(0)
	return line
}

// positionsFor returns the current positions among which an old task may still be.
func (d *Diff) positionsFor(old *graph.Owner) *positions {
	if d.played == nil {
		d.played, d.idle = d.positions(false), d.positions(true)
	}
	if old.Run.LoneRole {
		return d.idle
	}
	return d.played
}
