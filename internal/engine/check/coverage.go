package check

import (
	"slices"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/internal/analysis/coverage"
)

// Tasks counts the tasks in scope. It does so when first asked, since an editor never asks.
func (r *Result) Tasks() *coverage.Report {
	if r.tasks == nil {
		r.tasks = r.TasksUnder(r.judge.Scope)
	}
	return r.tasks
}

// TasksUnder counts the tasks in some files and folders, and those that these lead to. With none it counts all.
func (r *Result) TasksUnder(scope []string) *coverage.Report { return r.count(graph.Ansible, scope) }

// Blocks counts Terraform's resource blocks in scope.
func (r *Result) Blocks() *coverage.Report { return r.count(graph.Terraform, r.judge.Scope) }

func (r *Result) count(tool graph.Tool, scope []string) *coverage.Report {
	options := coverage.Options{Since: r.Since}
	if len(scope) > 0 {
		options.InScope = func(file string) bool {
			return slices.ContainsFunc(scope, func(path string) bool { return under(file, path) })
		}
	}
	return coverage.Of(r.Graph, tool, options)
}
