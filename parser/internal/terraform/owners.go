package terraform

import (
	"slices"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/parser/internal/terraform/providers"
	"github.com/driftvet/driftvet/parser/internal/terraform/syntax"
)

// addOwners adds the resource instances of a module instance and of those it calls.
func (s *scope) addOwners() {
	for _, block := range s.module.Applied {
		for _, in := range s.expand(block).instances {
			switch {
			case s.ctx.Err() != nil:
				return
			case block.Type == "resource":
				s.out.Owners = append(s.out.Owners, in.owner())
			case in.enter() != nil:
				in.child.addOwners()
			}
		}
	}
}

func (in *instance) owner() *graph.Owner {
	s, block, address := in.env.scope, in.block, graph.Display(in.address())
	owner := &graph.Owner{
		Run: s.out, Type: block.Labels[0], Name: address, Unit: address,
		At: block.At, Body: block.Body, Via: s.via,
		Args:      make(map[string]graph.Arg, len(block.Attributes)),
		When:      graph.And(s.when, in.exists),
		Lifecycle: block.Lifecycle,
	}
	for _, attribute := range block.Attributes {
		in.addArg(owner, attribute.Name, attribute.At(), attribute.ValueAt())
	}
	for i, nested := range block.Blocks {
		kind := nested.Generates()
		if slices.IndexFunc(block.Blocks, func(b *syntax.Block) bool { return b.Generates() == kind }) == i {
			in.addArg(owner, kind, nested.Body, nested.Body)
		}
	}
	owner.Claims = providers.Claims(providers.Instance{
		Owner: owner,
		Attribute: func(name string) graph.Value {
			return s.fill(&slot{}, func() value { return in.attribute(name) }).export()
		},
		Provider: in.providerSetting,
	})
	return owner
}

func (in *instance) addArg(owner *graph.Owner, name string, at, valueAt graph.Span) {
	if slices.Contains(metaArguments, name) {
		return
	}
	argument := in.argument(name)
	if items, ok := argument.value.(list); ok && len(items) == 0 && in.block.Attribute(name) == nil {
		return // a dynamic block that generates nothing is as good as not written
	}
	arg := graph.Arg{Value: argument.export(), At: at, ValueAt: valueAt}
	isSecret := providers.IsSecret(owner.Type, name)
	if isSecret {
		arg.Value = arg.Value.AsSecret()
		in.env.hide([]*slot{argument})
	}
	for _, from := range argument.origins() {
		origin := graph.Origin{Name: from.name, Value: from.export(), At: from.at}
		if isSecret || from.hidden {
			origin.Value = origin.Value.AsSecret()
		}
		arg.Origins = append(arg.Origins, origin)
	}
	owner.Args[name] = arg
}
