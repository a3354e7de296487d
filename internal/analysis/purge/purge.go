// Package purge finds the claims that delete what is in a folder or a set, and whose work each one deletes.
package purge

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/internal/analysis/conflict"
	"github.com/driftvet/driftvet/internal/analysis/feature"
	"github.com/driftvet/driftvet/internal/analysis/input"
	"github.com/driftvet/driftvet/internal/base/parallel"
)

// Analyzer gives a []BulkDelete.
var Analyzer = input.NewAnalyzer("purge", "finds the claims that delete what is in a folder or a set",
	func(_ *analysis.Pass, g *graph.Graph) []BulkDelete {
		all, written, features := parallel.Collect(g.Runs, bulkDeletesIn), map[*graph.Run]writtenPaths{}, &feature.Index{}
		for i, found := range all {
			if run := found.Owner.Run; found.Purge != nil && found.Purge.Deletes != nil {
				if written[run] == nil {
					written[run] = pathsWrittenIn(run)
				}
				all[i].findVictims(written[run].below(found.Resource), features)
			}
		}
		return all
	})

// TagAnalyzer gives the []BulkDelete of the runs with one tag. Their victims are what a full run has written, and keeps.
var TagAnalyzer = input.NewAnalyzer("tagged_purge", "finds what a purge deletes in a run with only one of its tags",
	func(_ *analysis.Pass, g *graph.Graph) []BulkDelete { return parallel.Collect(g.Runs, taggedPurgesIn) })

func taggedPurgesIn(run *graph.Run) (all []BulkDelete) {
	if len(run.TaggedPurges) == 0 {
		return nil
	}
	written, usual, features := pathsWrittenIn(run), bulkDeletesIn(run), &feature.Index{}
	for _, tagged := range run.TaggedPurges {
		found, below := BulkDelete{Claim: tagged.Claim, Tag: tagged.Tag}, slices.Clone(written.below(tagged.Resource))
		below = slices.DeleteFunc(below, func(writer *graph.Claim) bool { return found.deletes(writer) == graph.Never })
		isAsBad := false
		for _, full := range usual {
			if full.Owner.At == found.Owner.At && full.Resource == found.Resource && full.Purge != nil {
				isAsBad = isAsBad || full.Owner.Meets(graph.And(full.When, full.Purge.Empty)) == graph.Overlaps
				below = slices.DeleteFunc(below, func(writer *graph.Claim) bool {
					return features.Meet(full.Owner, writer.Owner, full.deletes(writer), writer.When) == graph.Overlaps
				})
			}
		}
		if isAsBad {
			continue
		}
		// A purge that runs only on request, and spares nothing, is there to remove what the full run wrote.
		if found.Purge.Deletes != nil && !slices.Contains(found.Owner.Tags, "never") {
			found.findVictims(below, features)
		}
		all = append(all, found)
	}
	return all
}

// A BulkDelete is a purge, or the removal of a whole folder.
type BulkDelete struct {
	*graph.Claim
	// Victims are the claims whose work a purge most surely undoes, and Overlap is how surely.
	Victims []*graph.Claim
	Overlap graph.Overlap
	// Tag is set for a purge as it is in a run with only that tag.
	Tag string
}

// IsCertain reports whether the repository's own values make the purge delete its first victim.
func (d *BulkDelete) IsCertain() bool {
	return graph.Meet(d.deletes(d.Victims[0]), d.Victims[0].When) == graph.Overlaps
}

func (d *BulkDelete) deletes(writer *graph.Claim) *graph.Condition {
	kind, _ := writer.Demand.Text()
	return graph.And(d.When, Deletes(d.Claim, writer.Resource.Key, kind))
}

func bulkDeletesIn(run *graph.Run) (found []BulkDelete) {
	// A fragment's caller may well set the folder and the allow-list.
	if run.Fragment {
		return nil
	}
	for claim := range run.Claims() {
		if claim.Purge != nil || claim.Subtree && claim.Demand.Is(graph.Absent) {
			found = append(found, BulkDelete{Claim: claim})
		}
	}
	return found
}

func (d *BulkDelete) findVictims(written writtenPaths, features *feature.Index) {
	for _, writer := range written {
		if writer.Owner == d.Owner || !conflict.RunTogether(d.Owner, writer.Owner) {
			continue
		}
		switch overlap := features.Meet(d.Owner, writer.Owner, d.deletes(writer), writer.When); {
		// What is on by default makes a finding by itself.
		case overlap == d.Overlap && len(d.Victims) > 0 && isOn(d.Victims[0]) && !isOn(writer):
		case overlap > d.Overlap || overlap == d.Overlap && len(d.Victims) > 0 && isOn(writer) && !isOn(d.Victims[0]):
			d.Victims, d.Overlap = []*graph.Claim{writer}, overlap
		case overlap == d.Overlap && overlap != graph.Disjoint:
			d.Victims = append(d.Victims, writer)
		}
	}
}

func isOn(claim *graph.Claim) bool { return len(claim.Owner.Setup) == 0 }

// Deletes returns the condition that a purge deletes a path, or a folder on the way to it. Kind is the demand by which
// the path exists.
func Deletes(purge *graph.Claim, file, kind string) *graph.Condition {
	if purge.Purge.Deletes == nil {
		return graph.Never
	}
	if kind == graph.Present {
		kind = "file"
	}
	when := purge.Purge.Deletes(file, kind)
	for end := strings.LastIndexByte(file, '/'); end > len(purge.Resource.Key); end = strings.LastIndexByte(file[:end], '/') {
		when = graph.Or(when, purge.Purge.Deletes(file[:end], "directory"))
	}
	return when
}

// DeletesUnlisted returns the condition that a purge deletes an entry that nobody thought of, as a deny-list does not.
func DeletesUnlisted(purge *graph.Claim) *graph.Condition {
	unlisted := path.Join(purge.Resource.Key, "\uFFFC")
	return graph.Or(Deletes(purge, unlisted, "file"), Deletes(purge, unlisted, "directory"))
}

// writtenPaths holds the claims that create a path, sorted so that those below one folder are neighbours.
type writtenPaths []*graph.Claim

func pathsWrittenIn(run *graph.Run) writtenPaths {
	written := writtenPaths{}
	for claim := range run.Claims() {
		if claim.Resource.Kind == graph.FileKind && claim.Aspect == graph.Exists && !claim.Demand.Is(graph.Absent) {
			written = append(written, claim)
		}
	}
	slices.SortStableFunc(written, func(a, b *graph.Claim) int { return comparePathOf(a, b.Resource) })
	return written
}

func comparePathOf(claim *graph.Claim, file graph.Resource) int {
	return cmp.Or(cmp.Compare(claim.Resource.Scope, file.Scope), cmp.Compare(claim.Resource.Key, file.Key))
}

func (w writtenPaths) below(folder graph.Resource) writtenPaths {
	stem := strings.TrimSuffix(folder.Key, "/")
	folder.Key = stem + "/"
	start, _ := slices.BinarySearchFunc(w, folder, comparePathOf)
	folder.Key = stem + string('/'+rune(1))
	end, _ := slices.BinarySearchFunc(w, folder, comparePathOf)
	return w[start:end]
}
