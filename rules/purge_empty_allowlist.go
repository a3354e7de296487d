package rules

import (
	"slices"

	"golang.org/x/tools/go/analysis"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/internal/analysis/input"
	"github.com/driftvet/driftvet/internal/analysis/purge"
)

var purgeEmptyAllowlist = New("purge-empty-allowlist", Error, "a purge runs with an empty allow-list and deletes everything",
	func(pass *analysis.Pass, g *graph.Graph) {
		for _, claim := range purgesOf(pass) {
			if claim.Purge == nil || claim.Purge.Empty == graph.Never {
				continue
			}
			finding, ok := about(claim.Claim, graph.And(claim.When, claim.Purge.Empty))
			if !ok {
				continue
			}
			list := claim.Purge.List
			finding.Message = finding.Resource + " " + claim.Says + ", because the allow-list " + list + " is empty"
			finding.Help = "stop the run first with an assert that " + list + " is not empty, or skip this task when it is"
			finding.At.Origins = nil
			if origins := claim.Purge.ListOrigins; len(origins) > 0 {
				finding.Related = []Location{{Span: origins[0].At, Label: "the list comes from here"}}
				finding.Cause = causeAt(origins[0].At)
			}
			if claim.Tag != "" {
				finding.withOnlyTag(claim.Tag)
			}
			if claim.Purge.ListDrivesWrites && (claim.Tag == "" || slices.Contains(claim.Owner.Tags, "never")) {
				finding.Level = Note
				finding.Notes = append(finding.Notes, "the same list drives the writes, so an empty one may be meant")
			} else if claim.Tag == "" && purge.IsWrittenEmpty(g, claim.Claim) {
				finding.meant("the empty list is written out")
			}
			Report(pass, finding)
		}
	}, purge.Analyzer, purge.TagAnalyzer)

// purgesOf returns the purges of the full runs, and then those of the runs with one tag.
func purgesOf(pass *analysis.Pass) []purge.BulkDelete {
	return slices.Concat(input.ResultOf[[]purge.BulkDelete](pass, purge.Analyzer), input.ResultOf[[]purge.BulkDelete](pass, purge.TagAnalyzer))
}

// withOnlyTag makes a finding a warning, since nobody may ever make that run.
func (f *Finding) withOnlyTag(tag string) {
	f.Level, f.Message = Warning, "in a run with only the tag "+tag+", "+f.Message
	f.Help = "give the tasks that build or check the allow-list the tag " + tag + " too, or the tag always"
}
