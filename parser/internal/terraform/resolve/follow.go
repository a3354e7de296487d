package resolve

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/parser/internal/terraform/syntax"
)

// A tracer answers one query.
type tracer struct {
	*Resolver
	graph.Query
	// following holds the definitions being followed, which ends a cycle.
	following map[*hclsyntax.Attribute]bool
}

// A selection is the part of an expression's value that the path Rest leads to. In is the block instance that its names
// are resolved for.
type selection struct {
	graph.Definition
	in   graph.Address
	expr hclsyntax.Expression
}

// anyKey is the step of a path whose key is unknown.
type anyKey struct{}

func selectIn(in graph.Address, attribute *syntax.Attribute, path []any) selection {
	return selection{graph.Definition{At: attribute.At(), Rest: path}, in, attribute.Expr}
}

func (s selection) span() graph.Span { return syntax.Span(s.At.File, s.expr.Range()) }

// to moves to an operand, and into to an item or an entry, which is a place of its own.
func (s selection) to(expr hclsyntax.Expression, path []any) selection {
	s.expr, s.Rest = expr, path
	return s
}

func (s selection) into(first, expr hclsyntax.Expression, path []any) selection {
	s.At = syntax.Span(s.At.File, hcl.RangeBetween(first.Range(), expr.Range()))
	return s.to(expr, path)
}

func pathOf(traversal hcl.Traversal, rest []any) (path []any) {
	for _, name := range syntax.Steps(traversal) {
		path = append(path, name)
	}
	return append(path, rest...)
}

func startsWithIndex(path []any) bool { return len(path) > 0 && isIndex(path[0]) }
func isIndex(step any) bool           { _, ok := step.(int); return ok }
func isJSON(file *graph.File) bool    { return strings.HasSuffix(file.Path, ".json") }

// instanceKey returns each.key or count.index.
func instanceKey(in graph.Address) any {
	if key := in.Last().Key; key != "" && graph.Known(key) {
		return key
	}
	return anyKey{}
}

// narrow returns the same value as a selection from one operand, where the syntax alone tells which.
func (q *tracer) narrow(s selection) (selection, bool) {
	switch expr := s.expr.(type) {
	case *hclsyntax.ParenthesesExpr:
		return s.to(expr.Expression, s.Rest), !isJSON(s.At.File) // escapes shift the positions within a JSON string
	case *hclsyntax.TemplateWrapExpr:
		return s.to(expr.Wrapped, s.Rest), true
	case *hclsyntax.RelativeTraversalExpr:
		return s.to(expr.Source, pathOf(expr.Traversal, s.Rest)), true
	case *hclsyntax.IndexExpr:
		return s.to(expr.Collection, slices.Concat([]any{q.key(s.to(expr.Key, nil))}, s.Rest)), true
	case *hclsyntax.TupleConsExpr:
		// An index of the plan, unlike one of the code, may count in a set's order.
		if len(s.Rest) == 0 || isIndex(s.Rest[0]) && len(expr.Exprs) > 1 {
			break
		}
		if i, err := strconv.Atoi(fmt.Sprint(s.Rest[0])); err == nil && i >= 0 && i < len(expr.Exprs) {
			return s.into(expr.Exprs[i], expr.Exprs[i], s.Rest[1:]), true
		}
	case *hclsyntax.FunctionCallExpr:
		keepsKeys := slices.Contains([]string{"tomap", "tolist", "tostring"}, expr.Name)
		if len(expr.Args) == 1 && !expr.ExpandFinal && (keepsKeys || expr.Name == "toset" && (len(s.Rest) == 0 || isIndex(s.Rest[0]))) {
			return s.to(expr.Args[0], s.Rest), true
		}
	}
	return s, false
}

// key returns the step that an index takes: text, or anyKey.
func (q *tracer) key(s selection) any {
	s = q.follow(s)
	switch key, isLiteral := syntax.Key(s.expr); {
	case len(s.Rest) > 0:
	case isLiteral:
		return key
	case slices.Contains([]string{"each.key", "count.index"}, syntax.Constant(s.expr)):
		return instanceKey(s.in)
	}
	return anyKey{}
}

// definition resolves a path that starts with a local, a variable, each.value or a module's output. It returns the
// attribute or nil, and the selection from it.
func (q *tracer) definition(s selection, path []any) (attribute *syntax.Attribute, defined selection) {
	if len(path) < 2 {
		return nil, s
	}
	in, root, name, path := s.in, path[0], fmt.Sprint(path[1]), path[2:]
	switch {
	case root == "local":
		attribute = q.module(callsTo(in)).Locals[name]
	case root == "var":
		attribute, in = q.variable(in, name)
	case root == "each" && name == "value":
		attribute, path = q.block(in).Attribute("for_each"), slices.Concat([]any{instanceKey(in)}, path)
	case root == graph.ModuleCall:
		call := append(callsTo(in), graph.AddressPart{Type: graph.ModuleCall, Name: name})
		if block := q.block(call); len(path) > 0 && cmp.Or(block.Attribute("for_each"), block.Attribute("count")) != nil {
			call[len(call)-1].Key, _ = path[0].(string)
			path = path[1:]
		}
		if len(path) > 0 && q.isFollowed(call) {
			in, root, name, path = slices.Concat(call, graph.Address{{}}), "output", fmt.Sprint(path[0]), path[1:]
			attribute = q.module(call).Declared["output."+name].Attribute("value")
		}
	}
	if attribute != nil {
		defined = selectIn(in, attribute, path)
		defined.Via = append(slices.Clip(s.Via), graph.Origin{Name: fmt.Sprint(root, ".", name), At: attribute.ValueAt()})
	}
	return attribute, defined
}

// follow goes towards the definition for as long as the value stays the same.
func (q *tracer) follow(s selection) selection {
	if inner, ok := q.narrow(s); ok && !slices.Contains(inner.Rest, any(anyKey{})) {
		return q.follow(inner)
	}
	switch expr := s.expr.(type) {
	case *hclsyntax.ScopeTraversalExpr:
		found, _ := q.followName(s, pathOf(expr.Traversal, s.Rest))
		return found
	case *hclsyntax.ObjectConsExpr:
		if len(s.Rest) > 0 && !isIndex(s.Rest[0]) { // JSON may write a nested block as an object
			return q.followEntry(s, expr)
		}
	case *hclsyntax.FunctionCallExpr:
		if expr.Name == "merge" && len(s.Rest) > 0 && !expr.ExpandFinal {
			return q.followMerge(s, expr.Args)
		}
	}
	return s
}

// followName returns s itself and false if the code holds no definition.
func (q *tracer) followName(s selection, path []any) (selection, bool) {
	attribute, defined := q.definition(s, path)
	if attribute == nil || q.following[attribute.Attribute] || slices.Contains(defined.Rest, any(anyKey{})) ||
		path[0] == "var" && len(s.in) == 1 && q.Overridden != nil && q.Overridden(fmt.Sprint(path[1]), defined.Rest, literal(attribute.Expr)) {
		return s, false
	}
	q.following[attribute.Attribute] = true
	defer delete(q.following, attribute.Attribute)
	return q.follow(defined), true
}

// entries finds the items of a map that come after its last computed key, which may overrule any before it.
type entries struct {
	byKey  map[any]*hclsyntax.ObjectConsItem
	areAll bool
}

func entriesOf(expr *hclsyntax.ObjectConsExpr) entries {
	byKey := map[any]*hclsyntax.ObjectConsItem{}
	for i, item := range slices.Backward(expr.Items) {
		key, isLiteral := syntax.Key(item.KeyExpr)
		if !isLiteral {
			return entries{byKey, false}
		}
		byKey[key] = cmp.Or(byKey[key], &expr.Items[i])
	}
	return entries{byKey, true}
}

func (q *tracer) followEntry(s selection, expr *hclsyntax.ObjectConsExpr) selection {
	listed := q.entries.Get(expr, func() entries { return entriesOf(expr) })
	item := listed.byKey[s.Rest[0]]
	if item == nil {
		s.Unset = s.Unset || listed.areAll
		return s
	}
	entry := s.into(item.KeyExpr, item.ValueExpr, s.Rest[1:])
	found := q.follow(entry)
	if len(s.Rest) == 1 {
		found.Entry = entry.At
	}
	return found
}

// followMerge takes the last map that has the key. If none has, it prefers a map that is written in the call.
func (q *tracer) followMerge(s selection, args []hclsyntax.Expression) selection {
	lacking := s
	for i, arg := range slices.Backward(args) {
		found := q.follow(s.into(arg, arg, s.Rest))
		if !found.Unset || len(found.Rest) < len(s.Rest) {
			if len(s.Rest) == 1 && slices.ContainsFunc(args[:i], func(weaker hclsyntax.Expression) bool { return !q.follow(s.to(weaker, s.Rest)).Unset }) {
				found.Entry = graph.Span{}
			}
			return found
		}
		if _, isWritten := arg.(*hclsyntax.ObjectConsExpr); isWritten || !lacking.Unset {
			lacking = found
		}
	}
	return lacking
}

// sources adds an expression and the definitions that it is made from.
func (q *tracer) sources(s selection, spans []graph.Span) []graph.Span {
	if slices.Contains(spans, s.span()) {
		return spans
	}
	spans = append(spans, s.span())
	for _, traversal := range s.expr.Variables() {
		if found, ok := q.followName(s, pathOf(traversal, nil)); ok {
			spans = q.sources(found, spans)
		}
	}
	return spans
}
