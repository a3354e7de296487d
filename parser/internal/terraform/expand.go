package terraform

import (
	"slices"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/parser/internal/terraform/syntax"
)

// An expansion is the instances that count or for_each make of a resource, a data source or a module call.
type expansion struct {
	instances []*instance
	// value is what a reference to the block gives.
	value value
	// from is the count or the for_each, if there is one.
	from *slot
}

// An expander gathers the instances of one block. Where count or for_each is a choice, its options share instances.
type expander struct {
	*scope
	block *syntax.Block
	from  *slot
	// members holds, for each instance, the conditions under which it exists and its each.value there.
	members map[*instance][]option
	byKey   map[graph.AddressPart]*instance
	order   []*instance
}

func (s *scope) expand(block *syntax.Block) *expansion {
	if known := s.expansions[block]; known != nil {
		return known
	}
	result := &expansion{value: failure{}} // what a cycle sees
	s.expansions[block] = result
	x := &expander{scope: s, block: block, members: map[*instance][]option{}, byKey: map[graph.AddressPart]*instance{}}
	switch count, forEach, enabled := block.Attribute("count"), block.Attribute("for_each"), block.Block("lifecycle").Attribute("enabled"); {
	case count != nil:
		result.value = x.over(count, x.counted)
		x.bind("count", func(in *instance) object { return object{"index": in.key} })
	case forEach != nil:
		result.value = x.over(forEach, x.keyed)
		x.bind("each", func(in *instance) object { return object{"key": in.key, "value": x.memberOf(in)} })
	case enabled != nil:
		result.value = x.over(enabled, x.enabled)
	default:
		result.value = x.add(nil, nil, graph.Always)
	}
	result.instances, result.from = x.order, x.from
	return result
}

func (x *expander) over(attribute *syntax.Attribute, expand func(value, *graph.Condition) value) value {
	x.from = x.fill(&slot{name: attribute.Name}, func() value { return env{scope: x.scope}.attribute(attribute) })
	if x.naming != nil {
		x.from.at = attribute.ValueAt()
	}
	var results []option
	for _, o := range withOneUnknown(optionsOf(x.from.value)) {
		results = append(results, option{o.when, expand(o.value, o.when)})
	}
	if len(x.order) == 0 {
		x.add(nil, x.opaque("each.value"), graph.Never)
		x.order[0].key = x.opaque("key")
	}
	return x.choose(results)
}

// withOneUnknown merges the options that are wholly unknown, since each would make a symbolic instance of its own.
func withOneUnknown(options []option) []option {
	var known, unknowns choice
	when := graph.Never
	for _, o := range options {
		if is[unknown](o.value) {
			unknowns, when = append(unknowns, o), graph.Or(when, o.when)
		} else {
			known = append(known, o)
		}
	}
	if len(unknowns) < 2 {
		return options
	}
	return append(known, option{when, derive("one of many", unknowns)})
}

func (x *expander) bind(name string, fields func(*instance) object) {
	for _, in := range x.order {
		in.env.bound = &binding{name: name, value: fields(in), from: x.from}
	}
}

func (x *expander) memberOf(in *instance) value {
	members := x.members[in]
	if len(members) == 1 {
		return members[0].value
	}
	return x.choose(members)
}

// add returns what a reference to the instance with this key gives.
func (x *expander) add(key, member value, when *graph.Condition) value {
	part := withKey(x.block.Part(), key)
	in := x.byKey[part]
	if in == nil {
		in = &instance{env: env{scope: x.scope}, block: x.block, key: key, part: part, exists: graph.Never}
		x.byKey[part], x.order = in, append(x.order, in)
		x.expanded++
	}
	in.exists = graph.Or(in.exists, when)
	x.members[in] = append(x.members[in], option{when, member})
	return in
}

func (x *expander) fits(count float64) bool {
	return count <= 1 || count <= maxInstances && x.expanded < maxExpanded
}

func (x *expander) tooMany() unknown {
	if x.expanded >= maxExpanded {
		return x.overBudgetAt(x.block.At, expansionLimit)
	}
	return x.overBudgetAt(x.block.At, instanceLimit)
}

func (x *expander) counted(count value, when *graph.Condition) value {
	number, known := numberOf(count)
	if known && x.fits(number) {
		instances := list{}
		for i := range int(max(number, 0)) {
			instances = append(instances, x.add(float64(i), nil, when))
		}
		return instances
	}
	if known {
		x.tooMany()
	}
	index := derive("count.index", count)
	return x.family(index, nil, graph.And(when, less(0.0, count)))
}

func (x *expander) keyed(collection value, when *graph.Condition) value {
	members, listed := entriesOf(collection)
	if listed && x.fits(float64(len(members))) {
		instances := object{}
		for _, member := range members {
			key, ok := keyOf(member.key)
			if !ok {
				key = string(derive("each.key", member.key))
			}
			instances[key] = x.add(key, member.value, when)
		}
		return instances
	}
	if collection == nil {
		return failure{}
	}
	if listed {
		collection = x.tooMany()
	}
	key, member := anyMember(collection)
	return x.family(key, member, graph.And(when, nonEmpty(collection)))
}

func (x *expander) family(key, member value, when *graph.Condition) value {
	all := family{all: x.symbol(x.prefix + x.block.Address()), key: key, member: x.add(key, member, when)}
	if x.naming != nil {
		all.all = unknown(graph.Symbol(graph.Input, "instances", x.naming(x.out.Entry, append(slices.Clip(x.via.Address), withKey(x.block.Part(), key)))))
	}
	return all
}

// enabled is OpenTofu's switch for a block with one instance. A reference to a disabled block is null.
func (x *expander) enabled(on value, when *graph.Condition) value {
	truth := x.truth(on)
	return x.either(truth, func() value { return x.add(nil, nil, graph.And(when, truth)) }, func() value { return nil })
}
