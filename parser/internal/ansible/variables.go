package ansible

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/parser/internal/ansible/syntax"
	"github.com/driftvet/driftvet/parser/internal/ansible/vars"
	"github.com/driftvet/driftvet/parser/internal/jinja"
)

// setFact gives a variable a value from now on, under a condition.
func (w *walker) setFact(name string, when *graph.Condition, f *fact) {
	w.push(w.host.facts, name, when, f)
}

func (w *walker) push(level map[*variable]*fact, name string, when *graph.Condition, f *fact) {
	if when == graph.Never {
		return
	}
	if set := w.host.doubts.setNow; set != nil {
		set[name] = true
	}
	v := w.variable(name)
	if !v.hasFacts {
		v.hasFacts = true
		w.epoch++
	}
	if when != nil {
		now := w.view
		w.view.clock, w.view.when = w.host.clock, graph.Not(when)
		f.before = w.bindBelowParams(v)
		w.view = now
		f.cutLongChain(name)
	}
	w.host.clock++
	// Views from before this moment still read the earlier values.
	f.clock, f.when, f.earlier = w.host.clock, when, level[v]
	level[v] = f
}

// maxOpenFacts bounds the choices that one read of a variable goes through.
const maxOpenFacts = 64

// cutLongChain makes what a variable held before unknown, once it has been set under that many open conditions in a row.
func (f *fact) cutLongChain(name string) {
	if !f.before.unsure {
		return
	}
	if f.openBefore = f.before.fact.openBefore + 1; f.openBefore == maxOpenFacts {
		f.before, f.openBefore = binding{fact: unknownFact(name, f.before.fact.clock)}, 0
	}
}

func (w *walker) setFacts(s site, task *syntax.Task) {
	now, h := w.view, w.host
	for _, arg := range task.Args {
		name := arg.Name
		if jinja.IsTemplate(name) {
			name = jinja.Text(w.later(h, now, func() jinja.Value { return w.run(parsedOf(jinja.Parse(name)), name) }))
		}
		// Facts that a playbook corrects are still facts, and their tests must keep their one subject.
		if name == "cacheable" || name == "ansible_facts" || !graph.Known(name) {
			continue
		}
		f := &fact{at: arg.At, compute: func() *result {
			return w.in(now, func() *result { return w.evaluate(arg.Value) })
		}}
		if s.loop != nil {
			// Each item builds on the last, and a chain as long as the list is too deep to unwind later.
			w.factResult(f)
		}
		if listed, ok := w.afterListedRounds(s, name, f); ok {
			w.setFact(name, s.when, listed)
			continue
		}
		if s.someItems != nil || len(s.listed) > 0 {
			// The walk saw one of many rounds, so whatever they accumulate is unknown.
			f = w.afterUnknownRounds(name, f)
		}
		w.setFact(name, s.condition(), f)
	}
}

func (w *walker) afterUnknownRounds(name string, f *fact) *fact {
	r := w.factResult(f)
	if !slices.ContainsFunc(r.reads, func(used read) bool { return used.name == name }) {
		return f
	}
	return &fact{result: &result{value: jinja.NewUnknown(graph.Observed, name, jinja.Text(r.value)), registered: r.registered}}
}

func (w *walker) includeVars(s site, task *syntax.Task) {
	folders := s.scope.searchPath("vars")
	var files []candidate
	written := w.valueOr(task.Arg("file", syntax.FreeForm, "dir"), "")
	if task.Arg("dir") == nil {
		files = w.candidates(folders, written)
	} else if dir, ok := w.locate(folders, jinja.Text(written)); ok && task.Arg("files_matching", "ignore_files") == nil {
		files = w.variableFilesBelow(dir, map[string]bool{})
	}
	if files == nil {
		w.missingVariables(written, task.At)
	}
	name := jinja.Text(w.valueOr(task.Arg("name"), ""))
	for _, file := range files {
		w.host.touch(w.tree.Real(file.path), isRead)
		when := graph.And(s.condition(), file.when)
		switch {
		case name == "":
			w.includeSet(w.loader.Load(file.path), when)
		case task.Arg("dir") != nil || w.tree.Use(file.path).Root == nil:
			w.push(w.host.included, name, when, knownFact(jinja.NewUnknown(graph.Input, name)))
		default:
			doc := w.tree.Use(file.path)
			w.push(w.host.included, name, when, &fact{def: &vars.Def{Name: name, File: doc.File, Value: doc.Root}})
		}
	}
}

// variableFilesBelow enters each real folder once, which ends a cycle of symlinks.
func (p *project) variableFilesBelow(dir string, seen map[string]bool) []candidate {
	if seen[p.tree.Real(dir)] {
		return nil
	}
	seen[p.tree.Real(dir)] = true
	var files []candidate
	for _, name := range p.tree.List(dir) {
		if entry := path.Join(dir, name); isYAML(name) || strings.HasSuffix(name, ".json") {
			files = append(files, candidate{path: entry})
		} else {
			files = append(files, p.variableFilesBelow(entry, seen)...)
		}
	}
	return files
}

func (w *walker) includeSet(set vars.Set, when *graph.Condition) {
	w.sealIf(set.Sealed)
	for _, name := range slices.Sorted(maps.Keys(set.Defs)) {
		w.push(w.host.included, name, when, &fact{def: set.Defs[name]})
	}
}

// sealIf notes that a file which cannot be read has come into sight.
func (w *walker) sealIf(isUnreadable bool) {
	if isUnreadable && !w.host.sealed {
		w.host.sealed = true
		w.epoch++
	}
}

// missingVariables records a file of variables that cannot be read, and so may define anything.
func (w *walker) missingVariables(name jinja.Value, at graph.Span) {
	w.sealIf(true)
	w.tree.Gap("missing variable file", graph.Display(jinja.Text(name)), at)
}
