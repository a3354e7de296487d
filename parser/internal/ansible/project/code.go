package project

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/parser/internal/ansible/modules"
	"github.com/driftvet/driftvet/parser/internal/ansible/syntax"
)

// A Visit is what the runs that are no fragment did with a file or a role's folder.
type Visit struct {
	// Entered is false for what they only read. CutShort tells that a limit ended one of them early.
	Entered, CutShort bool
}

// A listing gathers the project's tasks, and the statements that lead from one file to another.
type listing struct {
	*Project
	visits     map[string]Visit
	files      map[string]*graph.CodeFile
	references []reference
	isPassive  map[string]bool
}

// Code lists the playbooks and task files that were discovered or visited, and those that they include by a plain name.
// Installed roles are not the project's own, and are left out.
func (p *Project) Code(found *Discovery, visits map[string]Visit) []*graph.CodeFile {
	l := &listing{Project: p, visits: visits, files: map[string]*graph.CodeFile{}, isPassive: map[string]bool{}}
	for _, name := range slices.Concat(found.Playbooks, found.taskFiles, slices.Sorted(maps.Keys(visits))) {
		name = p.Tree.Real(name)
		if plays := p.playFiles.Peek(name); plays != nil || p.kinds.Peek(name) == PlaybookFile {
			l.addPlaybook(name, plays)
		} else if tasks := p.taskFiles.Peek(name); tasks != nil {
			l.addTaskFile(name, tasks)
		}
	}
	for _, doc := range found.Documents {
		if name := doc.File.Path; stem(name) == "main" && path.Base(path.Dir(name)) == "meta" {
			if file := l.add(name); file != nil {
				file.Walked = visits[path.Dir(path.Dir(name))].Entered
				l.referToRoles(quietReader(doc.File).RoleMeta(doc.Root).Dependencies)
			}
		}
	}
	l.link()
	files := slices.SortedFunc(maps.Values(l.files), func(a, b *graph.CodeFile) int { return strings.Compare(a.Path, b.Path) })
	for _, file := range files {
		slices.SortFunc(file.Statements, func(a, b graph.Statement) int { return a.At.Start - b.At.Start })
		// An alias repeats a task, which is still written once.
		file.Statements = slices.CompactFunc(file.Statements, func(a, b graph.Statement) bool { return a.At == b.At })
	}
	return files
}

// quietReader is for a file that no run may have read, and whose mistakes are therefore no findings.
func quietReader(file *graph.File) syntax.Reader {
	return syntax.Reader{File: file, Report: func(graph.Span, string) {}}
}

// add returns nil for a file that is listed already, or installed.
func (l *listing) add(name string) *graph.CodeFile {
	role := l.roleOf(name)
	if l.files[name] != nil || role != "" && l.isInstalled(role) {
		return nil
	}
	visit := l.visits[name]
	l.files[name] = &graph.CodeFile{
		Tool: graph.Ansible, Path: name, Walked: visit.Entered, CutShort: visit.CutShort, InIdleRole: role != "" && !l.visits[role].Entered,
	}
	return l.files[name]
}

// roleOf returns the folder of the role that holds a file, or "".
func (p *Project) roleOf(name string) string {
	if folder, holder := p.enclosingFolder(name); folder != "" && p.isRole(holder) {
		return holder
	}
	return ""
}

func (l *listing) addPlaybook(name string, plays []*syntax.Play) {
	file := l.add(name)
	if file == nil {
		return
	}
	_, file.Walked = l.visits[name]
	for _, play := range plays {
		l.declare(file, slices.Concat(play.PreTasks, play.Tasks, play.PostTasks), graph.Statement{})
		l.declare(file, play.Handlers, graph.Statement{Handler: true})
		l.referToRoles(play.Roles)
		if play.Import != nil {
			l.references = append(l.references, reference{at: play.At, file: play.Import.String(), isPlaybook: true})
		}
	}
}

func (l *listing) addTaskFile(name string, tasks []*syntax.Task) {
	file := l.add(name)
	if file == nil {
		return
	}
	folder, _ := l.enclosingFolder(name)
	if _, isRead := l.visits[name]; folder == "handlers" {
		file.Walked = isRead
	}
	l.declare(file, tasks, graph.Statement{Handler: folder == "handlers"})
}

// declare lists some tasks, with the marks of outer.
func (l *listing) declare(file *graph.CodeFile, tasks []*syntax.Task, outer graph.Statement) {
	for _, task := range tasks {
		switch task.Module {
		case "":
			l.declare(file, task.Block, outer)
			l.declare(file, task.Rescue, graph.Statement{Handler: outer.Handler, Rescue: true})
			l.declare(file, task.Always, outer)
		case "include", "include_tasks", "import_tasks":
			l.references = append(l.references, reference{at: task.At, file: withoutRolePath(task.Arg("file", syntax.FreeForm).String())})
		case "include_role", "import_role":
			l.references = append(l.references, reference{at: task.At, role: task.Arg("name", "role").String(), file: task.Arg("tasks_from").String()})
		default:
			if !l.managesNothing(task) {
				outer.At, outer.Body, outer.Type = task.At, task.Body, shortType(task.Action)
				file.Statements = append(file.Statements, outer)
			}
		}
	}
}

func (l *listing) managesNothing(task *syntax.Task) bool {
	if name := shortType(task.Action); name == "uri" || name == "win_uri" {
		method := task.Arg("method")
		return task.ArgsFrom == nil && task.Arg("dest") == nil &&
			(method == nil || slices.Contains([]string{"GET", "HEAD"}, strings.ToUpper(method.Text)))
	}
	isPassive, isKnown := l.isPassive[task.Action]
	if !isKnown {
		isPassive = modules.ManagesNothing(task.Action)
		l.isPassive[task.Action] = isPassive
	}
	return isPassive
}

func shortType(action string) string {
	if strings.ContainsAny(action, "{} ") {
		return ""
	}
	return action[strings.LastIndexByte(action, '.')+1:]
}
