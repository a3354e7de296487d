package ansible

import (
	"context"
	"path"
	"slices"
	"strings"

	"github.com/driftvet/driftvet/internal/parallel"
	"github.com/driftvet/driftvet/internal/yaml"
	"github.com/driftvet/driftvet/parser/internal/ansible/syntax"
)

// A discovery is the project's Ansible files, in path order.
type discovery struct {
	playbooks, roles, taskFiles []string
	// named holds the last path element of every role and task file that some entry or include names.
	named map[string]bool
	// reached holds the task files and role folders that the walks so far have entered.
	reached map[string]bool
}

type fileKind byte

const (
	otherFile fileKind = iota
	variableFile
	playbookFile
	taskFile
)

func (p *project) discover(ctx context.Context) (*discovery, error) {
	files := slices.DeleteFunc(slices.Clone(p.tree.Files()), func(name string) bool { return !isYAML(name) && !p.tree.IsFocus(name) })
	p.findCollections(files)
	kinds := make([]fileKind, len(files))
	err := parallel.Each(ctx, files, func(i int, name string) {
		kinds[i] = p.kinds.Get(name, func() fileKind { return p.classify(name) })
	})
	found := &discovery{named: map[string]bool{}, reached: map[string]bool{}}
	p.volatile.documents = nil
	for i, name := range files {
		if kinds[i] != otherFile {
			p.volatile.documents = append(p.volatile.documents, p.tree.YAML(name))
		}
		switch kinds[i] {
		case playbookFile:
			found.playbooks = append(found.playbooks, name)
			for _, play := range p.playsIn(name) {
				found.noteEntries(play.Roles)
				found.noteIncludes(slices.Concat(play.PreTasks, play.Tasks, play.PostTasks, play.Handlers))
			}
		case taskFile:
			found.taskFiles = append(found.taskFiles, name)
			found.noteIncludes(p.tasksIn(name))
			if dir := path.Dir(path.Dir(name)); path.Base(path.Dir(name)) == "tasks" && stem(name) == "main" && p.isRole(dir) {
				found.roles = append(found.roles, dir)
			}
		case otherFile, variableFile:
		}
	}
	return found, err
}

func isYAML(name string) bool {
	return strings.HasSuffix(name, ".yml") || strings.HasSuffix(name, ".yaml")
}

func stem(name string) string { return strings.TrimSuffix(path.Base(name), path.Ext(name)) }

func (p *project) findCollections(files []string) {
	p.collections = map[string]string{}
	for _, name := range files {
		if stem(name) != "galaxy" {
			continue
		}
		root := p.tree.YAML(name).Root
		if namespace, collection := root.Get("namespace").String(), root.Get("name").String(); namespace != "" && collection != "" {
			p.collections[namespace+"."+collection] = path.Dir(name)
		}
	}
}

// classify also reports the parse error of a file that sits where Ansible would read it.
func (p *project) classify(name string) fileKind {
	folder, holder := p.enclosingFolder(name)
	isRoles, isHostVars := folder != "" && p.isRole(holder), folder == "group_vars" || folder == "host_vars"
	// A role's folders mean what their names say. Elsewhere they are names like any other.
	mayBePlaybook := !isRoles && !isHostVars || folder == "tasks" || folder == "handlers" || p.tree.IsFocus(name)
	if mayBePlaybook && p.isPlaybook(name, folder) {
		p.playsIn(name)
		return playbookFile
	}
	if !isYAML(name) {
		return otherFile
	}
	switch folder {
	case "group_vars", "host_vars", "vars", "defaults", "meta":
		if isRoles || isHostVars {
			p.tree.Use(name)
		}
		return variableFile
	case "tasks", "handlers":
		if isRoles || isTaskList(p.tree.YAML(name).Root) {
			p.tasksIn(name)
			return taskFile
		}
	}
	return otherFile
}

var ansibleFolders = []string{"files", "templates", "vars", "defaults", "meta", "tasks", "handlers", "group_vars", "host_vars"}

// enclosingFolder returns the outermost folder above a file whose name means something to Ansible, and its parent.
// A role starts afresh, so it may itself be called files or vars.
func (p *project) enclosingFolder(name string) (folder, holder string) {
	for dir := path.Dir(name); dir != p.tree.Root() && dir != "." && path.Base(path.Dir(dir)) != "roles"; dir = path.Dir(dir) {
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
func (p *project) isRole(dir string) bool {
	if strings.Contains("/"+path.Dir(dir)+"/", "/roles/") {
		return true
	}
	tasks, hasTasks := p.roleFile(dir, "tasks", "main")
	if !hasTasks {
		return false
	}
	_, hasMeta := p.roleFile(dir, "meta", "main")
	return hasMeta || p.tree.IsDir(path.Join(dir, "defaults")) || startsWithList(p.tree.Peek(tasks))
}

func (d *discovery) noteEntries(entries []*syntax.RoleEntry) {
	for _, entry := range entries {
		d.named[lastRoleName(entry.Name.String())] = true
	}
}

func (d *discovery) noteIncludes(tasks []*syntax.Task) {
	syntax.Visit(tasks, func(task *syntax.Task) {
		switch task.Module {
		case "include", "include_tasks", "import_tasks":
			d.named[path.Base(task.Arg("file", syntax.FreeForm).String())] = true
		case "include_role", "import_role":
			d.named[lastRoleName(task.Arg("name", "role").String())] = true
			if from := task.Arg("tasks_from").String(); from != "" {
				d.named[stem(from)+".yml"], d.named[stem(from)+".yaml"] = true, true
			}
		}
	})
}

func lastRoleName(name string) string { return name[strings.LastIndexAny(name, "./")+1:] }

// loneRoles returns a playbook for each role that no playbook reaches or names. One that another such role pulls in
// is checked there, with the variables it is given.
func (p *project) loneRoles(found *discovery) []*playbook {
	lone := slices.DeleteFunc(slices.Clone(found.roles), func(dir string) bool { return found.reached[p.tree.Real(dir)] })
	for _, dir := range found.roles {
		found.noteEntries(p.role(roleKey{dir: dir}).meta.Dependencies)
	}
	var books []*playbook
	for _, dir := range lone {
		if r := p.role(roleKey{dir: dir}); !r.installed && !found.named[lastRoleName(dir)] {
			books = append(books, &playbook{entry: dir, dir: dir, lone: r})
		}
	}
	return books
}

// fragments returns a playbook for each task file that nothing includes.
func (p *project) fragments(found *discovery) []*playbook {
	var books []*playbook
	for _, name := range found.taskFiles {
		folder, holder := p.enclosingFolder(name)
		if folder != "tasks" || found.reached[p.tree.Real(name)] || found.named[path.Base(name)] || stem(name) == "main" && p.isRole(holder) {
			continue
		}
		book := &playbook{entry: name, dir: holder, fragment: true}
		if p.isRole(holder) {
			book.lone = p.role(roleKey{dir: holder})
		}
		books = append(books, book)
	}
	return books
}
