package walk

import (
	"cmp"
	"path"
	"slices"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/internal/base/yaml"
	"github.com/driftvet/driftvet/parser/internal/ansible/eval"
	"github.com/driftvet/driftvet/parser/internal/ansible/project"
	"github.com/driftvet/driftvet/parser/internal/ansible/syntax"
	"github.com/driftvet/driftvet/parser/internal/jinja"
)

// A roleCall is one request to run a role.
type roleCall struct {
	role                    *project.Role
	tasksFrom, handlersFrom jinja.Value
	// entry is nil for an include or an import, which runs the role every time.
	entry *syntax.RoleEntry
	at    graph.Span
}

// A ranRole tells apart the entries that Ansible runs separately.
type ranRole struct {
	role     *project.Role
	identity string
}

func (w *walker) includeRole(s site, task *syntax.Task) {
	w.look(s)
	text := func(names ...string) string { return jinja.Text(w.ValueOr(task.Arg(names...), "")) }
	key := project.RoleKey{DefaultsFrom: text("defaults_from"), VarsFrom: text("vars_from")}
	call := roleCall{tasksFrom: w.ValueOr(task.Arg("tasks_from"), nil), handlersFrom: w.ValueOr(task.Arg("handlers_from"), nil), at: task.At}
	isPublic := jinja.BoolOf(w.ValueOr(task.Arg("public"), task.Module == "import_role")) == graph.Always
	for _, found := range w.namedRoles(s, task.Arg("name", "role"), task.At) {
		key.Dir = found.Path
		call.role = w.Role(key)
		if isPublic && !w.Settings.For(s.scope.Play.Dir).PrivateRoleVars {
			w.Publish(s.scope.Play, call.role)
		}
		w.runRole(s.under(found.When), call)
	}
}

// namedRoles returns the folders that a role's name may stand for.
func (w *walker) namedRoles(s site, name *yaml.Node, at graph.Span) []eval.Candidate {
	var found []eval.Candidate
	for _, c := range jinja.CasesOf(w.ValueOr(name, "")) {
		text := jinja.Text(c.Value)
		if dir, ok := w.FindRole(text, s.scope.Play.Dir, s.scope.Role(), s.collections); ok {
			found = append(found, eval.Candidate{Path: dir, When: c.When})
		} else if graph.And(s.when, c.When) != graph.Never {
			w.Tree.Gap("missing role", graph.Display(text), at)
		}
	}
	return found
}

// roleEntry walks an item of a play's roles or of a role's dependencies.
func (w *walker) roleEntry(outer site, entry *syntax.RoleEntry) {
	s := outer.inside(&entry.Keywords)
	s.scope = s.scope.WithParams(entry.Params)
	w.look(s)
	for _, found := range w.namedRoles(s, entry.Name, entry.At) {
		w.runRole(s.under(found.When), roleCall{role: w.Role(project.RoleKey{Dir: found.Path}), entry: entry, at: entry.At})
	}
}

func (w *walker) runRole(outer site, call roleCall) {
	r := call.role
	w.At = call.at
	if call.entry != nil && slices.Contains(outer.scope.Roles, r) || !w.mayNest(len(outer.scope.Roles), call.at) || w.isExhausted() {
		return
	}
	w.host.Touch(r.Dir, eval.Entered)
	s := w.insideRole(outer, r)
	if call.at.File != nil {
		s = s.step(graph.RoleStep, r.Name, call.at)
	}
	if call.entry != nil && !r.Meta.AllowDuplicates {
		if s.when = w.firstTime(s, ranRole{r, call.entry.Identity}); s.when == graph.Never {
			return
		}
	}
	for _, dependency := range r.Meta.Dependencies {
		w.roleEntry(s, dependency)
	}
	for _, file := range w.entryFiles(r, "handlers", call.handlersFrom) {
		w.addHandlers(s, file.Path)
	}
	running := w.play.running
	for _, file := range w.entryFiles(r, "tasks", call.tasksFrom) {
		if branch := s.under(file.When); branch.when != graph.Never {
			w.taskFile(branch, file.Path)
		}
	}
	w.play.running = graph.And(running, w.play.notEnded)
}

// firstTime returns the condition that a role has not run yet. One whose tasks were all skipped has not.
func (w *walker) firstTime(s site, key ranRole) *graph.Condition {
	ran, seen := w.play.ran[key]
	if !seen {
		ran = graph.Never
	}
	if !s.isSkippedByTag() {
		w.play.ran[key] = graph.Or(ran, w.decide(s).when)
	}
	return graph.And(s.when, graph.Not(ran))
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
