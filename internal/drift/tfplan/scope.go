package tfplan

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	hcljson "github.com/hashicorp/hcl/v2/json"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/internal/lazy"
)

// A scope is one instance of a resource or of a module call, within which names are resolved.
type scope struct {
	*code
	run    *graph.Run
	dir    string
	block  *hclsyntax.Block // nil in a JSON file, and for a module as a whole
	key    string           // of for_each or count; empty if unknown
	caller *scope
}

// anyKey is the step of a route whose key is unknown.
type anyKey struct{}

var lastKey = lazy.Regexp(`\[(?:("(?:[^"\\]|\\.)*")|(\d+))\]$`)

func (c *code) scopeOf(owner *graph.Owner) (s *scope) {
	for _, step := range append(owner.Chain(), &graph.Step{Name: owner.Name, At: owner.At}) {
		if step.At.File != nil {
			s = &scope{code: c, run: owner.Run, dir: path.Dir(step.At.File.Path), block: c.blockAt(step.At), caller: s}
			if key := lastKey().FindStringSubmatch(step.Name); key != nil {
				name, _ := strconv.Unquote(key[1])
				s.key = name + key[2]
			}
		}
	}
	return s
}

// in returns the scope of an instance of another block of the same module.
func (s *scope) in(block *hclsyntax.Block, key string) *scope {
	return &scope{s.code, s.run, s.dir, block, key, s.caller}
}

// parts returns the block with its overrides.
func (s *scope) parts() []*hclsyntax.Block {
	if s.block == nil {
		return nil
	}
	return s.blocks(s.dir, s.block.Type, s.block.Labels...)
}

// callee returns the inside of the local module that the block calls, or nil.
func (s *scope) callee() *scope {
	source := lastAttribute(s.parts(), "source")
	if source == nil {
		return nil
	}
	folder, _ := literal(source.Expr)
	dir := path.Join(s.dir, fmt.Sprint(folder))
	for outer := s; outer != nil; outer = outer.caller {
		if outer.dir == dir {
			return nil
		}
	}
	if !strings.HasPrefix(fmt.Sprint(folder), ".") || len(s.folders[dir]) == 0 {
		return nil
	}
	return &scope{code: s.code, run: s.run, dir: dir, caller: s}
}

// routeOf returns the names and keys of a traversal, all as text.
func routeOf(traversal hcl.Traversal) (r route) {
	for _, step := range traversal {
		switch step := step.(type) {
		case hcl.TraverseRoot:
			r = append(r, step.Name)
		case hcl.TraverseAttr:
			r = append(r, step.Name)
		case hcl.TraverseIndex:
			key, _ := literal(&hclsyntax.LiteralValueExpr{Val: step.Key})
			r = append(r, fmt.Sprint(key))
		}
	}
	return r
}

// definition resolves a route that starts with a local, a variable, each.value or a module's output. It returns the
// attribute or nil, the scope of its expression, and the rest of the route.
func (s *scope) definition(r route) (*hclsyntax.Attribute, *scope, route) {
	if len(r) < 2 {
		return nil, nil, nil
	}
	root, name, r := r[0], fmt.Sprint(r[1]), r[2:]
	switch {
	case root == "local":
		return lastAttribute(s.blocks(s.dir, "locals"), name), s, r
	case root == "each" && name == "value":
		return lastAttribute(s.parts(), "for_each"), s, slices.Concat(route{s.instanceKey()}, r)
	case root == "module":
		return s.output(name, r)
	case root != "var", s.caller != nil && s.caller.block == nil:
		return nil, nil, nil
	case s.caller == nil:
		if given := s.input(name); given != nil {
			return given, s, r
		}
	case lastAttribute(s.caller.parts(), name) != nil:
		return lastAttribute(s.caller.parts(), name), s.caller, r
	}
	return lastAttribute(s.blocks(s.dir, "variable", name), "default"), s, r
}

func (s *scope) instanceKey() any {
	if s.key == "" {
		return anyKey{}
	}
	return s.key
}

func (s *scope) output(module string, r route) (*hclsyntax.Attribute, *scope, route) {
	calls, key := s.blocks(s.dir, "module", module), ""
	if len(r) > 0 && cmp.Or(lastAttribute(calls, "for_each"), lastAttribute(calls, "count")) != nil {
		key, _ = r[0].(string)
		r = r[1:]
	}
	if len(calls) == 0 || len(r) == 0 {
		return nil, nil, nil
	}
	inner := s.in(calls[0], key).callee()
	if inner == nil {
		return nil, nil, nil
	}
	return lastAttribute(s.blocks(inner.dir, "output", fmt.Sprint(r[0])), "value"), inner, r[1:]
}

// input returns what the run's variable files say of a root variable.
func (s *scope) input(name string) (given *hclsyntax.Attribute) {
	files := []string{path.Join(s.dir, "terraform.tfvars"), path.Join(s.dir, "terraform.tfvars.json")}
	for _, file := range s.folders[s.dir] {
		if strings.HasSuffix(strings.TrimSuffix(file, ".json"), ".auto.tfvars") {
			files = append(files, file)
		}
	}
	for _, file := range append(files, s.varFiles[s.run]...) {
		given = cmp.Or(s.body(file).Attributes[name], given)
	}
	return given
}

// jsonValues holds the values of a variable file in JSON, each as one literal.
func jsonValues(file *graph.File) hclsyntax.Attributes {
	values := hclsyntax.Attributes{}
	if parsed, problems := hcljson.Parse([]byte(file.Text), file.Path); !problems.HasErrors() {
		attributes, _ := parsed.Body.JustAttributes()
		for name, attribute := range attributes {
			value, _ := attribute.Expr.Value(nil)
			values[name] = &hclsyntax.Attribute{Name: name, SrcRange: attribute.Range, Expr: &hclsyntax.LiteralValueExpr{Val: value, SrcRange: attribute.Expr.Range()}}
		}
	}
	return values
}
