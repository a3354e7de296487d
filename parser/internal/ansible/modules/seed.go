package modules

import (
	"slices"

	"github.com/driftvet/driftvet/graph"
)

// A seed is content that a task gives a file. With force: false it is no claim, but still what edits will meet.
type seed struct {
	file    graph.Resource
	when    *graph.Condition
	compute func(Files) graph.Value
}

func (c *call) seed(file graph.Resource, compute func(Files) graph.Value) {
	if !c.isReplaying() {
		c.made.seeds = append(c.made.seeds, seed{c.expanded(file), c.when, compute})
	}
}

func isEdit(claim *graph.Claim) bool { return claim.Edit != nil }

// seedEdits lets each edit start from the content that its file is sure to be given, if it can judge that content.
func seedEdits(tasks []*Task, writers map[graph.Resource][]*graph.Claim) {
	seeded := map[*graph.Claim]bool{}
	for _, task := range tasks {
		for _, s := range task.seeds {
			if !slices.ContainsFunc(writers[s.file], isEdit) {
				continue
			}
			edits := slices.DeleteFunc(slices.Clone(writers[s.file]), func(claim *graph.Claim) bool {
				return !isEdit(claim) || seeded[claim] || !claim.When.Implies(s.when)
			})
			if len(edits) == 0 {
				continue
			}
			content := s.compute(task.Files).AsSecret()
			for _, claim := range edits {
				if _, seeded[claim] = claim.Edit.Apply(content); seeded[claim] {
					claim.Edit = new(*claim.Edit) // other instances of the task share it
					claim.Edit.Blank = content
				}
			}
		}
		task.seeds = nil
	}
}
