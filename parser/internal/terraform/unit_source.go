package terraform

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/internal/base/lazy"
	"github.com/driftvet/driftvet/internal/base/secret"
	"github.com/driftvet/driftvet/parser/internal/terraform/providers"
	"github.com/driftvet/driftvet/parser/internal/terraform/syntax"
)

// remoteSource matches an address that starts with a protocol or a host.
var remoteSource = lazy.Regexp(`^([^./][^/]*:|[\w-]+(\.[\w-]+)+/)`)

// source returns the folder of the module that a unit runs, or "" if it is unknown. Where the environment chooses between
// a release and one folder, it is the folder. Of a remote module that is not checked out it returns the address, and the
// unit's own folder.
func (c *config) source() (dir, unread string) {
	written := &slot{value: "."}
	for _, layer := range c.layers() {
		if given := layer.body.Block("terraform").Attribute("source"); given != nil {
			written = layer.fill(&slot{name: "source"}, func() value { return layer.env().attribute(given) })
			break
		}
	}
	tree, options := c.loader.tree, optionsOf(written.value)
	var folders, checkouts, remotes []string
	for _, o := range options {
		text, _ := textOf(o.value)
		if folder, ok := c.resolve(o.value); ok && len(syntax.UnitFiles(tree, folder, folder)) > 0 {
			folders = append(folders, tree.Real(folder))
		} else if address := credentials().ReplaceAllString(text, ""); remoteSource().MatchString(text) && graph.Known(address) && !written.secret {
			remotes = append(remotes, address)
			if checkout := c.loader.checkoutOf(text); checkout != "" && len(syntax.ConfigFiles(tree, checkout)) > 0 {
				checkouts = append(checkouts, tree.Real(checkout))
			}
		}
	}
	switch {
	case c.isBroken:
	case len(folders) > 0:
		return theOnly(folders), ""
	case len(checkouts) == len(options):
		return theOnly(checkouts), ""
	case len(remotes) == len(options) && theOnly(remotes) != "":
		return c.out.Entry, remotes[0]
	}
	return "", ""
}

// theOnly returns the text that all are, or "".
func theOnly(texts []string) string {
	if len(texts) == 0 || slices.Min(texts) != slices.Max(texts) {
		return ""
	}
	return texts[0]
}

// addUnreadUnit gives the root of a unit whose remote module is not at hand an owner that holds the unit's inputs.
func (s *scope) addUnreadUnit() {
	if s.unit == nil {
		return
	}
	_, source := s.unit.source()
	if source == "" {
		return
	}
	block := s.unit.sourceBlock()
	s.loader.tree.GapOfEach(graph.RemoteCallGap, source, block.At)
	address := graph.Address{{Type: graph.ModuleCall, Name: callName(source)}}
	owner := &graph.Owner{
		Run: s.out, Type: graph.ModuleCall, Name: address.String(), Unit: address.String(), Address: address,
		At: block.At, Body: block.Body, Via: s.via, When: s.when, FirstRun: s.when, Args: map[string]graph.Arg{},
		ResourceType: providers.TypeOf(graph.ModuleCall), Unmodelled: true,
	}
	for _, name := range s.unit.inputNames() {
		if input := s.unit.input(name); input != nil {
			at := input.at
			if at.File == nil {
				at = block.At
			}
			owner.Args[name] = s.arg(input, at, at, secret.IsKey(name))
		}
	}
	if s.naming != nil {
		s.noteReplayedUnit(owner)
	}
	s.out.Owners, s.out.UnreadSource = append(s.out.Owners, owner), source
}

// sourceBlock returns the block of the unit's own file that gives it its source: the terraform block, or an include.
func (c *config) sourceBlock() *syntax.Block {
	if own := c.body.Block("terraform"); own.Attribute("source") != nil {
		return own
	}
	return c.body.Block("include")
}

var notInName = lazy.Regexp(`[^\w-]`)

// callName names a unit's call after its module, so that two units which run one module have one address.
func callName(source string) string {
	name, folder := packageOf(source)
	if strings.HasPrefix(source, "tfr:") {
		name = path.Dir(name) // less the provider
	}
	return notInName().ReplaceAllString(path.Base(path.Join(name, folder)), "_")
}

// inputNames returns the keys of the unit's inputs, as far as they are known.
func (c *config) inputNames() []string {
	names := map[string]bool{}
	var collect func(layer *config, expr hclsyntax.Expression)
	collect = func(layer *config, expr hclsyntax.Expression) {
		if call, ok := expr.(*hclsyntax.FunctionCallExpr); ok && call.Name == "merge" && !call.ExpandFinal {
			for _, part := range call.Args {
				collect(layer, part)
			}
			return
		}
		fields, _ := fieldsOf(layer.whole(expr).value)
		for name := range fields {
			if graph.Known(name) {
				names[name] = true
			}
		}
	}
	for _, layer := range c.layers() {
		if attribute := layer.body.Attribute("inputs"); attribute != nil {
			collect(layer, attribute.Expr)
		}
	}
	return slices.Sorted(maps.Keys(names))
}
