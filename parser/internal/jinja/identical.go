package jinja

import (
	"hash/maphash"
	"slices"
)

// maxCompared bounds a comparison that is only meant to save work.
const maxCompared = 2000

// Identical reports whether no template can tell two values apart. It may miss that, as for very large ones. Unlike
// same, which merges the cases of one host, it does not trust equal symbols, so it holds across hosts.
func Identical(a, b Value) bool { return (&matcher{left: maxCompared, acrossHosts: true}).values(a, b) }

// same reports whether two values are plainly the same, types included.
func same(a, b Value) bool { return (&matcher{left: maxVisits}).values(a, b) }

// A matcher compares values part by part, and takes them to differ once it has no visits left.
type matcher struct {
	left        int
	acrossHosts bool
}

func (m *matcher) values(a, b Value) bool {
	if m.left--; m.left < 0 {
		return false
	}
	switch a := a.(type) {
	case []Value:
		b, ok := b.([]Value)
		return ok && m.items(a, b)
	case *Dict:
		b, ok := b.(*Dict)
		return ok && (a == b || a.open == b.open && m.items(a.keys, b.keys) && m.items(a.values, b.values))
	case *Unknown:
		b, ok := b.(*Unknown)
		return ok && (a == b || a.Symbol == b.Symbol && a.macro == b.macro && a.MaybeUndefined == b.MaybeUndefined &&
			(!m.acrossHosts || m.details(a, b)))
	case *Choice:
		b, ok := b.(*Choice)
		return ok && (a == b || slices.EqualFunc(a.Cases, b.Cases, func(x, y Case) bool {
			return x.When.ID() == y.When.ID() && m.values(x.Value, y.Value)
		}))
	}
	return a == b
}

func (m *matcher) items(a, b []Value) bool {
	return len(a) == len(b) && (len(a) == 0 || &a[0] == &b[0] || slices.EqualFunc(a, b, m.values))
}

// details is false where there are functions: those of one symbol answer differently for each host.
func (m *matcher) details(a, b *Unknown) bool {
	for _, u := range [...]*Unknown{a, b} {
		if u.Field != nil || u.Contains != nil {
			return false
		}
	}
	return a.subject == b.subject && a.undefined == b.undefined && a.exhausted == b.exhausted && a.nonEmpty == b.nonEmpty &&
		slices.Equal(a.Domain, b.Domain) && m.values(a.lengthOf, b.lengthOf) &&
		(a.Fields == b.Fields || a.Fields != nil && b.Fields != nil && m.values(a.Fields, b.Fields))
}

// maxHashedParts is enough parts to tell the items of a loop apart.
const maxHashedParts = 48

var quickHashSeed = maphash.MakeSeed()

// QuickHash returns a hash of the first parts of a value. It is equal for Identical values within one process.
func QuickHash(v Value) uint64 {
	s := quickHasher{left: maxHashedParts}
	s.add(v)
	return s.hash
}

type quickHasher struct {
	valueHash
	left int
}

func (s *quickHasher) add(v Value) {
	s.left--
	switch v := v.(type) {
	case string:
		s.mix('s', maphash.String(quickHashSeed, v))
	case []Value:
		s.addItems(v)
	case *Dict:
		s.addItems(v.values)
	case *Unknown:
		s.mix('u', maphash.String(quickHashSeed, v.Symbol))
	case *Choice:
		for _, c := range v.Cases {
			s.mix('c', c.When.ID())
			s.add(c.Value)
		}
	case bool, int:
		s.valueHash.add(v)
	}
}

func (s *quickHasher) addItems(items []Value) {
	s.mix('l', uint64(len(items)))
	for i := 0; i < len(items) && s.left > 0; i++ {
		s.add(items[i])
	}
}
