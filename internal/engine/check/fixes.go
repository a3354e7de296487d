package check

import (
	"io/fs"
	"slices"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/internal/project/workspace"
	"github.com/driftvet/driftvet/rules"
)

// DropFixes takes away each fix that would edit a file that is off limits.
func (r *Result) DropFixes(isOffLimits func(*graph.File) bool) {
	for _, findings := range [][]rules.Finding{r.Findings, r.Parts} {
		for i, finding := range findings {
			findings[i].Fixes = slices.DeleteFunc(slices.Clone(finding.Fixes), func(fix rules.Fix) bool {
				return slices.ContainsFunc(fix.Edits, func(edit rules.Edit) bool { return isOffLimits(edit.File) })
			})
		}
	}
}

// DropForeignFixes takes away the fixes in a submodule or a nested clone, which no commit of the project could hold.
func (r *Result) DropForeignFixes(fsys fs.FS) {
	r.DropFixes(func(file *graph.File) bool { return workspace.InNestedRepository(fsys, file.Path) })
}
