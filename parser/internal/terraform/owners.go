package terraform

import (
	"slices"
	"strings"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/internal/secret"
	"github.com/driftvet/driftvet/parser/internal/cloud"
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

// describe returns a resource or a data source as the providers' table sees it.
func (in *instance) describe() providers.Instance {
	if in.described.Owner != nil {
		return in.described
	}
	s, block, address := in.env.scope, in.block, graph.Display(in.id())
	owner := &graph.Owner{
		Run: s.out, Type: block.Labels[0], Name: address, Unit: address, Address: in.address(),
		At: block.At, Body: block.Body, Via: s.via,
		Args:      make(map[string]graph.Arg, len(block.Attributes)),
		When:      graph.And(s.when, in.exists),
		Lifecycle: block.Lifecycle,
		Installed: strings.Contains("/"+s.module.Dir, "/.terraform/"),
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
	in.described = providers.Instance{
		Owner: owner,
		Attribute: func(name string) graph.Value {
			return s.fill(&slot{}, func() value { return in.attribute(name) }).export()
		},
		Reference: func(path ...string) graph.Value {
			return s.fill(&slot{}, func() value {
				var v value = in
				for _, step := range path {
					v = s.each(v, func(container value) value { return s.index(container, step) })
				}
				return v
			}).export()
		},
		Provider: in.providerSetting,
		Referent: s.referentOf,
		IsData:   block.Type == "data",
	}
	return in.described
}

func (in *instance) owner() *graph.Owner {
	described := in.describe()
	owner := described.Owner
	owner.Claims = providers.Claims(described)
	owner.Sizes, owner.Store, owner.Churn = providers.Sizes(described), providers.Store(owner), in.churn(owner)
	owner.Handles = in.handles()
	withholdPasswords(owner.Claims)
	in.env.loader.tree.NoteUndecidable(owner)
	// A Secret's manifest is hidden only now, since the claims need its name.
	if arg := owner.Args["manifest"]; arg.Value.IsSet() && cloud.HoldsSecret(arg.Value) {
		arg.Value, arg.Origins = arg.Value.AsSecret(), nil
		owner.Args["manifest"] = arg
		in.env.hide([]*slot{in.argument("manifest")})
	}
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
		arg.Value = export(in.env.opened(argument.value)).AsSecret()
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

// handles returns what references to the instance give. Only the types on which the module ignores something need them.
func (in *instance) handles() []string {
	if !slices.ContainsFunc(in.env.module.Applied, func(other *syntax.Block) bool {
		return other.Lifecycle != nil && len(other.Lifecycle.Ignored) > 0 && other.Labels[0] == in.block.Labels[0]
	}) {
		return nil
	}
	var texts []string
	for _, name := range []string{"id", "arn", "name", "bucket", "dataset_id", "key_id", "url", "self_link"} {
		for _, o := range optionsOf(in.env.fill(&slot{}, func() value { return in.attribute(name) }).value) {
			if text, ok := textOf(o.value); ok {
				texts = append(texts, text)
			}
		}
	}
	return texts
}

// withholdPasswords rewords the claims that would show a password which nobody marked sensitive.
func withholdPasswords(claims []*graph.Claim) {
	for _, claim := range claims {
		for _, origin := range claim.Origins {
			if text, _ := origin.Value.Text(); graph.Known(text) && secret.IsPassword(origin.Name) && secret.Mentions(claim.Says, text) {
				claim.Demand, claim.Says = claim.Demand.AsSecret(), "gets its "+claim.AspectName()
			}
		}
	}
}
