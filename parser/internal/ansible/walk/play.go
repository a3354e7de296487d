package walk

import (
	"cmp"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/internal/base/yaml"
	"github.com/driftvet/driftvet/parser/internal/ansible/eval"
	"github.com/driftvet/driftvet/parser/internal/ansible/project"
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
	// notified holds the owners that notify each name.
	notified map[string][]*graph.Owner
	// namesRoles tells that some notified name starts with a role's.
	namesRoles bool
}

func newPlayState(index int) *playState {
	return &playState{
		index: index, ran: map[ranRole]*graph.Condition{}, hasHandlers: map[*syntax.Task]bool{}, notified: map[string][]*graph.Owner{},
	}
}

func (w *walker) playbook(book *Playbook) {
	for _, dir := range w.Settings.For(book.Dir).Libraries {
		w.host.localModules = eval.Union(w.host.localModules, w.Library(dir))
	}
	w.addLibrary(book.Dir)
	for _, current := range book.plays {
		w.addLibrary(current.dir)
	}
	if book.plays == nil {
		w.alone(book)
	}
	for i, current := range book.plays {
		selected := w.host.Matches(current.pattern)
		if selected != graph.Never && !w.host.isLeftToOwnClass(current.pattern, selected) {
			if selected == graph.Always {
				w.host.plays = append(w.host.plays, i)
			}
			w.play = newPlayState(i)
			w.walkPlay(current, selected)
		}
	}
}

// alone walks a role or a task file that no play leads to.
func (w *walker) alone(book *Playbook) {
	w.play = newPlayState(0)
	s := site{scope: eval.NewScope(&eval.PlayScope{Dir: book.Dir}), routine: book.Entry}
	switch {
	case !book.Fragment:
		w.runRole(s, roleCall{role: book.Lone})
	case book.Lone != nil:
		w.taskFile(w.insideRole(s, book.Lone), book.Entry)
	default:
		w.taskFile(s, book.Entry)
	}
	w.runHandlers()
}

func (w *walker) walkPlay(current *play, selected *graph.Condition) {
	top := &eval.PlayScope{Dir: current.dir, Inventory: w.host.Class.Vars, Vars: current.vars}
	top.MergesHashes = w.Settings.For(current.dir).MergeHashes
	s := site{
		scope:   eval.NewScope(top),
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
		w.SetFact(name, selected, eval.KnownFact(jinja.NewUnknown(graph.Input, name)))
	}
	s = w.loadVarsFiles(s, current)
	w.mergeRoles(s, current)
	complete := *s.scope.Play
	complete.Defaults, complete.RoleVars = current.defaults, current.roleVars
	s.scope = eval.NewScope(&complete)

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
			w.missingVariables(w.Evaluate(entry).Value, graph.Span{File: current.At.File, Start: entry.Start, End: entry.End})
		}
		for _, file := range found {
			w.host.Touch(w.Tree.Real(file.Path), eval.Read)
			if file.When != graph.Always {
				w.IncludeSet(w.VarFiles.Load(file.Path), graph.And(s.when, file.When))
				continue
			}
			longer := *s.scope.Play
			longer.Vars = vars.Merge(longer.Vars, w.VarFiles.Load(file.Path))
			s.scope = eval.NewScope(&longer)
			w.SealIf(longer.Vars.Sealed)
		}
	}
	return s
}

// firstVarsFile resolves an entry of vars_files, which may list alternatives.
func (w *walker) firstVarsFile(s site, entry *yaml.Node) []eval.Candidate {
	var found []eval.Candidate
	noneYet := graph.Always
	names := entry.List()
	for i, name := range names {
		before, value := noneYet, w.Evaluate(name).Value
		// An alternative outside the repository may be the one that exists.
		_, isInside := project.TreePath(jinja.Text(value))
		w.SealIf(len(names) > 1 && before != graph.Never && !isInside && strings.IndexAny(jinja.Text(value), "/~") == 0)
		for _, file := range w.Candidates([]string{s.scope.Dir, path.Join(s.scope.Dir, "vars")}, value) {
			if when := graph.And(before, file.When); when != graph.Never {
				found = append(found, eval.Candidate{Path: file.Path, When: when})
				if i < len(names)-1 {
					noneYet = graph.And(noneYet, graph.Not(file.When))
				}
			}
		}
	}
	return found
}

// mergeRoles collects the variables that the play's roles and imported roles show to all of its tasks.
func (w *walker) mergeRoles(s site, current *play) {
	if current.rolesMerged || w.Settings.For(current.dir).PrivateRoleVars {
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
		if dir, ok := w.FindRole(jinja.Text(w.Evaluate(name).Value), current.dir, nil, s.collections); ok {
			for _, r := range w.withDependencies(s, w.Role(project.RoleKey{Dir: dir})) {
				defaults, roleVars = append(defaults, r.Defaults), append(roleVars, r.Vars)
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
