package jinja

import "slices"

// SetFilters give the members of a Python set, since ansible-core 2.16.
var SetFilters = []string{"union", "intersect", "difference", "symmetric_difference"}

// A SetProbe is an Env that tries whether the order of a set shows in a result.
type SetProbe interface {
	// Reverses is asked for each set whose order is left to chance.
	Reverses() bool
}

// inEnvOrder lets a SetProbe order the result of a filter. Python seeds the hash of strings anew in each process, but not
// that of numbers. Lists and dicts make no set, and keep their order.
func (s *state) inEnvOrder(filter string, operands []Value, result Value) Value {
	probe, isProbe := s.env.(SetProbe)
	if isProbe && (filter == "to_yaml" || filter == "to_nice_yaml") {
		// YAML is not computed, and shows the same order as this.
		return apply(filters, "|", "to_json", []Value{operands[0], true}, []string{"sort_keys"})
	}
	if !isProbe || !slices.Contains(SetFilters, filter) {
		return result
	}
	for _, operand := range operands {
		if !inEveryCase(operand, func(v Value) bool { items, _ := v.([]Value); return !slices.ContainsFunc(items, isContainer) }) {
			return result
		}
	}
	return Map(result, func(v Value) Value {
		items, _ := v.([]Value)
		if len(items) < 2 || !slices.ContainsFunc(items, isText) || !probe.Reverses() {
			return v
		}
		return reversed(items)
	})
}

func isContainer(v Value) bool { return is[[]Value](v) || is[*Dict](v) }
