package tfplan

import (
	"cmp"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/driftvet/driftvet/graph"
)

// maxHops ends a cycle of references.
const maxHops = 64

// A scope is one instance of a resource or of a module call, within which names are resolved.
type scope struct {
	*code
	owner  *graph.Owner
	dir    string
	block  *hclsyntax.Block // nil in a JSON file
	key    string           // of for_each
	caller *scope
}

var lastKey = regexp.MustCompile(`\[("(?:[^"\\]|\\.)*")\]$`)

func (c *code) scopeOf(owner *graph.Owner) (s *scope) {
	for _, step := range append(owner.Chain(), &graph.Step{Label: owner.Name, At: owner.At}) {
		if step.At.File != nil {
			s = &scope{code: c, owner: owner, dir: path.Dir(step.At.File.Path), block: c.blockAt(step.At), caller: s}
			if key := lastKey.FindStringSubmatch(step.Label); key != nil {
				s.key, _ = strconv.Unquote(key[1])
			}
		}
	}
	return s
}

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
}

// locate follows a route from the resource. State tells nested blocks apart, since a set has an order of its own.
func (s *scope) locate(r route, state any) place {
	block := s.block
	if arg, isSet := s.owner.Args[r[0].(string)]; isSet {
		if block = s.blockAt(arg.At); block == nil {
			return place{at: arg.At, rest: r}
		}
	} else if block == nil {
		return place{at: s.owner.At, rest: r, unset: true}
	}
	for {
		if attribute := block.Body.Attributes[fmt.Sprint(r[0])]; attribute != nil {
			return s.follow(attribute.Range(), attribute.Expr, r[1:], 0)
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
		if len(r) > 1 {
			if _, isIndex := r[1].(int); isIndex {
				depth = 2
			}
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

func (s *scope) follow(at hcl.Range, expr hclsyntax.Expression, r route, hops int) place {
	here := place{at: s.span(at), expr: expr, scope: s, rest: r}
	if hops++; hops > maxHops {
		return here
	}
	switch expr := expr.(type) {
	case *hclsyntax.ParenthesesExpr:
		return s.follow(at, expr.Expression, r, hops)
	case *hclsyntax.TemplateWrapExpr:
		return s.follow(at, expr.Wrapped, r, hops)
	case *hclsyntax.ScopeTraversalExpr:
		return s.reference(expr.Traversal, here, hops)
	case *hclsyntax.IndexExpr:
		key := s.follow(at, expr.Key, nil, hops)
		if key.expr != nil && len(key.rest) == 0 {
			if name, ok := literal(key.expr); ok {
				return s.follow(at, expr.Collection, slices.Concat(route{fmt.Sprint(name)}, r), hops)
			}
		}
	case *hclsyntax.TupleConsExpr:
		if len(r) > 0 && r[0] == 0 && len(expr.Exprs) == 1 {
			return s.follow(expr.Exprs[0].Range(), expr.Exprs[0], r[1:], hops)
		}
	case *hclsyntax.ObjectConsExpr:
		if len(r) == 0 {
			break
		}
		for _, item := range slices.Backward(expr.Items) {
			if key, ok := literal(item.KeyExpr); !ok {
				return here
			} else if fmt.Sprint(key) == r[0] {
				return s.follow(hcl.RangeBetween(item.KeyExpr.Range(), item.ValueExpr.Range()), item.ValueExpr, r[1:], hops)
			}
		}
		here.unset = true
	case *hclsyntax.FunctionCallExpr:
		return s.call(at, expr, here, hops)
	}
	return here
}

func (s *scope) call(at hcl.Range, call *hclsyntax.FunctionCallExpr, here place, hops int) place {
	if len(call.Args) == 1 && slices.Contains([]string{"tomap", "tolist", "toset", "tostring"}, call.Name) {
		return s.follow(at, call.Args[0], here.rest, hops)
	}
	if call.Name != "merge" || len(here.rest) == 0 || call.ExpandFinal {
		return here
	}
	lacking := here
	for _, arg := range slices.Backward(call.Args) {
		found := s.follow(arg.Range(), arg, here.rest, hops)
		if !found.unset || len(found.rest) < len(here.rest) {
			return found
		}
		if _, isOwn := arg.(*hclsyntax.ObjectConsExpr); isOwn || !lacking.unset {
			lacking = found
		}
	}
	return lacking
}

// reference follows a local, a variable or each.value, and returns here for anything else.
func (s *scope) reference(traversal hcl.Traversal, here place, hops int) place {
	var r route
	for _, step := range traversal[1:] {
		switch step := step.(type) {
		case hcl.TraverseAttr:
			r = append(r, step.Name)
		case hcl.TraverseIndex:
			key, _ := literal(&hclsyntax.LiteralValueExpr{Val: step.Key})
			r = append(r, fmt.Sprint(key))
		}
	}
	if len(r) == 0 {
		return here
	}
	name, r := fmt.Sprint(r[0]), slices.Concat(r[1:], here.rest)
	var definition *hclsyntax.Attribute
	switch root := traversal.RootName(); {
	case root == "local":
		definition = lastAttribute(s.blocks(s.dir, "locals"), name)
	case root == "each" && name == "value" && s.block != nil && s.key != "":
		definition, r = s.block.Body.Attributes["for_each"], slices.Concat(route{s.key}, r)
	case root != "var", s.caller != nil && s.caller.block == nil:
	case s.caller != nil:
		if given := lastAttribute(s.blocks(s.caller.dir, "module", s.caller.block.Labels...), name); given != nil {
			return s.caller.follow(given.Range(), given.Expr, r, hops)
		}
		definition = lastAttribute(s.blocks(s.dir, "variable", name), "default")
	default:
		given, inJSON := s.input(name)
		if inJSON.File != nil {
			return place{at: inJSON, rest: r}
		}
		definition = cmp.Or(given, lastAttribute(s.blocks(s.dir, "variable", name), "default"))
	}
	if definition == nil {
		return here
	}
	return s.follow(definition.Range(), definition.Expr, r, hops)
}

// input returns what the run's variable files say of a root variable.
func (s *scope) input(name string) (given *hclsyntax.Attribute, inJSON graph.Span) {
	for _, arg := range s.owner.Args {
		for _, origin := range arg.Origins {
			if file := origin.At.File; origin.Name == "var."+name && file != nil && strings.Contains(path.Base(file.Path), ".tfvars") {
				if given = s.body(file.Path).Attributes[name]; given == nil {
					return nil, origin.At
				}
				return given, inJSON
			}
		}
	}
	// An argument lists only its nearest origins.
	files := []string{path.Join(s.dir, "terraform.tfvars")}
	for _, file := range s.folders[s.dir] {
		if strings.HasSuffix(file, ".auto.tfvars") {
			files = append(files, file)
		}
	}
	for _, file := range append(files, s.owner.Run.Target, path.Join(s.dir, s.owner.Run.Target)) {
		given = cmp.Or(s.body(file).Attributes[name], given)
	}
	return given, inJSON
}
