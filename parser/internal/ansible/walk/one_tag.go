package walk

import (
	"maps"
	"slices"
	"sort"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/parser/internal/ansible/modules"
	"github.com/driftvet/driftvet/parser/internal/ansible/settings"
	"github.com/driftvet/driftvet/parser/internal/ansible/syntax"
	"github.com/driftvet/driftvet/parser/internal/jinja"
)

// A tagSurvey is what tells whether --tags can make a purge delete more. Only then is a host walked again.
type tagSurvey struct {
	setters []setter
	// onRequest holds the tags of the tasks that may purge a listing and are tagged never.
	onRequest []string
	// purges holds the tasks that have been seen to purge.
	purges     map[*syntax.Task]bool
	hasListing bool
}

// A setter is a task that gives variables a value, or stops the run for one.
type setter struct {
	effect modules.Effect
	// clock is the host's before the task.
	clock int
	// tags holds those of the task and of each dynamic include on the way. A run must select all of these.
	tags [][]string
}

func (v *tagSurvey) note(s site, task *syntax.Task, module *modules.Module, clock int) {
	v.hasListing = v.hasListing || task.Module == "find"
	effect := module.Effect
	if task.Register != "" || effect == modules.SetsFacts || effect == modules.LoadsVars || effect == modules.Asserts || effect == modules.Fails {
		v.setters = append(v.setters, setter{effect, clock, append(slices.Clip(s.includeTags), s.tags)})
	}
	if v.hasListing && module.RemovesPath && task.Loop != nil && slices.Contains(s.tags, "never") && task.Arg("state").String() == graph.Absent {
		v.onRequest = append(v.onRequest, s.tags...)
	}
}

func (s setter) isSkippedWith(tag string) bool {
	return slices.ContainsFunc(s.tags, func(tags []string) bool { return !settings.Tags{Run: []string{tag}}.Selects(tags) })
}

// settersBehind returns those that gave a task the values of some variables. A file that cannot be read may hold any.
func (w *walker) settersBehind(task *ownedTask, names map[string]bool) (found []setter) {
	setters := w.host.survey.setters
	for _, clock := range task.files.ClocksBehind(names) {
		if after := sort.Search(len(setters), func(i int) bool { return setters[i].clock >= clock }); after > 0 {
			found = append(found, setters[after-1])
		}
	}
	for _, s := range setters {
		if s.effect == modules.LoadsVars && w.host.Sealed {
			found = append(found, s)
		}
	}
	return found
}

// isIdle reports whether a walk with one tag can spare a task, which neither purges nor bears on one that does.
func (h *host) isIdle(task *syntax.Task, module *modules.Module) bool {
	return h.onlyTag != "" && task.Register == "" && module.Effect == 0 && task.Module != "add_host" && !h.survey.purges[task] &&
		(!module.RemovesPath || task.Arg("state").String() != graph.Absent) && task.Module != "command" && task.Module != "shell"
}

// tagsToTry returns the tags of the host's purges with which something that a purge depends on is skipped.
func (w *walker) tagsToTry() []string {
	survey := &w.host.survey
	tags := survey.onRequest
	survey.purges = map[*syntax.Task]bool{}
	for _, task := range w.host.tasks {
		if len(task.Owner.Tags) == 0 || !slices.ContainsFunc(task.Owner.Claims, isPurge) {
			continue
		}
		survey.purges[task.source] = true
		names := task.purgesBy
		if names == nil {
			names = map[string]bool{}
			for _, r := range task.From {
				w.VariablesBehind(r, names)
			}
		}
		setters := w.settersBehind(task, names)
		for _, tag := range task.Owner.Tags {
			if slices.ContainsFunc(setters, func(s setter) bool { return s.isSkippedWith(tag) }) {
				tags = append(tags, tag)
			}
		}
	}
	slices.Sort(tags)
	return slices.DeleteFunc(slices.Compact(tags), func(tag string) bool { return tag == "never" || tag == "all" || jinja.IsTemplate(tag) })
}

func isPurge(claim *graph.Claim) bool { return claim.Purge != nil }

// tryTags gives the run the purges that it makes with only one of their tags.
func (w *walker) tryTags(book *Playbook) {
	h := w.host
	if run := h.Run; run.Fragment || run.Hypothetical || h.IsSpent() || run.Invocation != nil && len(run.Invocation.Tags) > 0 {
		return
	}
	for _, tag := range w.tagsToTry() {
		for _, task := range w.walkWithOnly(book, h, tag) {
			for _, claim := range task.Owner.Claims {
				if isPurge(claim) && claim.When != graph.Never && slices.Contains(task.Owner.Tags, tag) {
					task.Owner.Run = h.Run
					h.Run.TaggedPurges = append(h.Run.TaggedPurges, graph.TaggedPurge{Tag: tag, Claim: claim})
				}
			}
		}
	}
}

// walkWithOnly walks a host again as --tags would run it, and leaves the other hosts as they were.
func (w *walker) walkWithOnly(book *Playbook, h *host, tag string) []*ownedTask {
	gifts, owners := w.gifts, w.owners
	again := h.afresh()
	again.onlyTag, again.inbox, again.survey.purges = tag, slices.Clone(h.opened), h.survey.purges
	// The host has had a full run, which decides what is there and which lists drive writes.
	again.loops, again.assumed = h.loops, maps.Clone(h.assumed)
	maps.DeleteFunc(again.assumed, func(symbol string, _ bool) bool { return graph.VariabilityOf(symbol) == graph.Input })
	w.gifts = slices.Clip(gifts)
	w.enter(again)
	w.playbook(book)
	modules.MakeClaims(again.moduleTasks())
	w.settleConditions()
	w.gifts, w.owners, h.MetLimit = gifts, owners, h.MetLimit || again.MetLimit
	for name, how := range again.Touched {
		h.Touch(name, how)
	}
	w.enter(h)
	return again.tasks
}
