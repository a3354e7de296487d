package tfplan

import (
	"maps"
	"path"
	"slices"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/internal/drift"
)

// survey joins the Terraform of the project's graph, of its skipped folders and of the environments that --var-file
// set aside. It returns the runs that the plan may be of, each with its graph.
func (c *code) survey(g *graph.Graph, options drift.Options) map[*graph.Run]*graph.Graph {
	type identity struct{ entry, target string }
	candidates, seen := map[*graph.Run]*graph.Graph{}, map[identity]bool{}
	for i, from := range append([]*graph.Graph{g, options.Skipped}, options.Environments...) {
		if from == nil {
			continue
		}
		maps.Copy(c.Files, from.Files)
		c.Problems, c.Gaps, c.Secrets = append(c.Problems, from.Problems...), append(c.Gaps, from.Gaps...), append(c.Secrets, from.Secrets...)
		for _, run := range from.Runs {
			own, isCandidate := path.Join(run.Entry, run.Target), i < 2
			if run.Tool != graph.Terraform || seen[identity{run.Entry, run.Target}] || !isCandidate && (run.Target == "" || slices.Contains(options.VarFiles, own)) {
				continue
			}
			seen[identity{run.Entry, run.Target}], c.Runs = true, append(c.Runs, run)
			switch given := options.VarFiles; {
			case !isCandidate:
				// Of several files, the earlier ones are likely common to all environments.
				c.varFiles[run] = append(slices.Clone(given[:len(given)-1]), own)
				continue
			case len(given) > 0:
				c.varFiles[run] = given
			case run.Target != "":
				c.varFiles[run] = []string{own}
			}
			candidates[run] = from
		}
	}
	return candidates
}

// adopt makes every new span lie in the files of one graph, since each load has its own copies.
func (c *code) adopt(g *graph.Graph) {
	maps.Copy(c.Files, g.Files)
	for i, span := range c.Secrets {
		if span.File != nil && c.Files[span.File.Path] != nil {
			c.Secrets[i].File = c.Files[span.File.Path]
		}
	}
}

func (c *code) isBroken(file string) bool {
	return IsConfig(file) && slices.ContainsFunc(c.Problems, func(p graph.Problem) bool { return p.At.File != nil && p.At.File.Path == file })
}
