package plan

import (
	"path"
	"slices"
	"strings"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/internal/analysis/change"
	"github.com/driftvet/driftvet/internal/base/lazy"
)

const lockFile = ".terraform.lock.hcl"

// addUnreplayedFiles counts the edited files that cause no change, and may still bear on a root.
func (p *Plan) addUnreplayedFiles(diff *change.Diff) {
	isCause := map[string]bool{}
	for _, c := range p.Changes {
		for _, cause := range c.Causes {
			isCause[cause.At.File.Path] = true
		}
	}
	for name := range diff.Then.Changed {
		if isCause[name] || !change.IsTerraformFile(name) {
			continue
		}
		if file := diff.Now.Open(name); file != nil {
			if why := whyNotReplayed(diff, file); why != "" {
				p.Unfollowed = append(p.Unfollowed, Unfollowed{At: graph.Span{File: file}, Noun: "file", Why: why})
			}
		}
	}
}

// outsideValue matches a line of Terragrunt whose value comes from where it runs.
var outsideValue = lazy.Regexp(`(?m)^.*\b(get_env|run_cmd|sops_decrypt_file)\(.*$`)

func whyNotReplayed(diff *change.Diff, file *graph.File) string {
	name := strings.TrimSuffix(file.Path, ".json")
	isGiven := func(run *graph.Run) bool {
		// A folder that only declares variables is there to be copied.
		return run.Tool == graph.Terraform && len(run.Owners) > 0 && change.IsGivenTo(run, file.Path)
	}
	isEdited := func(match []int) bool { return diff.IsEdited(graph.Span{File: file, Start: match[0], End: match[1]}) }
	switch {
	case path.Base(name) == lockFile:
		return "chooses the versions of providers"
	case path.Ext(name) == ".tfvars" && !slices.ContainsFunc(diff.Now.Runs, isGiven) && isEdited([]int{0, len(file.Text)}):
		return "sets variables, and no root is known to read it"
	case path.Ext(name) == ".hcl" && slices.ContainsFunc(outsideValue().FindAllStringIndex(file.Text, -1), isEdited):
		return "has an edit that depends on the environment or on a command"
	}
	return ""
}
