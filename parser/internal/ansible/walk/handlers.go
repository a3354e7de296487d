package walk

import (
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
}

// A handler is one task of such a list.
type handler struct {
	site *site
	task *syntax.Task
	name string
	list *handlerList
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
		w.play.hasHandlers[tasks[0]] = &handlerList{s, tasks, isEarly}
		w.play.handlers = append(w.play.handlers, w.play.hasHandlers[tasks[0]])
	} else if w.Needs(list.site.when) != graph.Always && w.Needs(s.when) == graph.Always {
		list.site = s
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
	var all []handler
	for _, list := range p.handlers {
		all = w.appendHandlers(all, list, &list.site, list.tasks)
	}
	winners := winnersAmong(all)
	w.Tentatively(func() {
		for _, h := range all {
			notifiers := w.newNotifiers(h, winners[h.name])
			if w.At = h.task.At; notifiers != nil && !w.isExhausted() {
				s := *h.site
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

// appendHandlers opens blocks and imports.
func (w *walker) appendHandlers(all []handler, list *handlerList, s *site, tasks []*syntax.Task) []handler {
	for _, task := range tasks {
		switch w.At = task.At; task.Module {
		case "":
			all = w.appendHandlers(all, list, new(s.inside(&task.Keywords)), task.Block)
		case "import_tasks":
			file, ok := w.Find(s.scope, "handlers", task.Arg("file", syntax.FreeForm).String())
			if ok && !slices.Contains(s.files, file) && w.mayNest(len(s.files), task.At) && !w.isExhausted() {
				w.host.Touch(w.Tree.Real(file), eval.Read)
				inner := s.inside(&task.Keywords)
				inner.files = append(slices.Clip(s.files), file)
				all = w.appendHandlers(all, list, &inner, w.TasksIn(file))
			}
		default:
			w.LookFrom(s.scope, s.when)
			all = append(all, handler{s, task, w.TextOf(task.Name), list})
		}
	}
	return all
}

// winnersAmong returns the one handler that runs for each name: the first of the list that was loaded last.
func winnersAmong(all []handler) map[string]*handler {
	winners := make(map[string]*handler, len(all))
	for i, h := range all {
		if best := winners[h.name]; best == nil || best.list != h.list && (best.list.isEarly || !h.list.isEarly) {
			winners[h.name] = &all[i]
		}
	}
	return winners
}

// newNotifiers returns the owners that have notified a handler since it last ran.
func (w *walker) newNotifiers(h handler, winner *handler) []*graph.Owner {
	names := slices.Clip(h.task.Listen)
	// The winner may be in a role that only some hosts include.
	if winner.task == h.task || !w.Narrowed(h.site.when).Implies(w.Narrowed(winner.site.when)) {
		names = append(names, h.name)
	} else if h.name != "" {
		names = slices.DeleteFunc(slices.Clone(names), func(topic string) bool { return slices.Contains(winner.task.Listen, topic) })
	}
	if r := h.site.scope.Role(); r != nil && w.play.namesRoles {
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
