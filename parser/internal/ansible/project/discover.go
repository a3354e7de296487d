package project

import (
	"context"
	"path"
	"slices"
	"strings"

	"github.com/driftvet/driftvet/internal/base/lazy"
	"github.com/driftvet/driftvet/internal/base/parallel"
	"github.com/driftvet/driftvet/internal/base/yaml"
	"github.com/driftvet/driftvet/parser/internal/ansible/syntax"
	"github.com/driftvet/driftvet/parser/internal/source"
)

// A Discovery is the project's Ansible files, in path order.
type Discovery struct {
	Playbooks []string
	// Documents holds every file that may define variables.
	Documents []*source.Document

	roles, taskFiles []string
	// named holds the last path element of every role and task file that some entry or include names. A file that can
	// only be one role's comes after that role's name and a slash.
	named map[string]bool
	// Reached holds the task files and role folders that the walks so far have entered.
	Reached map[string]bool
}

// A FileKind is what a file is to Ansible.
type FileKind byte

// The kinds of file.
const (
	OtherFile FileKind = iota
	VariableFile
	PlaybookFile
	TaskFile
)

// Discover parses the files that are Ansible's.
func (p *Project) Discover(ctx context.Context) (*Discovery, error) {
	files := slices.DeleteFunc(slices.Clone(p.Tree.Files()), func(name string) bool { return !source.IsYAML(name) && !p.Tree.IsFocus(name) })
	p.findCollections(files)
	kinds := make([]FileKind, len(files))
	err := parallel.Each(ctx, files, func(i int, name string) {
		kinds[i] = p.kinds.Get(name, func() FileKind { return p.classify(name) })
	})
	found := &Discovery{named: map[string]bool{}, Reached: map[string]bool{}}
	for i, name := range files {
		if kinds[i] != OtherFile {
			found.Documents = append(found.Documents, p.Tree.YAML(name))
		}
		switch kinds[i] {
		case PlaybookFile:
			found.Playbooks = append(found.Playbooks, name)
			for _, play := range p.PlaysIn(name) {
				found.noteEntries(play.Roles)
				found.noteIncludes(outsideRoles, slices.Concat(play.PreTasks, play.Tasks, play.PostTasks, play.Handlers))
			}
		case TaskFile:
			found.taskFiles = append(found.taskFiles, name)
			found.noteIncludes(p.rolePrefix(name), p.TasksIn(name))
			if dir := path.Dir(path.Dir(name)); path.Base(path.Dir(name)) == "tasks" && stem(name) == "main" && p.isRole(dir) {
				found.roles = append(found.roles, dir)
			}
		case OtherFile, VariableFile:
		}
	}
	return found, err
}

func stem(name string) string { return strings.TrimSuffix(path.Base(name), path.Ext(name)) }

func (p *Project) findCollections(files []string) {
	p.collections = map[string]string{}
	for _, name := range files {
		if stem(name) != "galaxy" {
			continue
		}
		root := p.Tree.YAML(name).Root
		if namespace, collection := root.Get("namespace").String(), root.Get("name").String(); namespace != "" && collection != "" {
			p.collections[namespace+"."+collection] = path.Dir(name)
		}
	}
}

// classify also reports the parse error of a file that sits where Ansible would read it.
func (p *Project) classify(name string) FileKind {
	folder, holder := p.enclosingFolder(name)
	isRoles, isHostVars := folder != "" && p.isRole(holder), folder == "group_vars" || folder == "host_vars"
	// A role's folders mean what their names say. Elsewhere they are names like any other.
	mayBePlaybook := !isRoles && !isHostVars || folder == "tasks" || folder == "handlers" || p.Tree.IsFocus(name)
	if mayBePlaybook && p.isPlaybook(name, folder) {
		p.PlaysIn(name)
		return PlaybookFile
	}
	if !source.IsYAML(name) {
		return OtherFile
	}
	switch folder {
	case "group_vars", "host_vars", "vars", "defaults", "meta":
		if isRoles || isHostVars {
			p.Tree.Use(name)
		}
		return VariableFile
	case "tasks", "handlers":
		if isRoles || isTaskList(p.Tree.YAML(name).Root) {
			p.TasksIn(name)
			return TaskFile
		}
	}
	return OtherFile
}

var ansibleFolders = []string{"files", "templates", "vars", "defaults", "meta", "tasks", "handlers", "group_vars", "host_vars"}

// enclosingFolder returns the outermost folder above a file whose name means something to Ansible, and its parent.
// A role starts afresh, so it may itself be called files or vars.
func (p *Project) enclosingFolder(name string) (folder, holder string) {
	for dir := path.Dir(name); dir != p.Tree.Root() && dir != "." && path.Base(path.Dir(dir)) != "roles"; dir = path.Dir(dir) {
		if slices.Contains(ansibleFolders, path.Base(dir)) {
			folder, holder = path.Base(dir), path.Dir(dir)
		}
	}
	return folder, holder
}

// isTaskList tells Ansible's tasks from the other things that live in folders called tasks.
func isTaskList(root *yaml.Node) bool {
	return root != nil && len(root.Items) > 0 && !slices.ContainsFunc(root.Items, func(item *yaml.Node) bool {
		return item.Kind != yaml.Mapping
	})
}

// isRole accepts a folder under roles, and one with the files that only a role has.
func (p *Project) isRole(dir string) bool {
	if strings.Contains("/"+path.Dir(dir)+"/", "/roles/") {
		return true
	}
	tasks, hasTasks := p.RoleFile(dir, "tasks", "main")
	if !hasTasks {
		return false
	}
	_, hasMeta := p.RoleFile(dir, "meta", "main")
	return hasMeta || p.Tree.IsDir(path.Join(dir, "defaults")) || startsWithList(p.Tree.Peek(tasks))
}

func (d *Discovery) noteEntries(entries []*syntax.RoleEntry) {
	for _, entry := range entries {
		d.named[lastRoleName(entry.Name.String())] = true
	}
}

// outsideRoles is the prefix of the files that no role holds.
const outsideRoles = "/"

var leavesRole = lazy.Regexp(`^/|\{[{%]|\.\.|\broles/`)

// rolePrefix returns the name of the role that holds a file and a slash, or outsideRoles.
func (p *Project) rolePrefix(name string) string {
	if folder, holder := p.enclosingFolder(name); folder != "" && p.isRole(holder) {
		return lastRoleName(holder) + "/"
	}
	return outsideRoles
}

func (d *Discovery) noteIncludes(ownPrefix string, tasks []*syntax.Task) {
	syntax.Visit(tasks, func(task *syntax.Task) {
		switch task.Module {
		case "include", "include_tasks", "import_tasks":
			folder, base := path.Split(withoutRolePath(task.Arg("file", syntax.FreeForm).String()))
			// Any role also looks beside the playbook.
			if d.named[outsideRoles+base] = true; ownPrefix != outsideRoles && !leavesRole().MatchString(folder) {
				base = ownPrefix + base
			}
			d.named[base] = true
		case "include_role", "import_role":
			role, prefix := task.Arg("name", "role").String(), ""
			if d.named[lastRoleName(role)] = true; !isComputed(role) {
				prefix = lastRoleName(role) + "/"
			}
			if from := task.Arg("tasks_from").String(); from != "" {
				d.named[prefix+stem(from)+".yml"], d.named[prefix+stem(from)+".yaml"] = true, true
			}
		}
	})
}

func lastRoleName(name string) string { return name[strings.LastIndexAny(name, "./")+1:] }

// An EntryPoint starts a run: a playbook, a role by itself, or a task file.
type EntryPoint struct {
	Entry, Dir string
	// Lone is the role that runs by itself, or that holds the task file.
	Lone     *Role
	Fragment bool
}

// LoneRoles returns each role that no playbook reaches or names. One that another such role pulls in
// is checked there, with the variables it is given.
func (p *Project) LoneRoles(found *Discovery) []EntryPoint {
	for _, dir := range found.roles {
		found.noteEntries(p.Role(RoleKey{Dir: dir}).Meta.Dependencies)
	}
	var entries []EntryPoint
	for _, dir := range found.roles {
		if r := p.Role(RoleKey{Dir: dir}); !found.Reached[r.Dir] && !r.Installed && !found.named[lastRoleName(dir)] {
			entries = append(entries, EntryPoint{Entry: dir, Dir: dir, Lone: r})
		}
	}
	return entries
}

// Fragments returns each task file that nothing includes.
func (p *Project) Fragments(found *Discovery) []EntryPoint {
	var entries []EntryPoint
	for _, name := range found.taskFiles {
		folder, holder := p.enclosingFolder(name)
		if folder != "tasks" || found.Reached[p.Tree.Real(name)] || stem(name) == "main" && p.isRole(holder) ||
			found.named[path.Base(name)] || found.named[p.rolePrefix(name)+path.Base(name)] {
			continue
		}
		entry := EntryPoint{Entry: name, Dir: holder, Fragment: true}
		if p.isRole(holder) {
			entry.Lone = p.Role(RoleKey{Dir: holder})
		}
		entries = append(entries, entry)
	}
	return entries
}
