package jinja

import "hash/maphash"

// maxSketched is enough parts to tell the items of a loop apart.
const maxSketched = 48

var sketchSeed = maphash.MakeSeed()

// Sketch returns a quick hash of the first parts of a value. It is equal for Identical values within one process.
func Sketch(v Value) uint64 {
	s := sketch{left: maxSketched}
	s.add(v)
	return s.hash
}

type sketch struct {
	digest
	left int
}

func (s *sketch) add(v Value) {
	s.left--
	switch v := v.(type) {
	case string:
		s.mix('s', maphash.String(sketchSeed, v))
	case []Value:
		s.addItems(v)
	case *Dict:
		s.addItems(v.values)
	case *Unknown:
		s.mix('u', maphash.String(sketchSeed, v.Symbol))
	case *Choice:
		for _, c := range v.Cases {
			s.mix('c', c.When.ID())
			s.add(c.Value)
		}
	case bool, int:
		s.digest.add(v)
	}
}

func (s *sketch) addItems(items []Value) {
	s.mix('l', uint64(len(items)))
	for i := 0; i < len(items) && s.left > 0; i++ {
		s.add(items[i])
	}
}
