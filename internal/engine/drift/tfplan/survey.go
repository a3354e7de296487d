package tfplan

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/internal/engine/drift"
)

// IsConfig reports whether a file is part of a module.
func IsConfig(name string) bool {
	return slices.Contains([]string{".tf", ".tofu"}, path.Ext(strings.TrimSuffix(name, ".json")))
}

// survey joins the Terraform of the project's graph, of its skipped folders and of the environments that --var-file
// set aside. It also returns the runs that the plan may be of, each with its graph.
func survey(g *graph.Graph, options drift.Options) (all *graph.Graph, candidates map[*graph.Run]*graph.Graph) {
	all, candidates = &graph.Graph{Files: map[string]*graph.File{}}, map[*graph.Run]*graph.Graph{}
	seen, given := map[string]bool{}, options.VarFiles
	for i, from := range append([]*graph.Graph{g, options.Skipped}, options.Environments...) {
		if from == nil {
			continue
		}
		maps.Copy(all.Files, from.Files)
		all.Problems, all.Gaps, all.Secrets = append(all.Problems, from.Problems...), append(all.Gaps, from.Gaps...), append(all.Secrets, from.Secrets...)
		for _, run := range from.Runs {
			switch {
			case run.Tool != graph.Terraform || seen[describe(run)]:
				continue
			case i < 2:
				candidates[run] = from
			case run.VarFiles == nil || slices.Contains(given, run.VarFiles[0]):
				continue
			default:
				// Of several files, the earlier ones are likely common to all environments.
				run = withVarFiles(*run, slices.Concat(given[:len(given)-1], run.VarFiles), all)
			}
			seen[describe(run)], all.Runs = true, append(all.Runs, run)
		}
	}
	return all, candidates
}

func withVarFiles(run graph.Run, names []string, g *graph.Graph) *graph.Run {
	for _, name := range names {
		if file := g.Files[name]; file != nil {
			run.Resolver = run.Resolver.WithVarFiles(file)
		}
	}
	return &run
}

// adopt makes every new span lie in the files of one graph, since each load has its own copies.
func (p *plan) adopt(g *graph.Graph) {
	maps.Copy(p.code.Files, g.Files)
	for _, span := range p.code.Secrets {
		if span.File != nil && p.code.Files[span.File.Path] != nil {
			span.File = p.code.Files[span.File.Path]
		}
		p.hidden = append(p.hidden, span)
	}
}

func (p *plan) brokenFiles(run *graph.Run) []*graph.File {
	return slices.DeleteFunc(run.Resolver.Files(), func(file *graph.File) bool {
		return !slices.ContainsFunc(p.code.Problems, func(problem graph.Problem) bool { return problem.At.File != nil && problem.At.File.Path == file.Path })
	})
}
