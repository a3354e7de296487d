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

// A prospect tells on which hosts a task fails.
type prospect struct {
	// works is the condition under which the task succeeds if it runs.
	works *graph.Condition
	// endsHost tells that a failure takes the host out of the run.
	endsHost bool
	// refuses marks a fail that a changed setting trips.
	refuses bool
}

// survives stands for a host that gets past a task at which it should fail, as it may with other tags or variables. What
// needs it is no more than possible, and stays in the graph.
var survives = graph.Truthy(graph.Symbol(graph.Observed, graph.NoFailure))

// prospectOf takes a site whose gates are yet to be decided.
func (w *walker) prospectOf(s site, task *syntax.Task, owned *ownedTask) prospect {
	p := prospect{endsHost: (s.options.IgnoreErrors == nil || s.options.IgnoreErrors.Value == false) && task.FailedWhen == nil && !owned.Owner.Handler}
	switch families := modules.Platforms(owned.Owner.Type); {
	case families != nil && (owned.Module != noRecord || !slices.Contains(w.host.localModules, task.Module)):
		if owned.Scope == w.host.ownScope() && !owned.Owner.Unmodelled || w.target(s, task) == w.host.ownScope() {
			p.works = eval.OnPlatform(families)
		}
	case s.loop != nil || !p.endsHost:
	case owned.Module.Effect == modules.Fails:
		// A test that the repository's own values trip tells the user to set a variable, and the user has.
		if !s.hasWhen || len(s.gates) > 0 && !slices.ContainsFunc(s.gates, func(gate *yaml.Node) bool { return jinja.Truth(w.Test(gate).Value) == graph.Always }) {
			p.works = graph.Never
		} else if own := task.When; len(own) > 0 && w.Needs(jinja.Truth(w.Gate(own[len(own)-1]).Value)) != graph.Always {
			p.refuses = true
		}
	case owned.Module.Effect == modules.Asserts:
		for _, that := range task.Expressions {
			if holds := jinja.Truth(w.Test(that).Value); graph.And(owned.Owner.When, holds) != graph.Never {
				p.works = graph.And(p.works, holds)
			}
		}
	}
	return p
}

// doubt leaves a task's claims no more than possible.
func (t *ownedTask) doubt() {
	for i, churn := range t.Owner.Churn {
		t.Owner.Churn[i].When = graph.And(churn.When, survives)
	}
	for _, claim := range t.Owner.Claims {
		claim.When = graph.And(claim.When, survives)
	}
	t.Owner.When = graph.And(t.Owner.When, survives)
}

// failures holds what a host must meet to get past the tasks so far.
type failures struct {
	passed []*graph.Condition
	// checked counts, by condition, those of passed that it is known to agree with. It is negative past one that it
	// does not.
	checked map[uint64]int
	isFatal bool
}

func (f *failures) add(passes *graph.Condition) {
	if passes == graph.Never {
		f.isFatal = true
	} else if passes != graph.Always && !slices.ContainsFunc(f.passed, func(earlier *graph.Condition) bool { return earlier.Implies(passes) }) {
		f.passed = append(f.passed, passes)
	}
}

func (f *failures) rulesOut(when *graph.Condition) bool {
	from := f.checked[when.ID()]
	if from < 0 || slices.ContainsFunc(f.passed[from:], when.Excludes) {
		f.checked[when.ID()] = -1
		return true
	}
	f.checked[when.ID()] = len(f.passed)
	return false
}

// doubtFailedTasks marks the tasks that fail wherever they run, and those that only hosts which have failed would reach.
func (h *host) doubtFailedTasks() {
	f := failures{checked: map[uint64]int{}}
	var refused []*graph.Condition
	// Nearly every task fails on Windows, which matters only beside one that needs it.
	hasWindows := slices.ContainsFunc(h.tasks, func(task *ownedTask) bool {
		return task.works != graph.Never && task.works.Implies(graph.Not(eval.OffWindows))
	})
	for _, task := range h.tasks {
		if task.works == eval.OffWindows && !hasWindows {
			task.works = graph.Always
		}
		switch when, works := task.Owner.When, task.works; {
		case when == graph.Never:
		case task.refuses:
			if when = task.Owner.InAnySetup; !slices.ContainsFunc(when.Subjects(), isObserved) {
				refused = append(refused, when)
			}
		case len(task.Owner.Setup) > 0 && task.Owner.Unmodelled:
		case len(task.Owner.Setup) > 0 && slices.ContainsFunc(refused, task.Owner.InAnySetup.Implies):
			task.doubt()
		// A play that fails at once may be meant for --tags.
		case !task.Owner.Unmodelled && (f.isFatal && len(task.Owner.Tags) == 0 || when.Excludes(works) || f.rulesOut(graph.And(when, works))):
			task.doubt()
		case task.endsHost && len(task.Owner.Setup) == 0 && works != graph.Always && len(f.passed) < maxFailures && !slices.ContainsFunc(graph.And(when, graph.Not(works)).Subjects(), isObserved):
			f.add(graph.Or(graph.Not(when), works))
		}
	}
	h.separateRivals()
}

func isObserved(subject string) bool { return graph.VariabilityOf(subject) > graph.Input }

// separateRivals adds a module's platform to a claim that would else meet one for another platform. Added to all claims,
// it would be one more unknown between any two owners.
func (h *host) separateRivals() {
	rivals := map[graph.Resource][]*ownedTask{}
	for _, task := range h.tasks {
		for _, claim := range task.Owner.Claims {
			if _, matters := rivals[claim.Resource]; !matters && (task.works != graph.Always || len(lackedBy(task, claim)) > 0) {
				rivals[claim.Resource] = nil
			}
		}
	}
	if len(rivals) == 0 {
		return
	}
	for _, task := range h.tasks {
		for _, claim := range task.Owner.Claims {
			if list, matters := rivals[claim.Resource]; matters && len(list) < maxRivals && !slices.Contains(list, task) {
				rivals[claim.Resource] = append(list, task)
			}
		}
	}
	for _, task := range h.tasks {
		for _, claim := range task.Owner.Claims {
			// Following the newest version is a hazard by itself, and meets no other claim.
			if others := rivals[claim.Resource]; len(others) > 1 && (claim.Aspect != graph.Version || !claim.Demand.Is(graph.Latest)) {
				task.separate(claim, others)
			}
		}
	}
}

// These bound the failures of a host, and the owners of a resource, that can excuse a claim. Past them a finding is
// reported as it stands.
const maxFailures, maxRivals = 64, 64

func (t *ownedTask) separate(claim *graph.Claim, rivals []*ownedTask) {
	lacked := lackedBy(t, claim)
	for _, rival := range rivals {
		// The repository sets the variable, so it is none that users pass with -e. And that would set it for both.
		if slices.ContainsFunc(lacked, rival.files.Defines) {
			t.doubt()
			return
		}
		if there := graph.And(rival.Owner.When, rival.works); there.Excludes(t.works) && !there.Excludes(claim.When) {
			claim.When = graph.And(claim.When, t.works)
		}
	}
}

// lackedBy returns the undefined variables that a demand is made from.
func lackedBy(t *ownedTask, claim *graph.Claim) (names []string) {
	if text, isText := claim.Demand.Text(); isText && graph.Known(text) {
		return nil
	}
	// The cases of one demand mostly test the same few subjects.
	seen := map[string]bool{}
	note := func(text string) {
		if seen[text] {
			return
		}
		seen[text] = true
		for piece, variability := range graph.Pieces(text) {
			if variability != graph.Input {
				continue
			}
			if name := graph.VariableOf(piece); name != "" && !slices.Contains(names, name) && t.files.Lacks(name) {
				names = append(names, name)
			}
		}
	}
	for text := range claim.Demand.Texts() {
		note(text)
	}
	for _, c := range claim.Demand.Cases() {
		c.When.Tests(func(subject string) bool {
			note(subject)
			return false
		})
	}
	return names
}
