package rules

import (
	"slices"

	"golang.org/x/tools/go/analysis"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/internal/analysis/input"
	"github.com/driftvet/driftvet/internal/analysis/purge"
	"github.com/driftvet/driftvet/internal/base/lazy"
)

// An undefined variable has no origin to show.
var emptyDefault = lazy.Regexp(`\|\s*d(efault)?\(\s*(''|"")`)

var purgeTooBroad = New("purge-too-broad", Error, "a purge or a delete reaches all of / or of a system folder",
	func(pass *analysis.Pass, _ *graph.Graph) {
		for _, claim := range input.ResultOf[[]purge.BulkDelete](pass, purge.Analyzer) {
			if claim.Resource.Kind != graph.FileKind {
				continue
			}
			isPurge := claim.Purge != nil && claim.Purge.Deletes != nil && !claim.Purge.Narrowed
			if isPurge || claim.Subtree && claim.Demand.Is(graph.Absent) {
				if finding, ok := tooBroad(claim.Claim); ok {
					Report(pass, finding)
				}
			}
		}
	}, purge.Analyzer)

func tooBroad(claim *graph.Claim) (Finding, bool) {
	if !graph.IsSharedFolder(claim.Resource.Key) {
		return Finding{}, false
	}
	at, when := locate(claim), claim.When
	if claim.Purge != nil {
		when = graph.And(when, purge.DeletesUnlisted(claim))
	} else if arg, ok := claim.Owner.Args["path"]; ok {
		at.Origins = arg.Origins
	}
	empty := slices.IndexFunc(at.Origins, func(origin graph.Origin) bool { return origin.Value.WhenIs("") != graph.Never })
	isCollapsed := empty >= 0 || emptyDefault().MatchString(claim.Owner.Args["path"].ValueAt.Text()+claim.Owner.Args["cmd"].ValueAt.Text())
	if !isCollapsed && (!graph.IsVitalFolder(claim.Resource.Key) || claim.Purge == nil) {
		return Finding{}, false
	}
	finding, ok := about(claim, when)
	finding.At = at
	finding.Message = finding.Resource + " " + claim.Says + ", though the whole system shares it"
	finding.Help = "name a folder of your own, or narrow the purge with a pattern"
	if isCollapsed {
		name := "a variable in its path"
		if empty >= 0 {
			name = at.Origins[empty].Name
			finding.Related = []Location{{Span: at.Origins[empty].At, Label: "the empty value comes from here"}}
			finding.Cause = causeAt(at.Origins[empty].At)
		}
		finding.Message = finding.Resource + " " + claim.Says + ", because " + name + " is empty"
		finding.Help = "stop the run first with an assert that " + name + " is not empty, or skip this task when it is"
	}
	return finding, ok
}
