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
