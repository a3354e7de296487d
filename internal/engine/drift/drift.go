// Package drift holds what the readers of a Terraform plan and of an Ansible check run share.
package drift

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/internal/analysis/change"
	"github.com/driftvet/driftvet/internal/base/lazy"
	"github.com/driftvet/driftvet/internal/base/printable"
	"github.com/driftvet/driftvet/internal/base/secret"
	"github.com/driftvet/driftvet/internal/engine/check"
	"github.com/driftvet/driftvet/rules"
)

// The ids of the findings.
const (
	TerraformDrift = "terraform-drift"
	DestroysData   = "drift-destroys-data"
	AnsibleDrift   = "ansible-drift"
	CheckRunFailed = "check-run-failed"
	// UnintendedDestroy is also a rule of check.
	UnintendedDestroy = "unintended-destroy"
)

// Options are the user's choices.
type Options struct {
	// Root is the folder that --root names, as a path of the graph, or empty.
	Root string
	// ShowValues allows values that are not marked sensitive.
	ShowValues bool
	// Since is the last applied revision, or nil. Its files must still be readable.
	Since *graph.Revision
	// Home is the folder of Terraform code in which the plan lies, or empty.
	Home string
	// Skipped is the project with the Terraform that discovery leaves out, or nil if there is none.
	Skipped *graph.Graph
	// VarFiles are the variable files that the user named. Environments are the project as it is without them.
	VarFiles     []string
	Environments []*graph.Graph
}

// A Report is what one input says about a project.
type Report struct {
	// Findings each have Rule, Level, Resource and a place in a file.
	Findings []rules.Finding
	// Summary holds lines for standard error.
	Summary []string
	// Secrets is source text that only the input shows to be secret.
	Secrets []graph.Span
	// Incomplete says why the input cannot vouch for everything. The findings are written, and the command then fails.
	Incomplete error
}

// Result puts the findings in order and fingerprints them, ready for any format.
func (r *Report) Result(g *graph.Graph) *check.Result {
	findings := slices.Clone(r.Findings)
	slices.SortStableFunc(findings, func(a, b rules.Finding) int {
		return cmp.Or(cmp.Compare(a.At.File.Path, b.At.File.Path), cmp.Compare(a.At.Start, b.At.Start))
	})
	fingerprints := change.Fingerprints{}
	for i, f := range findings {
		findings[i].Fingerprint = fingerprints.Next(f.Rule + "\x00" + f.Resource + "\x00" + f.At.File.Path)
	}
	guarded := *g
	guarded.Secrets = slices.Concat(g.Secrets, r.Secrets)
	shared := slices.DeleteFunc(rules.All(), func(rule rules.Rule) bool { return rule.ID != UnintendedDestroy })
	return &check.Result{Graph: &guarded, Rules: append(rules.OfDrift(), shared...), Findings: findings}
}

// Places lists the first few of some lines, as FILE:LINE.
func Places(all []graph.Span) string {
	const most = 3
	var names []string
	for _, at := range all {
		line, _ := at.File.Line(at.Start)
		if name := fmt.Sprintf("%s:%d", at.File.Path, line); !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	if len(names) > most {
		names = append(names[:most], fmt.Sprintf("%d more", len(names)-most))
	}
	return printable.List(names)
}

// assignment matches the key of KEY=VALUE, KEY: VALUE and --KEY VALUE.
var assignment = lazy.Regexp(`([\w.-]+)["']?[ \t]*=|([\w.-]+)["']?:[ \t]|(--[\w-]+) `)

// HoldsCredential reports whether a URL or a key inside free text marks a credential.
func HoldsCredential(text string) bool {
	return secret.InURLs(text) != nil || slices.ContainsFunc(assignment().FindAllStringSubmatch(text, -1), func(key []string) bool {
		return secret.IsKey(key[1] + key[2] + key[3])
	})
}
