package fate

import (
	"path"
	"slices"

	"github.com/driftvet/driftvet/graph"
)

// A Repair is one moved block to write, or one address to correct in a block that is there. Addresses start at its module.
type Repair struct {
	// After is the block that a new one is to follow. It is zero for a correction.
	After    graph.Span
	From, To graph.Address
	// At is the wrong address, and To is then the right one.
	At graph.Span
}

// Repairs returns what tells Terraform of a refactoring, or nil if moved blocks cannot or a match is in doubt.
func (r *Refactoring) Repairs() (repairs []Repair) {
	if r.Kind != Renamed && r.Kind != Misdirected {
		return nil
	}
	type end struct {
		module, address string
		isFrom          bool
	}
	others := map[end]string{}
	isPlain := map[[2]string]bool{}
	for _, step := range r.Steps {
		if step.isPlain {
			isPlain[[2]string{step.From.String(), step.To.String()}] = true
		}
	}
	for _, step := range r.Steps {
		if !step.isPlain && isPlain[[2]string{step.From.String(), step.To.String()}] {
			continue // another object of the same call leaves no doubt
		}
		repair, ok := step.repair(r.Kind)
		if !ok {
			return nil
		}
		module := repair.At.Text()
		if repair.After.File != nil {
			module = path.Dir(repair.After.File.Path)
		}
		from, to := end{module, repair.From.String(), true}, end{module, repair.To.String(), false}
		known, isKnown := others[from]
		if source, isTaken := others[to]; isKnown && known != to.address || isTaken && source != from.address {
			return nil // two runs need blocks that exclude each other
		}
		if others[from], others[to] = to.address, from.address; !isKnown {
			repairs = append(repairs, repair)
		}
	}
	return repairs
}

// ends returns the two addresses of a moved block for a renamed object, and the number of calls that lead to that block.
// One for all instances belongs to the module that holds both ends. One with keys holds only for this caller.
func (s Step) ends() (from, to graph.Address, depth int) {
	from, to = s.From, s.To
	if from.Last().Suffix() == to.Last().Suffix() && !s.Root.code.declares(from) && !s.Root.state.declares(to) || s.Then.When == graph.Never {
		from, to = withoutLastKey(from), withoutLastKey(to)
		for depth < min(len(from), len(to))-1 && from[depth] == to[depth] {
			depth++
		}
	}
	return from, to, depth
}

// Written returns From and To as a moved block would have them.
func (s Step) Written(kind Kind) (from, to graph.Address) {
	if kind != Renamed {
		return s.From, s.To
	}
	from, to, depth := s.ends()
	return from[depth:], to[depth:]
}

func (s Step) repair(kind Kind) (Repair, bool) {
	if s.Successor == nil || !s.isPlain || s.stays() || s.Successor.stays() {
		return Repair{}, false
	}
	if kind == Misdirected {
		return s.redirect()
	}
	from, to, depth := s.ends()
	if from.Last().Suffix() == "" && to.Last().Suffix() == "" && s.Root.code.declares(from) {
		return Repair{}, false // Terraform refuses to move what is still declared
	}
	if !hasKnownKeys(from[depth:]) || !hasKnownKeys(to[depth:]) {
		return Repair{}, false
	}
	for _, m := range s.Root.Now.Moved {
		// Terraform refuses a second block for one destination.
		if m.To.String() == to.String() {
			isMisspelt := m.Depth <= min(depth, len(from)-1) && !slices.ContainsFunc(s.Root.Then.Moved, func(old graph.Moved) bool { return sameMove(old, m) }) &&
				!slices.ContainsFunc(s.Root.Fates, func(f *Fate) bool { return f.MovedBy != nil && f.MovedBy[0].At == m.At })
			return Repair{At: m.FromAt, To: from[m.Depth:]}, isMisspelt && hasKnownKeys(from[m.Depth:])
		}
	}
	return Repair{After: BlockOf(s.Successor.Now, depth+1).Body, From: from[depth:], To: to[depth:]}, true
}

// redirect corrects the target of a moved block.
func (s Step) redirect() (Repair, bool) {
	m := s.Misdirection()
	rest := s.From[len(m.To):]
	n := len(s.To) - len(rest)
	if n <= m.Depth || !slices.Equal(s.To[n:], rest) || !slices.Equal(s.To[:m.Depth], s.From[:m.Depth]) {
		return Repair{}, false
	}
	to := s.To[m.Depth:n]
	if isWhole(m) && to.Last().Suffix() == s.From[len(m.To)-1].Suffix() {
		to = withoutLastKey(to)
	} else if isWhole(m) && s.From[len(m.To)-1].Suffix() != "" {
		return Repair{}, false
	}
	return Repair{At: m.ToAt, To: to}, hasKnownKeys(to) && to.String() != m.From[m.Depth:].String()
}
