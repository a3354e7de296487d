package resolve

import (
	"fmt"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/parser/internal/terraform/syntax"
)

// maxSteps cuts the paths that a cycle of references makes ever longer. A shorter path only reads more.
const maxSteps = 8

// keysOnly is the step of a path that reads which keys a map has.
type keysOnly struct{}

// A search counts the ways in which code reads an edit. What it cannot follow, it takes to be read whole.
type search struct {
	tracer
	edit   graph.Span
	counts map[string]int
}

// Readers implements graph.Resolver.
func (r *Resolver) Readers(query graph.Query, edit graph.Span) []graph.Reader {
	q := &search{tracer{r, query, map[*hclsyntax.Attribute]bool{}}, edit, map[string]int{}}
	readers := q.unowned(nil)
	for _, owner := range r.Run.Owners {
		readers = append(readers, slices.Repeat([]graph.Reader{{Address: owner.Address}}, min(2, q.body(owner.Address, r.block(owner.Address))))...)
	}
	return readers
}

// unowned returns the readers in a module that are no owners in the graph.
func (q *search) unowned(calls graph.Address) (readers []graph.Reader) {
	for _, local := range q.module(calls).Locals {
		if isJSON(local.File) && q.attribute(append(slices.Clip(calls), graph.AddressPart{}), local) > 0 {
			readers = append(readers, graph.Reader{File: local.File})
		}
	}
	for _, block := range q.module(calls).Declared {
		in := append(slices.Clip(calls), block.Part())
		n := q.attribute(in, block.Attribute("count")) + q.attribute(in, block.Attribute("for_each"), keysOnly{})
		if block.Type == graph.ModuleCall && q.isFollowed(in) {
			readers = append(readers, q.unowned(in)...)
		} else if !slices.Contains([]string{"resource", "variable", "output"}, block.Type) {
			n += q.body(in, block)
		}
		if n > 0 {
			readers = append(readers, graph.Reader{Address: in})
		}
	}
	return readers
}

// body leaves out for_each, which an instance reads only through each, and what gives no value.
func (q *search) body(in graph.Address, block *syntax.Block) (n int) {
	if block.Type == "lifecycle" {
		return 0
	}
	if q.closes(block.Body) {
		n++
	}
	for _, attribute := range block.Attributes {
		if attribute.Name != "depends_on" && (attribute.Name != "for_each" || block.Type == "dynamic") {
			n += q.attribute(in, attribute)
		}
	}
	for _, nested := range block.Blocks {
		n += q.body(in, nested)
	}
	return n
}

// closes reports whether the edit adds to this block or map.
func (q *search) closes(holder graph.Span) bool {
	return holder.Contains(q.edit) && holder.End-1 == q.edit.Start
}

func (q *search) attribute(in graph.Address, attribute *syntax.Attribute, path ...any) int {
	if attribute == nil {
		return 0
	}
	return q.reads(selectIn(in, attribute, path))
}

func (q *search) reads(s selection) (n int) {
	if q.edit.Contains(s.span()) {
		return 1
	}
	switch expr := s.expr.(type) {
	case *hclsyntax.ScopeTraversalExpr:
		return q.name(s, pathOf(expr.Traversal, s.Rest))
	case *hclsyntax.IndexExpr:
		n = q.reads(s.to(expr.Key, nil))
	case *hclsyntax.SplatExpr:
		source, isName := expr.Source.(*hclsyntax.ScopeTraversalExpr)
		each, isPath := expr.Each.(*hclsyntax.RelativeTraversalExpr)
		if isName && isPath && each.Source == expr.Item && len(source.Traversal) == 2 && q.isQueried(s.in, pathOf(source.Traversal, nil)) {
			return q.reads(s.to(source, pathOf(each.Traversal, nil)))
		}
	case *hclsyntax.ObjectConsExpr:
		if len(s.Rest) > 0 {
			return q.entries(s, expr.Items)
		}
	case *hclsyntax.FunctionCallExpr:
		if expr.Name == "merge" && !expr.ExpandFinal {
			for _, arg := range expr.Args {
				n += q.reads(s.to(arg, s.Rest))
			}
			return n
		}
	}
	if inner, ok := q.narrow(s); ok {
		return n + q.reads(inner)
	}
	return q.whole(s)
}

// whole counts an expression and the outermost references in it.
func (q *search) whole(s selection) (n int) {
	if s.span().Contains(q.edit) {
		n++
	}
	done := 0
	_ = hclsyntax.VisitAll(s.expr, func(node hclsyntax.Node) hcl.Diagnostics {
		switch node.(type) {
		case *hclsyntax.ScopeTraversalExpr, *hclsyntax.RelativeTraversalExpr, *hclsyntax.IndexExpr, *hclsyntax.SplatExpr:
			expr, _ := node.(hclsyntax.Expression)
			if inner := s.to(expr, nil); expr != s.expr && inner.span().Start >= done && !q.edit.Contains(inner.span()) {
				n, done = n+q.reads(inner), inner.span().End
			}
		}
		return nil
	})
	return n
}

func (q *search) entries(s selection, items []hclsyntax.ObjectConsItem) (n int) {
	step, isFound := s.Rest[0], false
	for _, item := range items {
		key, isLiteral := syntax.Key(item.KeyExpr)
		entry, isMatch := s.into(item.KeyExpr, item.ValueExpr, s.Rest[1:]), isLiteral && key == step
		isFound = isFound || isMatch
		switch {
		case step == keysOnly{} && q.edit.Contains(entry.At):
			n++
		case step != keysOnly{} && (isMatch || !isLiteral || step == anyKey{}):
			n += q.reads(entry)
		}
		if !isLiteral {
			n += q.reads(s.to(item.KeyExpr, nil))
		}
	}
	if !isFound && q.closes(s.span()) {
		n = max(n, 1)
	}
	return n
}

// name counts for a reference, once for each block instance and path.
func (q *search) name(s selection, path []any) int {
	path = path[:min(len(path), maxSteps)]
	id := fmt.Sprintf("%#v %#v", s.in, path)
	if _, isSeen := q.counts[id]; !isSeen {
		q.counts[id] = 0
		q.counts[id] = min(2, q.resolve(s, path))
	}
	return q.counts[id]
}

func (q *search) resolve(s selection, path []any) (n int) {
	switch attribute, defined := q.definition(s, path); {
	case attribute != nil:
		return q.reads(defined)
	case len(path) > 1 && path[0] == graph.ModuleCall:
		call := append(callsTo(s.in), graph.AddressPart{Type: graph.ModuleCall, Name: fmt.Sprint(path[1])})
		for _, block := range q.module(call).Declared {
			if block.Type == "output" && q.isFollowed(call) {
				n += q.body(append(slices.Clip(call), block.Part()), block)
			}
		}
	case q.isQueried(s.in, path) && q.overlaps(path[2:]):
		return 1
	}
	return n
}

// isQueried reports whether a path starts at the queried resource's block, in a module instance that may be its own.
func (q *search) isQueried(in graph.Address, path []any) bool {
	own := q.Address.Last()
	return len(path) > 1 && path[0] == own.Type && path[1] == own.Name &&
		slices.EqualFunc(callsTo(in), callsTo(q.Address), func(call, own graph.AddressPart) bool {
			return call.Name == own.Name && (call.Key == own.Key || instanceKey(graph.Address{call}) == anyKey{})
		})
}

// overlaps reports whether a path into the queried block may read the queried value.
func (q *search) overlaps(path []any) bool {
	if len(path) > 0 && (path[0] == anyKey{} || path[0] == q.Address.Last().Key) {
		path = path[1:]
	}
	for i, step := range path[:min(len(path), len(q.Path))] {
		if step != (anyKey{}) && step != fmt.Sprint(q.Path[i]) && (step != keysOnly{} || i == 0 || i < len(q.Path)-1) {
			return false
		}
	}
	return true
}
