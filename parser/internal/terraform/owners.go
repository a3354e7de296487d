package terraform

import (
	"slices"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/internal/base/secret"
	"github.com/driftvet/driftvet/parser/internal/terraform/providers"
	"github.com/driftvet/driftvet/parser/internal/terraform/syntax"
)

// addOwners adds the resource instances and state blocks of a module instance and of those it calls.
func (s *scope) addOwners() {
	for _, block := range slices.Concat(s.module.Applied, s.module.StateBlocks) {
		for _, in := range s.expand(block).instances {
			switch {
			case s.ctx.Err() != nil:
				return
			case block.Type == "resource":
				s.out.Owners = append(s.out.Owners, in.owner())
			case block.Type != graph.ModuleCall:
				in.addStateBlock()
			case in.enter() != nil:
				in.child.addOwners()
			default:
				s.out.Owners = append(s.out.Owners, in.unreadCall())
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
		Args:      in.args(func(name string) bool { return providers.IsSecret(block.Labels[0], name) }),
		When:      graph.And(s.when, in.exists),
		Lifecycle: block.Lifecycle, ResourceType: providers.TypeOf(block.Labels[0]),
		Installed: s.isInstalled(),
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
		Document: func(name string) graph.Value {
			return s.fill(&slot{}, func() value { return s.document(s.read(in.argument(name))) }).export()
		},
		EncodesString: in.encodesString,
		Provider:      in.providerSetting, ProviderArguments: in.providerArguments, Versions: in.providerVersions,
		Referent: func(symbol string) (providers.Instance, string, bool) {
			if found, ok := s.referents[unknown(symbol)]; ok {
				return found.describe(), found.name, true
			}
			return providers.Instance{}, "", false
		},
		IsData: block.Type == "data",
	}
	return in.described
}

func (in *instance) owner() *graph.Owner {
	if in.block.Type == graph.ModuleCall {
		return in.unreadCall()
	}
	described := in.describe()
	owner := described.Owner
	if in.env.naming != nil {
		return in.noteReplayed(owner)
	}
	owner.Claims = providers.Claims(described)
	owner.Sizes, owner.Store, owner.Churn = providers.Sizes(described), providers.Store(described), in.churn(described)
	owner.Handles, owner.Lock = in.handles(), providers.Lock(described)
	if owner.Findable = providers.Findable(described); owner.Findable != nil || len(owner.Claims) > 0 {
		owner.Lookups = providers.Lookups(described)
	}
	owner.FirstRun = owner.When
	for _, claim := range owner.Claims {
		claim.FirstRun = claim.When
		withholdPassword(claim)
		if key := claim.Object().Key; !graph.Known(key) {
			claim.Spelled = graph.Display(graph.MapSymbols(key, in.env.spell))
		}
	}
	in.env.loader.tree.NoteUndecidable(owner)
	// A Secret's manifest is hidden only now, since the claims need its name.
	for name, arg := range owner.Args {
		if providers.HoldsSecret(name, arg.Value) {
			arg.Value, arg.Origins = arg.Value.AsSecret(), nil
			owner.Args[name] = arg
			in.env.hide([]*slot{in.argument(name)})
		}
	}
	return owner
}

// spell returns a symbol as the address that it stands for, if it is one.
func (r *run) spell(symbol string) string {
	if address, ok := r.addresses[unknown(symbol)]; ok {
		return "{{ " + address + " }}"
	}
	return symbol
}

// args evaluates the attributes and nested blocks, less the meta-arguments.
func (in *instance) args(isSecret func(name string) bool) map[string]graph.Arg {
	args := make(map[string]graph.Arg, len(in.block.Attributes))
	for _, attribute := range in.block.Attributes {
		if name := attribute.Name; !slices.Contains(metaArguments, name) {
			args[name] = in.env.arg(in.argument(name), attribute.At(), attribute.ValueAt(), isSecret(name))
		}
	}
	for _, nested := range in.block.Blocks {
		name := nested.Generates()
		if _, isDone := args[name]; isDone || slices.Contains(metaArguments, name) {
			continue
		}
		// A dynamic block that generates nothing is as good as not written.
		if items, ok := in.argument(name).value.(list); !ok || len(items) > 0 {
			args[name] = in.env.arg(in.argument(name), nested.Body, nested.Body, isSecret(name))
		}
	}
	return args
}

func (s *scope) arg(argument *slot, at, valueAt graph.Span, isSecret bool) graph.Arg {
	arg := graph.Arg{Value: argument.export(), At: at, ValueAt: valueAt}
	if isSecret {
		arg.Value = export(s.fileContent(argument.value)).AsSecret()
		s.hide([]*slot{argument})
	}
	for _, from := range argument.origins() {
		origin := graph.Origin{Name: from.name, Value: from.export(), At: from.at}
		if isSecret || from.hidden {
			origin.Value = origin.Value.AsSecret()
		}
		arg.Origins = append(arg.Origins, origin)
	}
	return arg
}

// handles returns what references to the instance give. Only the types on which the module ignores something need them.
func (in *instance) handles() []string {
	if !slices.ContainsFunc(in.env.module.Applied, func(other *syntax.Block) bool {
		return other.Lifecycle != nil && len(other.Lifecycle.Ignored) > 0 && other.Labels[0] == in.block.Labels[0]
	}) {
		return nil
	}
	var texts []string
	for _, name := range providers.HandleAttributes {
		for _, o := range optionsOf(in.env.fill(&slot{}, func() value { return in.attribute(name) }).value) {
			if text, ok := textOf(o.value); ok {
				texts = append(texts, text)
			}
		}
	}
	return texts
}

// withholdPassword rewords a claim that would show a password which nobody marked sensitive.
func withholdPassword(claim *graph.Claim) {
	for _, origin := range claim.Origins {
		if text, _ := origin.Value.Text(); graph.Known(text) && secret.IsPassword(origin.Name) && secret.Mentions(claim.Says, text) {
			claim.Demand, claim.Says = claim.Demand.AsSecret(), "gets its "+claim.AspectName()
		}
	}
}
