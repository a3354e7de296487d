package walk

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/internal/base/yaml"
	"github.com/driftvet/driftvet/parser/internal/ansible/eval"
	"github.com/driftvet/driftvet/parser/internal/ansible/project"
	"github.com/driftvet/driftvet/parser/internal/ansible/syntax"
	"github.com/driftvet/driftvet/parser/internal/jinja"
	"github.com/driftvet/driftvet/parser/internal/source"
)

// A roleCall is one request to run a role.
type roleCall struct {
	role                    *project.Role
	tasksFrom, handlersFrom jinja.Value
	// entry is tasksFrom as it is written.
	entry *yaml.Node
	// identity is equal for the calls that Ansible may run only once, and allowsDuplicates tells that it does not.
	identity                  string
	allowsDuplicates, isEntry bool
	at                        graph.Span
}

// A ranRole tells apart the entries that Ansible runs separately.
type ranRole struct {
	role     *project.Role
	identity string
}

func (w *walker) includeRole(s site, task *syntax.Task) {
	w.look(s)
	defaultsFrom, varsFrom := w.option(s, task, "", "defaults_from"), w.option(s, task, "", "vars_from")
	call := roleCall{tasksFrom: w.option(s, task, nil, "tasks_from"), handlersFrom: w.option(s, task, nil, "handlers_from"), at: task.At}
	call.allowsDuplicates = jinja.BoolOf(w.option(s, task, true, "allow_duplicates")) == graph.Always
	call.identity, call.entry = includeIdentity(s, task, call), task.Arg("tasks_from")
	isPublic := w.isPublic(s, task)
	w.NoteIncludedRole(s.scope.Play)
	s.scope = s.scope.CalledFromRole()
	for _, found := range w.namedRoles(s, task.Arg("name", "role"), task.At) {
		for _, defaults := range w.variablesFrom(path.Join(found.Path, "defaults"), defaultsFrom, task.At) {
			for _, variables := range w.variablesFrom(path.Join(found.Path, "vars"), varsFrom, task.At) {
				call.role = w.Role(project.RoleKey{Dir: found.Path, DefaultsFrom: defaults.Path, VarsFrom: variables.Path})
				branch := s.under(graph.And(found.When, graph.And(defaults.When, variables.When)))
				if w.look(branch); isPublic && len(w.Setup()) == 0 && (task.Module != "import_role" || !w.play.exports.exposed[call.role]) {
					w.publish(s, call.role)
				}
				w.runRole(branch, call)
			}
		}
	}
}

func (w *walker) publish(s site, role *project.Role) {
	for _, r := range w.withDependencies(s, role) {
		w.Publish(s.scope.Play, r)
	}
}

// includeIdentity spells what Ansible tells the includes of a role apart by. Variables count as they are written.
func includeIdentity(s site, task *syntax.Task, call roleCall) string {
	parts := []string{"include", "tasks " + jinja.Text(call.tasksFrom), "handlers " + jinja.Text(call.handlersFrom)}
	if task.Loop != nil {
		parts = append(parts, "item "+jinja.Text(s.scope.Local(task.LoopVar)))
	}
	for name, def := range task.Vars.Defs {
		parts = append(parts, name+"="+cmp.Or(def.Value.Text, def.ValueAt().Text()))
	}
	slices.Sort(parts)
	return strings.Join(parts, "\n")
}

// variablesFrom returns the names in a role's folder that vars_from or defaults_from may stand for.
func (w *walker) variablesFrom(dir string, from jinja.Value, at graph.Span) []eval.Candidate {
	var names []eval.Candidate
	for _, c := range jinja.CasesOf(from) {
		name := jinja.Text(c.Value)
		var fits []eval.Candidate
		if !graph.Known(name) {
			if fits = slices.Concat(w.Candidates([]string{dir}, name), w.Candidates([]string{dir}, name+".yml")); len(fits) == 0 {
				w.missingVariables(name, at)
			}
		}
		if len(fits) == 0 {
			names = append(names, eval.Candidate{Path: name, When: c.When})
		}
		for _, fit := range fits {
			name := strings.TrimPrefix(fit.Path, dir+"/")
			if !slices.ContainsFunc(names, func(seen eval.Candidate) bool { return seen.Path == name }) {
				names = append(names, eval.Candidate{Path: name, When: graph.And(c.When, fit.When)})
			}
		}
	}
	return names
}

// namedRoles returns the folders that a role's name may stand for.
func (w *walker) namedRoles(s site, name *yaml.Node, at graph.Span) []eval.Candidate {
	var found []eval.Candidate
	for _, c := range jinja.CasesOf(w.ValueOr(name, "")) {
		text := jinja.Text(c.Value)
		if dir, ok := w.FindRole(text, s.scope.Play.Dir, s.scope.Role(), s.collections); ok {
			found = append(found, eval.Candidate{Path: dir, When: c.When})
		} else if graph.And(s.when, c.When) != graph.Never {
			w.missTasks("missing role", graph.Display(text), at)
		}
	}
	return w.withOtherChoices(name, found, func(text string) []eval.Candidate {
		if dir, ok := w.FindRole(text, s.scope.Play.Dir, s.scope.Role(), s.collections); ok {
			return []eval.Candidate{{Path: dir}}
		} else if len(found) == 0 {
			return nil
		}
		return w.RolesLike(found[0].Path, text)
	})
}

// roleEntry walks an item of a play's roles or of a role's dependencies.
func (w *walker) roleEntry(outer site, entry *syntax.RoleEntry) {
	s := outer.inside(&entry.Keywords)
	s.scope = s.scope.WithParams(entry.Params)
	w.note(&s, sight{kind: graph.TaskSight, at: &entry.Body})
	w.look(s)
	for _, found := range w.namedRoles(s, entry.Name, entry.At) {
		r := w.Role(project.RoleKey{Dir: found.Path})
		w.runRole(s.under(found.When), roleCall{role: r, identity: entry.Identity, allowsDuplicates: r.Meta.AllowDuplicates, isEntry: true, at: entry.At})
	}
}

func (w *walker) runRole(outer site, call roleCall) {
	r := call.role
	w.At = call.at
	if call.isEntry && slices.Contains(outer.scope.Roles, r) || !w.mayNest(len(outer.scope.Roles), call.at) || w.isExhausted() {
		return
	}
	w.host.Touch(r.Dir, eval.Entered)
	s := w.insideRole(outer, r)
	if call.at.File != nil {
		s = s.step(graph.RoleStep, r.Name, call.at)
	}
	key := ranRole{r, call.identity}
	if !call.allowsDuplicates {
		// Only a setup of its own is worth another walk: any other would undo the setting that made the role run.
		ran := w.hasRun(key)
		if w.look(w.decide(s)); graph.And(w.Settled(s.when), graph.Not(w.Settled(ran))) == graph.Never && ran != graph.Never {
			w.play.ran[key] = append(w.play.ran[key], w.decide(s).when)
			return
		}
		if s = s.under(graph.Not(ran)); s.when == graph.Never {
			return
		}
	}
	runs := w.decide(s).when
	for _, dependency := range r.Meta.Dependencies {
		w.roleEntry(s, dependency)
	}
	w.note(&s, sight{kind: graph.RoleSight})
	for _, file := range w.entryFiles(r, "handlers", call.handlersFrom) {
		w.addHandlers(s, file.Path, call.isEntry && len(s.files) == 0)
	}
	running, owners, files := w.play.running, len(w.host.tasks), w.entryFiles(r, "tasks", call.tasksFrom)
	if files == nil && call.tasksFrom != nil {
		w.missTasks("unresolved include", graph.Display(jinja.Text(call.tasksFrom)), call.at)
	}
	w.look(outer)
	files = w.withOtherChoices(call.entry, files, func(text string) []eval.Candidate {
		if !graph.Known(text) && !source.IsYAML(text) {
			text += ".yml"
		}
		return w.entryFiles(r, "tasks", text)
	})
	for _, file := range files {
		if branch := s.under(file.When); w.Needs(branch.when) != graph.Never {
			w.taskFile(branch, file.Path)
		}
	}
	w.note(&s, sight{kind: graph.RoleSight})
	w.play.running = graph.And(running, w.play.notEnded)
	// A role whose tasks were all skipped has not run.
	if !s.isSkippedByTag() || len(w.host.tasks) > owners {
		w.play.ran[key] = append(w.play.ran[key], runs)
	}
}

func (w *walker) hasRun(key ranRole) *graph.Condition {
	ran := graph.Never
	for _, when := range w.play.ran[key] {
		ran = graph.Or(ran, when)
	}
	w.play.ran[key] = []*graph.Condition{ran}
	return ran
}

func (w *walker) entryFiles(r *project.Role, folder string, from jinja.Value) []eval.Candidate {
	var files []eval.Candidate
	for _, c := range jinja.CasesOf(from) {
		name := "main"
		if c.Value != nil {
			name = cmp.Or(jinja.Text(c.Value), name)
		}
		if file, ok := w.RoleFile(r.Dir, folder, name); ok {
			files = append(files, eval.Candidate{Path: file, When: c.When})
		} else if !graph.Known(name) {
			files = append(files, w.Candidates([]string{path.Join(r.Dir, folder)}, name)...)
		}
	}
	return files
}

// insideRole brings a role's variables into sight, in front of those of its dependencies.
func (w *walker) insideRole(s site, r *project.Role) site {
	roles := w.withDependencies(s, r)
	for _, source := range roles {
		w.Spend(stepsPerRole)
		w.SealIf(source.Defaults.Sealed || source.Vars.Sealed)
	}
	// A role does not look for modules in the collections of its caller.
	s.scope, s.routine, s.searchList = s.scope.InRole(roles), r.Dir, r.SearchList
	s.collections = append(slices.Clip(r.Meta.Collections), s.collections...)
	return s
}

// withDependencies lists all that a role depends on, and then the role.
func (w *walker) withDependencies(s site, r *project.Role) []*project.Role {
	var list []*project.Role
	seen := map[*project.Role]bool{}
	var visit func(r *project.Role)
	visit = func(r *project.Role) {
		if seen[r] {
			return
		}
		seen[r] = true
		w.host.Touch(r.Dir, eval.Read)
		w.addLibrary(r.Dir)
		for _, entry := range r.Meta.Dependencies {
			if dir, ok := w.FindRole(entry.Name.String(), s.scope.Play.Dir, r, slices.Concat(r.Meta.Collections, s.collections)); ok {
				visit(w.Role(project.RoleKey{Dir: dir}))
			}
		}
		list = append(list, r)
	}
	visit(r)
	return list
}
