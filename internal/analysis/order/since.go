package order

import (
	"slices"
	"strings"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/internal/analysis/change"
	"github.com/driftvet/driftvet/internal/base/lazy"
)

// A Frozen is a change to a task that acts only where a path is missing, so that it reaches new hosts alone.
type Frozen struct {
	Owner, Was *graph.Owner
	// Seed is the file that is written under force: false. It is nil where a version changed under creates.
	Seed *graph.Claim
	At   graph.Span
}

func (r *Result) compare(diff *change.Diff, runs []*graph.Run, others *elsewhere) {
	keyOf := func(run *graph.Run) [3]string { return [3]string{run.Entry, run.Target, run.InvocationID()} }
	before := map[[3]string]*graph.Run{}
	for _, run := range diff.Then.Runs {
		if !run.Hypothetical {
			before[keyOf(run)] = run
		}
	}
	for _, run := range runs {
		old := before[keyOf(run)]
		if old == nil || old == run {
			continue
		}
		// A file that cannot be read any more may still hold the maker.
		if len(diff.Now.Problems) <= len(diff.Then.Problems) {
			r.Lacks = append(r.Lacks, lacksIn(supplyOf(run), supplyOf(old), others)...)
		}
		r.Frozen = slices.Concat(r.Frozen, frozenContents(diff, old, run), frozenVersions(diff, old, run))
	}
}

func seedsOf(run *graph.Run) map[graph.Resource][]*graph.Claim {
	seeds := map[graph.Resource][]*graph.Claim{}
	for _, owner := range run.Owners {
		for _, seed := range owner.Seeds {
			seeds[seed.Resource] = append(seeds[seed.Resource], seed)
		}
	}
	return seeds
}

func frozenContents(diff *change.Diff, old, run *graph.Run) (found []Frozen) {
	earlier := seedsOf(old)
	for _, owner := range run.Owners {
		for _, seed := range owner.Seeds {
			were := slices.DeleteFunc(slices.Clone(earlier[seed.Resource]), func(was *graph.Claim) bool {
				return was.When.In(was.Owner.Setup).Excludes(seed.When.In(owner.Setup))
			})
			if len(were) == 0 || !applies(owner) || owner.InOthersSetup {
				continue
			}
			content := diff.Now.Content(seed)
			isKept := slices.ContainsFunc(were, func(was *graph.Claim) bool { return !differs(diff.Then.Content(was), content) })
			if !isKept && !isBroughtUpToDate(diff, owner, seed.Resource) {
				found = append(found, Frozen{owner, were[0].Owner, seed, seed.At})
			}
		}
	}
	return found
}

// differs compares the known text of two contents, less comments and blank lines.
func differs(a, b graph.Value) bool {
	essence := func(content graph.Value) (lines []string) {
		for text := range content.Texts() {
			for line := range strings.Lines(graph.ReplaceSymbols(text, "\uFFFC")) {
				if line = strings.TrimSpace(line); line != "" && (line[0] != '#' && line[0] != ';' || strings.HasPrefix(line, "#!")) {
					lines = append(lines, line)
				}
			}
		}
		return lines
	}
	before, now, unknown := essence(a), essence(b), []string{"\uFFFC"}
	return !slices.Equal(before, now) && !slices.Equal(before, unknown) && !slices.Equal(now, unknown)
}

// isBroughtUpToDate reports whether another task removes the path, writes all of it, or has been changed to edit it.
func isBroughtUpToDate(diff *change.Diff, owner *graph.Owner, file graph.Resource) bool {
	isEarlier := true
	for _, other := range owner.Run.Owners {
		isEarlier = isEarlier && other != owner
		for _, claim := range other.Claims {
			switch {
			case other == owner || claim.Resource.Kind != graph.FileKind:
			case claim.Removes() && isBelow(file.Key, claim.Resource.Key) && (isEarlier || claim.Resource.Key == file.Key):
				return true
			case claim.Aspect == graph.Content && claim.Resource.Key == file.Key && (claim.Edit == nil || diff.Novelty(claim) != change.Unchanged):
				return true
			}
		}
	}
	return false
}

// versionArguments may say which version a task installs.
var versionArguments = []string{"cmd", "argv", "src", "chdir"}

func frozenVersions(diff *change.Diff, old, run *graph.Run) (found []Frozen) {
	earlier := map[string][]*graph.Owner{}
	for _, owner := range old.Owners {
		if marker := markerOf(owner); marker != "" {
			earlier[marker] = append(earlier[marker], owner)
		}
	}
	for _, owner := range run.Owners {
		marker := markerOf(owner)
		were := slices.DeleteFunc(slices.Clone(earlier[marker]), func(was *graph.Owner) bool { return was.Type != owner.Type })
		if len(were) == 0 || !applies(owner) || owner.InOthersSetup || slices.ContainsFunc(were, func(was *graph.Owner) bool { return raisedIn(was, owner) == "" }) {
			continue
		}
		if !isBroughtUpToDate(diff, owner, graph.Resource{Kind: graph.FileKind, Key: marker}) {
			found = append(found, Frozen{Owner: owner, Was: were[0], At: owner.Args[raisedIn(were[0], owner)].At})
		}
	}
	return found
}

// markerOf returns the path in creates, if it is the same on each run and is not below a folder that changes with chdir.
func markerOf(owner *graph.Owner) string {
	marker, _ := owner.Args["creates"].Value.Text()
	if marker != "" && !strings.ContainsAny(marker[:1], "/~$") && !graph.StartsWithSymbol(marker) {
		folder, _ := owner.Args["chdir"].Value.Text()
		marker = folder + "/" + marker
	}
	if graph.VariabilityOf(marker) > graph.Input {
		return ""
	}
	return marker
}

var dottedNumber = lazy.Regexp(`\d+(\.\d+)+|\bv\d+\b`)

// raisedIn returns the argument in which a version differs, or "".
func raisedIn(was, now *graph.Owner) string {
	for _, name := range versionArguments {
		before, after := versionsIn(was.Args[name]), versionsIn(now.Args[name])
		if len(before) > 0 && len(after) > 0 && !slices.Equal(before, after) {
			return name
		}
	}
	return ""
}

func versionsIn(arg graph.Arg) (versions []string) {
	for text := range arg.Value.Texts() {
		versions = append(versions, dottedNumber().FindAllString(graph.ReplaceSymbols(text, " "), -1)...)
	}
	const dotsInAddress = 3
	versions = slices.DeleteFunc(versions, func(number string) bool { return strings.Count(number, ".") == dotsInAddress })
	for _, origin := range arg.Origins {
		if text, _ := origin.Value.Text(); len(versions) == 0 && text != "" && graph.Known(text) && strings.Contains(origin.Name, "version") {
			versions = append(versions, text)
		}
	}
	slices.Sort(versions)
	return slices.Compact(versions)
}
