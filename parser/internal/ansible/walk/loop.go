package walk

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/internal/base/yaml"
	"github.com/driftvet/driftvet/parser/internal/ansible/eval"
	"github.com/driftvet/driftvet/parser/internal/ansible/modules"
	"github.com/driftvet/driftvet/parser/internal/ansible/syntax"
	"github.com/driftvet/driftvet/parser/internal/jinja"
)

// maxLoopItems is where a loop is cut short.
const maxLoopItems = 50_000

// eachItem calls do for each instance of a task: once without a loop, and else with the loop variables in sight. Do reports
// whether the instance may run. If none does, the loop is tried with a setting behind its list changed.
func (w *walker) eachItem(s site, task *syntax.Task, module *modules.Module, do func(site) bool) {
	if task.Loop == nil {
		do(s)
		return
	}
	if s.when = w.beforeItems(s, task); s.when == graph.Never {
		return
	}
	list, mayRun := w.eachRound(s, task, module, nil, do)
	// A result would hold only some of the items.
	if usual, isList := list.Value.([]jinja.Value); isList && mayRun && module.Facts != nil && module.Effect == 0 && task.Register == "" {
		w.eachAddedItem(s, task, module, usual, do)
	}
	if mayRun || module.Effect != 0 && module.Effect != modules.SetsFacts {
		return
	}
	w.look(s)
	for _, change := range w.SettingsBehind(list) {
		if changed := s.under(change); w.Needs(changed.when) != graph.Never {
			if _, mayRun = w.eachRound(changed, task, module, nil, do); mayRun {
				return
			}
		}
	}
}

// eachAddedItem calls do for the items that a list has only once a setting is changed.
func (w *walker) eachAddedItem(s site, task *syntax.Task, module *modules.Module, usual []jinja.Value, do func(site) bool) {
	w.look(s)
	for _, c := range jinja.CasesOf(w.Open(task.Loop).Value) {
		if _, isList := c.Value.([]jinja.Value); !isList {
			continue
		}
		w.look(s)
		if changed := s.under(c.When); w.Settled(c.When) == graph.Never && w.Needs(changed.when) != graph.Never {
			w.eachRound(changed, task, module, usual, do)
		}
	}
}

// eachRound goes through a loop's list, less the items that are done.
func (w *walker) eachRound(s site, task *syntax.Task, module *modules.Module, done []jinja.Value, do func(site) bool) (list *eval.Result, mayRun bool) {
	w.look(s)
	kind, from := cmp.Or(module.SourceFolder, "files"), w.View
	list = w.LoopList(task, kind)
	s.loop, s.someItems, s.reads, s.names = list, nil, eval.Union(s.reads, list.Registered), list.Names
	s.loopNeeds, s.readsShadow, s.trail = w.Needs(s.when), w.ReadsShadow(list), w.Past(s.trail, list)
	if module.WritesFiles {
		w.noteWriterLoop(task, list)
	}
	isDone := false
	itemAt := func(i int, item jinja.Value) *eval.Fact {
		isDone = i < len(done) && jinja.Identical(done[i], item)
		return w.ItemFact(task, kind, list, from, i, item)
	}
	for _, c := range jinja.CasesOf(list.Value) {
		if branch := s.under(c.When); branch.when != graph.Never {
			w.eachOf(branch, task, c.Value, itemAt, func(round site) {
				if !isDone {
					w.note(&round, sight{kind: graph.TaskSight, at: &task.Body, task: task, isItem: true})
					mayRun = do(round) || mayRun
				}
			})
		}
	}
	return list, mayRun
}

// beforeItems returns the condition of a loop, with the settings changed that its gates need for any item. Its list is
// then the one that the feature has.
func (w *walker) beforeItems(s site, task *syntax.Task) *graph.Condition {
	for _, name := range [...]string{task.LoopVar, task.IndexVar, task.Register, "ansible_loop"} {
		s.scope = s.scope.WithLocal(name, eval.AnyItem)
	}
	outer := s.when
	s.when = graph.And(s.when, w.play.running)
	for _, gate := range s.gates {
		if startsWithName(gate.Text, task.LoopVar) || s.when == graph.Never {
			continue
		}
		w.look(s)
		if r := w.Gate(gate); !r.DependsOnAnyItem() {
			s.when = graph.And(s.when, jinja.Truth(r.Value))
		}
	}
	if w.Needs(s.when) == w.Needs(outer) {
		return outer
	}
	return graph.And(s.when, graph.If(w.Needs(s.when) != graph.Never))
}

// startsWithName reports whether an expression plainly reads a variable first.
func startsWithName(expression, name string) bool {
	rest, ok := strings.CutPrefix(strings.TrimLeft(strings.TrimPrefix(expression, "not "), "( "), name)
	return ok && (rest == "" || eval.IsNotInName(rune(rest[0])))
}

func (w *walker) eachOf(s site, task *syntax.Task, list jinja.Value, itemAt func(int, jinja.Value) *eval.Fact, do func(site)) {
	s.scope = s.scope.InLoop(task.LoopVar, task.IndexVar)
	with := func(s site, item, index jinja.Value) site {
		i, _ := index.(int)
		s.scope = s.scope.WithLocal(task.LoopVar, itemAt(i, item))
		if task.IndexVar != "" {
			s.scope = s.scope.WithLocal(task.IndexVar, eval.KnownFact(index))
		}
		return s
	}
	switch list := list.(type) {
	case []jinja.Value:
		for i, item := range list {
			if i == maxLoopItems {
				w.ExceedAt(task.At, fmt.Sprint(maxLoopItems, " items in a loop"))
			}
			if i == maxLoopItems || s.when == graph.Never || w.isExhausted() {
				return
			}
			round := w.extended(with(s, item, i), task, list, i)
			do(round)
			s = w.afterRound(s, round, task, i)
		}
	case *jinja.Deferred:
		list = w.BindToView(list)
		s.listed = append(slices.Clip(s.listed), list)
		do(with(s, firstItem(list), jinja.Derive("index", list.Symbol)))
	default:
		// One item stands for all. Two loops over one list share it.
		if symbol := jinja.Text(list); jinja.IsSymbol(symbol) {
			s.when, s.someItems = graph.And(s.when, graph.Truthy(symbol)), list
			do(with(s, jinja.Derive("item", list), jinja.Derive("index", list)))
		}
	}
}

// extended adds ansible_loop for a loop that asks for it.
func (w *walker) extended(s site, task *syntax.Task, list []jinja.Value, i int) site {
	if task.Extended == nil {
		return s
	}
	if w.look(s); jinja.BoolOf(w.ValueOr(task.Extended, false)) != graph.Always {
		return s
	}
	left := len(list) - i
	loop := jinja.DictOf("index", i+1, "index0", i, "first", i == 0, "last", left == 1, "length", len(list), "revindex", left, "revindex0", left-1)
	if jinja.BoolOf(w.ValueOr(task.AllItems, true)) != graph.Never {
		loop.Set("allitems", list)
	}
	if left > 1 {
		loop.Set("nextitem", list[i+1])
	}
	if i > 0 {
		loop.Set("previtem", list[i-1])
	}
	s.scope = s.scope.WithLocal("ansible_loop", eval.DerivedFact(s.loop, loop, graph.Span{}))
	return s
}

// afterRound returns the site of a loop's next item. It sees the result of this one, and runs unless break_when holds.
func (w *walker) afterRound(s, round site, task *syntax.Task, i int) site {
	readsResult := func(test *yaml.Node) bool { return task.Register != "" && strings.Contains(test.Text, task.Register) }
	if slices.ContainsFunc(task.When, readsResult) || slices.ContainsFunc(task.BreakWhen, readsResult) {
		result := eval.KnownFact(jinja.NewUnknown(graph.Observed, task.Register, task.At.File.Path, fmt.Sprint(task.At.Start, " ", i)))
		round.scope = round.scope.WithLocal(task.Register, result)
		s.scope = s.scope.WithLocal(task.Register, result)
	}
	if len(task.BreakWhen) == 0 {
		return s
	}
	round.gates = task.BreakWhen
	return s.under(graph.Not(w.decidePlainly(round).when))
}

// firstItem returns the item that a loop over a listing sees when the folder holds one entry.
func firstItem(list *jinja.Deferred) *jinja.Deferred {
	symbol := graph.Symbol(min(graph.VariabilityOf(list.Symbol), graph.Observed), "item", list.Symbol)
	return &jinja.Deferred{Source: list.Source, Symbol: symbol, Lists: list.Lists, For: func(listing jinja.Value) jinja.Value {
		return jinja.Map(list.For(listing), func(value jinja.Value) jinja.Value {
			if items, _ := value.([]jinja.Value); len(items) > 0 {
				return items[0]
			}
			return &jinja.Unknown{Symbol: symbol}
		})
	}}
}
