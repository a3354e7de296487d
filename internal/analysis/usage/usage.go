// Package usage tells how the runs that people really make bear on a playbook's plain run, which is checked whether or
// not anybody makes it.
package usage

import (
	"slices"

	"github.com/driftvet/driftvet/graph"
)

// An Index answers for the runs of one graph. It is not safe for concurrent use.
type Index struct {
	commands map[*graph.Run][]*graph.Owner
	// instead holds, for a run that nothing starts, those that apply its playbook to its hosts with known arguments.
	instead map[*graph.Run][]*graph.Run
	tasks   map[*graph.Run]map[task]bool
}

// Of indexes a graph.
func Of(g *graph.Graph) *Index {
	type place struct{ playbook, inventory, target string }
	x := &Index{commands: g.Commands(), instead: map[*graph.Run][]*graph.Run{}, tasks: map[*graph.Run]map[task]bool{}}
	made := map[place][]*graph.Run{}
	for _, run := range g.Runs {
		if run.Invocation != nil && !run.Invocation.Partial && x.isApplied(run) {
			for _, playbook := range run.Invocation.Playbooks {
				at := place{playbook, run.HostsFrom, run.Target}
				made[at] = append(made[at], run)
			}
		}
	}
	for _, run := range g.Runs {
		if others := made[place{run.Entry, run.HostsFrom, run.Target}]; others != nil && (run.Invocation == nil || run.IsChosen()) && !x.isApplied(run) {
			x.instead[run] = others
		}
	}
	return x
}

func (x *Index) isApplied(run *graph.Run) bool {
	if run.Invocation != nil && run.Invocation.Configured {
		return !run.IsChosen() && !run.Hypothetical
	}
	return len(x.commands[run]) > 0 && !graph.OnlyRehearse(x.commands[run])
}

// A Verdict is what the real runs make of something that is found in another.
type Verdict int

// The verdicts.
const (
	// Stands means that they do not speak of it.
	Stands Verdict = iota
	// Apart means that each task is applied, but never by one command.
	Apart
	// Overruled means that they judge the same tasks with the real values, or leave one out on purpose.
	Overruled
)

// Judge returns the verdict on what some tasks do in their runs.
func (x *Index) Judge(owners ...*graph.Owner) Verdict {
	if len(owners) == 0 || len(x.instead) == 0 {
		return Stands
	}
	if slices.ContainsFunc(owners, func(o *graph.Owner) bool { return o.Run != owners[0].Run }) {
		if slices.ContainsFunc(owners, func(o *graph.Owner) bool { return x.Judge(o) == Overruled }) {
			return Overruled
		}
		return Stands
	}
	left := slices.Clone(owners)
	for _, run := range x.instead[owners[0].Run] {
		isIn := func(o *graph.Owner) bool { return x.tasksOf(run)[task{o.At, len(o.Setup) > 0}] }
		// A command with --tags is mostly a shortcut, and the rest of the playbook is run by hand.
		isAllThereIs := run.Invocation.Configured || len(run.Invocation.Tags) == 0
		if slices.ContainsFunc(owners, isIn) && (isAllThereIs || len(slices.DeleteFunc(slices.Clone(owners), isIn)) == 0) {
			return Overruled
		}
		left = slices.DeleteFunc(left, isIn)
	}
	switch {
	case len(left) > 0:
		return Stands
	case slices.ContainsFunc(owners, takesAway):
		return Overruled // one command installs, and another uninstalls
	}
	return Apart
}

func takesAway(owner *graph.Owner) bool {
	return slices.ContainsFunc(owner.Claims, func(c *graph.Claim) bool { return c.Removes() || c.Aspect == graph.Running && c.Demand.Is("stopped") })
}

// A task that is on counts as one that may be off too.
type task struct {
	at       graph.Span
	mayBeOff bool
}

func (x *Index) tasksOf(run *graph.Run) map[task]bool {
	if x.tasks[run] == nil {
		x.tasks[run] = map[task]bool{}
		for _, owner := range run.Owners {
			if owner.FirstRun != graph.Never {
				x.tasks[run][task{owner.At, true}], x.tasks[run][task{owner.At, len(owner.Setup) > 0}] = true, true
			}
		}
	}
	return x.tasks[run]
}

// Source says where the arguments of a run are written. It is empty for a run without any.
func (x *Index) Source(run *graph.Run) string {
	switch commands := x.commands[run]; {
	case run.Invocation == nil:
	case run.Invocation.Configured:
		return "an entry of runs in the configuration"
	case len(commands) > 0 && commands[0].Run.Target != "":
		return "job " + commands[0].Run.Target + " of " + commands[0].Run.Entry
	case len(commands) > 0:
		return commands[0].Run.Entry
	}
	return ""
}
