package syntax

import (
	"encoding/json"
	"errors"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	hcljson "github.com/hashicorp/hcl/v2/json"
	"github.com/zclconf/go-cty/cty"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/parser/internal/terraform/providers"
)

// nestedBlocks lists the blocks that JSON can be known to hold without a provider's schema, with the number of their
// labels. Any other nested block reads as an argument, unless isProviderBlock knows it.
var nestedBlocks = map[string]map[string]int{
	"resource":  {"lifecycle": 0, "dynamic": 1, "provisioner": 1, "connection": 0},
	"module":    {"lifecycle": 0},
	"terraform": {"backend": 1, "cloud": 0, "required_providers": 0},
	"backend":   {"workspaces": 0},
	"cloud":     {"workspaces": 0},
	"removed":   {"lifecycle": 0},
	"dynamic":   {"content": 0},
	"content":   {"dynamic": 1},
}

func parseJSON(file *graph.File, convert func(hcl.Expression) (*hclsyntax.Body, hcl.Diagnostics)) (*hclsyntax.Body, hcl.Diagnostics) {
	text := []byte(file.Text)
	// The standard decoder goes first because it has a limit on depth.
	if err, ok := errors.AsType[*json.SyntaxError](json.Unmarshal(text, new(json.RawMessage))); ok {
		at := hcl.Pos{Byte: max(int(err.Offset)-1, 0)}
		if strings.HasSuffix(err.Error(), "exceeded max depth") {
			return nil, fault(hcl.Range{Start: at, End: at}, "the nesting is deeper than the limit of 10000 levels")
		}
		return nil, fault(hcl.Range{Start: at, End: at}, "invalid JSON: "+err.Error())
	}
	root, faults := hcljson.ParseExpression(text, file.Path)
	if faults.HasErrors() {
		return nil, faults
	}
	if _, faults := hcl.ExprMap(root); faults != nil {
		return nil, fault(root.StartRange(), "the file must hold one JSON object")
	}
	return convert(root)
}

// A converter turns JSON into the tree that the native notation would give.
type converter struct {
	faults hcl.Diagnostics
	// resourceType is that of the resource or the provider being converted, if any.
	resourceType string
}

func configFromJSON(root hcl.Expression) (*hclsyntax.Body, hcl.Diagnostics) {
	var c converter
	return c.body(root, "", labelCounts), c.faults
}

func valuesFromJSON(root hcl.Expression) (*hclsyntax.Body, hcl.Diagnostics) {
	var c converter
	return c.body(root, "variable", nil), c.faults
}

func keyOf(pair hcl.KeyValuePair) string {
	key, _ := pair.Key.Value(nil)
	return key.AsString()
}

func (c *converter) body(object hcl.Expression, kind string, blocks map[string]int) *hclsyntax.Body {
	body := &hclsyntax.Body{Attributes: hclsyntax.Attributes{}, SrcRange: object.Range()}
	pairs, _ := hcl.ExprMap(object)
	for _, pair := range pairs {
		name := keyOf(pair)
		if labels, isBlock := blocks[name]; isBlock {
			body.Blocks = append(body.Blocks, c.blocks(name, nil, labels, pair)...)
		} else if kind != "" && isProviderBlock(c.resourceType, pair) {
			body.Blocks = append(body.Blocks, c.blocks(name, nil, 0, pair)...)
		} else if name != "//" && kind != "" {
			body.Attributes[name] = &hclsyntax.Attribute{
				Name:      name,
				Expr:      c.expression(pair.Value, kind != "variable"),
				NameRange: pair.Key.Range(),
				SrcRange:  hcl.RangeBetween(pair.Key.Range(), pair.Value.Range()),
			}
		}
	}
	return body
}

// isProviderBlock reports whether an entry in the body of a resource of this type is one nested block or several.
func isProviderBlock(resourceType string, pair hcl.KeyValuePair) bool {
	if resourceType == "" || !providers.IsBlock(resourceType, keyOf(pair)) {
		return false
	}
	items, faults := hcl.ExprList(pair.Value)
	if faults != nil {
		items = []hcl.Expression{pair.Value}
	}
	return len(items) > 0 && !slices.ContainsFunc(items, func(item hcl.Expression) bool {
		_, faults := hcl.ExprMap(item)
		return faults != nil
	})
}

// blocks descends one object for each label. An array may stand for several objects at any level.
func (c *converter) blocks(kind string, labels []string, wanted int, pair hcl.KeyValuePair) []*hclsyntax.Block {
	var blocks []*hclsyntax.Block
	if items, faults := hcl.ExprList(pair.Value); faults == nil {
		for _, item := range items {
			blocks = append(blocks, c.blocks(kind, labels, wanted, hcl.KeyValuePair{Key: pair.Key, Value: item})...)
		}
		return blocks
	}
	pairs, faults := hcl.ExprMap(pair.Value)
	switch {
	case faults != nil:
		if scalar, _ := pair.Value.Value(nil); !scalar.IsNull() && keyOf(pair) != "//" {
			c.faults = append(c.faults, fault(pair.Value.Range(), "a "+kind+" block must be a JSON object")...)
		}
	case len(labels) == wanted:
		inner, isListed := nestedBlocks[kind]
		if _, isDeclaration := labelCounts[kind]; kind == "resource" || kind == "provider" {
			c.resourceType = labels[0]
		} else if isDeclaration {
			c.resourceType = ""
		} else if !isListed {
			inner = nestedBlocks["content"]
		}
		blocks = append(blocks, &hclsyntax.Block{
			Type: kind, Labels: labels, Body: c.body(pair.Value, kind, inner),
			TypeRange: pair.Key.Range(), OpenBraceRange: pair.Value.StartRange(), CloseBraceRange: pair.Value.Range(),
		})
	default:
		for _, inner := range pairs {
			blocks = append(blocks, c.blocks(kind, append(labels[:len(labels):len(labels)], keyOf(inner)), wanted, inner)...)
		}
	}
	return blocks
}

func (c *converter) expression(node hcl.Expression, templates bool) hclsyntax.Expression {
	if items, faults := hcl.ExprList(node); faults == nil {
		tuple := &hclsyntax.TupleConsExpr{SrcRange: node.Range()}
		for _, item := range items {
			tuple.Exprs = append(tuple.Exprs, c.expression(item, templates))
		}
		return tuple
	}
	if pairs, faults := hcl.ExprMap(node); faults == nil {
		object := &hclsyntax.ObjectConsExpr{SrcRange: node.Range()}
		for _, pair := range pairs {
			object.Items = append(object.Items, hclsyntax.ObjectConsItem{
				KeyExpr: c.expression(pair.Key, templates), ValueExpr: c.expression(pair.Value, templates),
			})
		}
		return object
	}
	scalar, _ := node.Value(nil)
	literal := &hclsyntax.LiteralValueExpr{Val: scalar, SrcRange: node.Range()}
	if scalar.Type() != cty.String {
		return literal
	}
	if !templates || !strings.Contains(scalar.AsString(), "{") {
		return literal
	}
	text, start := []byte(scalar.AsString()), node.Range().Start
	start.Byte++ // the opening quote
	if faults := checkNesting(text, start, hclsyntax.LexTemplate); faults != nil {
		c.faults = append(c.faults, faults...)
		return literal
	}
	template, faults := hclsyntax.ParseTemplate(text, node.Range().Filename, start)
	c.faults = append(c.faults, faults...)
	// Escapes shift the positions inside the template, so the whole string is the only exact range.
	return &hclsyntax.ParenthesesExpr{Expression: template, SrcRange: node.Range()}
}
