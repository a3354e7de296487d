package jinja

import (
	"hash/maphash"
	"slices"
)

// maxCompared bounds a comparison that is only meant to save work.
const maxCompared = 2000

// Identical reports whether no template can tell two values apart. It may miss that, as for very large ones. Unlike
// same, which merges the cases of one host, it does not trust equal symbols, so it holds across hosts.
func Identical(a, b Value) bool {
	left := maxCompared
	return identical(a, b, &left)
}

func identical(a, b Value, left *int) bool {
	if *left--; *left < 0 {
		return false
	}
	switch a := a.(type) {
	case []Value:
		b, ok := b.([]Value)
		return ok && identicalItems(a, b, left)
	case *Dict:
		b, ok := b.(*Dict)
		return ok && (a == b || a.open == b.open && identicalItems(a.keys, b.keys, left) && identicalItems(a.values, b.values, left))
	case *Unknown:
		b, ok := b.(*Unknown)
		return ok && (a == b || a.Symbol == b.Symbol && identicalUnknowns(a, b, left))
	case *Choice:
		b, ok := b.(*Choice)
		return ok && (a == b || slices.EqualFunc(a.Cases, b.Cases, func(x, y Case) bool {
			return x.When.ID() == y.When.ID() && identical(x.Value, y.Value, left)
		}))
	}
	return a == b
}

func identicalItems(a, b []Value, left *int) bool {
	return len(a) == len(b) &&
		(len(a) == 0 || &a[0] == &b[0] || slices.EqualFunc(a, b, func(x, y Value) bool { return identical(x, y, left) }))
}

// identicalUnknowns is false where there are functions: those of one symbol answer differently for each host.
func identicalUnknowns(a, b *Unknown, left *int) bool {
	for _, u := range [...]*Unknown{a, b} {
		if u.Field != nil || u.Contains != nil || u.Equals != nil {
			return false
		}
	}
	return a.MaybeUndefined == b.MaybeUndefined && a.subject == b.subject && a.undefined == b.undefined &&
		a.exhausted == b.exhausted && a.nonEmpty == b.nonEmpty && a.macro == b.macro &&
		slices.Equal(a.Domain, b.Domain) && identical(a.lengthOf, b.lengthOf, left) &&
		(a.Fields == b.Fields || a.Fields != nil && b.Fields != nil && identical(a.Fields, b.Fields, left))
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
