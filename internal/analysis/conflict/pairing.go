package conflict

import (
	"iter"
	"slices"
	"sort"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/internal/analysis/feature"
)

const (
	// MaxComparisons bounds the work on one aspect of a resource. Only demands that no index tells apart come near it.
	MaxComparisons = 5_000_000
	// Trying two edits on a file costs as much as this many comparisons of conditions.
	comparisonsPerTrial = 8
	// fewGroups are compared pair by pair.
	fewGroups = 48
	// MaxRivals bounds the rivals of each grade that a finding is chosen from.
	MaxRivals = 32
)

// A pairer finds the rivals of the claims on one aspect of a resource.
type pairer struct {
	*search
	found pairings
	work  int
	// uncompared is the claim at which the work ran out.
	uncompared *graph.Claim
	// paired holds the tasks that are rivals already. It is nil where the groups are few.
	paired map[[2]graph.Span]bool
}

// pairings holds the rivals of each claim, by its position.
type pairings map[int][]Rival

func (p *pairer) pairGroups(groups []demandGroup, clashesBetween func(earlier, later int) []clash) {
	candidates := p.candidates(groups)
	if len(groups) > fewGroups {
		p.paired = map[[2]graph.Span]bool{}
	}
	for later, own := range groups {
		// Groups are in the order of their first claims, so those from here on cannot precede one of its own.
		end := sort.Search(len(groups), func(i int) bool { return groups[i][0].order > own[len(own)-1].order })
		for other := range candidates(later, end) {
			if other == later {
				continue
			}
			if !p.spendOnTrial(own, groups[other]) {
				break
			}
			if len(own) == 1 && len(groups[other]) == 1 && p.addsNothing(own[0], groups[other][0]) {
				continue // without trying the demands
			}
			if !p.pair(own, groups[other], clashesBetween(min(other, later), max(other, later))) {
				break
			}
		}
	}
}

// candidates returns a function that yields the groups before end that one group may clash with, the nearest first.
func (p *pairer) candidates(groups []demandGroup) func(group, end int) iter.Seq[int] {
	all := make([]int, len(groups))
	var wholes []int
	for i, c := range groups {
		if all[i] = i; c[0].Edit == nil {
			wholes = append(wholes, i)
		}
	}
	var related [][]int
	if len(groups)-len(wholes) > fewGroups {
		related = p.relatedEdits(groups)
	}
	return func(group, end int) iter.Seq[int] {
		lists := [][]int{all}
		if related != nil && groups[group][0].Edit != nil {
			lists = [][]int{related[group], wholes}
		}
		return func(yield func(int) bool) {
			for _, list := range lists {
				for _, other := range slices.Backward(list[:sort.SearchInts(list, end)]) {
					if !yield(other) {
						return
					}
				}
			}
		}
	}
}

// relatedEdits returns, for each group of edits, those that it may undo or be undone by. It returns nil where that is
// most of them.
func (p *pairer) relatedEdits(groups []demandGroup) [][]int {
	related, total := make([][]int, len(groups)), 0
	indexes, enclosers := editIndexes(groups)
	for i, c := range groups {
		if c[0].Edit == nil {
			continue
		}
		others := enclosers.enclosing(c[0].Edit)
		for _, index := range indexes {
			others = append(others, index.undoneBy(c[0].Edit)...)
		}
		if total += len(others); total > MaxComparisons {
			return nil
		}
		for _, other := range others {
			related[i], related[other] = append(related[i], other), append(related[other], i)
		}
	}
	for i := range related {
		slices.Sort(related[i])
		related[i] = slices.Compact(related[i])
	}
	return related
}

func (p *pairer) pairSubtrees(above, below []demandGroup) {
	for _, outer := range slices.Backward(above) {
		for _, inner := range below {
			if !outer[0].Subtree || !p.spendOnTrial(inner, outer) {
				break
			}
			// Whether two edits fight can depend on which of them meets the file first.
			first, second := outer, inner
			if first[0].order > second[0].order {
				first, second = second, first
			}
			clashes := clashesOf(first[0].Claim, second[0].Claim)
			p.pair(first, second, clashes)
			p.pair(second, first, clashes)
		}
	}
}

// pair gives each claim of a group its rivals in another, and reports whether any of them could use more.
func (p *pairer) pair(own, other demandGroup, clashes []clash) (wantsMore bool) {
	if len(clashes) == 0 {
		return true
	}
	surest := Likely
	if slices.ContainsFunc(clashes, func(c clash) bool { return !c.isUndecided && !c.isOutlined }) {
		surest = Certain
	}
	for _, later := range own {
		surest := surest
		if len(later.Owner.Setup) > 0 {
			surest = Likely
		}
		before := sort.Search(len(other), func(i int) bool { return other[i].order >= later.order })
		for _, earlier := range slices.Backward(other[:before]) {
			if p.found.hasEnough(later, min(surest, p.ceiling)) || !p.spend(later, 1) {
				break
			}
			if p.addsNothing(later, earlier) {
				continue
			}
			if found := p.judge(later, earlier, clashes); found.Grade != None && p.found.count(later, found.Grade) < MaxRivals {
				p.found[later.order] = append(p.found[later.order], found)
				if p.paired != nil {
					p.paired[[2]graph.Span{later.Owner.At, earlier.Owner.At}] = true
				}
			}
		}
		wantsMore = wantsMore || !p.found.hasEnough(later, min(Likely, p.ceiling))
	}
	return wantsMore
}

// addsNothing reports whether two claims can at most repeat a possible conflict of their tasks. A task that is called from
// many features has an instance for each call in each setup, and most pairs of those are so.
func (p *pairer) addsNothing(later, earlier indexedClaim) bool {
	return p.paired != nil && !feature.CanOverlap(later.Owner, earlier.Owner) &&
		(isWrittenTwice(later.Claim, earlier.Claim) || p.paired[[2]graph.Span{later.Owner.At, earlier.Owner.At}])
}

// hasEnough reports whether a claim has all the rivals that a finding needs, as sure as this grade or as they can be.
func (p pairings) hasEnough(later indexedClaim, surest Grade) bool {
	return len(p[later.order]) >= MaxRivals && (p.count(later, surest) >= MaxRivals || later.Owner.Meets(later.When) != graph.Overlaps)
}

func (p pairings) count(later indexedClaim, least Grade) (n int) {
	for _, r := range p[later.order] {
		if r.Grade >= least {
			n++
		}
	}
	return n
}

func (p *pairer) spendOnTrial(own, other demandGroup) bool {
	if a, b := own[0].Edit, other[0].Edit; (a != nil || b != nil) && !areIndependent(a, b) {
		return p.spend(own[0], comparisonsPerTrial)
	}
	return p.spend(own[0], 1)
}

func (p *pairer) spend(on indexedClaim, work int) bool {
	if p.work += work; p.work > MaxComparisons && p.uncompared == nil {
		p.uncompared = on.Claim
	}
	return p.uncompared == nil
}
