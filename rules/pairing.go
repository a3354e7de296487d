package rules

import (
	"fmt"
	"hash/maphash"
	"iter"
	"slices"
	"sort"

	"github.com/driftvet/driftvet/graph"
)

// maxComparisons bounds the work on one aspect of a resource. Only demands that no search tells apart come near it.
const (
	maxComparisons = 5_000_000
	// Trying two edits on a file costs as much as this many comparisons of conditions.
	comparisonsPerTrial = 8
	// fewCamps are compared pair by pair.
	fewCamps = 48
)

// A pairer finds the rivals of the claims on one aspect of a resource.
type pairer struct {
	found pairings
	work  int
	// uncompared is the claim at which the work ran out.
	uncompared *graph.Claim
}

// addContest returns, for each aspect that was not compared in full, the claim at which that ended.
func (p pairings) addContest(c *contest, known *knownClashes) (uncompared []*graph.Claim) {
	for aspect, camps := range c.camps {
		one := pairer{found: p}
		if len(camps) > 1 {
			one.pairCamps(camps, known.among(camps))
		}
		for _, above := range c.subtrees {
			one.pairSubtrees(above.camps[aspect], camps)
		}
		if one.uncompared != nil {
			uncompared = append(uncompared, one.uncompared)
		}
	}
	return uncompared
}

func (p *pairer) pairCamps(camps []camp, clashesBetween func(earlier, later int) []clash) {
	candidates := p.candidates(camps)
	for later, own := range camps {
		// Camps are in the order of their first claims, so those from here on cannot precede one of its own.
		end := sort.Search(len(camps), func(i int) bool { return camps[i][0].order > own[len(own)-1].order })
		for other := range candidates(later, end) {
			if other == later {
				continue
			}
			if !p.spendOnTrial(own, camps[other]) || !p.pair(own, camps[other], clashesBetween(min(other, later), max(other, later))) {
				break
			}
		}
	}
}

// candidates returns a function that yields the camps before end that one camp may clash with, the nearest first.
func (p *pairer) candidates(camps []camp) func(camp, end int) iter.Seq[int] {
	all := make([]int, len(camps))
	var wholes []int
	for i, c := range camps {
		if all[i] = i; c[0].Edit == nil {
			wholes = append(wholes, i)
		}
	}
	var related [][]int
	if len(camps)-len(wholes) > fewCamps {
		related = p.relatedEdits(camps)
	}
	return func(camp, end int) iter.Seq[int] {
		lists := [][]int{all}
		if related != nil && camps[camp][0].Edit != nil {
			lists = [][]int{related[camp], wholes}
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

// relatedEdits returns, for each camp of edits, those that it may undo or be undone by. It returns nil where that is
// most of them.
func (p *pairer) relatedEdits(camps []camp) [][]int {
	related, total := make([][]int, len(camps)), 0
	indexes, enclosers := editIndexes(camps)
	for i, c := range camps {
		if c[0].Edit == nil {
			continue
		}
		others := enclosers.enclosing(c[0].Edit)
		for _, index := range indexes {
			others = append(others, index.undoneBy(c[0].Edit)...)
		}
		if total += len(others); total > maxComparisons {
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

func (p *pairer) pairSubtrees(above, below []camp) {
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

// pair gives each claim of a camp its rivals in another, and reports whether any of them could use more.
func (p *pairer) pair(own, other camp, clashes []clash) (wantsMore bool) {
	if len(clashes) == 0 {
		return true
	}
	surest := likely
	if slices.ContainsFunc(clashes, func(c clash) bool { return !c.isUndecided }) {
		surest = certain
	}
	for _, later := range own {
		before := sort.Search(len(other), func(i int) bool { return other[i].order >= later.order })
		for _, earlier := range slices.Backward(other[:before]) {
			if p.found.hasEnough(later, surest) || !p.spend(later, 1) {
				break
			}
			if found := judge(later, earlier, clashes); found.grade != none && p.found.count(later, found.grade) < maxTried {
				p.found[later] = append(p.found[later], found)
			}
		}
		wantsMore = wantsMore || !p.found.hasEnough(later, likely)
	}
	return wantsMore
}

// hasEnough reports whether a claim has all the rivals that a finding needs, as sure as this grade or as they can be.
func (p pairings) hasEnough(later placed, surest grade) bool {
	return len(p[later]) >= maxTried && (p.count(later, surest) >= maxTried || graph.Meet(later.When, nil) != graph.Overlaps)
}

func (p pairings) count(later placed, least grade) (n int) {
	for _, r := range p[later] {
		if r.grade >= least {
			n++
		}
	}
	return n
}

func (p *pairer) spendOnTrial(own, other camp) bool {
	if a, b := own[0].Edit, other[0].Edit; (a != nil || b != nil) && !keepApart(a, b) {
		return p.spend(own[0], comparisonsPerTrial)
	}
	return p.spend(own[0], 1)
}

func (p *pairer) spend(on placed, work int) bool {
	if p.work += work; p.work > maxComparisons && p.uncompared == nil {
		p.uncompared = on.Claim
	}
	return p.uncompared == nil
}

// uncomparedIn returns the tasks and blocks at which the search for a run's conflicts ends early.
func uncomparedIn(run *graph.Run) (gaps []graph.Gap) {
	if run.Fragment || !isCrowded(run) {
		return nil
	}
	found, known := pairings{}, &knownClashes{}
	for _, c := range contestsIn(run) {
		for _, claim := range found.addContest(c, known) {
			gaps = append(gaps, graph.Gap{At: claim.Owner.At, Limit: fmt.Sprint(maxComparisons, " comparisons on one resource")})
		}
	}
	return gaps
}

// isCrowded reports whether a resource may have enough claims to use up its comparisons.
func isCrowded(run *graph.Run) bool {
	const crowd = 500
	var counts [1024]int32
	for claim := range claimsOf(run) {
		count := &counts[maphash.String(hashSeed, claim.Resource.Key)%uint64(len(counts))]
		if *count++; *count > crowd {
			return true
		}
	}
	return false
}
