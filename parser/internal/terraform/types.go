package terraform

import (
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/driftvet/driftvet/parser/internal/terraform/syntax"
)

// convert applies a type constraint: it converts scalars, makes sets and fills in optional attributes.
func (e env) convert(v value, constraint hclsyntax.Expression) value {
	return e.each(v, func(v value) value {
		call, isCall := constraint.(*hclsyntax.FunctionCallExpr)
		switch e.steps++; {
		case v == nil || e.steps > maxSteps && !isCall:
			return v
		case e.steps > maxSteps:
			return e.overBudget(stepLimit)
		case !isCall:
			return convertScalar(v, syntax.Constant(constraint))
		case len(call.Args) == 0:
			return v
		case call.Name == "optional":
			return e.convert(v, call.Args[0])
		case call.Name == "object":
			return e.convertObject(v, call.Args[0])
		}
		return e.convertMembers(v, call)
	})
}

func convertScalar(v value, kind string) value {
	text, known := knownText(v)
	number, isNumber := numberOf(v)
	switch {
	case known && kind == "string":
		return text
	case isNumber && kind == "number":
		return number
	case kind == "bool" && (text == "true" || text == "false"):
		return text == "true"
	}
	return v
}

func (e env) convertMembers(v value, call *hclsyntax.FunctionCallExpr) value {
	if fields, ok := v.(object); ok {
		converted := make(object, len(fields))
		for name, field := range fields {
			converted[name] = e.convert(field, call.Args[0])
		}
		return converted
	}
	items, ok := itemsOf(v)
	if !ok {
		return v
	}
	converted := make(list, len(items))
	for i, item := range items {
		constraint := call.Args[0]
		if tuple, ok := constraint.(*hclsyntax.TupleConsExpr); ok && i < len(tuple.Exprs) {
			constraint = tuple.Exprs[i]
		}
		converted[i] = e.convert(item, constraint)
	}
	if call.Name == "set" {
		return setOf(converted)
	}
	return converted
}

func (e env) convertObject(v value, attributes hclsyntax.Expression) value {
	fields, ok := fieldsOf(v)
	declared, isLiteral := attributes.(*hclsyntax.ObjectConsExpr)
	if !ok || !isLiteral {
		return v
	}
	converted := make(object, len(declared.Items))
	for _, item := range declared.Items {
		name := syntax.Constant(item.KeyExpr)
		field := fields[name]
		if call, ok := item.ValueExpr.(*hclsyntax.FunctionCallExpr); ok && call.Name == "optional" && len(call.Args) == 2 {
			field = e.each(field, func(v value) value { return orElse(v, func() value { return e.eval(call.Args[1]) }) })
		}
		if converted[name] = e.convert(field, item.ValueExpr); is[failure](converted[name]) {
			converted[name] = e.opaque(name)
		}
	}
	return converted
}
