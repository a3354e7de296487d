package ansible

import (
	"fmt"
	"strings"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/internal/yaml"
	"github.com/driftvet/driftvet/parser/internal/ansible/syntax"
	"github.com/driftvet/driftvet/parser/internal/jinja"
)

// maxLoopItems is where a loop is cut short.
const maxLoopItems = 50_000

// eachItem calls do for each instance of a task: once without a loop, and else with the loop variables in sight.
func (w *walker) eachItem(s site, task *syntax.Task, do func(site)) {
	if task.Loop == nil {
		do(s)
		return
	}
	if w.isOffForEveryItem(s, task) {
		return
	}
	w.look(s)
	list := w.loopList(task)
	s.loop, s.someItems, s.reads = list, nil, union(s.reads, list.registered)
	w.noteWriterLoop(task, list)
	for _, c := range jinja.CasesOf(list.value) {
		branch := s
		if branch.when = graph.And(s.when, c.When); branch.when != graph.Never {
			w.eachOf(branch, task, c.Value, do)
		}
	}
}

// isOffForEveryItem spares evaluating the lists of the many tasks that a switch turns off.
func (w *walker) isOffForEveryItem(s site, task *syntax.Task) bool {
	s.scope = s.scope.withLocal(task.LoopVar, anyItem)
	if task.IndexVar != "" {
		s.scope = s.scope.withLocal(task.IndexVar, anyItem)
	}
	w.look(s)
	for _, gate := range s.gates {
		if startsWithName(gate.Text, task.LoopVar) {
			break
		}
		if r := w.test(gate); r.dependsOn(anyItem, 0) {
			break
		} else if graph.And(s.when, jinja.Truth(r.value)) == graph.Never {
			return true
		}
	}
	return false
}

// startsWithName reports whether an expression plainly reads a variable first.
func startsWithName(expression, name string) bool {
	rest, ok := strings.CutPrefix(strings.TrimLeft(strings.TrimPrefix(expression, "not "), "( "), name)
	return ok && (rest == "" || isNotInName(rune(rest[0])))
}

// anyItem is shared by all walkers, so it has nothing left to fill in.
var anyItem = &fact{result: &result{value: jinja.NewUnknown(graph.Observed, "item"), origins: []graph.Origin{}, valueSketch: 1}}

// dependsOn errs towards true where the chain of variables is long.
func (r *result) dependsOn(f *fact, depth int) bool {
	for _, used := range r.reads {
		if used.binding.fact == f || used.binding.def != nil && (depth > 2 || used.result.dependsOn(f, depth+1)) {
			return true
		}
	}
	return false
}

func (w *walker) loopList(task *syntax.Task) *result {
	if task.LoopPlugin == "" {
		return w.evaluate(task.Loop)
	}
	return w.remembered(w.templates.standIn(task), func(e *evaluator, _ *yaml.Node) jinja.Value {
		// Before Ansible 2.2 a bare word named a variable, and nobody writes one to mean itself.
		if word := task.Loop.Text; task.LoopPlugin == "items" && word != "" && !strings.ContainsFunc(word, isNotInName) && e.bind(e.variable(word)).def != nil {
			return jinja.Derive(word, e.Var(word))
		}
		return jinja.Lift([]jinja.Value{e.nodeValue(task.Loop)}, func(operands []jinja.Value) jinja.Value {
			terms, isList := operands[0].([]jinja.Value)
			if !isList {
				terms = operands
			}
			if task.LoopPlugin == "first_found" {
				return e.firstFound(searchKind(task.Module), terms, nil)
			}
			return jinja.Query(e, task.LoopPlugin, terms, nil)
		})
	})
}

func searchKind(module string) string {
	switch module {
	case "include_vars":
		return "vars"
	case "template":
		return "templates"
	case "include", "include_tasks":
		return "tasks"
	}
	return "files"
}

func (w *walker) eachOf(s site, task *syntax.Task, list jinja.Value, do func(site)) {
	with := func(s site, item, index jinja.Value) site {
		s.scope = s.scope.withLocal(task.LoopVar, &fact{result: s.loop.with(item)})
		if task.IndexVar != "" {
			s.scope = s.scope.withLocal(task.IndexVar, knownFact(index))
		}
		return s
	}
	switch list := list.(type) {
	case []jinja.Value:
		for i, item := range list {
			if i == maxLoopItems {
				w.exceedAt(task.At, fmt.Sprint(maxLoopItems, " items in a loop"))
			}
			if i == maxLoopItems || w.isExhausted() {
				return
			}
			do(with(s, item, i))
		}
	case *jinja.Deferred:
		list = w.pinned(list)
		s.listed = append(s.listed[:len(s.listed):len(s.listed)], list)
		do(with(s, firstItem(list), jinja.Derive("index", list.Symbol)))
	default:
		// One item stands for all. Two loops over one list share it.
		if symbol := jinja.Text(list); isOneSymbol(symbol) {
			s.when, s.someItems = graph.And(s.when, graph.Truthy(symbol)), list
			do(with(s, jinja.Derive("item", list), jinja.Derive("index", list)))
		}
	}
}

// firstItem returns the item that a loop over a listing sees when the folder holds one entry.
func firstItem(list *jinja.Deferred) *jinja.Deferred {
	symbol := graph.Symbol(graph.Observed, "item", list.Symbol)
	return &jinja.Deferred{Source: list.Source, Symbol: symbol, Lists: list.Lists, For: func(listing jinja.Value) jinja.Value {
		return jinja.Map(list.For(listing), func(value jinja.Value) jinja.Value {
			if items, _ := value.([]jinja.Value); len(items) > 0 {
				return items[0]
			}
			return &jinja.Unknown{Symbol: symbol}
		})
	}}
}

// pinned returns a deferred value that reads variables as they are now, whenever it is computed.
func (e *evaluator) pinned(deferred *jinja.Deferred) *jinja.Deferred {
	fixed, h, now := *deferred, e.host, e.view
	fixed.For = func(listing jinja.Value) jinja.Value {
		return e.later(h, now, func() jinja.Value { return deferred.For(listing) })
	}
	return &fixed
}
