package walk

import (
	"path"
	"slices"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/parser/internal/ansible/eval"
	"github.com/driftvet/driftvet/parser/internal/ansible/syntax"
	"github.com/driftvet/driftvet/parser/internal/jinja"
)

// withoutHelpers drops the files that fit a name such as "{{ action }}.yml" only by lying beside those that it means: the
// ones that these include, and never without a condition. They are reached through those includes.
func (w *walker) withoutHelpers(files []eval.Candidate, name jinja.Value) []eval.Candidate {
	if text, isText := name.(string); !isText || graph.Known(text) || eval.NamesPlatform(text) {
		return files
	}
	isAlwaysGuarded := map[string]bool{}
	for _, file := range files {
		w.host.Touch(w.Tree.Real(file.Path), eval.Read)
		eachInclude(w.TasksIn(w.Tree.Real(file.Path)), false, func(written string, isGuarded bool) {
			if included := path.Join(path.Dir(file.Path), written); included != file.Path {
				soFar, isSeen := isAlwaysGuarded[included]
				isAlwaysGuarded[included] = isGuarded && (soFar || !isSeen)
			}
		})
	}
	if meant := slices.DeleteFunc(slices.Clone(files), func(file eval.Candidate) bool { return isAlwaysGuarded[file.Path] }); len(meant) > 0 {
		return meant
	}
	return files
}

func eachInclude(tasks []*syntax.Task, isGuarded bool, f func(written string, isGuarded bool)) {
	for _, task := range tasks {
		switch guarded := isGuarded || len(task.When) > 0; task.Module {
		case "":
			eachInclude(slices.Concat(task.Block, task.Always), guarded, f)
			eachInclude(task.Rescue, true, f)
		case "include", "include_tasks", "import_tasks":
			f(task.Arg("file", syntax.FreeForm).String(), guarded)
		}
	}
}
