package walk

import (
	"slices"
	"strconv"
	"strings"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/internal/base/lazy"
	"github.com/driftvet/driftvet/parser/internal/ansible/eval"
	"github.com/driftvet/driftvet/parser/internal/ansible/modules"
	"github.com/driftvet/driftvet/parser/internal/ansible/syntax"
	"github.com/driftvet/driftvet/parser/internal/jinja"
)

var skipped = jinja.DictOf("changed", false, "skipped", true)

func skippedResult() jinja.Value { return skipped }

// A registration builds the value of a task's register variable, as the second run would see it.
type registration struct {
	w *walker
	// host is the task's own. Results are made lazily, when the walker may be on another.
	host *host
	site registerSite
	task *syntax.Task
	// ordinal counts the earlier registrations of the task and its like. Unlike the clock, it is mostly the same on other hosts, which
	// can then share what follows from the result.
	ordinal int
	// instances holds each item's outcome.
	instances []instance
}

// A registerSite is the little of a site that a result depends on.
type registerSite struct {
	scope  *eval.Scope
	when   *graph.Condition
	listed []*jinja.Deferred
	// isListUnknown marks a loop whose items cannot all be told.
	isListUnknown, ignoresErrors bool
	loopNeeds                    *graph.Condition
}

func (s *site) forRegister() registerSite {
	isListUnknown := s.someItems != nil || s.loop != nil && len(jinja.CasesOf(s.loop.Value)) > 1
	return registerSite{s.scope, s.when, s.listed, isListUnknown, s.options.IgnoreErrors != nil, s.loopNeeds}
}

func (s registerSite) condition() *graph.Condition { return withListed(s.when, s.listed) }

type instance struct {
	site registerSite
	// owned is nil for a skipped instance.
	owned *ownedTask
	// view is the variables as the instance saw them.
	view eval.View
}

// settles reports whether the instance reports no change on the second run. A rehearsal changes nothing, so it may.
func (i instance) settles() bool {
	return i.owned != nil && (i.owned.Module.Settles() || runsUntilCreated(i.owned.Owner)) && i.owned.Rehearses() == graph.Never
}

// runsUntilCreated takes a command at its word that it makes the path in creates.
func runsUntilCreated(task *graph.Owner) bool {
	creates, isGiven := task.Args["creates"]
	return isGiven && task.Module.Has(graph.RunsCommand) && !creates.Value.Is("")
}

// newRegistration returns nil, which ignores all calls, for a task that registers nothing.
func (w *walker) newRegistration(s site, task *syntax.Task) *registration {
	if task.Register == "" {
		return nil
	}
	w.host.registered[task.Probe]++
	return &registration{w: w, host: w.host, site: s.forRegister(), task: task, ordinal: w.host.registered[task.Probe] - 1}
}

func (r *registration) add(s site, owned *ownedTask) {
	if r != nil {
		r.instances = append(r.instances, instance{s.forRegister(), owned, r.w.View})
	}
}

func (r *registration) finish() {
	if r == nil {
		return
	}
	w, name := r.w, r.task.Register
	w.LookFrom(r.site.scope, r.site.when)
	if r.task.Loop != nil {
		r.finishLoop()
		return
	}
	only := r.instances[0]
	if !r.site.when.Implies(only.site.condition()) {
		w.SetFact(name, r.site.when, eval.ResultFact(r.task, skippedResult))
	}
	if only.site.when != graph.Never {
		r.instances[0].site.when = w.Narrowed(only.site.when)
		w.SetFact(name, only.site.condition(), eval.ResultFact(r.task, r.onlyResult))
	}
}

// finishLoop registers the results for the loop's own setup, and for each further one that some of its items need.
func (r *registration) finishLoop() {
	w := r.w
	setups := []*graph.Condition{w.Needs(r.site.when)}
	for _, one := range r.instances {
		if needs := w.Needs(one.site.when); needs != graph.Never && len(setups) < maxResultSetups && !slices.Contains(setups, needs) {
			setups = append(setups, needs)
		}
	}
	for i, needs := range setups {
		there, when := *r, r.site.when
		if i > 0 {
			when = graph.And(when, needs)
		}
		w.LookFrom(r.site.scope, when)
		there.site.when, there.instances = w.Settled(r.site.when), nil
		var list *graph.Condition
		for _, one := range slices.Backward(r.instances) {
			// A later list that this setup has replaces an earlier one.
			if w.Settled(one.site.loopNeeds) == graph.Never || there.instances != nil && one.site.loopNeeds != list {
				continue
			}
			if one.site.when, list = w.Settled(one.site.when), one.site.loopNeeds; one.site.when == graph.Never {
				one.owned = nil
			}
			there.instances = append(there.instances, one)
		}
		slices.Reverse(there.instances)
		w.SetFact(r.task.Register, when, eval.ResultFact(r.task, there.loopResult))
	}
}

// maxResultSetups bounds those. In any other, the items that need it count as skipped.
const maxResultSetups = 4

func (r *registration) onlyResult() jinja.Value {
	value := r.result(r.instances[0], 0)
	if listing := newListing(r); listing != nil {
		return listing.deferred(jinja.Text(value))
	}
	return value
}

func (r *registration) symbol(index int) string {
	return graph.Symbol(r.variability(), r.task.Register, r.task.Probe, strconv.Itoa(r.ordinal), strconv.Itoa(index))
}

// variability tells the results that only look at files or at what they are given: those of find, and on the controller
// those of stat, slurp and filters.
func (r *registration) variability() graph.Variability {
	for _, one := range r.instances {
		if one.owned != nil && (r.task.Module == "find" || one.owned.isLocal && (r.task.Module == "stat" || r.task.Module == "slurp" || isFilter(one.owned.Owner, r.task))) {
			return graph.Found
		}
	}
	return graph.Observed
}

var serializes = lazy.Regexp(`\|\s*(?:ansible\.builtin\.)?to_(?:nice_)?(?:json|yaml)\b`)

// isFilter reports whether a task hands serialized data to a program of the project. That is a filter plugin in all but
// name, and no probe of what the run changes.
func isFilter(owner *graph.Owner, task *syntax.Task) bool {
	if !owner.Module.Has(graph.RunsCommand) || !slices.ContainsFunc(task.Args, func(arg syntax.Arg) bool { return serializes().MatchString(arg.Value.String()) }) {
		return false
	}
	for _, arg := range owner.Args {
		for text := range arg.Value.Texts() {
			if strings.Contains(text, graph.ProjectDir) {
				return true
			}
		}
	}
	return task.Module == "script"
}

func (r *registration) loopResult() jinja.Value {
	whole := &jinja.Unknown{Symbol: r.symbol(-1)}
	if listing := newListing(r); listing != nil {
		return listing.deferred(whole.Symbol)
	}
	results := []jinja.Value{}
	isListKnown := true
	for i, one := range r.instances {
		isListKnown = isListKnown && !one.site.isListUnknown && len(one.site.listed) == len(r.site.listed)
		skippedItem := jinja.DictOf("changed", false, "skipped", true, r.task.LoopVar, one.site.scope.Local(r.task.LoopVar))
		ran := one.site.when
		if r.site.when.Implies(ran) {
			ran = graph.Always
		}
		results = append(results, jinja.Either(ran, r.result(one, i), skippedItem))
	}
	changed := r.changed(whole.Symbol, len(r.instances) > 0 && r.instances[0].settles())
	if whole.Fields = jinja.DictOf("changed", changed); len(results) == 0 {
		whole.Fields = jinja.DictOf("changed", false, "skipped", true)
	}
	if isListKnown {
		whole.Fields.Set("results", results)
	}
	return whole
}

// changed stays a symbol during the walk, so that the tasks it guards are owners too.
func (r *registration) changed(result string, settles bool) jinja.Value {
	if when := r.task.ChangedWhen; when != nil {
		if always, isLiteral := when.Value.(bool); isLiteral {
			return always
		}
		settles = false
	}
	symbol := graph.Symbol(graph.Observed, r.task.Register+".changed", result)
	if settles {
		r.host.assumed[symbol] = false
	}
	return jinja.FromCondition(graph.Truthy(symbol))
}

func (r *registration) result(one instance, index int) jinja.Value {
	const usualFields = 4
	fields := jinja.NewDictFor(usualFields)
	result := &jinja.Unknown{Symbol: r.symbol(index), Fields: fields}
	fields.Set("skipped", jinja.Undefined{Name: r.task.Register + ".skipped"})
	if r.task.Loop != nil {
		fields.Set(r.task.LoopVar, one.site.scope.Local(r.task.LoopVar))
	}
	if settles := one.settles(); r.task.Loop == nil || !settles {
		fields.Set("changed", r.changed(result.Symbol, settles))
	} else {
		fields.Set("changed", false)
	}
	if !one.site.ignoresErrors {
		fields.Set("failed", false)
	}
	if one.owned != nil {
		r.host.addModuleFields(fields, one, result.Symbol)
	}
	if one.owned != nil && one.owned.Module.Effect == modules.SetsFacts {
		result.Field = func(key jinja.Value) (jinja.Value, bool) {
			if key != "ansible_facts" {
				return nil, false
			}
			return r.w.Later(r.host.Host, one.view, r.factsSet), true
		}
	}
	return result
}

// factsSet returns what a set_fact reports. Its results are a common way to build a list.
func (r *registration) factsSet() jinja.Value {
	facts := jinja.NewDict()
	for _, arg := range r.task.Args {
		facts.Set(arg.Name, r.w.Evaluate(arg.Value).Value)
	}
	return facts
}

func (h *host) addModuleFields(fields *jinja.Dict, one instance, result string) {
	switch one.owned.Module.Result {
	case modules.StatResult:
		fields.Set("stat", h.statResult(one, result))
	case modules.TemporaryResult:
		fields.Set("path", graph.TemporaryPath(result))
	case modules.PathResult:
		fields.Set("path", one.owned.Path)
		fields.Set("dest", one.owned.Path)
	case modules.DestResult:
		if dest, isText := one.owned.Dest.(string); isText && dest != "" && dest[len(dest)-1] != '/' {
			fields.Set("path", dest)
			fields.Set("dest", dest)
		}
	}
}
