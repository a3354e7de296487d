package coverage

import (
	"slices"

	"github.com/driftvet/driftvet/graph"
)

// filesInScope follows the includes as they are written as well as the runs. The runs alone would leave out just what
// they did not reach.
func filesInScope(g *graph.Graph, tool graph.Tool, inScope func(string) bool) []*graph.CodeFile {
	files := slices.DeleteFunc(slices.Clone(g.Code), func(file *graph.CodeFile) bool { return file.Tool != tool })
	if inScope == nil {
		return files
	}
	leadsTo := map[string][]string{}
	for _, file := range files {
		for _, include := range file.Includes {
			if from := include.At.File.Path; !include.Computed || !file.Walked {
				leadsTo[from] = append(leadsTo[from], file.Path)
			}
		}
	}
	isIn := map[string]bool{}
	var add func(name string)
	add = func(name string) {
		if !isIn[name] {
			isIn[name] = true
			for _, next := range leadsTo[name] {
				add(next)
			}
		}
	}
	for _, file := range files {
		if inScope(file.Path) {
			add(file.Path)
		}
	}
	for owner := range g.Owners() {
		for step := owner.Via; step != nil && !isIn[owner.At.File.Path]; step = step.Parent {
			if step.At.File != nil && inScope(step.At.File.Path) {
				add(owner.At.File.Path)
			}
		}
	}
	return slices.DeleteFunc(files, func(file *graph.CodeFile) bool { return !isIn[file.Path] })
}
