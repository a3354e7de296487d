// Package probe tells whether a guard that reads a probe's result holds again on the next run. It does if nothing that
// runs along with the guarded tasks can change what the probe looks at.
package probe

import (
	"slices"
	"strings"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/internal/base/parallel"
)

// An Index remembers the answers. The zero value is ready, and goroutines may share it.
type Index struct {
	registers parallel.Memo[*graph.Run, map[graph.Span][]*graph.Owner]
	probes    parallel.Memo[*graph.Owner, *graph.Probe]
	answers   parallel.Memo[question, bool]
}

type question struct {
	watch
	guard uint64
}

// Steady returns the test that graph.MeetIfSteady needs for two owners of one run, which meet under a condition.
func (x *Index) Steady(a, b *graph.Owner, when *graph.Condition) graph.Steadiness {
	if a.Run != b.Run {
		return nil
	}
	return func(symbol string, isThere bool) bool {
		setup := a.Setup.With(b.Setup)
		if task := a.Run.Stats[symbol]; task != nil {
			return x.holdsAgain(watch{task: task, symbol: symbol, isThere: isThere}, setup, when)
		}
		tasks := x.sourcesOf(graph.NameOf(symbol), a.Run, slices.Concat(a.Reads, b.Reads))
		return len(tasks) > 0 && !slices.ContainsFunc(tasks, func(task *graph.Owner) bool {
			return !x.holdsAgain(watch{task: task, symbol: symbol}, setup, when)
		})
	}
}

// sourcesOf returns the tasks whose results a symbol of this name is made from, or none if that cannot be told.
func (x *Index) sourcesOf(name string, run *graph.Run, results []graph.Result) (tasks []*graph.Owner) {
	isOther := func(result graph.Result) bool {
		field, isField := strings.CutPrefix(strings.TrimPrefix(name, "in_"), result.Name+".")
		return !isField || field == "changed"
	}
	named := slices.DeleteFunc(slices.Clone(results), isOther)
	// A filter may have other results among its arguments.
	if len(named) > 0 && strings.Contains(name, "|") {
		named = results
	}
	for _, result := range named {
		own := x.registers.Get(run, func() map[graph.Span][]*graph.Owner { return registersOf(run) })[result.At]
		if tasks = append(tasks, own...); len(own) == 0 {
			return nil
		}
	}
	return tasks
}

func registersOf(run *graph.Run) map[graph.Span][]*graph.Owner {
	registers := map[graph.Span][]*graph.Owner{}
	for _, owner := range run.Owners {
		if owner.Register != "" {
			registers[owner.At] = append(registers[owner.At], owner)
		}
	}
	return registers
}

func (x *Index) holdsAgain(w watch, setup graph.Setup, when *graph.Condition) bool {
	w.Probe = x.probes.Get(w.task, func() *graph.Probe { return w.task.Impact().Probe })
	if w.Probe == nil || len(w.Paths)+len(w.Services) == 0 {
		return w.Probe != nil
	}
	return x.answers.Get(question{w, graph.And(when, setup.Condition()).ID()}, func() bool {
		runsAlong := func(other *graph.Owner) bool { return !other.FirstRun.In(setup).Excludes(when) }
		return !slices.ContainsFunc(w.task.Run.Owners, func(other *graph.Owner) bool {
			return other.AfterGap || w.isDisturbedBy(other) && runsAlong(other) && (!other.Handler || slices.ContainsFunc(other.NotifiedBy, runsAlong))
		})
	})
}
