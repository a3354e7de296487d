package terraform

import (
	"path"
	"slices"
	"strings"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/parser/internal/terraform/syntax"
)

// A RootRun is a root module with the variable files of one command.
type RootRun struct {
	Root     string
	VarFiles []string
}

// runsApart returns, by root, the variable files of each run that is configured, that a command gives a file from
// outside the root, or whose file lies outside every module.
func (l *Loader) runsApart(roots []string) map[string][][]string {
	runs := map[string][][]string{}
	for _, run := range l.options.Runs {
		root := l.tree.Real(run.Root)
		runs[root] = append(runs[root], slices.Concat(l.options.VarFiles, run.VarFiles))
	}
	if len(l.options.VarFiles) > 0 || len(roots) == 0 {
		return runs
	}
	isGiven := map[string]bool{}
	for _, run := range l.Commands {
		root := l.tree.Real(run.Root)
		isApart := slices.ContainsFunc(run.VarFiles, func(name string) bool {
			return !slices.Contains(l.varFiles[root], name) && path.Dir(name) != root
		})
		isListed := slices.ContainsFunc(runs[root], func(names []string) bool { return slices.Equal(names, run.VarFiles) })
		if isApart && !isListed && slices.Contains(roots, root) {
			runs[root] = append(runs[root], run.VarFiles)
			for _, name := range run.VarFiles {
				isGiven[name] = true
			}
		}
	}
	for _, name := range l.tree.Files() {
		if !isVarFile(name) || isGiven[name] || l.isConfigured(name) || l.liesInModule(name) || l.tree.IsFile(path.Join(path.Dir(name), "terragrunt.hcl")) {
			continue
		}
		switch root, concernsAny := l.rootOf(name, roots); {
		case root != "":
			runs[root] = append(runs[root], []string{name})
		case concernsAny:
			l.tree.Gap("unassigned variable file", name, graph.Span{})
		}
	}
	return runs
}

func (l *Loader) isConfigured(varFile string) bool {
	return slices.ContainsFunc(l.options.Runs, func(run RootRun) bool { return slices.Contains(run.VarFiles, varFile) })
}

func (l *Loader) liesInModule(name string) bool {
	for dir := l.tree.Real(path.Dir(name)); ; dir = path.Dir(dir) {
		if _, isModule := l.varFiles[dir]; isModule || dir == "." {
			return isModule
		}
	}
}

// rootOf returns the one root that a file is named after and that declares most of what it sets, or else the one that
// declares it all.
func (l *Loader) rootOf(name string, roots []string) (root string, concernsAny bool) {
	values := readInputs(l.tree, &syntax.Module{}, name).values
	stem, _, _ := strings.Cut(path.Base(name), ".")
	words := append(strings.Split(path.Dir(name), "/"), stem)
	var named, complete []string
	for _, dir := range roots {
		declared := 0
		for _, variable := range l.variablesOf(dir) {
			if values[variable] != nil {
				declared++
			}
		}
		if declared == 0 {
			continue
		}
		if concernsAny = true; 2*declared > len(values) && slices.Contains(words, path.Base(dir)) {
			named = append(named, dir)
		}
		if declared == len(values) {
			complete = append(complete, dir)
		}
	}
	switch {
	case len(named) == 1:
		return named[0], true
	case len(complete) == 1:
		return complete[0], true
	}
	return "", concernsAny
}

func (l *Loader) variablesOf(dir string) []string {
	names, isKnown := l.variables[dir]
	if !isKnown {
		for _, block := range l.module(dir).Declared {
			if block.Type == "variable" {
				names = append(names, block.Labels[0])
			}
		}
		l.variables[dir] = names
	}
	return names
}
