package syntax

import (
	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/driftvet/driftvet/graph"
)

// replacesLifecycleArgument follows Terraform 1.15 and OpenTofu 1.11: an empty list keeps the base's, and all survives.
func replacesLifecycleArgument(base, override *Attribute) bool {
	return !isEmptyList(override) && (base.Name != "ignore_changes" || base.Constant() != "all")
}

func isEmptyList(attribute *Attribute) bool {
	tuple, ok := attribute.Expr.(*hclsyntax.TupleConsExpr)
	return ok && len(tuple.Exprs) == 0
}

// IsTrue reports whether the attribute is there and is the literal true.
func (a *Attribute) IsTrue() bool {
	if a == nil {
		return false
	}
	literal, ok := a.Expr.(*hclsyntax.LiteralValueExpr)
	return ok && literal.Val.RawEquals(cty.True) || a.Constant() == "true"
}

func lifecycleOf(tree Files, resource *Block) *graph.Lifecycle {
	block := resource.Block("lifecycle")
	if block == nil {
		return nil
	}
	trigger := block.Attribute("replace_triggered_by")
	lifecycle := &graph.Lifecycle{
		ReplaceTrigger: trigger != nil && !isEmptyList(trigger),
		PreventDestroy: block.Attribute("prevent_destroy").IsTrue(),
	}
	if attribute := block.Attribute("ignore_changes"); attribute != nil {
		lifecycle.Ignored = ignoredBy(tree, attribute)
	}
	return lifecycle
}

func ignoredBy(tree Files, attribute *Attribute) []graph.Ignored {
	if attribute.Constant() == "all" {
		return []graph.Ignored{{At: attribute.ValueAt()}}
	}
	entries, ok := attribute.Expr.(*hclsyntax.TupleConsExpr)
	if !ok {
		tree.Report(attribute.ValueAt(), "ignore_changes must be the keyword all or a list of attribute names")
		return nil
	}
	var ignored []graph.Ignored
	for _, entry := range entries.Exprs {
		at := Span(attribute.File, entry.Range())
		text, quoted := literalText(entry)
		traversal, _ := hcl.AbsTraversalForExpr(Unquote(entry))
		switch {
		case text == "*":
			ignored = append(ignored, graph.Ignored{At: at})
		case traversal != nil:
			ignored = append(ignored, graph.Ignored{Path: Steps(traversal), At: at})
		case !quoted: // releases before 0.12 took other spellings in quotes, such as "tags.%"
			tree.Report(at, "an entry of ignore_changes must be a fixed path to an attribute")
		}
	}
	return ignored
}

// Unquote returns the expression inside a literal string, as JSON and old releases write types and paths. Any other
// expression comes back as it is.
func Unquote(expr hclsyntax.Expression) hclsyntax.Expression {
	if text, ok := literalText(expr); ok && countOpeners([]byte(text)) <= maxNesting {
		if inner, faults := hclsyntax.ParseExpression([]byte(text), "", expr.Range().Start); !faults.HasErrors() {
			return inner
		}
	}
	return expr
}
