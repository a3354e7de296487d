package tfplan

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/driftvet/driftvet/graph"
)

// A place is where a value is decided.
type place struct {
	at graph.Span
	// expr is what stands there, if it is native syntax, and scope resolves its names.
	expr  hclsyntax.Expression
	scope *scope
	// rest is the part of the route that could not be followed.
	rest route
	// unset tells that the code leaves the value out: of the map in expr, or else of block.
	unset bool
	block *hclsyntax.Block
	// isKey tells that the route ends in a key of a map. Entry gives that key, and is empty if another may as well.
	isKey bool
	entry graph.Span
}

// locate follows a route from the resource. State tells nested blocks apart, since a set has an order of its own.
func (s *scope) locate(owner *graph.Owner, r route, state any) place {
	block := s.block
	if arg, isSet := owner.Args[fmt.Sprint(r[0])]; isSet {
		if block = s.blockAt(arg.At); block == nil {
			return place{at: arg.At, rest: r}
		}
	} else if block == nil {
		return place{at: owner.At, rest: r, unset: true}
	}
	for {
		if attribute := block.Body.Attributes[fmt.Sprint(r[0])]; attribute != nil {
			found := s.follow(attribute.Range(), attribute.Expr, r[1:])
			found.isKey = len(r) > 1 && !isIndex(r[len(r)-1])
			return found
		}
		var nested []*hclsyntax.Block
		for _, inner := range block.Body.Blocks {
			if inner.Type == "dynamic" && slices.Equal(inner.Labels, []string{fmt.Sprint(r[0])}) {
				return place{at: s.span(inner.DefRange()), rest: r}
			}
			if inner.Type == r[0] {
				nested = append(nested, inner)
			}
		}
		if len(nested) == 0 {
			return place{at: s.span(block.DefRange()), rest: r, unset: true, block: block}
		}
		depth := 1
		if len(r) > 1 && isIndex(r[1]) {
			depth = 2
		}
		state = r[:depth].in(state)
		if block = likest(nested, state); block == nil || len(r) == depth {
			return place{at: s.span(nested[0].DefRange()), rest: r}
		}
		r = r[depth:]
	}
}

// likest returns the block whose literals agree best with an object, or nil in a tie.
func likest(blocks []*hclsyntax.Block, object any) (best *hclsyntax.Block) {
	most := 0
	for i, block := range blocks {
		score := 0
		for name, attribute := range block.Body.Attributes {
			if value, ok := literal(attribute.Expr); ok && same(value, route{name}.in(object)) {
				score++
			} else if ok {
				score--
			}
		}
		if i == 0 || score > most {
			best, most = block, score
		} else if score == most {
			best = nil
		}
	}
	return best
}

func (s *scope) follow(at hcl.Range, expr hclsyntax.Expression, r route) place {
	here := place{at: s.span(at), expr: expr, scope: s, rest: r}
	switch expr := expr.(type) {
	case *hclsyntax.ParenthesesExpr:
		return s.follow(at, expr.Expression, r)
	case *hclsyntax.TemplateWrapExpr:
		return s.follow(at, expr.Wrapped, r)
	case *hclsyntax.ScopeTraversalExpr:
		return s.reference(expr.Traversal, here)
	case *hclsyntax.RelativeTraversalExpr:
		return s.follow(at, expr.Source, slices.Concat(routeOf(expr.Traversal), r))
	case *hclsyntax.IndexExpr:
		if key, isKnown := s.keyOf(expr.Key).(string); isKnown {
			return s.follow(at, expr.Collection, slices.Concat(route{key}, r))
		}
	case *hclsyntax.TupleConsExpr:
		if item := element(expr, r); item != nil {
			return s.follow(item.Range(), item, r[1:])
		}
	case *hclsyntax.ObjectConsExpr:
		if len(r) == 0 {
			break
		}
		for _, item := range slices.Backward(expr.Items) {
			if key, ok := literal(item.KeyExpr); !ok {
				return here
			} else if fmt.Sprint(key) == r[0] {
				found := s.follow(hcl.RangeBetween(item.KeyExpr.Range(), item.ValueExpr.Range()), item.ValueExpr, r[1:])
				if len(r) == 1 {
					found.entry = entrySpan(s, item)
				}
				return found
			}
		}
		here.unset = true
	case *hclsyntax.FunctionCallExpr:
		return s.call(at, expr, here)
	}
	return here
}

func entrySpan(s *scope, item hclsyntax.ObjectConsItem) graph.Span {
	return s.span(hcl.RangeBetween(item.KeyExpr.Range(), item.ValueExpr.Range()))
}

// element returns the item at a route's first step. An index of the plan, unlike one of the code, may count a set's order.
func element(list *hclsyntax.TupleConsExpr, r route) hclsyntax.Expression {
	if len(r) == 0 || isIndex(r[0]) && len(list.Exprs) > 1 {
		return nil
	}
	if i, err := strconv.Atoi(fmt.Sprint(r[0])); err == nil && i >= 0 && i < len(list.Exprs) {
		return list.Exprs[i]
	}
	return nil
}

// keyOf returns the step that an index takes: text, or anyKey.
func (s *scope) keyOf(expr hclsyntax.Expression) any {
	found := s.follow(expr.Range(), expr, nil)
	if found.expr == nil || len(found.rest) > 0 {
		return anyKey{}
	}
	if name, ok := found.expr.(*hclsyntax.ScopeTraversalExpr); ok {
		if r := routeOf(name.Traversal); slices.Equal(r, route{"each", "key"}) || slices.Equal(r, route{"count", "index"}) {
			return found.scope.instanceKey()
		}
	}
	if key, ok := literal(found.expr); ok {
		return fmt.Sprint(key)
	}
	return anyKey{}
}

func (s *scope) call(at hcl.Range, call *hclsyntax.FunctionCallExpr, here place) place {
	keepsKeys := slices.Contains([]string{"tomap", "tolist", "tostring"}, call.Name)
	if len(call.Args) == 1 && (keepsKeys || call.Name == "toset" && (len(here.rest) == 0 || isIndex(here.rest[0]))) {
		return s.follow(at, call.Args[0], here.rest)
	}
	if call.Name != "merge" || len(here.rest) == 0 || call.ExpandFinal {
		return here
	}
	lacking := here
	for i, arg := range slices.Backward(call.Args) {
		found := s.follow(arg.Range(), arg, here.rest)
		if !found.unset || len(found.rest) < len(here.rest) {
			if len(here.rest) == 1 && slices.ContainsFunc(call.Args[:i], func(weaker hclsyntax.Expression) bool {
				return !s.follow(weaker.Range(), weaker, here.rest).unset
			}) {
				found.entry = graph.Span{}
			}
			return found
		}
		if _, isOwn := arg.(*hclsyntax.ObjectConsExpr); isOwn || !lacking.unset {
			lacking = found
		}
	}
	return lacking
}

// reference follows a name to its definition, and returns here if the code holds none.
func (s *scope) reference(traversal hcl.Traversal, here place) place {
	name := routeOf(traversal)
	definition, in, r := s.definition(slices.Concat(name, here.rest))
	switch {
	case definition == nil || s.following[definition] || slices.Contains(r, any(anyKey{})):
		return here
	case name[0] == "var" && len(name) > 1 && s.caller == nil && s.isOverridden(fmt.Sprint(name[1]), definition, r):
		return here
	case strings.HasSuffix(definition.SrcRange.Filename, ".json"):
		return place{at: s.span(definition.Range()), rest: r}
	}
	s.following[definition] = true
	defer delete(s.following, definition)
	return in.follow(definition.Range(), definition.Expr, r)
}

// isOverridden reports whether the plan got a root variable from elsewhere, such as -var or the environment.
func (s *scope) isOverridden(name string, definition *hclsyntax.Attribute, r route) bool {
	given := s.variables[name]
	written, _ := literal(definition.Expr)
	return s.run == s.planned && given != nil && !same(r.in(given.Value), r.in(written))
}
