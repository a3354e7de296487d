package jinja

import (
	"encoding/binary"
	"math"
	"strconv"

	"github.com/driftvet/driftvet/graph"
)

// A valueHash is the hash of some values and the greatest variability in them.
type valueHash struct {
	hash        uint64
	variability graph.Variability
	visits      int
}

func hashOf(v Value) *valueHash {
	d := &valueHash{hash: 14695981039346656037}
	d.add(v)
	return d
}

func isKnown(v Value) bool {
	switch v := v.(type) {
	case nil, bool, int, float64:
		return true
	case string:
		return graph.Known(v)
	case []Value, *Dict:
		return hashOf(v).variability == graph.Constant
	}
	return false
}

func (d *valueHash) identity() string { return strconv.FormatUint(d.hash, 32) }

func (d *valueHash) unknown(variability graph.Variability, name string) *Unknown {
	return &Unknown{Symbol: graph.Symbol(variability, name, d.identity()), cost: d.visits, exhausted: d.visits > maxVisits}
}

func (d *valueHash) derived() graph.Variability {
	if d.variability == graph.Constant {
		return graph.Uncomputed
	}
	return d.variability
}

func (d *valueHash) beyondEvaluator() graph.Variability {
	return min(max(d.variability, graph.Uncomputed), graph.Observed)
}

func (d *valueHash) mix(kind byte, n uint64) {
	d.hash = (d.hash ^ uint64(kind)) * 1099511628211
	d.hash = (d.hash ^ n) * 0x9e3779b97f4a7c15
	d.hash ^= d.hash >> 32
}

func (d *valueHash) addText(text string) {
	rest := text
	for ; len(rest) >= 8; rest = rest[8:] {
		d.mix('w', binary.LittleEndian.Uint64([]byte(rest[:8])))
	}
	for i := range len(rest) {
		d.hash = (d.hash ^ uint64(rest[i])) * 1099511628211
	}
	d.mix('s', uint64(len(text)))
	d.visits += len(text) / 64
	d.variability = max(d.variability, graph.VariabilityOf(text))
}

func (d *valueHash) add(v Value) {
	if d.visits++; d.visits > maxVisits {
		d.variability = max(d.variability, graph.Observed)
		return
	}
	switch v := v.(type) {
	case nil:
		d.mix('n', 0)
	case Omit:
		d.mix('o', 0)
	case bool:
		d.mix('b', uint64(oneIf(v)))
	case int:
		d.mix('i', uint64(v))
	case float64:
		d.mix('f', math.Float64bits(v))
	case string:
		d.addText(v)
	case []Value:
		d.addAll('l', v)
	case *Dict:
		d.addAll('k', v.keys)
		d.addAll('v', v.values)
	case *Choice:
		d.addCases(v.Cases)
	case *Unknown, Undefined, *Deferred:
		d.addText(asUnknown(v).Symbol)
	}
}

func (d *valueHash) addAll(kind byte, values []Value) {
	d.mix(kind, uint64(len(values)))
	for i := 0; i < len(values) && d.visits <= maxVisits; i++ {
		d.add(values[i])
	}
}

// addCases counts a choice as Volatile only if every case is.
func (d *valueHash) addCases(cases []Case) {
	before, least, greatest := d.variability, graph.Volatile, graph.Input
	for _, c := range cases {
		d.variability = graph.Constant
		d.mix('c', c.When.ID())
		d.add(c.Value)
		if u, isUndefined := c.Value.(Undefined); isUndefined && u.isSetElsewhere {
			d.variability = graph.Uncomputed // where it is read, it is set
		}
		least, greatest = min(least, d.variability), max(greatest, d.variability)
		if greatest < graph.Observed && graph.Meet(c.When, graph.Always) == graph.MayOverlap {
			greatest = max(graph.Uncomputed, c.When.Variability())
		}
	}
	d.variability = max(before, least, min(greatest, graph.Observed))
}

func oneIf(b bool) int {
	if b {
		return 1
	}
	return 0
}
