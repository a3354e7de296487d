package walk

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/parser/internal/ansible/eval"
	"github.com/driftvet/driftvet/parser/internal/jinja"
	"github.com/driftvet/driftvet/parser/internal/source"
)

// Find implements graph.Viewer.
func (s *sight) Find(name graph.Name) (found []graph.Span) {
	m := s.momentOf(name)
	s.revisit(s.host, m, func(e *eval.Evaluator) {
		value := e.Render(cmp.Or(name.Written, name.Text))
		var files []string
		switch {
		case name.Kind == graph.HandlerName:
			found = s.handlers(value)
		case name.Kind == graph.ModuleName:
			files = s.moduleFiles(e, name.Text)
		case name.Kind == graph.RoleName:
			files = roleFiles(e, s.roles(e, value))
		case name.Callee != "":
			for _, dir := range s.roles(e, e.Render(name.Callee)) {
				for _, text := range textsOf(value) {
					if file, ok := e.RoleFile(dir, name.Folder, text); ok {
						files = append(files, file)
					}
				}
			}
		default:
			for _, c := range e.Candidates(m.Scope.SearchPath(name.Folder), value) {
				files = append(files, c.Path)
			}
		}
		for _, name := range files {
			if file, err := e.Tree.Read(name); err == nil {
				found = append(found, graph.Span{File: file})
			}
		}
	})
	return found
}

func textsOf(value jinja.Value) (texts []string) {
	for _, c := range jinja.CasesOf(value) {
		for _, item := range eval.Flatten([]jinja.Value{c.Value}) {
			texts = append(texts, jinja.Text(item))
		}
	}
	return texts
}

func (s *sight) searchedCollections(inherited []string) []string {
	if s.task == nil {
		return inherited
	}
	return slices.Concat(s.task.Collections, inherited)
}

func (s *sight) roles(e *eval.Evaluator, name jinja.Value) (dirs []string) {
	for _, text := range textsOf(name) {
		if dir, ok := e.FindRole(text, s.Scope.Play.Dir, s.Scope.Role(), s.searchedCollections(s.collections)); ok {
			dirs = append(dirs, dir)
		}
	}
	return dirs
}

// roleFiles returns the file that tells most of each role, since an editor opens no folder.
func roleFiles(e *eval.Evaluator, dirs []string) (files []string) {
	for _, dir := range dirs {
		for _, folder := range []string{"tasks", "meta", "defaults", "vars", "handlers"} {
			if file, ok := e.RoleFile(dir, folder, "main"); ok {
				files = append(files, file)
				break
			}
		}
	}
	return files
}

// handlers returns those that run for a name: the one that wins it, and all that listen to it.
func (s *sight) handlers(value jinja.Value) (found []graph.Span) {
	lists := s.play.handlers
	for _, name := range textsOf(value) {
		for h := range eachHandler(lists) {
			r := h.list.site.scope.Role()
			if slices.Contains(h.task.Listen, name) || h.name == name && winnerOf(h, lists) == h || r != nil && r.Name+roleSeparator+h.name == name {
				found = append(found, h.task.At)
			}
		}
	}
	return found
}

// moduleFiles returns the code of a module that the project has itself, in a library or a collection.
func (s *sight) moduleFiles(e *eval.Evaluator, written string) []string {
	var folders, local []string
	for _, dir := range s.libraries {
		local = append(local, e.Library(dir)...)
	}
	full, _ := e.FindModule(written, s.Scope.Play.Dir, s.searchedCollections(s.searchList), local)
	short, isLocal := strings.CutPrefix(full, "ansible.legacy.")
	if isLocal {
		folders = s.libraries
	} else if dir, rest, ok := e.InCollection(full, s.Scope.Play.Dir); ok {
		short, folders = path.Base(rest), []string{path.Join(dir, "plugins/modules", path.Dir(rest)), path.Join(dir, "plugins/action", path.Dir(rest))}
	}
	for _, dir := range folders {
		for _, name := range e.Tree.List(dir) {
			if strings.TrimSuffix(name, path.Ext(name)) == short && !source.IsYAML(name) && e.Tree.IsFile(path.Join(dir, name)) {
				return []string{path.Join(dir, name)}
			}
		}
	}
	return nil
}
