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
}

// roleSeparator joins a role's name to that of its handler.
const roleSeparator = " : "

func (w *walker) addHandlers(s site, file string) {
	w.host.Touch(w.Tree.Real(file), eval.Read)
	tasks := w.TasksIn(file)
	if len(tasks) == 0 || w.play.hasHandlers[tasks[0]] {
		return
	}
	w.play.hasHandlers[tasks[0]] = true
	s.scope, s.gates, s.options.Notify = s.scope.InFile(file), nil, nil
	w.play.handlers = append(w.play.handlers, &handlerList{s, tasks})
}

func (w *walker) notify(s site, task *ownedTask) {
	if s.options.Notify == nil {
		return
	}
	w.look(s)
	for _, value := range eval.Flatten([]jinja.Value{w.Evaluate(s.options.Notify).Value}) {
		name := jinja.Text(value)
		w.play.namesRoles = w.play.namesRoles || strings.Contains(name, roleSeparator)
		task.Owner.Notifies = append(task.Owner.Notifies, name)
		w.play.notified[name] = append(w.play.notified[name], task.Owner)
	}
}

// runHandlers walks the handlers that some task notifies. On a settled host none runs, so the facts they set are undone.
func (w *walker) runHandlers() {
	if len(w.play.notified) == 0 {
		return
	}
	w.play.running = graph.Always
	w.Tentatively(func() {
		for i := 0; i < len(w.play.handlers); i++ {
			w.handlers(w.play.handlers[i].site, w.play.handlers[i].tasks)
		}
	})
}

func (w *walker) handlers(s site, tasks []*syntax.Task) {
	for _, task := range tasks {
		if w.At = task.At; w.isExhausted() {
			return
		}
		switch task.Module {
		case "":
			w.handlers(s.inside(&task.Keywords), task.Block)
		case "import_tasks":
			file, ok := w.Find(s.scope, "handlers", task.Arg("file", syntax.FreeForm).String())
			if ok && !slices.Contains(s.files, file) && w.mayNest(len(s.files), task.At) {
				w.host.Touch(w.Tree.Real(file), eval.Read)
				inner := s.inside(&task.Keywords)
				inner.files = append(slices.Clip(s.files), file)
				w.handlers(inner, w.TasksIn(file))
			}
		default:
			if notifiers := w.notifiersOf(s, task); notifiers != nil {
				inner := s
				inner.notifiers, inner.tags = notifiers, nil
				w.task(inner, task)
			}
		}
	}
}

func (w *walker) notifiersOf(s site, task *syntax.Task) []*graph.Owner {
	w.look(s)
	name := w.TextOf(task.Name)
	owners := slices.Clone(w.play.notified[name])
	for _, topic := range task.Listen {
		owners = append(owners, w.play.notified[topic]...)
	}
	if r := s.scope.Role(); r != nil && w.play.namesRoles {
		owners = append(owners, w.play.notified[r.Name+roleSeparator+name]...)
	}
	return owners
}
