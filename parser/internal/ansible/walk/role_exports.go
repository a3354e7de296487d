package walk

import (
	"slices"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/parser/internal/ansible/eval"
	"github.com/driftvet/driftvet/parser/internal/ansible/project"
	"github.com/driftvet/driftvet/parser/internal/ansible/syntax"
	"github.com/driftvet/driftvet/parser/internal/ansible/vars"
	"github.com/driftvet/driftvet/parser/internal/jinja"
)

// isPublic reports whether an include or an import shows a role's variables to the rest of the play.
func (w *walker) isPublic(s site, task *syntax.Task) bool {
	config := s.scope.Play.Settings
	usual := config.PublicIncludes || task.Module == "import_role" && !config.PrivateRoleVars
	return jinja.BoolOf(w.option(s, task, usual, "public")) == graph.Always
}

// roleExports is what a play's roles show to all of its tasks, earlier ones too.
type roleExports struct {
	// defaults and roleVars merge those of the exposed roles.
	defaults, roleVars vars.Set
	exposed            map[*project.Role]bool
	names              eval.PlayRoles
}

// exportsOf is worked out by the first host of each inventory. The roles that a play imports, however deep, count as well,
// since Ansible loads them with the play.
func (w *walker) exportsOf(s site, current *play) roleExports {
	x, isKnown := w.part.exports[current]
	if isKnown {
		return x
	}
	scan := importScan{walker: w, seen: map[string]bool{}}
	var listed []*project.Role
	for _, entry := range current.Roles {
		w.look(s)
		if dir, ok := w.FindRole(jinja.Text(w.Evaluate(entry.Name).Value), current.dir, nil, s.collections); ok {
			roles := scan.role(s, project.RoleKey{Dir: dir}, "main")
			if x.noteRole(roles); !s.scope.Play.Settings.PrivateRoleVars {
				listed = append(listed, roles...)
			}
		}
	}
	// This is the order in which Ansible loads them.
	scan.tasks(s, slices.Concat(current.PreTasks, current.PostTasks, current.Tasks))
	x.names.IsComplete = len(x.names.Listed) == len(current.Roles) && !scan.importsRoles
	var defaults, roleVars []vars.Set
	x.exposed = map[*project.Role]bool{}
	for _, r := range slices.Backward(slices.Concat(listed, scan.imported)) {
		if !x.exposed[r] {
			x.exposed[r], defaults, roleVars = true, append(defaults, r.Defaults), append(roleVars, r.Vars)
		}
	}
	slices.Reverse(defaults)
	slices.Reverse(roleVars)
	x.defaults, x.roleVars = vars.Merge(defaults...), vars.Merge(roleVars...)
	w.part.exports[current] = x
	return x
}

// noteRole takes a role that the play lists, after its dependencies.
func (x *roleExports) noteRole(roles []*project.Role) {
	last := len(roles) - 1
	x.names.Listed = append(x.names.Listed, roles[last].FullName())
	for _, r := range roles[:last] {
		x.names.Dependencies = eval.Union(x.names.Dependencies, []string{r.FullName()})
	}
}

// An importScan finds the public roles that tasks import, without walking them.
type importScan struct {
	*walker
	seen     map[string]bool
	imported []*project.Role
	// importsRoles also counts the private ones.
	importsRoles bool
}

// role scans a role, and returns it after its dependencies.
func (i *importScan) role(s site, key project.RoleKey, tasksFrom string) []*project.Role {
	roles := i.withDependencies(s, i.Role(key))
	for n, r := range roles {
		entry, inner := "main", s
		if n == len(roles)-1 {
			entry = tasksFrom
		}
		if file, ok := i.RoleFile(r.Dir, "tasks", entry); ok {
			inner.scope, inner.collections = s.scope.InRole(roles[n:n+1]), slices.Concat(r.Meta.Collections, s.collections)
			i.file(inner, file)
		}
	}
	return roles
}

func (i *importScan) file(s site, name string) {
	if realPath := i.Tree.Real(name); !i.seen[realPath] && i.Tree.IsFile(name) {
		i.seen[realPath], s.scope = true, s.scope.InFile(name)
		i.host.Touch(realPath, eval.Read)
		i.tasks(s, i.TasksIn(realPath))
	}
}

func (i *importScan) tasks(outer site, tasks []*syntax.Task) {
	syntax.Visit(tasks, func(task *syntax.Task) {
		if task.Module != "import_tasks" && task.Module != "import_role" {
			return
		}
		s := outer.inside(&task.Keywords)
		i.look(s)
		i.importsRoles = i.importsRoles || task.Module == "import_role"
		text := func(usual string, names ...string) string { return jinja.Text(i.option(s, task, usual, names...)) }
		if task.Module == "import_tasks" {
			if file, ok := i.Find(s.scope, "tasks", text("", "file", syntax.FreeForm)); ok {
				i.file(s, file)
			}
		} else if dir, ok := i.FindRole(text("", "name", "role"), s.scope.Play.Dir, s.scope.Role(), s.collections); ok {
			key, isPublic := project.RoleKey{Dir: dir, DefaultsFrom: text("", "defaults_from"), VarsFrom: text("", "vars_from")}, i.isPublic(s, task)
			if roles := i.role(s, key, text("main", "tasks_from")); isPublic {
				i.imported = append(i.imported, roles...)
			}
		}
	})
}
