package check

import (
	"cmp"
	"fmt"
	"slices"

	"golang.org/x/tools/go/analysis"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/internal/ignore"
	"github.com/driftvet/driftvet/rules"
)

const unusedIgnore = "unused-ignore"

// addUnused adds a finding for each comment that silenced nothing. All rules must have run.
func (j judge) addUnused(found []rules.Finding, g *graph.Graph, comments *ignore.Set) ([]rules.Finding, error) {
	// A rule of its own gives these findings their fingerprints.
	reporter := rules.New(unusedIgnore, rules.Note, "reports unused comments", func(pass *analysis.Pass, _ *graph.Graph) {
		for _, d := range comments.Unused() {
			if finding, ok := j.unusedFinding(d, g); ok && j.setting(unusedIgnore, d.At.File.Path) != Off {
				rules.Report(pass, finding)
			}
		}
	})
	unused, err := rules.Run(g, []rules.Rule{reporter})
	if len(unused) == 0 {
		return found, err
	}
	found = append(found, unused...)
	slices.SortStableFunc(found, func(a, b rules.Finding) int {
		return cmp.Or(cmp.Compare(a.At.File.Path, b.At.File.Path), cmp.Compare(a.At.Start, b.At.Start))
	})
	return found, err
}

func (j judge) unusedFinding(d *ignore.Directive, g *graph.Graph) (rules.Finding, bool) {
	f := rules.Finding{At: rules.Location{Span: d.At}, Resource: d.Rule}
	_, unknown := Find(slices.Concat(rules.All(), j.Rules), d.Rule)
	switch {
	case d.Rule == "":
		f.Message, f.Help = "this comment names no rule, so it silences nothing", "write driftvet:ignore RULE -- reason"
	case unknown != nil:
		f.Message, f.Help = fmt.Sprintf("there is no rule %s, so this comment silences nothing", d.Rule), unknown.Error()
	case d.Rule == parseError:
		f.Message, f.Help = "a comment cannot silence parse-error", "list the file under exclude in .driftvet.yaml"
	case !j.ran(d.Rule, g) || j.setting(d.Rule, d.At.File.Path) == Off || len(g.Problems) > 0:
		return f, false
	default:
		f.Message = fmt.Sprintf("%s finds nothing here, so this comment silences nothing", d.Rule)
		f.Help = "remove the comment, or put it on or directly above the task, block or command"
	}
	return f, true
}
