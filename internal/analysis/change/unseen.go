package change

import (
	"path"
	"slices"
	"strings"

	"github.com/driftvet/driftvet/graph"
)

// mayBeUnseen reports whether code that cannot be read or followed any more may still own an old claim's resource.
func (d *Diff) mayBeUnseen(old *graph.Claim) bool {
	// The task may have moved into any file that the change broke.
	isNewlyBroken := func(problem graph.Problem) bool {
		if problem.At.File == nil || IsTerraformFile(problem.At.File.Path) && !old.Owner.Module.Has(graph.ManagesCloud) {
			return false
		}
		isChanged := d.Then.Changed[problem.At.File.Path]
		return isChanged && !slices.ContainsFunc(d.Then.Problems, func(before graph.Problem) bool {
			return before.Cause == problem.Cause && before.At.File != nil && before.At.File.Path == problem.At.File.Path
		})
	}
	return slices.ContainsFunc(d.Now.Problems, isNewlyBroken) || slices.ContainsFunc(d.Now.Gaps, func(gap graph.Gap) bool {
		hidesTasks := gap.Kind != graph.PurgeGap && gap.Kind != "overlong condition"
		return hidesTasks && (d.cutsOff(gap, old.Owner) || isNewGap(gap, d.Then.Graph) && mayLieBehind(gap, d.Then.Graph, old.Owner))
	})
}

// IsGivenTo reports whether a variable file is one of a run's own, or one that Terraform loads by itself in its root.
func IsGivenTo(run *graph.Run, file string) bool {
	base := strings.TrimSuffix(path.Base(file), ".json")
	return slices.Contains(run.VarFiles, file) || path.Dir(file) == run.Entry && (base == "terraform.tfvars" || strings.HasSuffix(base, ".auto.tfvars"))
}

// IsTerraformFile reports whether a file's name marks it as Terraform's or Terragrunt's.
func IsTerraformFile(name string) bool {
	return slices.Contains([]string{".tf", ".tofu", ".tfvars", ".hcl"}, path.Ext(strings.TrimSuffix(name, ".json")))
}

// cutsOff reports whether a gap lies on the way that led to an old task, or took away variables that it may have read.
func (d *Diff) cutsOff(gap graph.Gap, old *graph.Owner) bool {
	switch gap.Kind {
	case "exhausted budget":
		return gap.Name == old.Run.Entry || gap.Name == old.At.File.Path
	case "missing variable file":
		for name := range d.Then.Changed {
			if d.Now.Files[name] == nil && path.Base(name) == path.Base(gap.Name) {
				return true
			}
		}
	}
	return slices.ContainsFunc(old.Chain(), func(step *graph.Step) bool {
		return gap.Kind == "missing role" && step.Kind == graph.RoleStep && step.Name == path.Base(gap.Name) ||
			gap.At.File != nil && step.At.File != nil && step.At.File.Path == gap.At.File.Path && step.At.Text() == gap.At.Text() &&
				// An include may have been unresolved for other hosts or items all along.
				(isNewGap(gap, d.Then.Graph) || !d.isStillTaken(step, old))
	})
}

func isNewGap(gap graph.Gap, previous *graph.Graph) bool {
	return gap.At.File != nil && !slices.ContainsFunc(previous.Gaps, func(old graph.Gap) bool {
		// The name of some kinds is a position, which any edit above moves.
		return old.Kind == gap.Kind && (old.Name == gap.Name || gap.At.Text() != "" && old.At.Text() == gap.At.Text() && old.At.File.Path == gap.At.File.Path &&
			strings.Contains(gap.Name, gap.At.File.Path))
	})
}

// mayLieBehind reports whether an old task may have moved to where a new gap leads.
func mayLieBehind(gap graph.Gap, previous *graph.Graph, old *graph.Owner) bool {
	name := gap.At.File.Path
	if IsTerraformFile(name) {
		return old.Module.Has(graph.ManagesCloud)
	}
	if previous.Files[name] == nil || gap.Kind == "vaulted file" || gap.Kind == "dynamic inventory" {
		return true
	}
	return old.At.File.Path == name || slices.ContainsFunc(old.Chain(), func(step *graph.Step) bool {
		return step.At.File != nil && step.At.File.Path == name
	})
}
