package jinja

import "hash/maphash"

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
	digest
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
		s.digest.add(v)
	}
}

func (s *quickHasher) addItems(items []Value) {
	s.mix('l', uint64(len(items)))
	for i := 0; i < len(items) && s.left > 0; i++ {
		s.add(items[i])
	}
}
