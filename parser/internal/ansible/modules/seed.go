package modules

import (
	"path"
	"slices"
	"strings"

	"github.com/driftvet/driftvet/graph"
)

// A seed is content that a task gives a file. With force: false it is no claim, but still what edits will meet.
type seed struct {
	file    graph.Resource
	when    *graph.Condition
	compute func(Files) graph.Value
	// once is set with force: false.
	once *graph.Claim
}

func (c *call) seed(file graph.Resource, compute func(Files) graph.Value) {
	if c.isReplaying() {
		return
	}
	c.made.isNarrowed = true // a seed keeps its condition
	s := seed{file: c.expanded(file), when: c.when, compute: compute}
	if force, _ := c.Owner.Args["force"].Value.Text(); truth(force) == "false" {
		s.once = &graph.Claim{Resource: file, Aspect: graph.Content, When: c.when, FirstRun: c.when, Hidden: c.revealsHidden(file.Key)}
		s.once.At, _ = c.position("force")
	}
	c.made.seeds = append(c.made.seeds, s)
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
				return !isEdit(claim) || seeded[claim] || !claim.Beside(claim).Implies(task.Owner.There(claim.Owner.Setup, s.when))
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

// backupSuffixes name the copies that are taken of a file in use, and so may hold its edits.
const backupSuffixes = ".bak .bkp .backup .old .save"

// markSamples finds the files that are copied from one which the host came with. If the run writes that one too, it may
// be a working copy with the edits in it.
func markSamples(tasks []*Task, writers map[graph.Resource][]*graph.Claim) {
	for _, task := range tasks {
		if isRemote, _ := task.Owner.Args["remote_src"].Value.Text(); !isYes(isRemote) || !task.Module.intoFolders {
			continue
		}
		src, _ := task.Owner.Args["src"].Value.Text()
		sample := graph.Resource{Kind: graph.FileKind, Scope: task.Scope, Key: CleanPath(src, task.User)}
		if src == "" || writers[sample] != nil || hasWord(backupSuffixes, path.Ext(src)) || graph.VariabilityOf(src) >= graph.Observed {
			continue
		}
		for _, claim := range task.Owner.Claims {
			if claim.Aspect == graph.Content && slices.ContainsFunc(writers[claim.Object()], isEdit) && !isCopiedBack(tasks, claim.Resource.Key, src) {
				claim.Demand, claim.IsSample = graph.Text(graph.Symbol(graph.Input, "sample", src)), true
			}
		}
	}
}

// isCopiedBack reports whether a command names both a copy and its source.
func isCopiedBack(tasks []*Task, copied, source string) bool {
	return slices.ContainsFunc(tasks, func(task *Task) bool {
		line, _ := task.Owner.Args["cmd"].Value.Text()
		words := strings.Fields(line)
		return slices.Contains(words, copied) && slices.Contains(words, source)
	})
}
