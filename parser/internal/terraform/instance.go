package terraform

import (
	"slices"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/parser/internal/terraform/providers"
	"github.com/driftvet/driftvet/parser/internal/terraform/syntax"
)

// An instance is one resource, data source or module call, with its count.index or each bound.
type instance struct {
	env    env
	block  *syntax.Block
	key    value
	part   graph.AddressPart
	exists *graph.Condition // within its module instance

	arguments map[string]*slot
	described providers.Instance
	// child is the module instance that a call makes, once entered is set. It is nil if the module cannot be read.
	child   *scope
	entered bool
	// In a replay, named keeps what the naming has answered, and shown the address as text.
	named *string
	shown string
}

// metaArguments steer Terraform and never reach the provider.
var metaArguments = []string{"count", "for_each", "provider", "depends_on", "lifecycle", "provisioner", "connection"}

func (in *instance) address() graph.Address { return append(slices.Clip(in.env.via.Address), in.part) }

// id is the address as text that keeps its symbols.
func (in *instance) id() string { return in.env.prefix + in.block.Address() + in.part.Suffix() }

func (in *instance) symbol() unknown { return in.symbolFor("") }

// symbolFor returns the symbol for a part of the object. What a data source or a module that cannot be read will give
// is only observed while running.
func (in *instance) symbolFor(part string) unknown {
	if in.env.naming != nil {
		return in.replayedSymbol(part)
	}
	if in.block.Type == "data" && in.env.loader.options.Trace && in.env.trial == nil {
		in.query()
	}
	variability, address := graph.Observed, in.id()+part
	if in.block.Type == "resource" {
		variability = graph.Input
	}
	return in.env.symbolAt(variability, in.block.Address()+part, address)
}

// attribute returns what a reference to an attribute gives: the configured value where that is a scalar which the
// provider must keep, and otherwise a symbol of this instance.
func (in *instance) attribute(name string) value {
	r := in.env.run
	switch {
	case !graph.Known(name):
		return r.mayFail(in.symbol().part(name))
	case in.block.Type == "module":
		if child := in.enter(); child != nil {
			return child.output(name)
		}
	case in.block.Type == "resource" && providers.EndsInName(in.block.Labels[0], name):
		return r.spread([]value{in.symbolFor("." + name), "/", in.attribute("name")}, r.concatenate)
	case in.block.Attribute(name) != nil && !slices.Contains(metaArguments, name) && in.block.Lifecycle.Ignoring(name) == nil:
		if argument := in.argument(name); argument.done && isSteadyScalar(argument.value) {
			if r.naming != nil {
				r.trace.refers = append(r.trace.refers, reference{referent: referent{in, name}})
			}
			return r.read(argument)
		}
	}
	symbol := in.symbolFor("." + name)
	if name == "outputs" && in.block.Labels[0] == "terraform_remote_state" {
		in.followState(symbol)
	}
	if in.block.Type == "resource" || in.block.Type == "data" {
		r.referents[symbol] = referent{in, name}
	}
	return symbol
}

// A referent is the attribute of a resource or a data source that a symbol stands for.
type referent struct {
	*instance
	name string
}

func isSteadyScalar(v value) bool {
	return !slices.ContainsFunc(optionsOf(v), func(o option) bool {
		text, ok := textOf(o.value)
		return !ok || graph.VariabilityOf(text) == graph.Volatile
	})
}

// argument evaluates an attribute, or all the nested blocks of one type.
func (in *instance) argument(name string) *slot {
	if known := in.arguments[name]; known != nil {
		return known
	}
	if in.arguments == nil {
		in.arguments = make(map[string]*slot, len(in.block.Attributes))
	}
	argument := &slot{name: in.block.Address() + "." + name}
	in.arguments[name] = argument
	return in.env.fill(argument, func() value {
		if attribute := in.block.Attribute(name); attribute != nil {
			argument.at = attribute.ValueAt()
			return in.env.attribute(attribute)
		}
		return in.env.blocks(in.block, name)
	})
}

// blocks returns the nested blocks of one type, written or generated, as a list of objects.
func (e env) blocks(parent *syntax.Block, kind string) value {
	var groups []value
	for _, block := range parent.Blocks {
		switch {
		case block.Generates() != kind:
		case block.Type == kind:
			groups = append(groups, list{e.body(block)})
		default:
			groups = append(groups, e.dynamic(block))
		}
	}
	return e.apply("concat", groups)
}

func (e env) body(block *syntax.Block) value {
	if e.steps++; e.steps > maxSteps {
		return e.overBudgetAt(block.At, stepLimit)
	}
	fields := make(object, len(block.Attributes))
	for _, attribute := range block.Attributes {
		fields[attribute.Name] = e.attribute(attribute)
	}
	for _, nested := range block.Blocks {
		if _, done := fields[nested.Generates()]; !done {
			fields[nested.Generates()] = e.blocks(block, nested.Generates())
		}
	}
	for _, name := range fields.keys() {
		if is[failure](fields[name]) {
			fields[name] = e.opaque(name)
		}
	}
	return fields
}

func (e env) dynamic(block *syntax.Block) value {
	forEach, content := block.Attribute("for_each"), block.Block("content")
	if forEach == nil || content == nil {
		return failure{}
	}
	iterator := block.Attribute("iterator").Constant()
	if iterator == "" {
		iterator = block.Generates()
	}
	generate := func(members ...entry) value {
		const stepsPerBlock = 8
		e.steps += stepsPerBlock * len(members)
		generated := make(list, len(members))
		for i, member := range members {
			generated[i] = e.with(iterator, object{"key": member.key, "value": member.value}).body(content)
		}
		return e.bounded(generated)
	}
	return e.each(e.attribute(forEach), func(collection value) value {
		if members, listed := entriesOf(collection); listed {
			return generate(members...)
		}
		if !isCollection(collection) {
			return failure{}
		}
		key, member := anyMember(collection)
		return e.either(nonEmpty(collection), func() value { return generate(entry{key, member}) }, func() value { return list{} })
	})
}
