package change

import (
	"path"
	"slices"
	"strings"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/internal/base/lazy"
)

// An Orphan is what one task of the revision left on the hosts, and nothing looks after now.
type Orphan struct {
	Claims []*graph.Claim
	// Possible tells that the task made them only if unknowns coincided.
	Possible bool
	// MayBeNeeded tells that they often come with the system, or serve something else, as a package does.
	MayBeNeeded bool
	// Left tells, for each of the Claims, everywhere that it stays behind.
	Left map[*graph.Claim][]Leftover
}

// A Leftover is one run's claim on something that stays behind.
type Leftover struct {
	*graph.Claim
	// Hosts is empty where no inventory lists them.
	Hosts []string
}

// Hosts returns the sorted names of the hosts on which something of the orphan stays.
func (o *Orphan) Hosts() (hosts []string) {
	for _, claim := range o.Claims {
		hosts = append(hosts, hostsOf(o.Left[claim])...)
	}
	return slices.Compact(slices.Sorted(slices.Values(hosts)))
}

func hostsOf(leftovers []Leftover) (hosts []string) {
	for _, left := range leftovers {
		hosts = append(hosts, left.Hosts...)
	}
	return slices.Compact(slices.Sorted(slices.Values(hosts)))
}

// A thing is a resource, or one entry of a file.
type thing struct {
	resource graph.Resource
	entry    string
}

func thingOf(claim *graph.Claim) thing { return thing{claim.Resource, addedText(claim)} }

// Orphans returns each thing that is left behind once, however many tasks made it.
func (d *Diff) Orphans() (orphans []*Orphan) {
	leftovers := d.leftovers()
	isListed, either := map[thing]bool{}, map[*graph.Owner]*graph.Condition{}
	// Where only the name depends on something unknown, one of the names is surely left.
	for _, left := range leftovers {
		if when, isSeen := either[left.Owner]; isSeen {
			either[left.Owner] = graph.Or(when, everMade(left.Claim))
		} else {
			either[left.Owner] = everMade(left.Claim)
		}
	}
	for _, overlap := range []graph.Overlap{graph.Overlaps, graph.MayOverlap} {
		byTask, first := map[graph.Span]*Orphan{}, map[thing]*graph.Claim{}
		for _, left := range leftovers {
			claim, what := left.Claim, thingOf(left.Claim)
			if isListed[what] && first[what] == nil || d.certainty(claim, either[claim.Owner]) != overlap {
				continue
			}
			if first[what] == nil {
				isListed[what], first[what] = true, claim
				if byTask[claim.Owner.At] == nil {
					byTask[claim.Owner.At] = &Orphan{Possible: overlap == graph.MayOverlap, MayBeNeeded: d.mayBeNeeded(claim), Left: map[*graph.Claim][]Leftover{}}
					orphans = append(orphans, byTask[claim.Owner.At])
				}
				byTask[claim.Owner.At].Claims = append(byTask[claim.Owner.At].Claims, claim)
			}
			if listed := first[what]; isOff(claim.Owner) == isOff(listed.Owner) {
				orphan := byTask[listed.Owner.At]
				orphan.Left[listed] = append(orphan.Left[listed], left)
			}
		}
	}
	return orphans
}

// leftovers returns those that are on by default first, and then those whose name is known. The first names a finding.
func (d *Diff) leftovers() (leftovers []Leftover) {
	dropped := eachMember(d.droppedClaims())
	if len(dropped) == 0 {
		return nil
	}
	type inRun struct {
		resource graph.Resource
		run      *graph.Run
	}
	isLeft := map[inRun]bool{}
	d.next = d.successors()
	for _, claim := range dropped {
		if hosts, isAbandoned := d.next.abandonedOn(claim); isAbandoned && !d.mayBeUnseen(claim) {
			leftovers, isLeft[inRun{unscoped(claim.Resource), claim.Owner.Run}] = append(leftovers, Leftover{claim, hosts}), true
		}
	}
	// An account that is left behind is reported with all that it has.
	leftovers = slices.DeleteFunc(leftovers, func(left Leftover) bool {
		return IsMembership(left.Claim) && isLeft[inRun{left.Place.Holders[0], left.Owner.Run}]
	})
	rank := func(left Leftover) int {
		if isVague(left.Resource.Key) || IsMembership(left.Claim) {
			return len(left.Owner.Setup) + 1<<16
		}
		return len(left.Owner.Setup)
	}
	slices.SortStableFunc(leftovers, func(a, b Leftover) int { return rank(a) - rank(b) })
	return leftovers
}

var configName = lazy.Regexp(`/.*\.(conf|cnf|cfg|ini|json|toml|xml|ya?ml|env|properties|service|socket|timer|target|mount|path|rules|list|repo|crt|key|pem)$`)

// isMeantToLast reports whether a file in an unknown folder configures something or is rendered, and so is no download.
func isMeantToLast(claim *graph.Claim) bool {
	key := claim.Resource.Key
	return configName().MatchString(key) || strings.HasSuffix(claim.Owner.Type, "template") && strings.Contains(key, "/")
}

// certainty tells whether a claim surely left something, given the condition that its task left anything. It only may have
// for a service of which nothing shows where it came from, a file whose name only the run knew, and a path in an unknown
// folder that may be for scratch.
func (d *Diff) certainty(claim *graph.Claim, leftAny *graph.Condition) graph.Overlap {
	overlap, key := claim.Owner.Meets(everMade(claim)), claim.Resource.Key
	if overlap == graph.MayOverlap && (hasRun(claim) || claim.Owner.Meets(leftAny) == graph.Overlaps) {
		overlap = graph.Overlaps
	}
	isNameless := !isLasting(path.Base(key))
	isAnywhere := claim.Resource.Kind == graph.FileKind && graph.StartsWithSymbol(key) && !strings.HasPrefix(graph.Display(key), "{{ ansible_")
	if isNameless || isAnywhere && !isMeantToLast(claim) || IsRunning(claim) && !d.brought(claim) && len(packagesOf(claim.Owner)) == 0 {
		return min(overlap, graph.MayOverlap)
	}
	return overlap
}

func (d *Diff) mayBeNeeded(claim *graph.Claim) bool {
	return claim.Resource.Kind == packageKind || claim.Resource.Kind == "image" || IsRunning(claim) && !d.brought(claim)
}
