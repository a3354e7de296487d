package terraform

import (
	"context"
	"path"
	"strings"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/internal/base/lazy"
	"github.com/driftvet/driftvet/internal/base/secret"
	"github.com/driftvet/driftvet/parser/internal/terraform/providers"
	"github.com/driftvet/driftvet/parser/internal/terraform/syntax"
)

// sourceOf is Block.Source, also for an address made from locals and variables. It is empty if unknown or sensitive.
func (s *scope) sourceOf(call *syntax.Block) (address string, isLocal bool) {
	attribute := call.Attribute("source")
	if address, isLocal = call.Source(); address != "" || attribute == nil {
		return address, isLocal
	}
	computed := s.fill(&slot{name: "source"}, func() value { return env{scope: s}.attribute(attribute) })
	if text, ok := knownText(computed.value); ok && !computed.secret {
		return syntax.SourceOf(text)
	}
	return "", false
}

// withDefaults returns a module by itself, to tell what it calls before the roots are known.
func (l *Loader) withDefaults(ctx context.Context, module *syntax.Module) *scope {
	r := l.newRun(ctx, &graph.Run{Tool: graph.Terraform, Entry: module.Dir})
	r.dependencies, r.modules = map[string]bool{}, map[string]func() *syntax.Module{}
	r.inputs = readInputs(l.tree, nil, append(defaultVarFiles(l.tree, module.Dir), l.options.VarFiles...)...)
	return r.newScope(module, graph.Always, &graph.Step{Kind: graph.RootStep, Name: module.Dir})
}

// transport matches what tells how to fetch a module, and which revision.
var transport = lazy.Regexp(`^(\w+::)?([\w+]+://)?([^/]*@)?|\?.*`)

// packageOf splits an address into the repository or registry module, in one spelling, and the folder within it.
func packageOf(address string) (name, folder string) {
	name, folder, _ = strings.Cut(transport().ReplaceAllString(address, ""), "//")
	name = strings.TrimSuffix(strings.Trim(name, "/"), ".git") // tfr:/// leaves a slash in front
	return strings.TrimPrefix(strings.ToLower(strings.Replace(name, ":", "/", 1)), "registry.terraform.io/"), folder
}

// checkoutOf returns the folder that Options.ModuleSources gives for a remote address, or "".
func (l *Loader) checkoutOf(address string) (dir string) {
	if len(l.options.ModuleSources) == 0 {
		return ""
	}
	name, folder := packageOf(address)
	longest := -1
	for given, checkout := range l.options.ModuleSources {
		givenName, givenFolder := packageOf(given)
		rest, isBelow := strings.CutPrefix(path.Join("/", folder)+"/", strings.TrimSuffix(path.Join("/", givenFolder), "/")+"/")
		if found := path.Join(checkout, rest); givenName == name && isBelow && (len(givenFolder) > longest || len(givenFolder) == longest && found < dir) {
			dir, longest = found, len(givenFolder)
		}
	}
	return dir
}

// unreadCall returns the owner for a call whose module cannot be read. What it manages is unknown, so it claims nothing.
func (in *instance) unreadCall() *graph.Owner {
	s, address := in.env.scope, graph.Display(in.id())
	when := graph.And(s.when, in.exists)
	owner := &graph.Owner{
		Run: s.out, Type: graph.ModuleCall, Name: address, Unit: address, Address: in.address(),
		At: in.block.At, Body: in.block.Body, Via: s.via, When: when, FirstRun: when, Args: map[string]graph.Arg{},
		ResourceType: providers.TypeOf(graph.ModuleCall), Installed: s.isInstalled(), Unmodelled: true,
	}
	for _, attribute := range in.block.Attributes {
		switch name := attribute.Name; name {
		case "source", "version", "providers", "count", "for_each", "depends_on":
		default:
			owner.Args[name] = s.arg(in.argument(name), attribute.At(), attribute.ValueAt(), secret.IsKey(name))
		}
	}
	if s.naming != nil {
		return in.noteReplayed(owner)
	}
	return owner
}
