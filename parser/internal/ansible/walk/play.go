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
	// current is nil where a role or a task file runs by itself. selected is the condition that the host is in it.
	current  *play
	selected *graph.Condition
	limit    string
	exports  roleExports
	// login is the account that the play connects as.
	login string
	// turn is worked out at the first run_once task, and visits counts how often the host has come to each.
	turn   *turn
	visits map[*syntax.Task]int
	// running holds until a meta task ends the play or the role, and notEnded until one ends the play.
	running, notEnded *graph.Condition
	// ran holds the conditions under which each role has run.
	ran      map[ranRole][]*graph.Condition
	handlers []*handlerList
	// hasHandlers holds each role's list, by its first task.
	hasHandlers map[*syntax.Task]*handlerList
	// notified holds the owners that notify each name.
	notified map[string][]*graph.Owner
	// pending holds those that did so since handlers last ran, and served counts those that each handler has run for.
	pending []*graph.Owner
	served  map[subscription]int
	// namesRoles tells that some notified name starts with a role's.
	namesRoles bool
	// underCheck is the condition that no skipped result has ended the play under --check.
	underCheck *graph.Condition
}

func newPlayState(index int) *playState {
	return &playState{
		index: index, ran: map[ranRole][]*graph.Condition{}, hasHandlers: map[*syntax.Task]*handlerList{}, notified: map[string][]*graph.Owner{},
		visits: map[*syntax.Task]int{}, served: map[subscription]int{},
	}
}

func (w *walker) playbook(book *Playbook) {
	for _, dir := range w.Settings.For(book.configDir()).Libraries {
		w.loadLibrary(dir)
	}
	w.addLibrary(book.Dir)
	for _, current := range book.plays {
		w.addLibrary(current.dir)
	}
	if book.plays == nil {
		w.alone(book)
	}
	for i, current := range book.plays {
		if len(w.host.inbox) > 0 {
			w.play = newPlayState(i)
			w.LookFrom(eval.NewScope(w.playScope(book, current.dir)), graph.Always)
			w.receiveGifts(nil)
		}
		w.host.hasGap = w.host.hasGap || current.isAfterGap
		selected := w.host.Matches(current.pattern)
		if w.Needs(selected) != graph.Never && !w.host.isCutOff(i) && !w.host.isLeftToOwnClass(current.pattern, selected) &&
			!w.host.isOutsideLimit(book.limit(), selected) {
			if w.host.playsEnd = i + 1; w.isSure(selected) {
				w.host.plays = append(w.host.plays, i)
			}
			w.play = newPlayState(i)
			w.play.current, w.play.selected, w.play.limit = current, selected, book.limit()
			w.walkPlay(book, current, selected)
		}
	}
	w.host.opened = append(w.host.opened, w.host.inbox...) // no play is left for them to change
}

// playScope returns what the host brings to a play. The ansible.cfg of the playbook that was started holds for its imports too.
func (w *walker) playScope(book *Playbook, dir string) *eval.PlayScope {
	config := w.Settings.For(book.configDir())
	top := &eval.PlayScope{Dir: dir, Settings: config, Tags: config.Tags}
	book.applyArguments(top)
	if book.plays == nil {
		top.Tags.Run = nil // the play that runs it may carry the tag
	} else {
		top.Inventory = w.host.Class.Vars
	}
	if w.host.onlyTag != "" {
		top.Tags.Run = []string{w.host.onlyTag}
	}
	plugins := path.Join(dir, "vars_plugins")
	if w.Tree.IsDir(plugins) {
		w.Tree.Gap("unmodelled plugin folder", plugins, graph.Span{File: &graph.File{Path: book.Entry}})
	}
	w.SealIf(top.Extra.Sealed || config.HasVarsPlugin || config.DoubtsInventory || w.Tree.IsDir(plugins))
	return top
}

// alone walks a role or a task file that no play leads to.
func (w *walker) alone(book *Playbook) {
	w.play = newPlayState(0)
	s := site{scope: eval.NewScope(w.playScope(book, book.Dir)), routine: book.Entry}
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

func (w *walker) walkPlay(book *Playbook, current *play, selected *graph.Condition) {
	top := w.playScope(book, current.dir)
	top.Vars, top.Info = current.vars, w.infoOf(current)
	top.File = current.At.File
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
	w.look(s)
	for _, name := range current.Prompted {
		w.host.Run.Prompts = w.host.Run.Prompts || top.Extra.Defs[name] == nil
		w.SetFact(name, selected, eval.KnownFact(jinja.NewUnknown(graph.Input, name)))
	}
	s = w.loadVarsFiles(s, current)
	w.play.exports = w.exportsOf(s, current)
	complete := *s.scope.Play
	complete.Defaults, complete.RoleVars, complete.Info = w.play.exports.defaults, w.play.exports.roleVars, w.infoOf(current)
	w.look(s)
	gathers := jinja.BoolOf(w.ValueOr(current.GatherFacts, !top.Settings.GathersOnRequest)) == graph.Always && current.GatherSubset == nil
	s.via.GathersFacts = jinja.BoolOf(w.ValueOr(current.GatherFacts, !top.Settings.GathersOnRequest)) != graph.Never
	w.play.login = jinja.Text(w.ValueOr(w.Overridden(s.scope, s.options.RemoteUser, "ansible_user"), graph.LoginUser))
	s.via.Connection = w.connection(s, current)
	w.host.hasFacts = w.host.hasFacts || gathers
	complete.MayLackFacts = !w.host.hasFacts || top.Settings.HidesFacts
	s.scope = eval.NewScope(&complete)

	w.play.handlers = append(w.play.handlers, &handlerList{site: s, tasks: current.Handlers})
	w.note(&s, sight{kind: graph.PlaySight, at: &current.Body})
	w.tasks(s, current.PreTasks)
	w.flushHandlers(graph.Always)
	for _, entry := range current.Roles {
		w.roleEntry(s, entry)
	}
	w.tasks(s, current.Tasks)
	if len(current.PostTasks) > 0 {
		w.flushHandlers(graph.Always)
	}
	w.tasks(s, current.PostTasks)
	w.note(&s, sight{kind: graph.PlaySight, at: &current.Body})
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
				w.IncludeSet(w.VarFiles.Load(file.Path), graph.And(s.when, file.When), s.scope.Play.Settings.MergeHashes)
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
