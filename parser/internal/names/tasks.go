package names

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/internal/base/lazy"
	"github.com/driftvet/driftvet/internal/base/yaml"
	"github.com/driftvet/driftvet/parser/internal/ansible/syntax"
	"github.com/driftvet/driftvet/parser/internal/ansible/vars"
	"github.com/driftvet/driftvet/parser/internal/jinja"
)

func (d *documentReader) play(play *syntax.Play) {
	d.keywords(&play.Keywords, "")
	d.fileName(play.Import, "", graph.Needs)
	for _, entry := range play.VarsFiles {
		// Of a list, the first file that exists is read.
		if entry.Kind == yaml.Scalar {
			d.fileName(entry, "vars", graph.Needs)
		}
	}
	for _, name := range play.Prompted {
		d.set(name, play.At)
	}
	d.roleEntries(play.Roles)
	d.tasks(slices.Concat(play.PreTasks, play.Tasks, play.PostTasks), false)
	d.tasks(play.Handlers, true)
}

func (d *documentReader) keywords(k *syntax.Keywords, callee string) {
	d.variables(k.Vars, graph.Name{Use: graph.Gives, Callee: callee})
	for _, name := range k.Notify.List() {
		d.add(graph.Name{Kind: graph.HandlerName, Use: graph.Needs, Text: pattern(name.Text), Written: name.Text, At: d.span(name)})
	}
}

func (d *documentReader) roleEntries(entries []*syntax.RoleEntry) {
	for _, entry := range entries {
		d.roleName(entry.Name)
		d.keywords(&entry.Keywords, entry.Name.Text)
		d.variables(entry.Params, graph.Name{Use: graph.Gives, Callee: entry.Name.Text})
	}
}

func (d *documentReader) roleName(name *yaml.Node) {
	if name != nil {
		d.add(graph.Name{Kind: graph.RoleName, Use: graph.Needs, Text: pattern(name.Text), Written: name.Text, At: d.span(name)})
	}
}

// requirements notes the roles that ansible-galaxy installs.
func (d *documentReader) requirements(root *yaml.Node) {
	for _, entry := range cmp.Or(root.Get("roles"), root).Items {
		name := cmp.Or(entry.Get("name"), entry.Get("role"), entry.Get("src"), entry)
		d.add(graph.Name{Kind: graph.RoleName, Use: graph.Declares, Text: strings.TrimSuffix(path.Base(name.Text), ".git"), At: d.span(name)})
	}
}

// argumentSpecs notes the variables that a role demands of its callers.
func (d *documentReader) argumentSpecs(specs *yaml.Node) {
	for _, entry := range cmp.Or(specs, &yaml.Node{}).Pairs {
		for _, option := range cmp.Or(entry.Value.Get("options"), &yaml.Node{}).Pairs {
			if isRequired, _ := cmp.Or(option.Value.Get("required"), &yaml.Node{}).Value.(bool); isRequired {
				d.add(graph.Name{Kind: graph.VariableName, Use: graph.Checks, Text: option.Key.Text, At: d.span(option.Key)})
			}
		}
	}
}

func (d *documentReader) set(name string, within graph.Span) {
	d.add(graph.Name{Kind: graph.VariableName, Use: graph.Sets, Text: pattern(name), At: find(within, name)})
}

func (d *documentReader) tasks(tasks []*syntax.Task, areHandlers bool) {
	syntax.Visit(tasks, func(task *syntax.Task) {
		d.isTask[task.Body.Start] = true
		for _, name := range append([]string{task.Name}, task.Listen...) {
			if areHandlers || name != task.Name {
				d.add(graph.Name{Kind: graph.HandlerName, Use: graph.Declares, Text: pattern(name), At: find(task.Body, name)})
			}
		}
		if task.Register != "" {
			d.set(task.Register, task.RegisterAt)
		}
		for _, name := range []string{task.LoopVar, task.IndexVar} {
			if name != "item" {
				d.set(name, task.Body)
			}
		}
		d.arguments(task)
		d.sources(task)
		if task.Body.Contains(d.cursor) {
			d.task = task.Body
			d.moduleAt(task.Action)
		}
	})
}

// arguments notes what the modules that steer a play define and name.
func (d *documentReader) arguments(task *syntax.Task) {
	callee := ""
	switch task.Module {
	case "set_fact", "add_host":
		for _, arg := range task.Args {
			d.add(graph.Name{Kind: graph.VariableName, Use: graph.Sets, Text: pattern(arg.Name), At: find(arg.At, arg.Name), ValueAt: d.span(arg.Value)})
		}
		if task.ArgsFrom != nil {
			d.set(jinja.Wildcard, task.At)
		}
	case "include_vars":
		d.set(task.Arg("name").String(), task.Body)
	case "debug":
		if name := task.Arg("var"); name != nil {
			d.expression(name, context{isHarmless: true})
		}
	case "include_role", "import_role":
		name := task.Arg("name", "role")
		d.roleName(name)
		callee = name.String()
		for _, folder := range []string{"tasks", "vars", "defaults", "handlers"} {
			if from := task.Arg(folder + "_from"); from != nil && callee != "" {
				d.add(graph.Name{Kind: graph.FileName, Use: graph.Needs, Text: pattern(from.Text), Written: from.Text, At: d.span(from), Folder: folder, Callee: callee})
			}
		}
	case "include":
		// Its further words are parameters.
		for _, arg := range task.Args {
			if arg.Name != syntax.FreeForm {
				d.define(&vars.Def{Name: arg.Name, File: d.file, Key: &yaml.Node{Start: arg.At.Start, End: arg.At.End}, Value: arg.Value}, graph.Name{Use: graph.Gives})
			}
		}
	}
	d.keywords(&task.Keywords, callee)
}

// sourceFolders gives, for the modules that read a file on the controller, where they look (ansible-core 2.20).
var sourceFolders = map[string]string{
	"template": "templates", "win_template": "templates", "copy": "files", "win_copy": "files", "unarchive": "files", "script": "files",
	"patch": "files", "include_vars": "vars", "include": "tasks", "include_tasks": "tasks", "import_tasks": "tasks",
}

func (d *documentReader) sources(task *syntax.Task) {
	module := task.Module[strings.LastIndexByte(task.Module, '.')+1:]
	folder, name, use := sourceFolders[module], task.Arg("src", "file", "cmd", syntax.FreeForm), graph.Needs
	if remote := task.Arg("remote_src"); folder == "" || name == nil || task.Arg("copy") != nil ||
		remote != nil && !slices.Contains([]string{"false", "no"}, strings.ToLower(remote.Text)) {
		return
	}
	if task.IgnoreErrors != nil || task.FailedWhen != nil || strings.HasPrefix(task.LoopPlugin, "f") {
		use = graph.Tolerates // with_first_found and with_fileglob give what exists
	}
	if words := strings.Fields(name.Text); module == "script" && len(words) > 1 && !jinja.IsTemplate(words[0]) {
		at := find(d.span(name), words[0])
		name = &yaml.Node{Text: words[0], Start: at.Start, End: at.End}
	}
	// A loop over plain words spells each name out.
	if items := task.Loop.List(); itemWord().MatchString(name.Text) && len(items) > 0 && (task.LoopPlugin == "" || task.LoopPlugin == "items") {
		isSpelt := true
		for _, item := range items {
			if value := itemOf(item, name.Text); value != nil && !jinja.IsTemplate(value.Text) {
				d.fileName(&yaml.Node{Text: itemWord().ReplaceAllLiteralString(name.Text, value.Text), Start: value.Start, End: value.End}, folder, use)
			} else {
				isSpelt = false
			}
		}
		if isSpelt && d.cursor.File == nil {
			return
		}
	}
	d.fileName(name, folder, use)
}

var itemWord = lazy.Regexp(`\{\{\s*item(?:\.(\w+))?\s*\}\}`)

// itemOf returns the scalar that a template takes from a loop's item, or nil.
func itemOf(item *yaml.Node, template string) *yaml.Node {
	matches := itemWord().FindAllStringSubmatch(template, -1)
	if key := matches[0][1]; key != "" {
		item = item.Get(key)
	}
	if item.String() == "" || len(matches) > 1 {
		return nil
	}
	return item
}

var knownFolder = lazy.Regexp(`^\{\{\s*(role_path|playbook_dir)\s*\}\}/`)

func (d *documentReader) fileName(name *yaml.Node, folder string, use graph.NameUse) {
	if name != nil {
		// Both folders are on the search path.
		text := pattern(knownFolder().ReplaceAllString(name.Text, ""))
		d.add(graph.Name{Kind: graph.FileName, Use: use, Text: text, Written: name.Text, At: d.span(name), Folder: folder})
	}
}
