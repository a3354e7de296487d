package parser

import (
	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/parser/internal/ansible"
	"github.com/driftvet/driftvet/parser/internal/pipeline"
	"github.com/driftvet/driftvet/parser/internal/terraform"
)

// A Run is one way in which the project's playbooks are started, with the arguments of ansible-playbook.
type Run struct {
	// Playbooks run one after the other.
	Playbooks []string
	// Inventories replaces the usual ones, and ExtraVars beat those of the Options.
	Inventories, ExtraVars []string
	Tags, SkipTags         []string
	Limit                  string
}

// A RootRun is a Terraform root module with the variable files of one command.
type RootRun = terraform.RootRun

func rootRunsOf(jobs []*graph.Run) (runs []RootRun) {
	for _, job := range jobs {
		for _, owner := range job.Owners {
			if command := owner.Command; command != nil && command.VarFiles != nil {
				runs = append(runs, RootRun{Root: command.Root, VarFiles: command.VarFiles})
			}
		}
	}
	return runs
}

func requestsOf(runs []Run, calls []*pipeline.PlaybookCall) (requests []ansible.Request) {
	for _, r := range runs {
		requests = append(requests, ansible.Request{
			Playbooks: r.Playbooks, Inventories: r.Inventories, ExtraVars: r.ExtraVars, Tags: r.Tags, SkipTags: r.SkipTags, Limit: r.Limit,
		})
	}
	for _, c := range calls {
		requests = append(requests, ansible.Request{
			Command: c.Owner, ConfigDir: c.ConfigDir, Partial: c.Partial,
			Playbooks: c.Playbooks, Inventories: c.Inventories, ExtraVars: c.ExtraVars, Tags: c.Tags, SkipTags: c.SkipTags, Limit: c.Limit,
		})
	}
	return requests
}
