package tfplan

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/driftvet/driftvet/graph"
)

// sharers names all that reads a stretch of code besides the one attribute, in any root module.
func (o *object) sharers(target graph.Span) (names []string) {
	c := o.plan.code
	for _, run := range c.Runs {
		if run.Tool != graph.Terraform {
			continue
		}
		where := ""
		if run != o.plan.run {
			where = " in " + strings.TrimSpace(run.Entry+" "+run.Target)
		}
		for _, owner := range run.Owners {
			s := c.scopeOf(owner)
			switch n := s.bodyReads(s.block, target); {
			case owner == o.owner && n > 1:
				names = append(names, "another of its attributes")
			case owner != o.owner && (n > 0 || contains(owner.Body, target) && !s.inForEach(target) || originates(owner, s, target)):
				names = append(names, owner.Name+where)
			}
		}
	}
	// These have no owners in the graph.
	for s := o.scope; s != nil; s = s.caller {
		for _, block := range slices.Concat(c.blocks(s.dir, "data"), c.blocks(s.dir, "provider"), c.blocks(s.dir, "module")) {
			isUnread := block.Type != "module" || slices.ContainsFunc(c.Gaps, func(gap graph.Gap) bool { return contains(c.span(block.Range()), gap.At) })
			if isUnread && (&scope{code: c, owner: s.owner, dir: s.dir, caller: s.caller}).bodyReads(block, target) > 0 {
				names = append(names, fmt.Sprintf("%s.%s", block.Type, strings.Join(block.Labels, ".")))
			}
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// originates covers a resource in a JSON file.
func originates(owner *graph.Owner, s *scope, target graph.Span) bool {
	for _, arg := range owner.Args {
		if s.block == nil && slices.ContainsFunc(arg.Origins, func(origin graph.Origin) bool { return contains(origin.At, target) }) {
			return true
		}
	}
	return false
}

func (s *scope) inForEach(target graph.Span) bool {
	forEach := s.block.Body.Attributes["for_each"]
	return forEach != nil && contains(s.span(forEach.Range()), target)
}

// bodyReads counts the references in a block that lead to the target. An instance reads for_each only through each.
func (s *scope) bodyReads(block *hclsyntax.Block, target graph.Span) (n int) {
	if block == nil {
		return 0
	}
	for name, attribute := range block.Body.Attributes {
		if name != "for_each" || block != s.block {
			n += s.reads(attribute.Expr, target, map[graph.Span]bool{})
		}
	}
	for _, nested := range block.Body.Blocks {
		n += s.bodyReads(nested, target)
	}
	return n
}

func (s *scope) reads(expr hclsyntax.Expression, target graph.Span, seen map[graph.Span]bool) (n int) {
	for _, traversal := range expr.Variables() {
		found := s.reference(traversal, place{}, 0)
		if found.expr == nil {
			continue
		}
		if at := s.span(found.expr.Range()); contains(at, target) {
			n++
		} else if !seen[at] {
			seen[at] = true
			n += found.scope.reads(found.expr, target, seen)
		}
	}
	return n
}
