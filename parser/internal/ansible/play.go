package ansible

import (
	"cmp"
	"path"
	"slices"
	"strconv"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/internal/yaml"
	"github.com/driftvet/driftvet/parser/internal/ansible/syntax"
	"github.com/driftvet/driftvet/parser/internal/ansible/vars"
	"github.com/driftvet/driftvet/parser/internal/jinja"
)

// playState is what one host's walk of one play keeps track of.
type playState struct {
	index int
	// running holds until a meta task ends the play or the role, and notEnded until one ends the play.
	running, notEnded *graph.Condition
	// ran holds the condition under which each role has run.
	ran      map[ranRole]*graph.Condition
	handlers []*handlerList
	// hasHandlers holds the first task of each role's list.
	hasHandlers map[*syntax.Task]bool
	notified    map[string]*notification
	// namesRoles tells that some notified name starts with a role's.
	namesRoles bool
}

func newPlayState(index int) *playState {
	return &playState{
		index: index, ran: map[ranRole]*graph.Condition{}, hasHandlers: map[*syntax.Task]bool{}, notified: map[string]*notification{},
	}
}

func (w *walker) playbook(book *playbook) {
	if book.plays == nil {
		w.alone(book)
	}
	for i, current := range book.plays {
		selected := w.host.matches(current.pattern)
		if selected != graph.Never && !w.host.isStandIn(current.pattern, selected) {
			if selected == nil {
				w.host.plays = append(w.host.plays, i)
			}
			w.play = newPlayState(i)
			w.walkPlay(current, selected)
		}
	}
}

// alone walks a role or a task file that no play leads to.
func (w *walker) alone(book *playbook) {
	w.play = newPlayState(0)
	s := site{scope: &scope{play: &playScope{dir: book.dir}, dir: book.dir}, routine: book.entry}
	switch {
	case !book.fragment:
		w.runRole(s, roleCall{role: book.lone})
	case book.lone != nil:
		w.taskFile(w.insideRole(s, book.lone), book.entry)
	default:
		w.taskFile(s, book.entry)
	}
	w.runHandlers()
}

func (w *walker) walkPlay(current *play, selected *graph.Condition) {
	shared := &playScope{dir: current.dir, inventory: w.host.class.Vars, vars: current.vars}
	shared.mergesHashes = w.settings.For(current.dir).MergeHashes
	s := site{
		scope:   &scope{play: shared, dir: current.dir},
		when:    selected,
		via:     current.via,
		routine: current.At.File.Path + ":" + strconv.Itoa(current.At.Start),
	}.step(graph.PlayStep, cmp.Or(current.Name, current.Hosts.String()), current.At)
	for _, keywords := range append(slices.Clip(current.imports), &current.Keywords) {
		// These variables rank lower than a block's, and are already among the play's.
		withoutVars := *keywords
		withoutVars.Vars = vars.Set{}
		s = s.inside(&withoutVars)
	}
	for _, name := range current.Prompted {
		w.setFact(name, selected, knownFact(jinja.NewUnknown(graph.Input, name)))
	}
	s = w.loadVarsFiles(s, current)
	w.mergeRoles(s, current)
	complete := *s.scope.play
	complete.defaults, complete.roleVars = current.defaults, current.roleVars
	s.scope = &scope{play: &complete, dir: current.dir}

	w.play.handlers = append(w.play.handlers, &handlerList{s, current.Handlers})
	w.tasks(s, current.PreTasks)
	for _, entry := range current.Roles {
		w.roleEntry(s, entry)
	}
	w.tasks(s, current.Tasks)
	w.tasks(s, current.PostTasks)
	w.runHandlers()
}

// loadVarsFiles returns the site with the files' variables in sight.
func (w *walker) loadVarsFiles(s site, current *play) site {
	for _, entry := range current.VarsFiles {
		w.look(s)
		found := w.firstVarsFile(s, entry)
		if found == nil {
			w.missingVariables(w.evaluate(entry).value, graph.Span{File: current.At.File, Start: entry.Start, End: entry.End})
		}
		for _, file := range found {
			w.host.touch(w.tree.Real(file.path), isRead)
			if file.when != nil {
				w.includeSet(w.loader.Load(file.path), graph.And(s.when, file.when))
				continue
			}
			longer := *s.scope.play
			longer.vars = vars.Merge(longer.vars, w.loader.Load(file.path))
			s.scope = &scope{play: &longer, dir: current.dir}
			w.sealIf(longer.vars.Sealed)
		}
	}
	return s
}

// firstVarsFile resolves an entry of vars_files, which may list alternatives.
func (w *walker) firstVarsFile(s site, entry *yaml.Node) []candidate {
	var found []candidate
	var noneYet *graph.Condition
	names := entry.List()
	for i, name := range names {
		before := noneYet
		for _, file := range w.candidates([]string{s.scope.dir, path.Join(s.scope.dir, "vars")}, w.evaluate(name).value) {
			if when := graph.And(before, file.when); when != graph.Never {
				found = append(found, candidate{file.path, when})
				if i < len(names)-1 {
					noneYet = graph.And(noneYet, graph.Not(file.when))
				}
			}
		}
	}
	return found
}

// mergeRoles collects the variables that the play's roles and imported roles show to all of its tasks.
func (w *walker) mergeRoles(s site, current *play) {
	if current.rolesMerged || w.settings.For(current.dir).PrivateRoleVars {
		return
	}
	var names []*yaml.Node
	for _, entry := range current.Roles {
		names = append(names, entry.Name)
	}
	syntax.Visit(slices.Concat(current.PreTasks, current.Tasks, current.PostTasks), func(task *syntax.Task) {
		if name := task.Arg("name", "role"); task.Module == "import_role" && name != nil {
			names = append(names, name)
		}
	})
	var defaults, roleVars []vars.Set
	w.look(s)
	for _, name := range names {
		if dir, ok := w.findRole(jinja.Text(w.evaluate(name).value), current.dir, nil, s.collections); ok {
			for _, r := range w.withDependencies(s, w.role(roleKey{dir: dir})) {
				defaults, roleVars = append(defaults, r.defaults), append(roleVars, r.vars)
			}
		}
	}
	current.defaults, current.roleVars, current.rolesMerged = vars.Merge(defaults...), vars.Merge(roleVars...), true
}

func (w *walker) meta(s site, task *syntax.Task) {
	switch task.Arg(syntax.FreeForm).String() {
	case "end_play", "end_host", "end_batch", "end_role":
		w.play.running = graph.And(w.play.running, graph.Not(s.condition()))
		if task.Arg(syntax.FreeForm).String() != "end_role" {
			w.play.notEnded = graph.And(w.play.notEnded, graph.Not(s.condition()))
		}
	}
}
