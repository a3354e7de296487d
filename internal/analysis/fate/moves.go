package fate

import (
	"slices"

	"github.com/driftvet/driftvet/graph"
)

// An object is an entry of the old state on its way to its new address.
type object struct {
	owner   *graph.Owner
	at      graph.Address
	movedBy []*graph.Moved
}

// place applies moved blocks to the old instances as Terraform 1.15 and OpenTofu 1.11 do, and then the moves that they make
// by themselves.
func (r *Root) place(old []*graph.Owner, code *layout, moves []*graph.Moved) []*object {
	objects := make([]*object, len(old))
	for i, owner := range old {
		objects[i] = &object{owner: owner, at: owner.Address}
	}
	for _, move := range moves {
		apply(move, objects)
	}
	state := newLayout(nil)
	for _, o := range objects {
		state.add(o.owner, o.at)
	}
	for _, o := range objects {
		for n := 1; n <= len(o.at); n++ {
			from := o.at[:n]
			// Only OpenTofu does so for a module call.
			if to := implied(from, code); to != nil && !state.has(to) && (from.Last().Type != graph.ModuleCall || r.isOpenTofu()) &&
				!slices.ContainsFunc(moves, func(m *graph.Moved) bool { return mentions(m, from) }) {
				o.at = slices.Concat(to, o.at[n:])
			}
		}
	}
	return objects
}

// isWhole reports whether a block moves all instances of a resource or a call. A key on either side makes it move one.
func isWhole(m *graph.Moved) bool { return m.From.Last().Suffix() == "" && m.To.Last().Suffix() == "" }

// startsWith reports whether an address is, or lies in, one side of a moved block. The block holds in each instance of its module.
func startsWith(address, side graph.Address, m *graph.Moved) bool {
	if len(address) < len(side) {
		return false
	}
	for i, part := range side {
		isAnyKey := i < m.Depth || i == len(side)-1 && isWhole(m)
		if !sameBlock(part, address[i]) || !isAnyKey && part != address[i] {
			return false
		}
	}
	return true
}

// through returns where a block takes an address that starts with its From.
func through(m *graph.Moved, address graph.Address) graph.Address {
	to := slices.Concat(address[:m.Depth], m.To[m.Depth:], address[len(m.From):])
	if last := &to[len(m.To)-1]; isWhole(m) {
		last.Key, last.Quoted = address[len(m.From)-1].Key, address[len(m.From)-1].Quoted
	}
	return to
}

// apply leaves an object where it is if the state already has one at its destination.
func apply(m *graph.Moved, objects []*object) {
	slot := func(address graph.Address) string {
		if isWhole(m) {
			return withoutLastKey(address[:len(m.To)]).String()
		}
		return address[:len(m.To)].String()
	}
	var moving []*object
	taken := map[string]bool{}
	for _, o := range objects {
		if startsWith(o.at, m.From, m) {
			moving = append(moving, o)
		} else if !isOff(o.owner) && startsWith(o.at, m.To, m) {
			taken[slot(o.at)] = true
		}
	}
	for _, o := range moving {
		if to := through(m, o.at); !taken[slot(to)] {
			o.at, o.movedBy = to, append(o.movedBy, m)
		}
	}
}

// inOrder returns each block once, after those that bring objects to it or take a part of what it moves.
func inOrder(moved []graph.Moved) (ordered []*graph.Moved) {
	type written struct {
		at    graph.Span
		calls string
	}
	var all []*graph.Moved
	seen := map[written]bool{}
	for i, m := range moved {
		if m.From == nil || m.To == nil || (m.From.Last().Type == graph.ModuleCall) != (m.To.Last().Type == graph.ModuleCall) {
			continue
		}
		if key := (written{m.At, m.From[:m.Depth].WithoutKeys().String()}); !seen[key] {
			seen[key], all = true, append(all, &moved[i])
		}
	}
	isVisited := make([]bool, len(all))
	var visit func(i int)
	visit = func(i int) {
		if isVisited[i] {
			return
		}
		isVisited[i] = true
		for j, other := range all {
			if !isVisited[j] && comesAfter(all[i], other) {
				visit(j)
			}
		}
		ordered = append(ordered, all[i])
	}
	for i := range all {
		visit(i)
	}
	return ordered
}

func comesAfter(m, other *graph.Moved) bool {
	// meet reports whether inner is, or lies in, outer.
	meet := func(inner graph.Address, of *graph.Moved, outer graph.Address, ofOuter *graph.Moved) bool {
		for i, part := range outer {
			isAnyKey := i < max(of.Depth, ofOuter.Depth) || i == len(outer)-1 && isWhole(ofOuter) || i == len(inner)-1 && isWhole(of)
			if i >= len(inner) || !sameBlock(part, inner[i]) || !isAnyKey && part != inner[i] {
				return false
			}
		}
		return true
	}
	isPart := func(inner graph.Address, of *graph.Moved, outer graph.Address, ofOuter *graph.Moved) bool {
		return (len(inner) > len(outer) || isWhole(ofOuter) && !isWhole(of)) && meet(inner, of, outer, ofOuter)
	}
	return meet(m.From, m, other.To, other) || isPart(m.To, m, other.To, other) ||
		isPart(other.From, other, m.From, m) || isPart(other.To, other, m.From, m)
}

// mentions reports whether a block names a resource or a call, which ends the move that Terraform would make by itself.
func mentions(m *graph.Moved, address graph.Address) bool {
	return slices.ContainsFunc([]graph.Address{m.From, m.To}, func(side graph.Address) bool {
		return len(side) == len(address) && startsWith(address, withoutLastKey(side), &graph.Moved{Depth: m.Depth})
	})
}

// implied returns where an instance goes whose block gains or loses count. It is nil if it stays.
func implied(address graph.Address, code *layout) graph.Address {
	suffix := address.Last().Suffix()
	if suffix != "" && suffix != "[0]" || code.has(address) {
		return nil
	}
	to := withoutLastKey(address)
	if suffix == "" {
		to[len(to)-1].Key = "0"
	}
	if !code.has(to) || code.standsIn(to) {
		return nil
	}
	return to
}

// mayReach returns the block of the code to which moves take an address if keys are left aside, or nil.
func mayReach(address graph.Address, code *layout, moves []*graph.Moved) (block graph.Address) {
	block, hasMoved := address.WithoutKeys(), false
	for _, m := range moves {
		if loose := (&graph.Moved{From: m.From.WithoutKeys(), To: m.To.WithoutKeys(), Depth: m.Depth}); startsWith(block, loose.From, loose) {
			block, hasMoved = through(loose, block), true
		}
	}
	if !hasMoved || !code.declares(block) {
		return nil
	}
	return block
}
