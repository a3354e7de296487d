package terraform

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/parser/internal/terraform/syntax"
)

// An env is where an expression is evaluated: a module instance, a file and the names bound by enclosing constructs.
type env struct {
	*scope
	file  *graph.File
	bound *binding
}

// A binding gives a value to a name, or to the *hclsyntax.AnonSymbolExpr of a splat.
type binding struct {
	outer *binding
	name  any
	value value
	// from is the collection that the value was taken from, where that was evaluated under another trace.
	from *slot
}

func (e env) with(name any, v value) env {
	e.bound = &binding{outer: e.bound, name: name, value: v}
	return e
}

func (e env) lookUp(name any) (value, bool) {
	for b := e.bound; b != nil; b = b.outer {
		if b.name == name {
			if b.from != nil {
				e.read(b.from)
			}
			return b.value, true
		}
	}
	return nil, false
}

func (e env) attribute(attribute *syntax.Attribute) value {
	e.file = attribute.File
	outer := e.argument
	e.argument = attribute
	v := e.eval(attribute.Expr)
	e.argument = outer
	return v
}

func (e env) eval(expr hclsyntax.Expression) value {
	if literal, ok := expr.(*hclsyntax.LiteralValueExpr); ok {
		e.steps++
		return e.literal(literal)
	}
	if e.steps++; e.steps > maxSteps {
		return e.overBudget(stepLimit)
	}
	if e.depth > maxDepth {
		return e.overBudget(depthLimit)
	}
	e.depth++
	v := e.dispatch(expr)
	e.depth--
	return v
}

func (e env) dispatch(expr hclsyntax.Expression) value {
	switch expr := expr.(type) {
	case *hclsyntax.ParenthesesExpr:
		return e.eval(expr.Expression)
	case *hclsyntax.TemplateWrapExpr:
		return e.eval(expr.Wrapped)
	case *hclsyntax.TemplateExpr:
		return e.spread(e.evalAll(expr.Parts), e.concatenate)
	case *hclsyntax.TemplateJoinExpr:
		return e.apply("join", []value{"", e.eval(expr.Tuple)})
	case *hclsyntax.ScopeTraversalExpr:
		return e.traverse(e.reference(expr.Traversal))
	case *hclsyntax.RelativeTraversalExpr:
		return e.traverse(e.eval(expr.Source), expr.Traversal)
	case *hclsyntax.IndexExpr:
		return e.spread([]value{e.eval(expr.Collection), e.eval(expr.Key)}, func(v []value) value { return e.index(v[0], v[1]) })
	case *hclsyntax.SplatExpr:
		return e.bounded(e.each(e.eval(expr.Source), func(source value) value { return e.splat(expr, source) }))
	case *hclsyntax.AnonSymbolExpr:
		item, _ := e.lookUp(expr)
		return item
	case *hclsyntax.TupleConsExpr:
		return e.bounded(listOf(e.evalAll(expr.Exprs)))
	case *hclsyntax.ObjectConsExpr:
		return e.bounded(e.object(expr))
	case *hclsyntax.ObjectConsKeyExpr:
		if name := hcl.ExprAsKeyword(expr.Wrapped); name != "" && !expr.ForceNonLiteral {
			return name
		}
		return e.eval(expr.Wrapped)
	case *hclsyntax.ConditionalExpr:
		condition := e.eval(expr.Condition)
		if is[failure](condition) {
			return condition
		}
		return e.either(e.truth(condition), func() value { return e.eval(expr.TrueResult) }, func() value { return e.eval(expr.FalseResult) })
	case *hclsyntax.UnaryOpExpr:
		return e.unary(expr)
	case *hclsyntax.BinaryOpExpr:
		return e.binary(expr)
	case *hclsyntax.ForExpr:
		return e.each(e.eval(expr.CollExpr), func(collection value) value { return e.bounded(e.loop(expr, collection)) })
	case *hclsyntax.FunctionCallExpr:
		return e.call(expr)
	}
	return e.opaque("expression")
}

func (e env) evalAll(exprs []hclsyntax.Expression) []value {
	values := make([]value, len(exprs))
	for i, expr := range exprs {
		values[i] = e.eval(expr)
	}
	return values
}

func listOf(items []value) value {
	if slices.ContainsFunc(items, is[failure]) {
		return failure{}
	}
	return list(items)
}

func (e env) literal(expr *hclsyntax.LiteralValueExpr) value {
	v := fromCty(expr.Val)
	// A heredoc keeps the file's line ends, which depend on how the repository was checked out.
	if text, ok := v.(string); ok && strings.Contains(text, "\r\n") && strings.Contains(syntax.Span(e.file, expr.SrcRange).Text(), "\r") {
		return strings.ReplaceAll(text, "\r\n", "\n")
	}
	return v
}

func (r *run) concatenate(parts []value) value {
	if len(parts) == 1 && is[string](parts[0]) {
		return parts[0]
	}
	if v := r.bounded(list(parts)); is[unknown](v) {
		return v
	}
	var joined strings.Builder
	for _, part := range parts {
		text, ok := textOf(part)
		if !ok {
			return failure{}
		}
		joined.WriteString(text)
	}
	return joined.String()
}

func (e env) object(expr *hclsyntax.ObjectConsExpr) value {
	fields := make(object, len(expr.Items))
	for _, item := range expr.Items {
		key, ok := keyOf(e.eval(item.KeyExpr))
		field := e.eval(item.ValueExpr)
		if !ok || is[failure](field) {
			return failure{}
		}
		fields[key] = field
	}
	return fields
}

func keyOf(v value) (string, bool) {
	if is[choice](v) {
		v = derive("key", v)
	}
	return textOf(v)
}
