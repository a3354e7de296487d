package terraform

import (
	"cmp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/internal/base/secret"
	"github.com/driftvet/driftvet/parser/internal/terraform/syntax"
)

// addStateBlock adds one instance of a moved, removed or import block to the run.
func (in *instance) addStateBlock() {
	out, block := in.env.out, in.block
	address := func(name string) graph.Address {
		if attribute := block.Attribute(name); attribute != nil {
			in.env.file = attribute.File
			if a := in.env.address(syntax.Unquote(attribute.Expr)); len(a) > len(in.env.via.Address) && a.Last().Name != "" {
				return a
			}
		}
		in.env.loader.tree.Gap("unreadable "+block.Type+" block", block.At.File.Path, block.At)
		return nil
	}
	switch block.Type {
	case "moved":
		moved := graph.Moved{From: address("from"), To: address("to"), Depth: len(in.env.via.Address), At: block.At}
		if moved.From != nil && moved.To != nil {
			moved.FromAt, moved.ToAt = block.Attribute("from").ValueAt(), block.Attribute("to").ValueAt()
		}
		out.Moved = append(out.Moved, moved)
	case "removed":
		destroy := block.Block("lifecycle").Attribute("destroy")
		out.Removed = append(out.Removed, graph.Removed{From: address("from"), Forgets: destroy != nil && !destroy.IsTrue(), At: block.At})
	case "import":
		id := graph.Value{}
		if given := cmp.Or(block.Attribute("id"), block.Attribute("identity")); given != nil {
			id = in.argument(given.Name).export()
		}
		to, provider := address("to"), ""
		if target := in.env.module.Declared[to.WithoutKeys().String()]; len(to) == 1 && target != nil && target.Type == "resource" {
			provider = (&instance{block: target}).providerName()
		}
		out.Imports = append(out.Imports, graph.Import{To: to, Provider: provider, ID: id, When: in.exists, At: block.At})
	}
}

// address makes an address absolute. Only an import block may compute a key.
func (e env) address(expr hclsyntax.Expression) (a graph.Address) {
	var steps hcl.Traversal
	switch expr := expr.(type) {
	case *hclsyntax.ScopeTraversalExpr:
		a, steps = append(slices.Clip(e.via.Address), graph.AddressPart{Type: expr.Traversal.RootName()}), expr.Traversal[1:]
	case *hclsyntax.RelativeTraversalExpr:
		a, steps = e.address(expr.Source), expr.Traversal
	case *hclsyntax.IndexExpr:
		if a = e.address(expr.Collection); a != nil {
			a[len(a)-1] = withKey(a.Last(), e.fill(&slot{name: "key"}, func() value { return e.eval(expr.Key) }).value)
		}
	}
	for i := 0; a != nil && i < len(steps); i++ {
		switch name, isName := steps[i].(hcl.TraverseAttr); {
		case !isName:
			a[len(a)-1] = withKey(a.Last(), stepKey(steps[i]))
		case a.Last().Name != "":
			a = append(a, graph.AddressPart{Type: name.Name})
		case a.Last().Type == "data":
			a[len(a)-1].Type += "." + name.Name
		default:
			a[len(a)-1].Name = name.Name
		}
	}
	return a
}

func withKey(part graph.AddressPart, key value) graph.AddressPart {
	part.Key, _ = keyOf(key)
	part.Quoted = is[string](key)
	return part
}

func (s *scope) backend() *graph.Backend {
	if s.unit != nil {
		if backend := s.unit.backend(); backend != nil {
			return backend
		}
	}
	block := s.module.Backend
	if block == nil {
		return nil
	}
	in := &instance{env: env{scope: s}, block: block}
	return &graph.Backend{Type: cmp.Or(strings.Join(block.Labels, "."), block.Type), At: block.At, In: s.module.BackendIn, State: s.state(), Args: in.args(func(name string) bool {
		// The state's own path is called just "key".
		return secret.IsKey(name) || strings.HasSuffix(name, "_key") || slices.Contains(backendCredentials, name) ||
			secret.InURLs(identity(in.argument(name).value)) != nil
	})}
}

// backendCredentials are the arguments of the backends pg, http, kubernetes and s3 whose names do not show what they hold.
var backendCredentials = []string{"conn_str", "headers", "exec", "assume_role_with_web_identity"}
