package rules

import (
	"slices"

	"github.com/driftvet/driftvet/graph"
)

// A grade is how sure a conflict is.
type grade int

const (
	none grade = iota
	possible
	likely
	certain
)

// A conflict is a claim and the earlier ones that it undoes, the surest and nearest first.
type conflict struct {
	later  *graph.Claim
	rivals []*graph.Claim
	grade  grade
	// isUndecided tells that the two demands cannot be computed in full.
	isUndecided bool
	// candidates holds every rival of any grade, from which the others are chosen when one is silenced.
	candidates []rival
}

// A target is what claims compete for.
type target struct {
	resource graph.Resource
	aspect   graph.Aspect
}

const (
	// maxRivals bounds the related locations of a finding, and maxTried the rivals that they are chosen from.
	maxRivals = 4
	maxTried  = 32
)

// conflictsIn returns each claim of a run that undoes an earlier one.
func conflictsIn(run *graph.Run, known *knownClashes) []conflict {
	found := pairings{}
	for _, c := range contestsIn(run) {
		found.addContest(c, known)
	}
	return found.conflicts()
}

// pairings holds, for each later claim, the earlier ones that it conflicts with.
type pairings map[placed][]rival

type rival struct {
	placed
	grade       grade
	isUndecided bool
}

func judge(later, earlier placed, clashes []clash) rival {
	best := rival{placed: earlier}
	if later.Owner == earlier.Owner || isDeliberate(later.Claim, earlier.Claim) || !runTogether(later.Owner, earlier.Owner) {
		return best
	}
	for _, c := range clashes {
		if c.isUndecided && (later.Source == "" || earlier.Source == "" || later.Source == earlier.Source) {
			continue
		}
		found := none
		switch graph.Meet(graph.And(later.When, c.when), graph.And(earlier.When, c.when)) {
		case graph.Overlaps:
			if found = certain; c.isUndecided {
				found = likely
			}
		case graph.MayOverlap:
			// One task that runs twice mostly renders the same text, whatever the unknowns in it are.
			if later.Owner.At != earlier.Owner.At || later.Aspect != graph.Content {
				found = possible
			}
		case graph.Disjoint:
		}
		if found > best.grade {
			best.grade, best.isUndecided = found, c.isUndecided
		}
	}
	return best
}

// isDeliberate reports whether two steps of one role or task list make something come and go.
func isDeliberate(a, b *graph.Claim) bool {
	isCalledTwice := a.Owner.At == b.Owner.At && a.Owner.Via != b.Owner.Via
	return (a.Aspect == graph.Exists || a.Aspect == graph.Running) &&
		a.Owner.Routine != "" && a.Owner.Routine == b.Owner.Routine && !isCalledTwice
}

// runTogether holds a handler only against the task that notifies it: no other can make it run again.
func runTogether(a, b *graph.Owner) bool {
	return !a.Handler && !b.Handler || slices.Contains(a.NotifiedBy, b) || slices.Contains(b.NotifiedBy, a)
}

func (p pairings) conflicts() []conflict {
	laters := make([]placed, 0, len(p))
	for later := range p {
		laters = append(laters, later)
	}
	slices.SortFunc(laters, func(a, b placed) int { return a.order - b.order })
	all := make([]conflict, len(laters))
	for i, later := range laters {
		rivals := p[later]
		slices.SortFunc(rivals, func(a, b rival) int {
			if a.grade != b.grade {
				return int(b.grade - a.grade)
			}
			return b.order - a.order
		})
		all[i] = conflictWith(later.Claim, rivals)
	}
	return all
}

// conflictWith takes the first rival and the next few of its grade.
func conflictWith(later *graph.Claim, rivals []rival) conflict {
	c := conflict{later: later, grade: rivals[0].grade, isUndecided: rivals[0].isUndecided, candidates: rivals}
	for _, r := range rivals {
		isNew := !slices.ContainsFunc(c.rivals, func(old *graph.Claim) bool { return old.Owner.At == r.Owner.At })
		if isNew && r.grade == c.grade && len(c.rivals) < maxRivals {
			c.rivals = append(c.rivals, r.Claim)
		}
	}
	return c
}
