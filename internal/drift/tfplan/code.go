package tfplan

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/hashicorp/hcl/v2/hclwrite"
	tfjson "github.com/hashicorp/terraform-json"
	ctyjson "github.com/zclconf/go-cty/cty/json"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/internal/drift"
)

// code is the syntax of the graph's files. The graph keeps no position for a single key, which only drift needs.
type code struct {
	*graph.Graph
	bodies map[string]*hclsyntax.Body
	// folders holds the sorted paths of each folder's files.
	folders map[string][]string
	// varFiles holds the variable files that each run is given, beyond those that Terraform loads unasked.
	varFiles map[*graph.Run][]string
	// planned is the run that the plan is of, and variables are the values that it got.
	planned   *graph.Run
	variables map[string]*tfjson.PlanVariable
	// following holds the definitions being followed, which ends a cycle.
	following map[*hclsyntax.Attribute]bool
}

// newCode also returns the runs that a plan may be of, each with its graph.
func newCode(g *graph.Graph, options drift.Options) (*code, map[*graph.Run]*graph.Graph) {
	c := &code{
		Graph: &graph.Graph{Files: map[string]*graph.File{}}, bodies: map[string]*hclsyntax.Body{}, folders: map[string][]string{},
		varFiles: map[*graph.Run][]string{}, following: map[*hclsyntax.Attribute]bool{},
	}
	candidates := c.survey(g, options)
	for _, name := range slices.Sorted(maps.Keys(c.Files)) {
		c.folders[path.Dir(name)] = append(c.folders[path.Dir(name)], name)
	}
	return c, candidates
}

// IsConfig reports whether a file is part of a module.
func IsConfig(name string) bool {
	return slices.Contains([]string{".tf", ".tofu"}, path.Ext(strings.TrimSuffix(name, ".json")))
}

// body is empty for a module's file in JSON, and for a broken file.
func (c *code) body(name string) *hclsyntax.Body {
	if c.bodies[name] == nil {
		c.bodies[name] = &hclsyntax.Body{}
		switch file := c.Files[name]; {
		case file == nil:
		case strings.HasSuffix(name, ".tfvars.json"):
			c.bodies[name].Attributes = jsonValues(file)
		case slices.Contains([]string{".tf", ".tofu", ".tfvars"}, path.Ext(name)):
			if parsed, problems := hclsyntax.ParseConfig([]byte(file.Text), name, hcl.InitialPos); !problems.HasErrors() {
				c.bodies[name], _ = parsed.Body.(*hclsyntax.Body)
			}
		}
	}
	return c.bodies[name]
}

func (c *code) span(at hcl.Range) graph.Span {
	return graph.Span{File: c.Files[at.Filename], Start: at.Start.Byte, End: at.End.Byte}
}

// blocks returns a module's blocks of one type whose labels start as given, those of override files last.
func (c *code) blocks(dir, kind string, labels ...string) []*hclsyntax.Block {
	var plain, overrides []*hclsyntax.Block
	for _, name := range c.folders[dir] {
		for _, block := range c.body(name).Blocks {
			switch {
			case block.Type != kind || len(block.Labels) < len(labels) || !slices.Equal(block.Labels[:len(labels)], labels):
			case strings.HasSuffix("_"+strings.TrimSuffix(path.Base(name), path.Ext(name)), "_override"):
				overrides = append(overrides, block)
			default:
				plain = append(plain, block)
			}
		}
	}
	return append(plain, overrides...)
}

func (c *code) blockAt(at graph.Span) *hclsyntax.Block {
	for _, block := range c.body(at.File.Path).Blocks {
		if block.Range().ContainsOffset(at.Start) {
			return block
		}
	}
	return nil
}

func lastAttribute(blocks []*hclsyntax.Block, name string) (found *hclsyntax.Attribute) {
	for _, block := range blocks {
		found = cmp.Or(block.Body.Attributes[name], found)
	}
	return found
}

// literal returns the value of an expression that has no reference and no call.
func literal(expr hclsyntax.Expression) (value any, ok bool) {
	evaluated, problems := expr.Value(nil)
	if problems.HasErrors() || !evaluated.IsWhollyKnown() {
		return nil, false
	}
	if evaluated.IsNull() {
		return nil, true
	}
	text, err := ctyjson.SimpleJSONValue{Value: evaluated}.MarshalJSON()
	decoder := json.NewDecoder(strings.NewReader(string(text)))
	decoder.UseNumber()
	ok = err == nil && decoder.Decode(&value) == nil
	return value, ok
}

// literalText spells a value of the plan in HCL.
func literalText(value any) string {
	var converted ctyjson.SimpleJSONValue
	if text, err := json.Marshal(value); err != nil || converted.UnmarshalJSON(text) != nil {
		return "null"
	}
	return string(hclwrite.TokensForValue(converted.Value).Bytes())
}

// evaluated returns what the graph knows of the value at a route, in the plan's terms.
func evaluated(owner *graph.Owner, r route) (any, bool) {
	arg, isSet := owner.Args[fmt.Sprint(r[0])]
	if !isSet {
		return nil, true
	}
	value, isKnown := plain(arg.Value)
	return r[1:].in(value), isKnown
}

func plain(value graph.Value) (_ any, isKnown bool) {
	if text, ok := value.Text(); ok {
		return text, graph.Known(text)
	}
	isKnown = true
	convert := func(inner graph.Value) any {
		converted, ok := plain(inner)
		isKnown = isKnown && ok
		return converted
	}
	if items, ok := value.Items(); ok {
		list := make([]any, len(items))
		for i, item := range items {
			list[i] = convert(item)
		}
		return list, isKnown
	}
	if fields, ok := value.Fields(); ok {
		object := map[string]any{}
		for name, field := range fields {
			object[name] = convert(field)
		}
		return object, isKnown
	}
	return nil, !value.IsSet()
}
