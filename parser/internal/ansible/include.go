package ansible

import (
	"fmt"
	"path"
	"slices"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/parser/internal/ansible/syntax"
)

// include walks a dynamic include. Its condition is decided once, its variables beat set_fact, and its other
// keywords stop at the include itself unless they are under apply.
func (w *walker) include(outer site, task *syntax.Task) {
	own := outer.inside(&task.Keywords)
	if own.isSkippedByTag() {
		return
	}
	w.eachItem(own, task, func(s site) {
		if s = w.decide(s); s.when == graph.Never {
			return
		}
		inner := *s.scope
		inner.params = inner.params.with(task.Vars)
		s.scope, s.tags = &inner, outer.tags
		if task.Module != "include" {
			s.options = outer.options
		}
		if apply := task.Arg("apply"); apply != nil {
			s = s.inside(syntax.Reader{File: task.At.File, Report: w.tree.Report}.Keywords(apply))
		}
		if task.Module == "include_role" {
			w.includeRole(s, task)
		} else {
			w.includeTasks(s, task)
		}
	})
}

func (w *walker) includeTasks(s site, task *syntax.Task) {
	written := task.Arg("file", syntax.FreeForm)
	if written == nil {
		return
	}
	w.look(s)
	name := w.evaluate(written).value
	var files []candidate
	if text, isText := name.(string); !isText || !graph.Known(text) {
		files = w.candidates(s.scope.searchPath("tasks"), name)
	} else if file, ok := w.find(s.scope, "tasks", text); ok && w.tree.IsFile(file) {
		files = []candidate{{path: file}}
	}
	if len(files) == 0 {
		w.tree.Gap("unresolved include", written.Text, task.At)
	}
	for _, file := range files {
		if w.at = task.At; w.isExhausted() {
			return
		}
		branch := s.step(graph.IncludeStep, path.Base(file.path), task.At)
		if branch.when = graph.And(s.when, file.when); branch.when != graph.Never {
			w.taskFile(branch, file.path)
		}
	}
}

// maxIncludeDepth is far above what real projects nest.
const maxIncludeDepth = 64

func (w *walker) mayNest(depth int, at graph.Span) bool {
	if depth >= maxIncludeDepth {
		w.exceedAt(at, fmt.Sprint(maxIncludeDepth, " levels of includes, roles or imports"))
	}
	return depth < maxIncludeDepth
}

// taskFile walks a file unless it is already being included: a file that includes itself is a loop of unknown length.
func (w *walker) taskFile(s site, name string) {
	realPath := w.tree.Real(name)
	if slices.Contains(s.files, realPath) || !w.mayNest(len(s.files), w.at) {
		return
	}
	w.host.touch(realPath, isEntered)
	w.noteApplied(s, realPath)
	inner := *s.scope
	inner.dir = path.Dir(name)
	s.scope, s.files = &inner, append(slices.Clip(s.files), realPath)
	if w.host.isDoubtful(s.when) {
		w.doubtfulFile(s, realPath)
	} else {
		w.tasks(s, w.tasksIn(realPath))
	}
}
