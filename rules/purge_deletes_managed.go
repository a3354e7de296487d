package rules

import (
	"cmp"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis"

	"github.com/driftvet/driftvet/graph"
)

var purgeDeletesManaged = newSweepRule("purge-deletes-managed", Error, "a purge deletes what another task writes",
	func(pass *analysis.Pass, claims []*graph.Claim) {
		written := map[*graph.Run]writtenPaths{}
		for _, purge := range claims {
			if purge.Purge == nil || purge.Purge.Deletes == nil {
				continue
			}
			run := purge.Owner.Run
			if written[run] == nil {
				written[run] = pathsWrittenIn(run)
			}
			if victims, overlap := victimsOf(purge, written[run].below(purge.Resource)); len(victims) > 0 {
				Report(pass, purgedFinding(purge, victims, overlap))
			}
		}
	})

// writtenPaths holds the claims that create a path, sorted so that those below one folder are neighbours.
type writtenPaths []*graph.Claim

func pathsWrittenIn(run *graph.Run) writtenPaths {
	written := writtenPaths{}
	for claim := range claimsOf(run) {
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

// victimsOf returns the claims whose work a purge most surely undoes.
func victimsOf(purge *graph.Claim, written writtenPaths) (victims []*graph.Claim, surest graph.Overlap) {
	for _, writer := range written {
		if writer.Owner == purge.Owner || !runTogether(purge.Owner, writer.Owner) {
			continue
		}
		deletes := deletesWithFolders(purge, writer)
		if deletes == graph.Never {
			continue
		}
		switch overlap := graph.Meet(graph.And(purge.When, deletes), writer.When); {
		case overlap > surest:
			victims, surest = []*graph.Claim{writer}, overlap
		case overlap == surest && overlap != graph.Disjoint:
			victims = append(victims, writer)
		}
	}
	return victims, surest
}

// deletesWithFolders returns the condition that a purge deletes a written path, or a folder on the way to it.
func deletesWithFolders(purge, writer *graph.Claim) *graph.Condition {
	kind, _ := writer.Demand.Text()
	if kind == graph.Present {
		kind = "file"
	}
	entry := writer.Resource.Key
	deletes := purge.Purge.Deletes(entry, kind)
	for end := strings.LastIndex(entry, "/"); end > len(purge.Resource.Key); end = strings.LastIndex(entry[:end], "/") {
		deletes = graph.Or(deletes, purge.Purge.Deletes(entry[:end], "directory"))
	}
	return deletes
}

func purgedFinding(purge *graph.Claim, victims []*graph.Claim, overlap graph.Overlap) Finding {
	writer := victims[0]
	name, other := writer.Name(), writer.Owner.Unit
	if purge.Hidden {
		name = purge.Name()
	}
	if other == purge.Owner.Unit {
		other = "another task of " + other
	}
	finding := Finding{
		Possible: overlap == graph.MayOverlap,
		Message:  name + " " + writer.Says + " by " + other + ", and this purge deletes it on every run",
		At:       locate(purge),
		Notes:    []string{"both run " + whereItRuns(purge.Owner.Run)},
		Help:     "put it on the purge's allow-list, spelled as the listing spells it, or narrow what the purge lists",
		Resource: purge.Name(),
		Owners:   []*graph.Owner{purge.Owner, writer.Owner},
	}
	isRelated := map[graph.Span]bool{}
	for _, victim := range victims {
		if !isRelated[victim.Owner.At] && len(isRelated) < maxRivals {
			isRelated[victim.Owner.At], finding.Related = true, append(finding.Related, locate(victim))
		}
		if purge.Hidden {
			victim = purge
		}
		finding.Items = append(finding.Items, victim.Name())
	}
	return finding
}
