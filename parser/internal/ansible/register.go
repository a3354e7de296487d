package ansible

import (
	"strconv"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/parser/internal/ansible/modules"
	"github.com/driftvet/driftvet/parser/internal/ansible/syntax"
	"github.com/driftvet/driftvet/parser/internal/jinja"
)

func skippedResult() jinja.Value { return dictOf("changed", false, "skipped", true) }

func dictOf(namesAndValues ...jinja.Value) *jinja.Dict {
	dict := jinja.NewDictFor(len(namesAndValues) / 2)
	for i := 0; i < len(namesAndValues); i += 2 {
		dict.Set(namesAndValues[i], namesAndValues[i+1])
	}
	return dict
}

// A registration builds the value of a task's register variable, as the second run would see it.
type registration struct {
	w    *walker
	site registerSite
	task *syntax.Task
	// ordinal counts the earlier registrations of the task. Unlike the clock, it is mostly the same on other hosts, which
	// can then share what follows from the result.
	ordinal int
	// instances holds each item's outcome.
	instances []instance
}

// A registerSite is the little of a site that a result depends on.
type registerSite struct {
	scope  *scope
	when   *graph.Condition
	listed []*jinja.Deferred
	// isListUnknown marks a loop whose items cannot all be told.
	isListUnknown, ignoresErrors bool
}

func (s *site) forRegister() registerSite {
	isListUnknown := s.someItems != nil || s.loop != nil && len(jinja.CasesOf(s.loop.value)) > 1
	return registerSite{s.scope, s.when, s.listed, isListUnknown, s.options.IgnoreErrors != nil}
}

func (s registerSite) condition() *graph.Condition { return withListed(s.when, s.listed) }

type instance struct {
	site registerSite
	// owned is nil for a skipped instance and for a module outside the table.
	owned *ownedTask
	// view is the variables as the instance saw them.
	view view
}

// settles reports whether the instance reports no change on the second run. A rehearsal changes nothing, so it may.
func (i instance) settles() bool {
	return i.owned != nil && i.owned.Module.Settles() && i.owned.Rehearses() == graph.Never
}

// newRegistration returns nil, which ignores all calls, for a task that registers nothing.
func (w *walker) newRegistration(s site, task *syntax.Task) *registration {
	if task.Register == "" {
		return nil
	}
	w.host.registered[task]++
	return &registration{w: w, site: s.forRegister(), task: task, ordinal: w.host.registered[task] - 1}
}

func (r *registration) add(s site, owned *ownedTask) {
	if r != nil {
		r.instances = append(r.instances, instance{s.forRegister(), owned, r.w.view})
	}
}

func (r *registration) finish() {
	if r == nil {
		return
	}
	w, name := r.w, r.task.Register
	w.view = view{scope: r.site.scope, clock: w.host.clock, when: r.site.when}
	if r.task.Loop != nil {
		w.setFact(name, r.site.when, resultFact(r.task, r.loopResult))
		return
	}
	only := r.instances[0]
	if !r.site.when.Implies(only.site.condition()) {
		w.setFact(name, r.site.when, resultFact(r.task, skippedResult))
	}
	if only.site.when == graph.Never {
		return
	}
	w.setFact(name, only.site.condition(), resultFact(r.task, r.onlyResult))
}

// resultFact is lazy, since no task reads most results.
func resultFact(task *syntax.Task, value func() jinja.Value) *fact {
	return &fact{compute: func() *result {
		return &result{value: value(), registered: []graph.Result{{Name: task.Register, At: task.At}}}
	}}
}

func (r *registration) onlyResult() jinja.Value {
	value := r.result(r.instances[0], 0)
	if listing := newListing(r); listing != nil {
		return listing.deferred(jinja.Text(value))
	}
	return value
}

func (r *registration) symbol(index int) string {
	at := r.task.At
	return graph.Symbol(graph.Observed, r.task.Register, at.File.Path, strconv.Itoa(at.Start), strconv.Itoa(r.ordinal), strconv.Itoa(index))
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
		skipped := dictOf("changed", false, "skipped", true, r.task.LoopVar, one.site.scope.local(r.task.LoopVar))
		results = append(results, jinja.Choose(
			jinja.Case{When: relativeTo(r.site.when, one.site.when), Value: r.result(one, i)},
			jinja.Case{When: graph.Not(relativeTo(r.site.when, one.site.when)), Value: skipped},
		))
	}
	changed := r.changed(whole.Symbol, len(r.instances) > 0 && r.instances[0].settles())
	if whole.Fields = dictOf("changed", changed); len(results) == 0 {
		whole.Fields = dictOf("changed", false, "skipped", true)
	}
	if isListKnown {
		whole.Fields.Set("results", results)
	}
	return whole
}

// relativeTo returns a condition as seen from where another already holds.
func relativeTo(holds, condition *graph.Condition) *graph.Condition {
	if holds.Implies(condition) {
		return nil
	}
	return condition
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
		r.w.host.assumed[symbol] = false
	}
	return jinja.FromCondition(graph.Truthy(symbol))
}

func (r *registration) result(one instance, index int) jinja.Value {
	const usualFields = 4
	fields := jinja.NewDictFor(usualFields)
	result := &jinja.Unknown{Symbol: r.symbol(index), Fields: fields}
	fields.Set("skipped", jinja.Undefined{Name: r.task.Register + ".skipped"})
	if r.task.Loop != nil {
		fields.Set(r.task.LoopVar, one.site.scope.local(r.task.LoopVar))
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
		r.w.addModuleFields(fields, one, result.Symbol)
	}
	if h, then := r.w.host, one.view; r.task.Module == "set_fact" {
		result.Field = func(key jinja.Value) (jinja.Value, bool) {
			if key != "ansible_facts" {
				return nil, false
			}
			return r.w.later(h, then, r.factsSet), true
		}
	}
	return result
}

// factsSet returns what a set_fact reports. Its results are a common way to build a list.
func (r *registration) factsSet() jinja.Value {
	facts := jinja.NewDict()
	for _, arg := range r.task.Args {
		facts.Set(arg.Name, r.w.evaluate(arg.Value).value)
	}
	return facts
}

func (w *walker) addModuleFields(fields *jinja.Dict, one instance, result string) {
	switch one.owned.Module.Name {
	case "ansible.builtin.stat":
		fields.Set("stat", w.statResult(one, result))
	case "ansible.builtin.tempfile":
		fields.Set("path", modules.TemporaryPath(result))
	case "ansible.builtin.file":
		fields.Set("path", one.owned.path)
		fields.Set("dest", one.owned.path)
	case "ansible.builtin.copy", "ansible.builtin.template":
		if dest, isText := one.owned.dest.(string); isText && dest != "" && dest[len(dest)-1] != '/' {
			fields.Set("path", dest)
			fields.Set("dest", dest)
		}
	}
}
