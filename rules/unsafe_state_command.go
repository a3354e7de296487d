package rules

import (
	"golang.org/x/tools/go/analysis"

	"github.com/driftvet/driftvet/graph"
)

var unsafeStateCommand = New("unsafe-state-command", Warning, "a pipeline edits state without a plan, or plans from stale state",
	func(pass *analysis.Pass, g *graph.Graph) {
		for owner := range allCommands(g) {
			switch command := owner.Command; {
			case command.Subcommand == "taint":
				Report(pass, aboutUnseenChange(owner, "taint",
					owner.Name+" marks an object in shared state, so whichever apply comes next replaces it",
					"use `plan -replace=ADDRESS`, which shows the replacement before it happens"))
			case command.Subcommand == "refresh":
				Report(pass, aboutUnseenChange(owner, "refresh",
					owner.Name+" overwrites state with whatever it finds, so drift is accepted unseen",
					"use `plan -refresh-only -out=FILE`, and apply that file after review"))
			case command.SkipsRefresh:
				Report(pass, aboutUnseenChange(owner, "-refresh=false",
					owner.Name+" -refresh=false does not look at the real objects, so it cannot see drift",
					"remove -refresh=false; if the plan is too slow, split the root module"))
			}
		}
	})
