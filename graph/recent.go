package graph

import (
	"hash/maphash"
	"sync/atomic"
)

// The tables here remember the latest answers to one question about formulas, since every host and playbook asks the same.
// A new answer takes the place of an old one, so they need no lock and do not grow.
const recentBits = 16

// recentConditions mixes each key with its answer's, so a slot that two goroutines write at once matches no question.
type recentConditions [1 << recentBits]struct {
	check  atomic.Uint64
	answer atomic.Pointer[Condition]
}

func (r *recentConditions) get(key uint64, compute func() *Condition) *Condition {
	slot := &r[key>>(64-recentBits)]
	if last := slot.answer.Load(); slot.check.Load() == key^last.key() {
		return last
	}
	answer := compute()
	slot.answer.Store(answer)
	slot.check.Store(key ^ answer.key())
	return answer
}

// recent holds the rest of each key, which the slot's place does not tell, a mark that the slot is taken, and the answer.
type recent[V ~int8] [1 << recentBits]atomic.Uint64

func (r *recent[V]) get(key uint64, compute func() V) V {
	const answerBits = 8
	slot, question := &r[key>>(64-recentBits)], key<<recentBits|1<<answerBits
	if last := slot.Load(); last>>answerBits == question>>answerBits {
		return V(last)
	}
	answer := compute()
	slot.Store(question | uint64(uint8(answer)))
	return answer
}

var seed = maphash.MakeSeed()

// mix continues a hash. The order counts.
func mix(hash, next uint64) uint64 {
	hash = (hash*0xbf58476d1ce4e5b9 + next ^ hash>>29 + 1) * 0x9e3779b97f4a7c15
	return hash ^ hash>>32
}

// key is equal only for formulas that are written alike, so an answer does not depend on which was asked about first.
func (c *Condition) key() uint64 {
	if c == nil {
		return 0
	}
	return c.shape
}
