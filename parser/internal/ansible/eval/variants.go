package eval

import (
	"hash/maphash"
	"slices"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/internal/base/yaml"
	"github.com/driftvet/driftvet/parser/internal/jinja"
)

// A variantKey finds a result that the next loop item, include or host displaced. A node reads the same variables until
// one of them differs, so the key is a hash of the reads up to that one. It only proposes: the reads are checked again.
type variantKey struct {
	node  *yaml.Node
	reads uint64
}

// current returns the node's result in this view: the last one, an earlier one, or else a new one.
func (e *Evaluator) current(node *yaml.Node, last *Result, compute func(*Evaluator, *yaml.Node) jinja.Value) *Result {
	var key variantKey
	for candidate, agreed := last, -1; candidate != nil; candidate = e.variants[key] {
		i, now := e.firstStale(candidate)
		if i < 0 {
			return candidate
		}
		if i <= agreed {
			break // it only looks the same
		}
		agreed = i
		var before uint64
		for _, used := range candidate.reads[:i] {
			before = used.quickHash(before)
		}
		e.variants[variantKey{node, candidate.reads[i].quickHash(before)}] = candidate
		key = variantKey{node, now.quickHash(before)}
	}
	r := e.recording(func() jinja.Value { return compute(e, node) })
	if last != nil {
		e.variants[key] = r
	}
	return r
}

// firstStale returns the index of the first read that now gives something else, and what it gives. The index is -1 if
// the result still holds.
func (e *Evaluator) firstStale(r *Result) (int, read) {
	for i := range r.reads {
		old := &r.reads[i]
		now := read{variable: old.variable, isOpen: old.isOpen}
		if old.isOpen {
			now.binding = e.bindOpen(old.variable)
			now.result = e.openResultOf(now.variable, now.binding)
		} else {
			now.binding = e.bind(old.variable)
			if now.binding == old.binding && now.binding.def != nil && old.result.isOfNode && e.isChecked(old.result) && !e.View.setup.mayChange(old.self) {
				continue
			}
			now.result = e.resultOf(now.variable, now.binding)
		}
		if now.binding.def != old.binding.def {
			return i, now
		}
		if now.result == old.result {
			old.binding = now.binding
			continue
		}
		// Each host and each round of a loop computes results of its own, mostly with the same values.
		if now.binding.def == nil && now.binding.fact.at != old.binding.fact.at || !now.result.isEquivalent(old.result) {
			return i, now
		}
		*old = now
	}
	return -1, read{}
}

// isEquivalent also compares origins, so that a report does not depend on which of two results was computed first.
func (r *Result) isEquivalent(other *Result) bool {
	return r.quickHash() == other.quickHash() && r.isChanged == other.isChanged && jinja.Identical(r.Value, other.Value) && slices.Equal(r.Registered, other.Registered) &&
		slices.EqualFunc(r.Origins(), other.Origins(), func(a, b graph.Origin) bool {
			return a.At == b.At && graph.Compare(a.Value, b.Value) == graph.Same
		})
}

// quickHash is equal for results that are alike.
func (r *Result) quickHash() uint64 {
	if r.hash == 0 {
		hash := jinja.QuickHash(r.Value)
		for _, origin := range r.Origins() {
			hash = hash*31 + uint64(origin.At.Start) + uint64(len(origin.At.File.Text))<<24
		}
		r.hash = hash<<1 | 1
	}
	return r.hash
}

// quickHash continues a hash with what the read gave, and from where.
func (r read) quickHash(before uint64) uint64 {
	hash := (before*31 + r.result.quickHash()) * 31
	if r.binding.def != nil {
		return hash + maphash.Comparable(hashSeed, r.binding.def)
	}
	return hash + uint64(r.binding.fact.at.Start)
}

var hashSeed = maphash.MakeSeed()
