package ansible

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/parser/internal/jinja"
)

// Lookup implements jinja.Env for the plugins that read the project or its variables.
func (e *evaluator) Lookup(plugin string, terms []jinja.Value, options map[string]jinja.Value) (jinja.Value, bool) {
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
	}
	return nil, false
}

// Template implements jinja.Env for include and import statements.
func (e *evaluator) Template(name string) (*jinja.Template, bool) {
	file, ok := e.read("templates", name)
	if !ok {
		return nil, false
	}
	template := e.templateIn(file)
	return template, template != nil
}

// folders returns the search path, and makes the value being computed depend on the files and on the role that it
// comes from.
func (e *evaluator) folders(kind string) []string {
	e.ask("edition of the files", func() jinja.Value { return e.edition })
	e.Var("role_path")
	e.Var("playbook_dir")
	return e.view.scope.searchPath(kind)
}

func (e *evaluator) read(kind, name string) (*graph.File, bool) {
	found, ok := e.locate(e.folders(kind), name)
	if !ok {
		return nil, false
	}
	e.lookedUp.Get(e.tree.Real(found), func() bool { return true })
	file, err := e.tree.Read(found)
	return file, err == nil && !isVaulted(file)
}

func isVaulted(file *graph.File) bool { return strings.HasPrefix(file.Text, "$ANSIBLE_VAULT") }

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

func (e *evaluator) lookupVar(name string, options map[string]jinja.Value) jinja.Value {
	fallback, hasFallback := options["default"]
	return jinja.Map(e.Var(name), func(value jinja.Value) jinja.Value {
		if _, undefined := value.(jinja.Undefined); undefined && hasFallback {
			return fallback
		}
		return value
	})
}

func (e *evaluator) lookupFile(name string, options map[string]jinja.Value) (jinja.Value, bool) {
	file, ok := e.read("files", name)
	if !ok {
		return nil, false
	}
	if strip, given := options["rstrip"]; given && jinja.BoolOf(strip) == graph.Never {
		return file.Text, true
	}
	return strings.TrimRight(file.Text, " \t\r\n"), true
}

// maxTemplateDepth ends a template that looks itself up.
const maxTemplateDepth = 8

func (e *evaluator) lookupTemplate(name string, options map[string]jinja.Value) (jinja.Value, bool) {
	template, ok := e.Template(name)
	if !ok || len(options) > 0 || e.host.isSpent() {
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

func (e *evaluator) fileglob(terms []jinja.Value) (jinja.Value, bool) {
	matches := []jinja.Value{}
	for _, term := range flatten(terms) {
		glob, ok := term.(string)
		if _, inside := treePath(glob); !ok || !graph.Known(glob) || path.IsAbs(glob) && !inside {
			return nil, false
		}
		dir, pattern := path.Split(glob)
		folders := e.folders("files")
		if dir != "" {
			found, ok := e.locate(folders, dir)
			if folders = []string{found}; !ok {
				continue
			}
		}
		matches = append(matches, e.globIn(folders, pattern)...)
	}
	return matches, true
}

// globIn returns the matching files of the first folder that has any.
func (e *evaluator) globIn(folders []string, pattern string) []jinja.Value {
	var matches []jinja.Value
	for _, folder := range folders {
		for _, name := range e.tree.List(folder) {
			hidden := strings.HasPrefix(name, ".") && !strings.HasPrefix(pattern, ".")
			if ok, _ := path.Match(pattern, name); ok && !hidden && e.tree.IsFile(path.Join(folder, name)) {
				matches = append(matches, controllerPath(path.Join(folder, name)))
			}
		}
		if len(matches) > 0 {
			break
		}
	}
	return matches
}

// firstFound returns the choice of lists, each of one path or none, that the lookup may give.
func (e *evaluator) firstFound(kind string, terms []jinja.Value, options map[string]jinja.Value) jinja.Value {
	var folders []string
	for _, kind := range slices.Compact([]string{kind, "vars", "tasks", "templates"}) {
		folders = append(folders, e.folders(kind)...)
	}
	var cases []jinja.Case
	var noneYet *graph.Condition
	for _, name := range firstFoundNames(terms, options) {
		if text := jinja.Text(name); isOneSymbol(text) && len(jinja.CasesOf(name)) == 1 {
			return jinja.Derive("first_found", terms...)
		}
		found := e.candidates(folders, name)
		for _, c := range found {
			cases = append(cases, jinja.Case{When: graph.And(noneYet, c.when), Value: []jinja.Value{controllerPath(c.path)}})
		}
		for _, c := range found {
			noneYet = graph.And(noneYet, graph.Not(c.when))
		}
	}
	return jinja.Choose(append(cases, jinja.Case{When: noneYet, Value: []jinja.Value{}})...)
}

// firstFoundNames lists the names to try, in order: each of the files under each of the paths.
func firstFoundNames(terms []jinja.Value, options map[string]jinja.Value) []jinja.Value {
	var names []jinja.Value
	add := func(files, paths jinja.Value) {
		if paths == nil {
			names = append(names, flatten([]jinja.Value{files})...)
		}
		for _, dir := range flatten([]jinja.Value{paths}) {
			for _, file := range flatten([]jinja.Value{files}) {
				names = append(names, jinja.Map(file, func(file jinja.Value) jinja.Value {
					if path.IsAbs(jinja.Text(file)) {
						return file
					}
					return jinja.Text(dir) + "/" + jinja.Text(file)
				}))
			}
		}
	}
	for _, term := range flatten(terms) {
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

// flatten opens nested lists and drops nulls.
func flatten(values []jinja.Value) []jinja.Value {
	var flat []jinja.Value
	for _, value := range values {
		if inner, isList := value.([]jinja.Value); isList {
			flat = append(flat, flatten(inner)...)
		} else if value != nil {
			flat = append(flat, value)
		}
	}
	return flat
}
