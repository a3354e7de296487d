package rules

import (
	"strings"

	"golang.org/x/tools/go/analysis"

	"github.com/driftvet/driftvet/graph"
)

var unreviewedApply = New("unreviewed-apply", Warning, "a pipeline approves its own plan, which nobody has seen",
	func(pass *analysis.Pass, g *graph.Graph) {
		for owner := range allCommands(g) {
			flag := owner.Command.SelfApproval
			if flag == "" {
				continue
			}
			help := "save a plan with `plan -out=FILE`, have it reviewed, and run `apply FILE`"
			does := " with " + flag + " approves itself and has no saved plan"
			switch {
			case flag == graph.AppliedAtOnce:
				does, help = " takes "+flag, "let the schedule only plan and report, and apply in a job that waits for approval"
			case strings.HasPrefix(flag, "--"):
				help = "save the plans with --out-dir and apply from there, or pass --no-auto-approve"
			}
			finding := aboutUnseenChange(owner, flag, owner.Name+does+", so it makes changes that nobody has seen", help)
			if owner.Command.Explained {
				finding.meant("a comment gives the reason")
			}
			Report(pass, finding)
		}
	})
