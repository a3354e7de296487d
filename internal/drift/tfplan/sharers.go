package tfplan

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	hcljson "github.com/hashicorp/hcl/v2/json"

	"github.com/driftvet/driftvet/graph"
)

// maxSteps cuts the routes that a cycle of references makes ever longer. A shorter route only reads more.
const maxSteps = 8

// keysOnly is the step of a route that reads which keys a map has.
type keysOnly struct{}

// A search counts the ways in which code reads an edit. What it cannot follow, it takes to be read whole.
type search struct {
	object *object
	route  route
	// target is the value that is replaced, the entry that is removed, or the closing brace of what gains one.
	target graph.Span
	counts map[string]int
}

// sharers names all that an edit changes besides the one attribute, in any root module.
func (o *object) sharers(r route, target graph.Span) (names []string) {
	c := o.plan.code
	for _, run := range c.Runs {
		q := &search{o, r, target, map[string]int{}}
		found := q.unowned(&scope{code: c, run: run, dir: run.Entry}, "")
		for _, owner := range run.Owners {
			s := c.scopeOf(owner)
			forEach := lastAttribute(s.parts(), "for_each")
			holds := contains(owner.Body, target) && (forEach == nil || !contains(c.span(forEach.Range()), target))
			switch n := q.blocks(s, s.parts()); {
			case owner == o.owner && n > 1:
				found = append(found, "another of its attributes")
			case owner != o.owner && (n > 0 || holds):
				found = append(found, owner.Name)
			}
		}
		for _, name := range found {
			if run != o.plan.run {
				name += " in " + describe(run)
			}
			names = append(names, name)
		}
	}
	names = append(names, c.terragruntUnits(o.plan.run.Entry)...)
	slices.Sort(names)
	return slices.Compact(names)
}

// terragruntUnits names those that may all run a module, since their sources and inputs are not evaluated.
func (c *code) terragruntUnits(root string) (names []string) {
	for _, gap := range c.Gaps {
		if gap.Kind == "Terragrunt input set" && !slices.Contains(names, "whatever reads it in "+gap.Name) {
			if path.Dir(gap.Name) == root {
				return nil
			}
			names = append(names, "whatever reads it in "+gap.Name)
		}
	}
	if len(names) < 2 {
		return nil
	}
	return names
}

// unowned names the readers that are no owners in the graph: which instances there are, data sources, providers, and
// modules and files that cannot be followed.
func (q *search) unowned(s *scope, prefix string) (names []string) {
	for _, file := range s.folders[s.dir] {
		mayRead := s.run == q.object.plan.run || s.dir == path.Dir(q.target.File.Path) ||
			strings.Contains(s.Files[file].Text, "/"+path.Base(path.Dir(q.target.File.Path)))
		if mayRead && s.isBroken(file) || q.json(s, file) {
			names = append(names, "whatever reads it in "+file)
		}
		for _, block := range s.body(file).Blocks {
			name := prefix + strings.TrimPrefix(block.Type+"."+strings.Join(block.Labels, "."), "resource.")
			inside, n := s.in(block, ""), 0
			if count := block.Body.Attributes["count"]; count != nil && block.Type != "locals" {
				n += q.reads(inside, count.Expr, nil)
			}
			if forEach := block.Body.Attributes["for_each"]; forEach != nil && block.Type != "locals" {
				n += q.reads(inside, forEach.Expr, route{keysOnly{}})
			}
			if block.Type == "module" && inside.callee() != nil {
				names = append(names, q.unowned(inside.callee(), name+".")...)
			} else if slices.Contains([]string{"data", "ephemeral", "provider", "module"}, block.Type) {
				n += q.blocks(inside, []*hclsyntax.Block{block})
			}
			if n > 0 {
				names = append(names, name)
			}
		}
	}
	return names
}

func (q *search) json(s *scope, file string) bool {
	if !IsConfig(file) || !strings.HasSuffix(file, ".json") {
		return false
	}
	whole, _ := hcljson.ParseExpression([]byte(s.Files[file].Text), file)
	for _, traversal := range whole.Variables() {
		if q.reference(s, routeOf(traversal)) > 0 {
			return true
		}
	}
	return false
}

// blocks leaves out for_each, which an instance reads only through each, and what gives no value.
func (q *search) blocks(s *scope, blocks []*hclsyntax.Block) (n int) {
	for _, block := range blocks {
		if block.Type == "lifecycle" {
			continue
		}
		for name, attribute := range block.Body.Attributes {
			if name != "depends_on" && (name != "for_each" || block.Type == "dynamic") {
				n += q.reads(s, attribute.Expr, nil)
			}
		}
		n += q.blocks(s, block.Body.Blocks)
	}
	return n
}

// reads counts for the part of an expression's value that a route selects.
func (q *search) reads(s *scope, expr hclsyntax.Expression, r route) (n int) {
	switch expr := expr.(type) {
	case *hclsyntax.ScopeTraversalExpr:
		return q.reference(s, slices.Concat(routeOf(expr.Traversal), r))
	case *hclsyntax.RelativeTraversalExpr:
		return q.reads(s, expr.Source, slices.Concat(routeOf(expr.Traversal), r))
	case *hclsyntax.IndexExpr:
		return q.reads(s, expr.Key, nil) + q.reads(s, expr.Collection, slices.Concat(route{s.keyOf(expr.Key)}, r))
	case *hclsyntax.SplatExpr:
		if each, ok := expr.Each.(*hclsyntax.RelativeTraversalExpr); ok && each.Source == expr.Item && q.names(s, expr.Source) {
			return q.reads(s, expr.Source, routeOf(each.Traversal))
		}
	case *hclsyntax.ObjectConsExpr:
		if len(r) > 0 {
			return q.entries(s, expr, r)
		}
	case *hclsyntax.TupleConsExpr:
		if item := element(expr, r); item != nil && !contains(q.target, s.span(expr.Range())) {
			return q.reads(s, item, r[1:])
		}
	case *hclsyntax.FunctionCallExpr:
		if (expr.Name == "merge" || expr.Name == "tomap") && !expr.ExpandFinal {
			for _, arg := range expr.Args {
				n += q.reads(s, arg, r)
			}
			return n
		}
	}
	if at := s.span(expr.Range()); contains(at, q.target) || contains(q.target, at) {
		n++
	}
	done := 0
	_ = hclsyntax.VisitAll(expr, func(node hclsyntax.Node) hcl.Diagnostics {
		switch node.(type) {
		case *hclsyntax.ScopeTraversalExpr, *hclsyntax.RelativeTraversalExpr, *hclsyntax.IndexExpr, *hclsyntax.SplatExpr:
			if inner, _ := node.(hclsyntax.Expression); inner != expr && node.Range().Start.Byte >= done {
				n, done = n+q.reads(s, inner, nil), node.Range().End.Byte
			}
		}
		return nil
	})
	return n
}

func (q *search) entries(s *scope, object *hclsyntax.ObjectConsExpr, r route) (n int) {
	isFound := false
	for _, item := range object.Items {
		key, isLiteral := literal(item.KeyExpr)
		isMatch := isLiteral && fmt.Sprint(key) == r[0]
		isFound = isFound || isMatch
		switch {
		case r[0] == keysOnly{} && entrySpan(s, item) == q.target:
			n++
		case r[0] != keysOnly{} && (isMatch || !isLiteral || r[0] == anyKey{}):
			n += q.reads(s, item.ValueExpr, r[1:])
			if entrySpan(s, item) == q.target {
				n = max(n, 1)
			}
		}
		if !isLiteral {
			n += q.reads(s, item.KeyExpr, nil)
		}
	}
	if at := s.span(object.Range()); !isFound && closingBrace(at) == q.target || contains(q.target, at) {
		n = max(n, 1)
	}
	return n
}

func (q *search) reference(s *scope, r route) int {
	r = r[:min(len(r), maxSteps)]
	id := fmt.Sprintf("%#v", r)
	for outer := s; outer != nil; outer = outer.caller {
		id += fmt.Sprintf(" %q %p %q", outer.dir, outer.block, outer.key)
	}
	if _, isSeen := q.counts[id]; !isSeen {
		q.counts[id] = 0
		q.counts[id] = min(2, q.resolve(s, r))
	}
	return q.counts[id]
}

func (q *search) resolve(s *scope, r route) (n int) {
	if definition, in, rest := s.definition(r); definition != nil {
		return q.reads(in, definition.Expr, rest)
	}
	switch {
	case len(r) < 2:
	case r[0] == "module":
		for _, call := range s.blocks(s.dir, "module", fmt.Sprint(r[1])) {
			if inner := s.in(call, "").callee(); inner != nil {
				n += q.blocks(inner, s.blocks(inner.dir, "output"))
			}
		}
	case q.isResource(s, r):
		if r = r[2:]; len(r) > 0 && (r[0] == anyKey{} || r[0] == q.object.scope.key) {
			r = r[1:]
		}
		for i := range min(len(r), len(q.route)) {
			if r[i] != (anyKey{}) && r[i] != fmt.Sprint(q.route[i]) && (r[i] != keysOnly{} || i == 0 || i < len(q.route)-1) {
				return 0
			}
		}
		return 1
	}
	return n
}

// isResource reports whether a route starts at the block of the accepted resource.
func (q *search) isResource(s *scope, r route) bool {
	own := q.object.scope
	return len(r) > 1 && s.dir == own.dir && own.block != nil && meets(r, own.block.Labels) && s.isWithin(own.caller)
}

// names reports whether an expression is the accepted resource's name, with no key.
func (q *search) names(s *scope, expr hclsyntax.Expression) bool {
	name, ok := expr.(*hclsyntax.ScopeTraversalExpr)
	return ok && len(name.Traversal) == 2 && q.isResource(s, routeOf(name.Traversal))
}

// isWithin reports whether the scope may lie in the module instance that a call makes.
func (s *scope) isWithin(call *scope) bool {
	if s.caller == nil || call == nil {
		return s.caller == call
	}
	return s.caller.block == call.block && (s.caller.key == "" || s.caller.key == call.key) && s.caller.isWithin(call.caller)
}
