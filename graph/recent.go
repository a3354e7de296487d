package graph

import (
	"hash/maphash"
	"sync/atomic"
)

// recent remembers the latest answers to one question about formulas, since every host and playbook asks the same. A new
// answer takes the place of an old one, so it needs no lock and does not grow.
type recent[V any] [1 << 16]atomic.Pointer[answer[V]]

type answer[V any] struct {
	key   uint64
	value V
}

func (r *recent[V]) get(key uint64, compute func() V) V {
	slot := &r[key>>48]
	if last := slot.Load(); last != nil && last.key == key {
		return last.value
	}
	value := compute()
	slot.Store(&answer[V]{key, value})
	return value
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
