package walk

import (
	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/parser/internal/ansible/eval"
	"github.com/driftvet/driftvet/parser/internal/ansible/syntax"
	"github.com/driftvet/driftvet/parser/internal/jinja"
)

func (w *walker) setFacts(s site, task *syntax.Task) {
	for _, arg := range task.Args {
		name := w.TextOf(arg.Name)
		// Facts that a playbook corrects are still facts, and their tests must keep their one subject.
		if name == "cacheable" || name == "ansible_facts" || !graph.Known(name) {
			continue
		}
		f := w.LazyFact(arg.Value, arg.At)
		if s.loop != nil {
			// Each item builds on the last, and a chain as long as the list is too deep to unwind later.
			w.FactResult(f)
		}
		if listed, ok := w.afterListedRounds(s, name, f, arg.At); ok {
			w.SetFact(name, s.when, listed)
			continue
		}
		if s.someItems != nil || len(s.listed) > 0 {
			// The walk saw one of many rounds, so whatever they accumulate is unknown.
			f = w.AfterUnknownRounds(name, f)
		}
		w.SetFact(name, s.condition(), f)
	}
}

func (w *walker) includeVars(s site, task *syntax.Task) {
	folders := s.scope.SearchPath("vars")
	var files []eval.Candidate
	written := w.ValueOr(task.Arg("file", syntax.FreeForm, "dir"), "")
	if task.Arg("dir") == nil {
		files = w.Candidates(folders, written)
	} else if dir, ok := w.Locate(folders, jinja.Text(written)); ok && task.Arg("files_matching", "ignore_files") == nil {
		for _, file := range w.VariableFilesBelow(dir, map[string]bool{}) {
			files = append(files, eval.Candidate{Path: file})
		}
	}
	if files == nil {
		w.missingVariables(written, task.At)
	}
	name := jinja.Text(w.ValueOr(task.Arg("name"), ""))
	for _, file := range files {
		w.host.Touch(w.Tree.Real(file.Path), eval.Read)
		when := graph.And(s.condition(), file.When)
		switch {
		case name == "":
			w.IncludeSet(w.VarFiles.Load(file.Path), when)
		case task.Arg("dir") != nil:
			w.IncludeAs(name, nil, when)
		default:
			w.IncludeAs(name, w.Tree.Use(file.Path), when)
		}
	}
}

// missingVariables records a file of variables that cannot be read, and so may define anything.
func (w *walker) missingVariables(name jinja.Value, at graph.Span) {
	w.SealIf(true)
	w.Tree.Gap("missing variable file", graph.Display(jinja.Text(name)), at)
}

func (w *walker) groupBy(s site, task *syntax.Task) {
	if key := task.Arg("key"); key != nil {
		w.AddToGroup(w.Evaluate(key).Value, s.when)
	}
}
