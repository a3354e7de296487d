package parallel

import (
	"maps"
	"sync"
)

// A Memo computes the value of each key once, however many goroutines ask for it. The zero Memo is empty.
type Memo[K comparable, V any] struct {
	lock  sync.RWMutex
	cells map[K]*cell[V]
}

type cell[V any] struct {
	once  sync.Once
	value V
}

// Get returns the key's value. compute may ask for other keys, but not for its own.
func (m *Memo[K, V]) Get(key K, compute func() V) V {
	m.lock.RLock()
	c := m.cells[key]
	m.lock.RUnlock()
	if c == nil {
		c = m.add(key)
	}
	c.once.Do(func() { c.value = compute() })
	return c.value
}

func (m *Memo[K, V]) add(key K) *cell[V] {
	m.lock.Lock()
	defer m.lock.Unlock()
	if m.cells == nil {
		m.cells = map[K]*cell[V]{}
	}
	c := m.cells[key]
	if c == nil {
		c = &cell[V]{}
		m.cells[key] = c
	}
	return c
}

// Peek returns the key's value, or the zero value if it has none. It may not run beside Get.
func (m *Memo[K, V]) Peek(key K) (value V) {
	if c := m.cells[key]; c != nil {
		return c.value
	}
	return value
}

// Take is Peek, and also forgets the key.
func (m *Memo[K, V]) Take(key K) V {
	defer delete(m.cells, key)
	return m.Peek(key)
}

// Delete forgets one key. It may run beside Get.
func (m *Memo[K, V]) Delete(key K) {
	m.lock.Lock()
	defer m.lock.Unlock()
	delete(m.cells, key)
}

// Forget drops the keys that are stale.
func (m *Memo[K, V]) Forget(isStale func(K) bool) {
	maps.DeleteFunc(m.cells, func(key K, _ *cell[V]) bool { return isStale(key) })
}

// Clear drops every key.
func (m *Memo[K, V]) Clear() { m.cells = nil }

// CopyTo gives an empty Memo the values that this one has now.
func (m *Memo[K, V]) CopyTo(other *Memo[K, V]) {
	m.lock.RLock()
	defer m.lock.RUnlock()
	other.cells = maps.Clone(m.cells)
}
