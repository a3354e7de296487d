package fate

import (
	"path"
	"slices"

	"github.com/driftvet/driftvet/graph"
)

// A Kind is a way in which objects come to another address without the state being told.
type Kind int

// The kinds.
const (
	// Renamed is another label, key or module, in the same root.
	Renamed Kind = iota
	// Shifted is another index of the same count.
	Shifted
	// Misdirected is a moved block that leads elsewhere than to the object's code.
	Misdirected
	// Transferred lacks a removed block, an import block or both.
	Transferred
)

// A Refactoring is the objects that one edit takes to other addresses, in all the runs that it reaches.
type Refactoring struct {
	Kind  Kind
	Steps []Step
}

// A Step is one old object. From and To are the parts of its addresses that differ: a whole call, where that is all.
type Step struct {
	*Fate
	// To is nil where a moved block leads nowhere, and nothing stands for the object.
	From, To graph.Address
}

// A Block is the header and the whole of a resource or a call.
type Block struct{ At, Body graph.Span }

// BlockOf returns the block that the first parts of an instance's address lead to.
func BlockOf(in *graph.Instance, parts int) Block {
	for step := in.Via; step != nil && parts > 0; step = step.Parent {
		if len(step.Address) == parts {
			return Block{step.At, step.Body}
		}
	}
	if parts <= 0 {
		return Block{}
	}
	return Block{in.At, in.Body}
}

// OldBlock returns where From was written.
func (s Step) OldBlock() Block {
	return BlockOf(s.Then, max(1, len(s.Then.Address)-(len(s.Destination)-len(s.From))))
}

// NewBlock returns where To is written.
func (s Step) NewBlock() Block { return BlockOf(s.Successor.Now, len(s.To)) }

// Misdirection returns the last moved block that applies to the object.
func (s Step) Misdirection() *graph.Moved { return s.MovedBy[len(s.MovedBy)-1] }

func refactorings(roots []*Root) (all []*Refactoring) {
	index := map[any]*Refactoring{}
	for _, root := range roots {
		isTold := map[string]bool{}
		for _, f := range root.Fates {
			if step, _, ok := stepOf(f); ok {
				isTold[step.From.String()] = true
				if step.To != nil && !slices.EqualFunc(step.From, step.To, sameBlock) && !root.code.declares(step.From) {
					isTold[step.From.WithoutKeys().String()] = true // what is off may have keys that no instance has
				}
			}
		}
		for _, f := range root.Fates {
			step, kind, ok := stepOf(f)
			if !ok || f.IsOff && liesWithin(step.From, isTold) {
				continue
			}
			key := [2]any{kind, step.cause(kind)}
			if index[key] == nil {
				index[key] = &Refactoring{Kind: kind}
				all = append(all, index[key])
			}
			index[key].Steps = append(index[key].Steps, step)
		}
	}
	return all
}

// liesWithin reports whether one of some calls leads to an address.
func liesWithin(address graph.Address, calls map[string]bool) bool {
	for n := 1; n < len(address); n++ {
		if calls[address[:n].String()] || calls[address[:n].WithoutKeys().String()] {
			return true
		}
	}
	return false
}

func stepOf(f *Fate) (_ Step, _ Kind, ok bool) {
	next := f.Successor
	if next == nil {
		return Step{Fate: f, From: f.Destination}, Misdirected, f.Action == Deleted && f.MovedBy != nil && f.Removed == nil && !f.Root.code.declares(f.MovedBy[len(f.MovedBy)-1].To)
	}
	step := Step{f, f.Destination, next.Now.Address}
	isShifted := slices.EqualFunc(step.From, step.To, func(a, b graph.AddressPart) bool { return a == b || sameBlock(a, b) && a.IsCounted() && b.IsCounted() })
	switch {
	case f.Action == Forgotten && next.Action == Imported:
		return step, 0, false
	case f.Root != next.Root || f.Action == Forgotten:
		return step, Transferred, true
	case f.MovedBy != nil && (f.stays() || !f.Root.code.has(f.Destination[:len(step.Misdirection().To)]) && !f.isMovedAsCall()):
		return step, Misdirected, true
	}
	for len(step.From) > 1 && len(step.To) > 1 && looksAlike(step.From.Last(), step.To.Last()) {
		from, to := step.From[:len(step.From)-1], step.To[:len(step.To)-1]
		if !isShifted && (f.Root.code.has(from) || f.Root.state.has(to)) {
			break
		}
		step.From, step.To = from, to
	}
	if isShifted {
		return step, Shifted, true
	}
	return step, Renamed, true
}

// isMovedAsCall reports whether the last move is a sound one of a whole call, within which something else has changed.
func (f *Fate) isMovedAsCall() bool {
	m := f.MovedBy[len(f.MovedBy)-1]
	return isWhole(m) && f.Root.code.declares(m.To)
}

// cause is equal for the steps that one edit brings about.
func (s Step) cause(kind Kind) any {
	switch kind {
	case Misdirected:
		return s.Misdirection().At
	case Transferred:
		return [4]any{s.Root.Then.Entry, s.Successor.Root.Now.Entry, s.Action, s.Successor.Action}
	case Shifted:
		// One list often counts several blocks.
		if _, edited := s.Sources(""); len(edited) > 0 {
			return edited[len(edited)-1].At
		}
	}
	from, to := s.From[:len(s.From)-1], s.To[:len(s.To)-1]
	if !slices.EqualFunc(from, to, sameBlock) {
		// Blocks go into a module, or out of one.
		return [3]any{BlockOf(s.Then, len(from)).At, BlockOf(s.Successor.Now, len(to)).At, path.Dir(s.NewBlock().At.File.Path)}
	}
	return [2]graph.Span{s.OldBlock().At, s.NewBlock().At}
}
