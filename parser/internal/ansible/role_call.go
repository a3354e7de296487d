package ansible

import (
	"cmp"
	"path"
	"slices"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/internal/yaml"
	"github.com/driftvet/driftvet/parser/internal/ansible/syntax"
	"github.com/driftvet/driftvet/parser/internal/jinja"
)

// A roleCall is one request to run a role.
type roleCall struct {
	role                    *role
	tasksFrom, handlersFrom jinja.Value
	// entry is nil for an include or an import, which runs the role every time.
	entry *syntax.RoleEntry
	at    graph.Span
}

// A ranRole tells apart the entries that Ansible runs separately.
type ranRole struct {
	role     *role
	identity string
}

func (w *walker) includeRole(s site, task *syntax.Task) {
	w.look(s)
	text := func(names ...string) string { return jinja.Text(w.valueOr(task.Arg(names...), "")) }
	key := roleKey{defaultsFrom: text("defaults_from"), varsFrom: text("vars_from")}
	call := roleCall{tasksFrom: w.valueOr(task.Arg("tasks_from"), nil), handlersFrom: w.valueOr(task.Arg("handlers_from"), nil), at: task.At}
	isPublic := jinja.BoolOf(w.valueOr(task.Arg("public"), task.Module == "import_role")) == nil
	for _, found := range w.namedRoles(s, task.Arg("name", "role"), task.At) {
		key.dir = found.path
		call.role = w.role(key)
		if isPublic && !w.settings.For(s.scope.play.dir).PrivateRoleVars {
			w.host.clock++
			s.scope.play.published = append(s.scope.play.published, publication{w.host.clock, call.role})
		}
		branch := s
		branch.when = graph.And(s.when, found.when)
		w.runRole(branch, call)
	}
}

func (w *walker) valueOr(node *yaml.Node, fallback jinja.Value) jinja.Value {
	if node == nil {
		return fallback
	}
	if value := w.evaluate(node).value; !isOmit(value) {
		return value
	}
	return fallback
}

// namedRoles returns the folders that a role's name may stand for.
func (w *walker) namedRoles(s site, name *yaml.Node, at graph.Span) []candidate {
	var found []candidate
	for _, c := range jinja.CasesOf(w.valueOr(name, "")) {
		text := jinja.Text(c.Value)
		if dir, ok := w.findRole(text, s.scope.play.dir, s.scope.role(), s.collections); ok {
			found = append(found, candidate{dir, c.When})
		} else if graph.And(s.when, c.When) != graph.Never {
			w.tree.Gap("missing role", graph.Display(text), at)
		}
	}
	return found
}

// roleEntry walks an item of a play's roles or of a role's dependencies.
func (w *walker) roleEntry(outer site, entry *syntax.RoleEntry) {
	s := outer.inside(&entry.Keywords)
	inner := *s.scope
	inner.params = inner.params.with(entry.Params)
	s.scope = &inner
	w.look(s)
	for _, found := range w.namedRoles(s, entry.Name, entry.At) {
		branch := s
		branch.when = graph.And(s.when, found.when)
		w.runRole(branch, roleCall{role: w.role(roleKey{dir: found.path}), entry: entry, at: entry.At})
	}
}

func (w *walker) runRole(outer site, call roleCall) {
	r := call.role
	w.at = call.at
	if call.entry != nil && slices.Contains(outer.scope.roles, r) || !w.mayNest(len(outer.scope.roles), call.at) || w.isExhausted() {
		return
	}
	w.host.touch(r.dir, isEntered)
	s := w.insideRole(outer, r)
	if call.at.File != nil {
		s = s.step(graph.RoleStep, r.name, call.at)
	}
	if call.entry != nil && !r.meta.AllowDuplicates {
		if s.when = w.firstTime(s, ranRole{r, call.entry.Identity}); s.when == graph.Never {
			return
		}
	}
	for _, dependency := range r.meta.Dependencies {
		w.roleEntry(s, dependency)
	}
	for _, file := range w.entryFiles(r, "handlers", call.handlersFrom) {
		w.addHandlers(s, file.path)
	}
	running := w.play.running
	for _, file := range w.entryFiles(r, "tasks", call.tasksFrom) {
		branch := s
		if branch.when = graph.And(s.when, file.when); branch.when != graph.Never {
			w.taskFile(branch, file.path)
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

func (w *walker) entryFiles(r *role, folder string, from jinja.Value) []candidate {
	var files []candidate
	for _, c := range jinja.CasesOf(from) {
		name := "main"
		if c.Value != nil {
			name = cmp.Or(jinja.Text(c.Value), name)
		}
		if file, ok := w.roleFile(r.dir, folder, name); ok {
			files = append(files, candidate{file, c.When})
		} else if !graph.Known(name) {
			files = append(files, w.candidates([]string{path.Join(r.dir, folder)}, name)...)
		}
	}
	return files
}

// insideRole brings a role's variables into sight, in front of those of its dependencies.
func (w *walker) insideRole(s site, r *role) site {
	inner := *s.scope
	for _, source := range w.withDependencies(s, r) {
		w.Spend(stepsPerRole)
		inner.defaults, inner.roleVars = inner.defaults.with(source.defaults), inner.roleVars.with(source.vars)
		w.sealIf(source.defaults.Sealed || source.vars.Sealed)
	}
	inner.roles = append([]*role{r}, inner.roles...)
	s.scope, s.routine = &inner, r.dir
	s.collections = append(slices.Clip(r.meta.Collections), s.collections...)
	return s
}

// withDependencies lists all that a role depends on, and then the role.
func (w *walker) withDependencies(s site, r *role) []*role {
	var list []*role
	seen := map[*role]bool{}
	var visit func(r *role)
	visit = func(r *role) {
		if seen[r] {
			return
		}
		seen[r] = true
		w.host.touch(r.dir, isRead)
		for _, entry := range r.meta.Dependencies {
			if dir, ok := w.findRole(entry.Name.String(), s.scope.play.dir, r, slices.Concat(r.meta.Collections, s.collections)); ok {
				visit(w.role(roleKey{dir: dir}))
			}
		}
		list = append(list, r)
	}
	visit(r)
	return list
}
