package ansible

import (
	"hash/maphash"
	"slices"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/internal/yaml"
	"github.com/driftvet/driftvet/parser/internal/jinja"
)

// A variantKey finds a result that the next loop item, include or host displaced. A node reads the same variables until
// one of them differs, so the key is a hash of the reads up to that one. It only proposes: the reads are checked again.
type variantKey struct {
	node  *yaml.Node
	reads uint64
}

// current returns the node's result in this view: the last one, an earlier one, or else a new one.
func (e *evaluator) current(node *yaml.Node, last *result, compute func(*evaluator, *yaml.Node) jinja.Value) *result {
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
			before = used.sketch(before)
		}
		e.variants[variantKey{node, candidate.reads[i].sketch(before)}] = candidate
		key = variantKey{node, now.sketch(before)}
	}
	r := e.recording(func() jinja.Value { return compute(e, node) })
	if last != nil {
		e.variants[key] = r
	}
	return r
}

// firstStale returns the index of the first read that now gives something else, and what it gives. The index is -1 if
// the result still holds.
func (e *evaluator) firstStale(r *result) (int, read) {
	for i := range r.reads {
		old := &r.reads[i]
		now := read{variable: old.variable, binding: e.bind(old.variable)}
		if now.binding == old.binding && now.binding.def != nil && old.result.isOfNode && e.isChecked(old.result) && !e.host.overridesDefaults {
			continue
		}
		now.result = e.resultOf(now.variable, now.binding)
		if now.binding.def != old.binding.def {
			return i, now
		}
		if now.result == old.result {
			continue
		}
		// Each host and each round of a loop computes results of its own, mostly with the same values.
		if now.binding.def == nil && now.binding.fact.at != old.binding.fact.at || !now.result.isLike(old.result) {
			return i, now
		}
		*old = now
	}
	return -1, read{}
}

// isLike also compares origins, so that a report does not depend on which of two results was computed first.
func (r *result) isLike(other *result) bool {
	return r.sketch() == other.sketch() && jinja.Identical(r.value, other.value) && slices.Equal(r.registered, other.registered) &&
		slices.EqualFunc(r.originList(), other.originList(), func(a, b graph.Origin) bool {
			return a.At == b.At && graph.Compare(a.Value, b.Value) == graph.Same
		})
}

// sketch is equal for results that are alike.
func (r *result) sketch() uint64 {
	if r.valueSketch == 0 {
		hash := jinja.Sketch(r.value)
		for _, origin := range r.originList() {
			hash = hash*31 + uint64(origin.At.Start) + uint64(len(origin.At.File.Text))<<24
		}
		r.valueSketch = hash<<1 | 1
	}
	return r.valueSketch
}

// sketch continues a hash with what the read gave, and from where.
func (r read) sketch(before uint64) uint64 {
	hash := (before*31 + r.result.sketch()) * 31
	if r.binding.def != nil {
		return hash + maphash.Comparable(digestSeed, r.binding.def)
	}
	return hash + uint64(r.binding.fact.at.Start)
}
