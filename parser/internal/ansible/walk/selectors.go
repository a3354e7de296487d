package walk

import (
	"path"
	"slices"
	"strings"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/internal/base/yaml"
	"github.com/driftvet/driftvet/parser/internal/ansible/eval"
	"github.com/driftvet/driftvet/parser/internal/ansible/syntax"
	"github.com/driftvet/driftvet/parser/internal/jinja"
)

// withOtherChoices adds to the files or roles that a name stands for those that it does once a setting is changed. Find
// looks for a name that may be part unknown.
func (w *walker) withOtherChoices(name *yaml.Node, usual []eval.Candidate, find func(string) []eval.Candidate) []eval.Candidate {
	if name == nil || !jinja.IsTemplate(name.Text) {
		return usual
	}
	open := w.Open(name)
	if !open.IsOpen() {
		return usual
	}
	var all []eval.Candidate
	indexOf := func(file string) int {
		return slices.IndexFunc(all, func(seen eval.Candidate) bool { return seen.Path == file })
	}
	for _, c := range jinja.CasesOf(open.Value) {
		// Only a word picks a file, and no table.
		needsTable := slices.ContainsFunc(w.Needs(c.When).Settings(), func(s graph.Setting) bool { return s.Kind == graph.TableSetting })
		if w.Settled(c.When) == graph.Never && (needsTable || !isSpelledBySettings(jinja.Text(c.Value), c.When)) {
			continue
		}
		for _, fit := range find(jinja.Text(c.Value)) {
			if fit.When = graph.And(c.When, fit.When); indexOf(fit.Path) < 0 {
				all = append(all, fit)
			} else {
				all[indexOf(fit.Path)].When = graph.Or(all[indexOf(fit.Path)].When, fit.When)
			}
		}
	}
	if slices.ContainsFunc(usual, func(file eval.Candidate) bool { return indexOf(file.Path) < 0 }) {
		return usual
	}
	return all
}

// isSpelledBySettings reports whether all that is unknown in a name is a setting of a condition, or a fact. What is looked
// up by one would fit any file.
func isSpelledBySettings(name string, when *graph.Condition) bool {
	for piece, variability := range graph.Pieces(name) {
		isIts := func(setting graph.Setting) bool {
			return setting.Symbol() == piece || strings.HasPrefix(graph.NameOf(piece), setting.Name+"|")
		}
		if variability != graph.Constant && !eval.NamesPlatform(piece) && !slices.ContainsFunc(when.Settings(), isIts) {
			return false
		}
	}
	return true
}

// isNamedPlainly reports whether a file is main.yml, or one of the files being included has it by its name. It is then a
// step of its own, and no choice.
func (w *walker) isNamedPlainly(s site, task *syntax.Task, name string) bool {
	isNamed := strings.TrimSuffix(path.Base(name), path.Ext(name)) == "main" && path.Dir(name) == path.Dir(task.At.File.Path)
	for _, file := range s.files {
		eachInclude(w.TasksIn(file), false, func(written string, _ bool) { isNamed = isNamed || path.Join(path.Dir(file), written) == name })
	}
	return isNamed
}
