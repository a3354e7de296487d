package terraform

import (
	"cmp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/parser/internal/terraform/syntax"
)

// providerName returns the module's name for the provider configuration that a resource uses. It is empty for one of
// OpenTofu's provider instances, which a key chooses.
func (in *instance) providerName() string {
	if chosen := in.block.Attribute("provider"); chosen != nil {
		return chosen.Constant()
	}
	name, _, _ := strings.Cut(in.block.Labels[0], "_")
	return name
}

// provider returns the configuration that a resource uses, which may be nil, with its name and its module instance.
func (in *instance) provider() (*syntax.Block, string, *scope) {
	name, s := in.providerName(), in.env.scope
	for name != "" && s.caller != nil && isProxy(s.module.Declared["provider."+name]) {
		name, s = passedAs(s.caller.block, name), s.parent
	}
	return s.module.Declared["provider."+name], name, s
}

// providerSetting returns an argument of the provider configuration that a resource uses.
func (in *instance) providerSetting(argument string) graph.Value {
	block, name, s := in.provider()
	switch {
	case name == "":
		return export(s.symbol(in.id() + " provider." + argument))
	case block == nil && strings.Contains(name, "."): // an alias that a caller must pass
		return export(s.symbol(name + "." + argument))
	case block == nil || !slices.Contains(block.Names(), argument):
		return graph.Value{}
	}
	return s.expand(block).instances[0].argument(argument).export()
}

func (in *instance) providerArguments() []string {
	block, _, _ := in.provider()
	return block.Names()
}

// providerVersions returns the release in the root's lock file, or else what the modules down to this one require.
func (in *instance) providerVersions() (constraints []string) {
	local, _, _ := strings.Cut(in.providerName(), ".")
	kind := cmp.Or(in.env.module.Required[local].Type, local)
	if locked := in.env.locked()[kind]; locked != "" {
		return []string{locked}
	}
	for s := in.env.scope; s != nil; s = s.parent {
		for _, required := range s.module.Required {
			if required.Type == kind {
				constraints = append(constraints, required.Version)
			}
		}
	}
	block, _, _ := in.provider()
	return append(constraints, block.Attribute("version").Constant())
}

// isProxy reports whether a module leaves a provider configuration to its caller.
func isProxy(provider *syntax.Block) bool {
	return provider == nil || len(provider.Blocks) == 0 &&
		!slices.ContainsFunc(provider.Attributes, func(a *syntax.Attribute) bool { return a.Name != "alias" && a.Name != "version" })
}

// passedAs returns the caller's name for a provider configuration of the module that it calls.
func passedAs(call *syntax.Block, name string) string {
	if attribute := call.Attribute("providers"); attribute != nil {
		if passed, ok := attribute.Expr.(*hclsyntax.ObjectConsExpr); ok {
			for _, item := range passed.Items {
				if syntax.Constant(item.KeyExpr) == name {
					return syntax.Constant(item.ValueExpr)
				}
			}
		}
	}
	return name
}
