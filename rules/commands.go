package rules

import (
	"iter"

	"github.com/driftvet/driftvet/graph"
)

// allCommands yields the owners that are commands of a pipeline.
func allCommands(g *graph.Graph) iter.Seq[*graph.Owner] {
	return func(yield func(*graph.Owner) bool) {
		for owner := range g.Owners() {
			if owner.Command != nil && !yield(owner) {
				return
			}
		}
	}
}

func aboutCommand(owner *graph.Owner, message, help string) Finding {
	finding := Finding{Message: message, Help: help, At: Location{Span: owner.At}, Resource: owner.Name, Owners: []*graph.Owner{owner}}
	if owner.Command.InCI {
		finding.Notes = []string{"runs in job " + owner.Run.Target + " of " + owner.Run.Entry}
	}
	return finding
}

// aboutHabit starts a finding that is one with all others of the same habit in its file.
func aboutHabit(owner *graph.Owner, habit, message, help string) Finding {
	finding := aboutCommand(owner, message, help)
	finding.Cause = owner.At.File.Path + "\x00" + habit
	return finding
}

// aboutUnseenChange is aboutHabit for a change that nobody reviews, which a script may show to be meant.
func aboutUnseenChange(owner *graph.Owner, habit, message, help string) Finding {
	finding := aboutHabit(owner, habit, message, help)
	switch {
	case owner.Command.Throwaway:
		finding.meant("the pipeline throws this environment away")
	case owner.Command.Confirmed:
		finding.meant("the script asks first")
	}
	return finding
}
