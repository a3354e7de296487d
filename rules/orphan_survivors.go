package rules

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/driftvet/driftvet/graph"
)

// survivors finds the places of the revision again in the current files.
type survivors struct {
	graph *graph.Graph
	// played holds the tasks and steps that playbooks reach, and idle those that only roles and task files by themselves do.
	played, idle map[landmark]graph.Span
}

// A landmark is a task or a step by what stays when its lines move.
type landmark struct {
	path, above, label string
}

// taskLandmarks returns the surer one first, since tasks may share a name.
func taskLandmarks(owner *graph.Owner) [2]landmark {
	path, body := owner.At.File.Path, strings.TrimSpace(owner.Body.Text())
	return [2]landmark{{path: path, label: body}, {path: path, label: cmp.Or(owner.Name, body)}}
}

func findTask(marks map[landmark]graph.Span, old *graph.Owner) (graph.Span, bool) {
	both := taskLandmarks(old)
	at := cmp.Or(marks[both[0]], marks[both[1]])
	return at, at.File != nil
}

func stepLandmark(step *graph.Step) landmark {
	mark := landmark{path: step.At.File.Path, label: step.String()}
	if step.Parent != nil && step.Parent.Kind == graph.PlayStep {
		mark.above = step.Parent.Name
	}
	return mark
}

func (s *survivors) index() {
	s.played, s.idle = map[landmark]graph.Span{}, map[landmark]graph.Span{}
	seen := map[*graph.Step]bool{}
	for _, run := range slices.Backward(s.graph.Runs) {
		marks := s.played
		if run.Fragment || run.LoneRole {
			marks = s.idle
		}
		for _, owner := range slices.Backward(run.Owners) {
			for _, mark := range taskLandmarks(owner) {
				marks[mark] = owner.At
			}
			for step := owner.Via; step != nil && !seen[step]; step = step.Parent {
				if seen[step] = true; step.At.File != nil {
					marks[stepLandmark(step)] = step.At
				}
			}
		}
	}
}

// nearest returns an old task's line if it still runs, or else the innermost step on the way to it that is still there.
func (s *survivors) nearest(old *graph.Owner) Location {
	if s.played == nil {
		s.index()
	}
	marks := s.played
	if old.Run.LoneRole {
		marks = s.idle
	}
	if at, ok := findTask(marks, old); ok {
		return Location{Span: at, Label: "no longer makes it"}
	}
	for step := old.Via; step != nil; step = step.Parent {
		if step.At.File == nil {
			continue
		}
		at, ok := marks[stepLandmark(step)]
		if !ok && (step.Kind == graph.PlayStep || step.Kind == graph.PlaybookStep) {
			at, ok = s.sameLine(step.At) // it may have no task left
		}
		if ok {
			return Location{Span: at, Label: "no longer leads to the task"}
		}
	}
	if at, ok := findTask(s.idle, old); ok {
		return Location{Span: at, Label: "no playbook runs this any more"}
	}
	if at := s.anyLine(old); at.File != nil {
		return Location{Span: at, Label: "the task is gone"}
	}
	return Location{Span: old.At, Label: "the task is gone", Revision: s.graph.Previous.Revision}
}

// current returns what an old file is now, or nil if the project no longer reads it.
func (s *survivors) current(old *graph.File) *graph.File {
	if now := s.graph.Files[old.Path]; now == nil || s.graph.Previous.Changed[old.Path] {
		return now
	}
	return old
}

func (s *survivors) sameLine(old graph.Span) (graph.Span, bool) {
	file := s.current(old.File)
	if file == nil || file == old.File {
		return old, file != nil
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
func (s *survivors) anyLine(old *graph.Owner) graph.Span {
	files := []*graph.File{s.current(old.At.File)}
	for step := old.Via; step != nil; step = step.Parent {
		if step.At.File != nil {
			files = append(files, s.current(step.At.File))
		}
	}
	for _, run := range s.graph.Runs {
		if len(run.Owners) == 0 {
			continue
		}
		if chain := run.Owners[0].Chain(); len(chain) > 0 {
			files = append(files, chain[0].At.File)
		}
		files = append(files, run.Owners[0].At.File)
	}
	for _, name := range slices.Sorted(maps.Keys(s.graph.Previous.Changed)) {
		files = append(files, s.graph.Files[name])
	}
	file := cmp.Or(files...)
	if file == nil {
		return graph.Span{}
	}
	_, line := file.Line(0)
	return line
}
