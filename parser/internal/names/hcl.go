package names

import (
	"path"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/internal/base/secret"
	"github.com/driftvet/driftvet/parser/internal/jinja"
	"github.com/driftvet/driftvet/parser/internal/terraform/syntax"
)

func isHCL(name string) bool {
	return syntax.IsConfig(name) || path.Ext(name) == ".hcl" || isVarFile(name)
}

func isVarFile(name string) bool { return path.Ext(strings.TrimSuffix(name, ".json")) == ".tfvars" }

func (r *reader) hcl() {
	body := syntax.ReadBody(syntax.Snapshot{r.file.Path: r.file}, r.file.Path)
	if body == nil || r.isUnreadable {
		r.add(graph.Name{Kind: graph.InputName, Use: graph.MayDefine, Text: jinja.Wildcard, At: graph.Span{File: r.file}})
		return
	}
	if r.cursor.File != nil {
		r.addressesIn(body)
	}
	for _, attribute := range body.Attributes {
		if isVarFile(r.file.Path) {
			r.input(graph.Gives, attribute.Name, attribute.At(), attribute.ValueAt())
		} else if attribute.Name == "inputs" {
			r.inputs(attribute.Expr)
		}
	}
	for _, block := range body.Blocks {
		if block.Type == "variable" && len(block.Labels) == 1 {
			var value graph.Span
			if fallback := block.Attribute("default"); fallback != nil {
				value = fallback.ValueAt()
			}
			header := block.At
			header.Start = min(header.End, header.Start+len(block.Type))
			name := block.Labels[0]
			r.add(graph.Name{
				Kind: graph.InputName, Use: graph.Declares, Text: name, At: find(header, name), ValueAt: value, IsSecret: block.IsSensitive() || secret.IsKey(name),
			})
		}
	}
	r.block(body)
}

func (r *reader) input(use graph.NameUse, name string, within, value graph.Span) {
	r.add(graph.Name{Kind: graph.InputName, Use: use, Text: name, At: find(within, name), ValueAt: value})
}

// inputs notes the keys that Terragrunt's inputs spell out.
func (r *reader) inputs(expr hclsyntax.Expression) {
	switch expr := expr.(type) {
	case *hclsyntax.FunctionCallExpr:
		for i := 0; expr.Name == "merge" && i < len(expr.Args); i++ {
			r.inputs(expr.Args[i])
		}
	case *hclsyntax.ObjectConsExpr:
		for _, item := range expr.Items {
			if key, ok := syntax.Key(item.KeyExpr); ok {
				r.input(graph.Gives, key, syntax.Span(r.file, item.KeyExpr.Range()), syntax.Span(r.file, item.ValueExpr.Range()))
				if r.cursor.File != nil {
					r.add(graph.Name{Kind: graph.AddressName, Use: graph.Gives, Text: "var." + key, At: syntax.Span(r.file, item.KeyExpr.Range())})
				}
			}
		}
	}
}

func (r *reader) block(block *syntax.Block) {
	if block.Type == "variable" {
		return // a validation is no use of its variable
	}
	for _, attribute := range block.Attributes {
		var tried []hcl.Range
		_ = hclsyntax.VisitAll(attribute.Expr, func(node hclsyntax.Node) hcl.Diagnostics {
			switch node := node.(type) {
			case *hclsyntax.ScopeTraversalExpr:
				if steps := syntax.Steps(node.Traversal); len(steps) > 1 && steps[0] == "var" {
					at := syntax.Span(r.file, node.Range())
					at.Start = min(at.End, at.Start+len("var."))
					r.input(graph.Needs, steps[1], at, graph.Span{})
				}
			case *hclsyntax.FunctionCallExpr:
				if node.Name == "try" || node.Name == "can" {
					tried = append(tried, node.Range())
				}
				r.call(node, slices.ContainsFunc(tried, node.Range().Overlaps))
			}
			return nil
		})
	}
	for _, nested := range block.Blocks {
		r.block(nested)
	}
}

// call notes the file that a function reads.
func (r *reader) call(call *hclsyntax.FunctionCallExpr, isTried bool) {
	if call.Name != "templatefile" && (!strings.HasPrefix(call.Name, "file") || call.Name == "fileset") || len(call.Args) == 0 {
		return
	}
	name := graph.Name{Kind: graph.FileName, Use: graph.Needs, At: syntax.Span(r.file, call.Args[0].Range())}
	if call.Name == "fileexists" {
		name.Use = graph.Checks
	} else if isTried {
		name.Use = graph.Tolerates
	}
	template, isTemplate := call.Args[0].(*hclsyntax.TemplateExpr)
	for i := 0; isTemplate && i < len(template.Parts); i++ {
		_, isLiteral := template.Parts[i].(*hclsyntax.LiteralValueExpr)
		switch text := syntax.Span(r.file, template.Parts[i].Range()).Text(); {
		case isLiteral:
			name.Text += syntax.Constant(template.Parts[i])
		case i == 0 && (text == "path.module" || text == "path.root" || text == "get_terragrunt_dir()"):
			name.Text += "."
		default:
			name.Text += jinja.Wildcard
		}
	}
	r.add(name)
}
