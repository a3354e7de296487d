package walk

import (
	"slices"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/internal/base/yaml"
	"github.com/driftvet/driftvet/parser/internal/ansible/eval"
	"github.com/driftvet/driftvet/parser/internal/ansible/modules"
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

// guard walks an assert or a fail. One that an empty default would trip does not make the rest dead: the user must
// set that variable, so from here on it is a symbol, and not empty unless the guard lets false through.
func (w *walker) guard(s site, task *syntax.Task, effect modules.Effect) {
	w.look(s)
	if jinja.BoolOf(w.ValueOr(s.options.IgnoreErrors, false)) != graph.Never || task.FailedWhen != nil {
		return
	}
	if effect == modules.Fails {
		// The test may be on the task or on a block around it.
		w.mustBeSet(s.gates, s, w.decide(s).when, func(s site) bool { return w.decide(s).when == graph.Never })
		return
	}
	if s = w.decide(s); s.when == graph.Never {
		return
	}
	fails := func(s site, that *yaml.Node) *graph.Condition {
		w.look(s)
		return graph.And(s.when, graph.Not(jinja.Truth(w.Test(that).Value)))
	}
	for _, that := range task.Expressions {
		w.mustBeSet([]*yaml.Node{that}, s, fails(s, that), func(s site) bool {
			return !slices.ContainsFunc(task.Expressions, func(that *yaml.Node) bool { return fails(s, that) != graph.Never })
		})
	}
}

// mustBeSet finds the empty variable among those that a failing test read.
func (w *walker) mustBeSet(tests []*yaml.Node, s site, fails *graph.Condition, passes func(site) bool) {
	if fails == graph.Never {
		return
	}
	isCertain := s.when.Implies(fails)
	for _, test := range slices.Backward(tests) {
		w.look(s)
		// A test that only may fail often reads an unset variable in passing, but rarely an empty list.
		name, value := w.EmptyVariable(test, isCertain)
		if name == "" {
			continue
		}
		symbol := jinja.NewUnknown(graph.Input, name)
		switchedOff := s
		switchedOff.scope = s.scope.WithLocal(name, eval.KnownFact(false))
		if _, isUnset := value.(jinja.Undefined); !isUnset || !passes(switchedOff) {
			w.host.assumed[symbol.Symbol] = true
		}
		w.look(s)
		w.Require(name, fails, symbol)
		return
	}
}
