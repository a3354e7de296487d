package eval

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/parser/internal/ansible/project"
	"github.com/driftvet/driftvet/parser/internal/jinja"
	"github.com/driftvet/driftvet/parser/internal/source"
)

// Lookup implements jinja.Env for the plugins that read the project or its variables.
func (e *Evaluator) Lookup(plugin string, terms []jinja.Value, options map[string]jinja.Value) (jinja.Value, bool) {
	switch plugin {
	case "vars":
		return eachTerm(terms, func(name string) (jinja.Value, bool) { return e.lookupVar(name, options), true })
	case "file":
		return eachTerm(terms, func(name string) (jinja.Value, bool) { return e.lookupFile(name, options) })
	case "template":
		return eachTerm(terms, func(name string) (jinja.Value, bool) { return e.lookupTemplate(name, options) })
	case "fileglob":
		return e.fileglob(terms)
	case "first_found":
		return e.firstFound("files", terms, options), true
	case "filetree":
		if len(options) == 0 {
			return e.fileTree(terms)
		}
	case "debops.debops.template_src":
		return eachTerm(terms, func(name string) (jinja.Value, bool) { return e.roleSource("templates", name) })
	case "debops.debops.file_src":
		return eachTerm(terms, func(name string) (jinja.Value, bool) { return e.roleSource("files", name) })
	}
	return nil, false
}

// roleSource returns a file of the role, as DebOps does where its user has not configured a folder of overrides.
func (e *Evaluator) roleSource(kind, name string) (jinja.Value, bool) {
	found, ok := e.Locate(e.folders(kind), name)
	return project.ControllerPath(found), ok
}

// Template implements jinja.Env for include and import statements.
func (e *Evaluator) Template(name string) (*jinja.Template, bool) {
	file, ok := e.read("templates", name)
	if !ok {
		return nil, false
	}
	template := e.templateIn(file, "")
	return template, template != nil
}

// folders returns the search path, and makes the value being computed depend on the files and on the role that it
// comes from.
func (e *Evaluator) folders(kind string) []string {
	e.ask("edition of the files", func() jinja.Value { return e.edition })
	e.Var("role_path")
	e.Var("playbook_dir")
	return e.View.scope.SearchPath(kind)
}

func (e *Evaluator) read(kind, name string) (*graph.File, bool) {
	found, ok := e.Locate(e.folders(kind), name)
	if !ok {
		return nil, false
	}
	e.templates.lookedUp.Get(e.Tree.Real(found), func() bool { return true })
	file, err := e.Tree.Read(found)
	return file, err == nil && !source.IsVaulted(file)
}

func eachTerm(terms []jinja.Value, lookup func(string) (jinja.Value, bool)) (jinja.Value, bool) {
	results := make([]jinja.Value, len(terms))
	for i, term := range terms {
		name, ok := term.(string)
		if !ok || !graph.Known(name) {
			return nil, false
		}
		if results[i], ok = lookup(name); !ok {
			return nil, false
		}
	}
	return results, true
}

func (e *Evaluator) lookupVar(name string, options map[string]jinja.Value) jinja.Value {
	fallback, hasFallback := options["default"]
	return jinja.Map(e.Var(name), func(value jinja.Value) jinja.Value {
		if _, undefined := value.(jinja.Undefined); undefined && hasFallback {
			return fallback
		}
		return value
	})
}

func (e *Evaluator) lookupFile(name string, options map[string]jinja.Value) (jinja.Value, bool) {
	file, ok := e.read("files", name)
	if !ok || e.state.writes(name) {
		return nil, false
	}
	if strip, given := options["rstrip"]; given && jinja.BoolOf(strip) == graph.Never {
		return file.Text, true
	}
	return strings.TrimRight(file.Text, " \t\r\n"), true
}

// maxTemplateDepth ends a template that looks itself up.
const maxTemplateDepth = 8

func (e *Evaluator) lookupTemplate(name string, options map[string]jinja.Value) (jinja.Value, bool) {
	template, ok := e.Template(name)
	if !ok || len(options) > 0 || e.host.IsSpent() {
		return nil, false
	}
	if e.templateDepth >= maxTemplateDepth {
		e.exceed(fmt.Sprint(maxTemplateDepth, " levels of template lookups"))
		return nil, false
	}
	e.templateDepth++
	defer func() { e.templateDepth-- }()
	return template.Render(e), true
}

func (e *Evaluator) fileglob(terms []jinja.Value) (jinja.Value, bool) {
	matches := []jinja.Value{}
	for _, term := range Flatten(terms) {
		glob, ok := term.(string)
		if _, inside := project.TreePath(glob); !ok || !graph.Known(glob) || path.IsAbs(glob) && !inside {
			return nil, false
		}
		dir, pattern := path.Split(glob)
		folders := e.folders("files")
		if e.state.writes(glob) {
			return nil, false
		}
		if dir != "" {
			found, ok := e.Locate(folders, dir)
			if folders = []string{found}; !ok {
				continue
			}
		}
		matches = append(matches, e.globIn(folders, pattern)...)
	}
	return matches, true
}

// globIn returns the matching files of the first folder that has any.
func (e *Evaluator) globIn(folders []string, pattern string) []jinja.Value {
	var matches []jinja.Value
	for _, folder := range folders {
		for _, name := range e.Tree.List(folder) {
			hidden := strings.HasPrefix(name, ".") && !strings.HasPrefix(pattern, ".")
			if ok, _ := path.Match(pattern, name); ok && !hidden && e.Tree.IsFile(path.Join(folder, name)) {
				matches = append(matches, project.ControllerPath(path.Join(folder, name)))
			}
		}
		if len(matches) > 0 {
			break
		}
	}
	return matches
}

// firstFound returns the choice of lists, each of one path or none, that the lookup may give.
func (e *Evaluator) firstFound(kind string, terms []jinja.Value, options map[string]jinja.Value) jinja.Value {
	var folders []string
	for _, kind := range slices.Compact([]string{kind, "vars", "tasks", "templates"}) {
		folders = append(folders, e.folders(kind)...)
	}
	var cases []jinja.Case
	noneYet := graph.Always
	for _, name := range firstFoundNames(terms, options) {
		if text := jinja.Text(name); jinja.IsSymbol(text) && len(jinja.CasesOf(name)) == 1 || e.state.writes(text) {
			return jinja.Derive("first_found", terms...)
		}
		before := noneYet
		for _, c := range e.Candidates(folders, name) {
			cases = append(cases, jinja.Case{When: graph.And(before, c.When), Value: []jinja.Value{project.ControllerPath(c.Path)}})
			noneYet = graph.And(noneYet, graph.Not(c.When))
		}
	}
	return jinja.Choose(append(cases, jinja.Case{When: noneYet, Value: []jinja.Value{}})...)
}

// firstFoundNames lists the names to try, in order: each of the files under each of the paths.
func firstFoundNames(terms []jinja.Value, options map[string]jinja.Value) []jinja.Value {
	var names []jinja.Value
	add := func(files, paths jinja.Value) {
		if paths == nil {
			names = append(names, Flatten([]jinja.Value{files})...)
		}
		for _, dir := range Flatten([]jinja.Value{paths}) {
			for _, file := range Flatten([]jinja.Value{files}) {
				names = append(names, jinja.Map(file, func(file jinja.Value) jinja.Value {
					if path.IsAbs(jinja.Text(file)) {
						return file
					}
					return jinja.Text(dir) + "/" + jinja.Text(file)
				}))
			}
		}
	}
	for _, term := range Flatten(terms) {
		if dict, isDict := term.(*jinja.Dict); isDict {
			files, _ := dict.Get("files")
			paths, _ := dict.Get("paths")
			add(files, paths)
		} else {
			add(term, options["paths"])
		}
	}
	add(options["files"], options["paths"])
	return names
}

// Flatten opens nested lists and drops nulls.
func Flatten(values []jinja.Value) []jinja.Value {
	var flat []jinja.Value
	for _, value := range values {
		if inner, isList := value.([]jinja.Value); isList {
			flat = append(flat, Flatten(inner)...)
		} else if value != nil {
			flat = append(flat, value)
		}
	}
	return flat
}
