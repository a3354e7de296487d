package jinja

import (
	"iter"
	"maps"
	"math"
	"slices"

	"github.com/driftvet/driftvet/graph"
)

// A Dict is a mapping that keeps its keys in order. It must not be changed once it is used as a Value.
type Dict struct {
	keys, values []Value
	// index is built only for a dict too large to scan.
	index map[Value]int
	// open is set when a key holds a symbol, so that any other key may be present.
	open bool
	// isIncomplete marks the result of a task that --check skips.
	isIncomplete bool
}

const maxScannedKeys = 12

// NewDict returns an empty Dict.
func NewDict() *Dict { return &Dict{} }

// NewDictFor returns an empty Dict with room for this many entries.
func NewDictFor(size int) *Dict {
	both := make([]Value, 2*size)
	return &Dict{keys: both[:0:size], values: both[size:size]}
}

// DictOf returns a Dict of keys and values in turn.
func DictOf(pairs ...Value) *Dict {
	d := NewDictFor(len(pairs) / 2)
	for i := 0; i < len(pairs); i += 2 {
		d.Set(pairs[i], pairs[i+1])
	}
	return d
}

// Set adds or replaces an entry. A key that is no scalar is stored as its text.
func (d *Dict) Set(key, value Value) {
	key = asKey(key)
	if i := d.find(key); i >= 0 {
		d.values[i] = value
		return
	}
	if text, isText := key.(string); isText && !graph.Known(text) {
		d.open = true
	}
	d.keys, d.values = append(d.keys, key), append(d.values, value)
	if d.index == nil && len(d.keys) > maxScannedKeys {
		d.index = make(map[Value]int, 2*len(d.keys))
		for i, key := range d.keys {
			d.index[key] = i
		}
	} else if d.index != nil {
		d.index[key] = len(d.keys) - 1
	}
}

// Get returns the value under a key.
func (d *Dict) Get(key Value) (Value, bool) {
	if i := d.find(asKey(key)); i >= 0 {
		return d.values[i], true
	}
	return nil, false
}

// Len returns the number of entries.
func (d *Dict) Len() int { return len(d.keys) }

// All yields the keys and values in order.
func (d *Dict) All() iter.Seq2[Value, Value] {
	return func(yield func(Value, Value) bool) {
		for i, key := range d.keys {
			if !yield(key, d.values[i]) {
				return
			}
		}
	}
}

func asKey(key Value) Value {
	switch key.(type) {
	case nil, bool, int, float64, string:
		return key
	}
	return Text(key)
}

func (d *Dict) find(key Value) int {
	if d.index == nil {
		return slices.Index(d.keys, key)
	}
	if i, ok := d.index[key]; ok {
		return i
	}
	return -1
}

// findNumber finds a key that is the same number in another type, as 1, 1.0 and true are.
func (d *Dict) findNumber(key Value) int {
	if _, isNumber := number(key); !isNumber {
		return -1
	}
	n := plainNumber(key)
	i := d.find(n)
	if whole, ok := n.(int); ok && max(whole, -whole) < maxExactInt {
		i = max(i, d.find(float64(whole)))
	}
	if n == 0 || n == 1 {
		i = max(i, d.find(n == 1))
	}
	return i
}

// plainNumber returns the int that a bool or a whole float equals, and any other value as it is.
func plainNumber(v Value) Value {
	if n, ok := number(v); ok && math.Abs(n) < maxExactInt && n == math.Trunc(n) {
		return int(n)
	}
	return v
}

func (d *Dict) clone() *Dict {
	return &Dict{slices.Clone(d.keys), slices.Clone(d.values), maps.Clone(d.index), d.open, d.isIncomplete}
}

func (d *Dict) with(key, value Value) *Dict {
	changed := d.clone()
	changed.Set(key, value)
	return changed
}

func (d *Dict) pairs() []Value {
	pairs := make([]Value, len(d.keys))
	for i, key := range d.keys {
		pairs[i] = []Value{key, d.values[i]}
	}
	return pairs
}

func (d *Dict) without(dropped Value) *Dict {
	dropped = asKey(dropped)
	return d.where(func(key, _ Value) bool { return key != dropped })
}

func (d *Dict) where(keeps func(key, value Value) bool) *Dict {
	kept := NewDict()
	for key, value := range d.All() {
		if keeps(key, value) {
			kept.Set(key, value)
		}
	}
	return kept
}
