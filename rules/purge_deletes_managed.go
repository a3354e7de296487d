package rules

import (
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/internal/analysis/purge"
)

var purgeDeletesManaged = New("purge-deletes-managed", Error, "a purge deletes what another task writes",
	func(pass *analysis.Pass, _ *graph.Graph) {
		for _, found := range purgesOf(pass) {
			// With a tag, an empty list is one cause, and the other rule tells of it.
			if len(found.Victims) > 0 && (found.Tag == "" || found.Purge.Empty == graph.Never) {
				Report(pass, purgedFinding(found))
			}
		}
	}, purge.Analyzer, purge.TagAnalyzer)

func purgedFinding(found purge.BulkDelete) Finding {
	var names []string
	for _, victim := range found.Victims {
		if found.Hidden {
			victim = found.Claim
		}
		names = append(names, victim.Name())
	}
	writer := found.Victims[0]
	other := writer.Owner.Unit
	if other == found.Owner.Unit {
		other = "another task of " + other
	}
	finding := Finding{
		Possible: found.Overlap == graph.MayOverlap, isUnsure: !found.IsCertain(),
		Message:  names[0] + " " + writer.Says + " by " + other + ", and this purge deletes it on every run",
		At:       locate(found.Claim),
		Related:  locateTasks(found.Victims),
		Notes:    []string{"both run " + found.Owner.Run.Where()},
		Help:     "put it on the purge's allow-list, spelled as the listing spells it, or narrow what the purge lists",
		Resource: found.Name(),
		Items:    names,
		Owners:   []*graph.Owner{found.Owner, writer.Owner},
	}
	if found.Tag != "" {
		finding.Message = strings.TrimSuffix(finding.Message, " on every run")
		finding.withOnlyTag(found.Tag)
	}
	if found.Owner.Module.Has(graph.Mirrors) {
		finding.Help = "add it to the source, or spare it with --exclude in rsync_opts"
	}
	if !slices.ContainsFunc(found.Victims, func(victim *graph.Claim) bool { return !victim.Owner.HidesChange }) {
		finding.meant("what it deletes is written under changed_when: false")
	}
	return finding
}
