package walk

import (
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/parser/internal/ansible/eval"
	"github.com/driftvet/driftvet/parser/internal/ansible/syntax"
	"github.com/driftvet/driftvet/parser/internal/ansible/vars"
	"github.com/driftvet/driftvet/parser/internal/jinja"
	"github.com/driftvet/driftvet/parser/internal/pyregexp"
	"github.com/driftvet/driftvet/parser/internal/source"
)

func (w *walker) includeVars(s site, task *syntax.Task) {
	var files []eval.Candidate
	written, isFolder := w.option(s, task, "", "file", syntax.FreeForm, "dir"), task.Arg("dir") != nil
	isFound := false
	if isFolder {
		files, isFound = w.variableFilesIn(s, task, written)
	} else {
		files = w.Candidates(s.scope.SearchPath("vars"), written)
		isFound = files != nil
	}
	if !isFound {
		w.missingVariables(written, task.At)
	}
	name := jinja.Text(w.option(s, task, "", "name"))
	merges := s.scope.Play.Settings.MergeHashes || w.option(s, task, "", "hash_behaviour") == "merge"
	var folder []vars.Set
	for _, file := range files {
		w.host.Touch(w.Tree.Real(file.Path), eval.Read)
		switch when := graph.And(s.condition(), file.When); {
		case name != "" && isFolder && len(files) > 1:
			isFound = false
		case name != "":
			w.IncludeAs(name, w.Tree.Use(file.Path), when, merges)
		case isFolder && file.When == graph.Always:
			// The files of a folder replace one another, even under merge.
			folder = append(folder, w.VarFiles.Load(file.Path))
		default:
			w.IncludeSet(w.VarFiles.Load(file.Path), when, merges)
		}
	}
	w.IncludeSet(vars.Merge(folder...), s.condition(), merges)
	if name != "" && !isFound {
		w.countUnknown("unknown variable", task)
		w.IncludeAs(name, nil, s.condition(), false)
	}
}

// variableFilesIn returns the files that include_vars loads from a folder.
func (w *walker) variableFilesIn(s site, task *syntax.Task, written jinja.Value) (files []eval.Candidate, isFound bool) {
	// Unlike a file, a folder is looked for in one place.
	base := path.Dir(task.At.File.Path)
	for _, c := range jinja.CasesOf(written) {
		name := jinja.Text(c.Value)
		if r := s.scope.Role(); r != nil {
			if base = r.Dir; !strings.HasPrefix(name+"/", "vars/") {
				base = path.Join(r.Dir, "vars")
			}
		}
		dir, ok := w.Locate([]string{base, s.scope.Play.Dir}, name)
		if !ok {
			return nil, false
		}
		depth, err := strconv.Atoi(jinja.Text(w.option(s, task, 0, "depth")))
		for _, file := range w.FilesBelow(dir, depth) {
			loads, isSure := w.loadsFile(s, task, path.Base(file))
			when := c.When
			if !isSure || err != nil && path.Dir(file) != dir {
				w.countUnknown("unknown choice of variable files", task)
				when = graph.And(when, graph.Truthy(graph.Symbol(graph.Observed, "loading "+file)))
			}
			if loads {
				files = append(files, eval.Candidate{Path: file, When: when})
			}
		}
	}
	return files, true
}

// loadsFile applies the options that choose among a folder's files. One that is unknown lets the file through.
func (w *walker) loadsFile(s site, task *syntax.Task, name string) (loads, isSure bool) {
	isSure = true
	finds := func(pattern string, otherwise bool) bool {
		if expression, ok := pyregexp.Compile(pattern, 0); ok && graph.Known(pattern) {
			return expression.Search(name)
		}
		isSure = false
		return otherwise
	}
	words := func(option string, usual string) []string {
		var all []string
		for _, value := range eval.Flatten([]jinja.Value{w.option(s, task, usual, option)}) {
			if text := jinja.Text(value); graph.Known(text) {
				all = append(all, strings.Fields(text)...)
			} else {
				all = append(all, text)
			}
		}
		return all
	}
	isData := source.IsYAML(name) || path.Ext(name) == ".json"
	loads = slices.ContainsFunc(words("extensions", "yaml yml json"), func(suffix string) bool { return finds(`.\.`+suffix+"$", isData) }) &&
		finds(jinja.Text(w.option(s, task, "", "files_matching")), true) &&
		!slices.ContainsFunc(words("ignore_files", ""), func(pattern string) bool { return finds(pattern+"$", false) })
	return loads, isSure
}

// missingVariables records a file of variables that cannot be read, and so may define anything.
func (w *walker) missingVariables(name jinja.Value, at graph.Span) {
	w.SealIf(true)
	w.Tree.Gap("missing variable file", graph.Display(jinja.Text(name)), at)
}
