package walk

import (
	"path"
	"slices"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/parser/internal/ansible/eval"
	"github.com/driftvet/driftvet/parser/internal/ansible/modules"
	"github.com/driftvet/driftvet/parser/internal/ansible/syntax"
)

// include walks a dynamic include. Its condition is decided once, its variables beat set_fact, and its other
// keywords stop at the include itself unless they are under apply.
func (w *walker) include(outer site, task *syntax.Task) {
	own := w.withPlainTags(outer.inside(&task.Keywords))
	if own.isSkippedByTag() {
		return
	}
	// A looped include may be what writes a folder's files.
	statement := &modules.Module{SourceFolder: "tasks", WritesFiles: task.Module != "include"}
	// Every item is decided before the tasks of the first one run.
	var items []site
	rehearsal := w.newRehearsal(own, task)
	w.eachItem(own, task, statement, func(s site) bool {
		if s = w.decideFor(task, s); s.when != graph.Never {
			items = append(items, s)
			rehearsal.add(s, nil)
		}
		return s.when != graph.Never
	})
	underCheck := graph.And(own.underCheck, rehearsal.finish(statement))
	for _, s := range items {
		s.underCheck, s.readsShadow = underCheck, false
		s.scope, s.tags = s.scope.WithParams(task.Vars), outer.tags
		s.includeTags = append(slices.Clip(s.includeTags), own.tags)
		if task.Module != "include" {
			s.options = outer.options
		}
		if apply := task.Arg("apply"); apply != nil {
			s = s.inside(syntax.Reader{File: task.At.File, Report: w.Tree.Report}.Keywords(apply))
		}
		if task.Module == "include_role" {
			w.includeRole(s, task)
		} else {
			w.includeTasks(s, task)
		}
	}
}

func (w *walker) includeTasks(s site, task *syntax.Task) {
	written := task.Arg("file", syntax.FreeForm)
	if written == nil {
		return
	}
	w.look(s)
	s.trail = w.Past(s.trail, w.Evaluate(written))
	name := w.Evaluate(written).Value
	var files []eval.Candidate
	if text, isText := name.(string); !isText || !graph.Known(text) {
		files = w.withoutHelpers(w.Candidates(s.scope.SearchPath("tasks"), name), name)
	} else if file, ok := w.Find(s.scope, "tasks", text); ok && w.Tree.IsFile(file) {
		files = []eval.Candidate{{Path: file}}
	}
	if len(files) == 0 {
		w.missTasks("unresolved include", written.Text, task.At)
	}
	files = w.withOtherChoices(written, files, func(text string) []eval.Candidate {
		fits := w.Candidates(s.scope.SearchPath("tasks"), text)
		if graph.Known(text) {
			return fits
		}
		return slices.DeleteFunc(w.withoutHelpers(fits, text), func(fit eval.Candidate) bool { return w.isNamedPlainly(s, task, fit.Path) })
	})
	for _, file := range files {
		if w.At = task.At; w.isExhausted() {
			return
		}
		if branch := s.under(file.When); w.Needs(branch.when) != graph.Never {
			w.taskFile(branch.step(graph.IncludeStep, path.Base(file.Path), task.At), file.Path)
		}
	}
}

// taskFile walks a file unless it is already being included: a file that includes itself is a loop of unknown length.
func (w *walker) taskFile(s site, name string) {
	realPath := w.Tree.Real(name)
	if slices.Contains(s.files, realPath) || !w.mayNest(len(s.files), w.At) {
		return
	}
	w.host.Touch(realPath, eval.Entered)
	w.noteApplied(s, realPath)
	s.scope, s.files = s.scope.InFile(name), append(slices.Clip(s.files), realPath)
	if w.host.isDecidedAtRunTime(w.Narrowed(s.when)) {
		w.repeatableFile(s, realPath)
	} else {
		w.tasks(s, w.TasksIn(realPath))
	}
}

// missTasks counts tasks that cannot be followed. They may have done anything to the host.
func (w *walker) missTasks(kind, name string, at graph.Span) {
	w.Tree.Gap(kind, name, at)
	w.host.hasGap = true
}
