package syntax

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"

	"github.com/driftvet/driftvet/graph"
)

// An Attribute is a name with an expression. Overrides mix files within a block, so each knows its own.
type Attribute struct {
	*hclsyntax.Attribute
	File *graph.File
}

// At runs from the name to the end of the value.
func (a *Attribute) At() graph.Span { return Span(a.File, a.SrcRange) }

// ValueAt is the value alone.
func (a *Attribute) ValueAt() graph.Span { return Span(a.File, a.Expr.Range()) }

// Constant returns the text of a literal, a keyword or a dotted name, quoted or not. It is empty for a nil attribute.
func (a *Attribute) Constant() string {
	if a == nil {
		return ""
	}
	return Constant(a.Expr)
}

// Constant returns the text of a literal, a keyword or a dotted name, quoted or not, and "" for anything else.
func Constant(expr hclsyntax.Expression) string {
	if text, ok := literalText(expr); ok {
		return text
	}
	traversal, _ := hcl.AbsTraversalForExpr(expr)
	return strings.Join(Steps(traversal), ".")
}

func literalText(expr hclsyntax.Expression) (string, bool) {
	switch e := expr.(type) {
	case *hclsyntax.ParenthesesExpr:
		return literalText(e.Expression)
	case *hclsyntax.ObjectConsKeyExpr:
		return literalText(e.Wrapped)
	case *hclsyntax.TemplateExpr:
		if len(e.Parts) == 1 {
			return literalText(e.Parts[0])
		}
	case *hclsyntax.LiteralValueExpr:
		if e.Val.Type() == cty.String {
			return e.Val.AsString(), true
		}
	}
	return "", false
}

// Key returns the text of a map's key or of an index, if that needs no reference and no call.
func Key(expr hclsyntax.Expression) (string, bool) {
	key, faults := expr.Value(nil)
	if key, err := convert.Convert(key, cty.String); err == nil && !faults.HasErrors() && key.IsKnown() && !key.IsNull() {
		return key.AsString(), true
	}
	return "", false
}

// Steps returns the names and keys of a traversal.
func Steps(traversal hcl.Traversal) []string {
	var names []string
	for _, step := range traversal {
		switch s := step.(type) {
		case hcl.TraverseRoot:
			names = append(names, s.Name)
		case hcl.TraverseAttr:
			names = append(names, s.Name)
		case hcl.TraverseIndex:
			switch s.Key.Type() {
			case cty.String:
				names = append(names, s.Key.AsString())
			case cty.Number:
				names = append(names, s.Key.AsBigFloat().Text('g', 20))
			}
		}
	}
	return names
}

// A Block is a declaration or a block inside one.
type Block struct {
	Type   string
	Labels []string
	// At is the header, and Body is the whole block.
	At, Body   graph.Span
	Attributes []*Attribute // in the order of the source
	Blocks     []*Block
	// Lifecycle is set for a resource that has such a block.
	Lifecycle *graph.Lifecycle
}

func newBlock(file *graph.File, parsed *hclsyntax.Block) *Block {
	block := &Block{
		Type: parsed.Type, Labels: parsed.Labels,
		At: Span(file, parsed.DefRange()), Body: Span(file, parsed.Range()),
		Attributes: attributesOf(file, parsed.Body),
	}
	for _, nested := range parsed.Body.Blocks {
		block.Blocks = append(block.Blocks, newBlock(file, nested))
	}
	return block
}

func attributesOf(file *graph.File, body *hclsyntax.Body) []*Attribute {
	attributes := make([]*Attribute, 0, len(body.Attributes))
	for parsed := range maps.Values(body.Attributes) {
		attributes = append(attributes, &Attribute{parsed, file})
	}
	slices.SortFunc(attributes, func(a, b *Attribute) int {
		return cmp.Or(a.SrcRange.Start.Byte-b.SrcRange.Start.Byte, strings.Compare(a.Name, b.Name))
	})
	return attributes
}

// Attribute returns the attribute of this name, or nil. The block may be nil.
func (b *Block) Attribute(name string) *Attribute {
	if b != nil {
		for _, attribute := range b.Attributes {
			if attribute.Name == name {
				return attribute
			}
		}
	}
	return nil
}

// Block returns the first nested block of this type, or nil.
func (b *Block) Block(kind string) *Block {
	for _, nested := range b.Blocks {
		if nested.Type == kind {
			return nested
		}
	}
	return nil
}

// Generates returns the type of the blocks that this one stands for: its own, or the label of a dynamic block.
func (b *Block) Generates() string {
	if b.Type == "dynamic" && len(b.Labels) == 1 {
		return b.Labels[0]
	}
	return b.Type
}

// override replaces attributes one by one and nested blocks type by type. Only lifecycle blocks are merged.
func (b *Block) override(with *Block) {
	for _, attribute := range with.Attributes {
		old := b.Attribute(attribute.Name)
		switch {
		case old == nil:
			b.Attributes = append(b.Attributes, attribute)
		case b.Type != "lifecycle" || replacesLifecycleArgument(old, attribute):
			*old = *attribute
		}
	}
	b.Blocks = slices.DeleteFunc(b.Blocks, func(old *Block) bool {
		return old.Type != "lifecycle" && (with.Attribute(old.Generates()) != nil ||
			slices.ContainsFunc(with.Blocks, func(nested *Block) bool { return nested.Generates() == old.Generates() }))
	})
	for _, nested := range with.Blocks {
		if old := b.Block("lifecycle"); old != nil && nested.Type == "lifecycle" {
			old.override(nested)
		} else {
			b.Blocks = append(b.Blocks, nested)
		}
	}
}

// Names returns those of the attributes and of the nested blocks. The block may be nil.
func (b *Block) Names() (names []string) {
	if b == nil {
		return nil
	}
	for _, attribute := range b.Attributes {
		names = append(names, attribute.Name)
	}
	for _, nested := range b.Blocks {
		names = append(names, nested.Generates())
	}
	return names
}
