package walk

import (
	"cmp"
	"iter"
	"slices"
	"strings"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/parser/internal/ansible/eval"
	"github.com/driftvet/driftvet/parser/internal/ansible/syntax"
	"github.com/driftvet/driftvet/parser/internal/jinja"
)

// A handlerList is the handlers of a play or a role.
type handlerList struct {
	site  site
	tasks []*syntax.Task
	// isEarly marks those of the play's roles keyword, which Ansible loads before the play's own.
	isEarly bool
	// opened holds the handlers with their blocks and imports opened, once some have run.
	opened []handler
}

// A handler is one task of such a list.
type handler struct {
	within *handlerGroup
	task   *syntax.Task
	name   string
	list   *handlerList
}

// A handlerGroup is a block or an import of handlers. Few are notified, so its site is made on demand.
type handlerGroup struct {
	outer *handlerGroup
	task  *syntax.Task
	files []string
	made  *site
}

func (g *handlerGroup) site() *site {
	if g.made == nil {
		g.made = new(g.outer.site().inside(&g.task.Keywords))
		g.made.files = g.files
	}
	return g.made
}

// A subscription is a handler and one of the names that notify it.
type subscription struct {
	task *syntax.Task
	name string
}

// roleSeparator joins a role's name to that of its handler.
const roleSeparator = " : "

func (w *walker) addHandlers(s site, file string, isEarly bool) {
	w.host.Touch(w.Tree.Real(file), eval.Read)
	tasks := w.TasksIn(file)
	if len(tasks) == 0 {
		return
	}
	s.scope, s.gates, s.options.Notify = s.scope.InFile(file), nil, nil
	if list := w.play.hasHandlers[tasks[0]]; list == nil {
		w.play.hasHandlers[tasks[0]] = &handlerList{site: s, tasks: tasks, isEarly: isEarly}
		w.play.handlers = append(w.play.handlers, w.play.hasHandlers[tasks[0]])
	} else if w.Needs(list.site.when) != graph.Always && w.Needs(s.when) == graph.Always {
		list.site, list.opened = s, nil
	}
}

func (w *walker) notify(s site, task *ownedTask) {
	if s.options.Notify == nil || task.Owner.HidesChange {
		return
	}
	w.look(s)
	w.play.pending = append(w.play.pending, task.Owner)
	for _, value := range eval.Flatten([]jinja.Value{w.Evaluate(s.options.Notify).Value}) {
		name := jinja.Text(value)
		w.play.namesRoles = w.play.namesRoles || strings.Contains(name, roleSeparator)
		task.Owner.Notifies = append(task.Owner.Notifies, name)
		w.play.notified[name] = append(w.play.notified[name], task.Owner)
	}
}

// flushHandlers runs the handlers now, with the variables as they are, unless some would have to wait for a later flush.
func (w *walker) flushHandlers(when *graph.Condition) {
	if len(w.play.pending) > 0 && !slices.ContainsFunc(w.play.pending, func(o *graph.Owner) bool { return !o.When.Implies(when.In(o.Setup)) }) {
		w.runHandlers()
	}
}

// runHandlers walks the handlers that tasks have notified since they last ran. On a settled host none runs, so the facts
// they set are undone.
func (w *walker) runHandlers() {
	p := w.play
	if len(p.notified) == 0 {
		return
	}
	running, at := p.running, w.At
	p.running = p.notEnded
	lists := p.handlers
	for _, list := range lists {
		w.openHandlers(list)
	}
	if w.Trace {
		noteUnheard(p.notified, lists)
	}
	w.Tentatively(func() {
		for h := range eachHandler(lists) {
			notifiers := w.newNotifiers(h, lists)
			if w.At = h.task.At; notifiers != nil && !w.isExhausted() {
				s := *h.within.site()
				s.notifiers, s.tags = notifiers, nil
				if !slices.ContainsFunc(notifiers, func(o *graph.Owner) bool { return len(o.Setup) == 0 }) {
					s = s.under(notifiers[0].Setup.Condition())
				}
				w.task(s, h.task)
			}
		}
	})
	p.running, p.pending, w.At = running, nil, at
}

// noteUnheard tells the notifiers which of their names no handler has.
func noteUnheard(notified map[string][]*graph.Owner, lists []*handlerList) {
	for name, owners := range notified {
		isHeard := !graph.Known(name)
		for h := range eachHandler(lists) {
			if isHeard = isHeard || h.mayAnswer(name); isHeard {
				break
			}
		}
		for i := 0; !isHeard && i < len(owners); i++ {
			if at, isNoted := slices.BinarySearch(owners[i].Unheard, name); !isNoted {
				owners[i].Unheard = slices.Insert(owners[i].Unheard, at, name)
			}
		}
	}
}

func (h *handler) mayAnswer(name string) bool {
	_, short, hasRole := strings.Cut(name, roleSeparator)
	return h.name == name || hasRole && h.name == short || !graph.Known(h.name) || slices.Contains(h.task.Listen, name)
}

// openHandlers gives a list's handlers the names that they have now.
func (w *walker) openHandlers(list *handlerList) {
	if list.opened == nil {
		list.opened = w.appendHandlers(nil, list, &handlerGroup{files: list.site.files, made: &list.site}, list.tasks)
	}
	for i, h := range list.opened {
		if jinja.IsTemplate(h.task.Name) {
			w.At = h.task.At
			w.look(*h.within.site())
			list.opened[i].name = w.TextOf(h.task.Name)
		}
	}
}

// appendHandlers opens blocks and imports.
func (w *walker) appendHandlers(all []handler, list *handlerList, group *handlerGroup, tasks []*syntax.Task) []handler {
	for _, task := range tasks {
		switch w.At = task.At; task.Module {
		case "":
			all = w.appendHandlers(all, list, &handlerGroup{outer: group, task: task, files: group.files}, task.Block)
		case "import_tasks":
			file, ok := w.Find(list.site.scope, "handlers", task.Arg("file", syntax.FreeForm).String())
			if ok && !slices.Contains(group.files, file) && w.mayNest(len(group.files), task.At) && !w.isExhausted() {
				w.host.Touch(w.Tree.Real(file), eval.Read)
				all = w.appendHandlers(all, list, &handlerGroup{outer: group, task: task, files: append(slices.Clip(group.files), file)}, w.TasksIn(file))
			}
		default:
			all = append(all, handler{group, task, task.Name, list})
		}
	}
	return all
}

func eachHandler(lists []*handlerList) iter.Seq[*handler] {
	return func(yield func(*handler) bool) {
		for _, list := range lists {
			for opened, i := list.opened, 0; i < len(opened); i++ {
				if !yield(&opened[i]) {
					return
				}
			}
		}
	}
}

// winnerOf returns the one handler that runs for a name: the first of the list that was loaded last.
func winnerOf(named *handler, lists []*handlerList) (best *handler) {
	for h := range eachHandler(lists) {
		if h.name == named.name && (best == nil || best.list != h.list && (best.list.isEarly || !h.list.isEarly)) {
			best = h
		}
	}
	return cmp.Or(best, named)
}

// newNotifiers returns the owners that have notified a handler since it last ran.
func (w *walker) newNotifiers(h *handler, lists []*handlerList) []*graph.Owner {
	isNotified := func(name string) bool { return w.play.notified[name] != nil }
	if !w.play.namesRoles && !isNotified(h.name) && !slices.ContainsFunc(h.task.Listen, isNotified) {
		return nil
	}
	names, winner := slices.Clip(h.task.Listen), winnerOf(h, lists)
	// The winner may be in a role that only some hosts include.
	if winner.task == h.task || !w.Narrowed(h.list.site.when).Implies(w.Narrowed(winner.list.site.when)) {
		names = append(names, h.name)
	} else if h.name != "" {
		names = slices.DeleteFunc(slices.Clone(names), func(topic string) bool { return slices.Contains(winner.task.Listen, topic) })
	}
	if r := h.list.site.scope.Role(); r != nil && w.play.namesRoles {
		names = append(names, r.Name+roleSeparator+h.name)
	}
	var owners []*graph.Owner
	for _, name := range names {
		if all := w.play.notified[name]; all != nil {
			key := subscription{h.task, name}
			owners, w.play.served[key] = append(owners, all[w.play.served[key]:]...), len(all)
		}
	}
	return owners
}
