package names

import (
	"path"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/internal/base/lazy"
	"github.com/driftvet/driftvet/parser/internal/jinja"
	"github.com/driftvet/driftvet/parser/internal/terraform/syntax"
)

// At implements graph.Names. Of names within names, such as a variable in a file's name, it returns the innermost.
func (x *Index) At(name string, offset int) (best graph.Name, ok bool) {
	file, err := x.tree.Read(name)
	if err != nil || offset > len(file.Text) || isInert(name) {
		return best, false
	}
	r := &reader{Index: x, file: file, cursor: graph.Span{File: file, Start: offset, End: offset}}
	r.role, r.folder = x.roleOf(name)
	r.read()
	for _, n := range r.found {
		isGuess := n.Use == graph.MayRead || n.Use == graph.Spells || n.Use == graph.MayDefine || n.Kind == graph.VariableName && n.Fits != nil
		if !isGuess && n.Kind != graph.InputName && n.At.Contains(r.cursor) && (!ok || n.At.End-n.At.Start < best.At.End-best.At.Start) {
			best, ok = n, true
		}
	}
	best.Within = r.task
	return best, ok
}

var (
	// token matches a string, also with the escapes of the YAML around it, or a variable with its attributes.
	token = lazy.Regexp(`\\"(?s:.*?)\\"|''[^'\s|),\]][^']*''|"[^"]*"|'[^']*'|\.?[A-Za-z_]\w*(?:\.[A-Za-z_]\w*|\[\d+\]|\[['"]\w+['"]\])*`)
	// A filter, a test and a keyword argument may share a variable's name.
	noVariableBefore = lazy.Regexp(`(\||\bis(\s+not)?)\s*$`)
	noVariableAfter  = lazy.Regexp(`^\s*=[^=]`)
	namesVariable    = lazy.Regexp(`(\bvars\[|\bvars['"]\s*,\s*)$`)
	step             = lazy.Regexp(`\w+`)
)

// variableAt notes the variable under the cursor, if a template has one there.
func (r *reader) variableAt(template *jinja.Template, within graph.Span, c context) {
	code, ok := codeAround(within, r.cursor.Start)
	if !ok {
		return
	}
	text, offset := code.Text(), r.cursor.Start-code.Start
	for _, at := range token().FindAllStringIndex(text, -1) {
		start, end := at[0], at[1]
		if offset < start || end < offset {
			continue
		}
		if strings.IndexAny(text[start:end], `.\"'`) == 0 && !namesVariable().MatchString(text[:start]) ||
			noVariableBefore().MatchString(text[:start]) || noVariableAfter().MatchString(text[end:]) {
			continue
		}
		words, last := stepsUpTo(graph.Span{File: r.file, Start: code.Start + start, End: code.Start + end}, r.cursor.Start)
		if len(words) > 0 && reads(template, words[0]) {
			r.add(graph.Name{Kind: graph.VariableName, Use: graph.Needs, Text: words[0], Fields: words[1:], Holder: c.holder, At: last})
		}
	}
}

// reads is false for a variable of the template's own, such as that of a loop.
func reads(template *jinja.Template, variable string) bool {
	return slices.ContainsFunc(template.Uses(), func(use jinja.Use) bool {
		return use.Name == variable && use.Folder == "" && (use.How == graph.Needs || use.How == graph.Tolerates)
	})
}

// codeAround returns the tag around an offset, or all of an expression that has no braces.
func codeAround(within graph.Span, offset int) (graph.Span, bool) {
	if offset < within.Start || within.End < offset {
		return within, false
	}
	text := within.Text()
	tags := tag().FindAllStringIndex(text, -1)
	for _, at := range tags {
		if start, end := within.Start+at[0], within.Start+at[1]; start <= offset && offset < end {
			return graph.Span{File: within.File, Start: start, End: end}, !strings.HasPrefix(text[at[0]:], "{#")
		}
	}
	if len(text) > 1 && strings.IndexAny(text, `"'`) == 0 && text[len(text)-1] == text[0] {
		within.Start, within.End = within.Start+1, within.End-1
	}
	return within, tags == nil
}

// stepsUpTo returns the words of a chain such as a.b[0].c that start by an offset, and where the last of them is.
func stepsUpTo(chain graph.Span, offset int) (words []string, last graph.Span) {
	for _, at := range step().FindAllStringIndex(chain.Text(), -1) {
		if chain.Start+at[0] <= offset {
			last = graph.Span{File: chain.File, Start: chain.Start + at[0], End: chain.Start + at[1]}
			words = append(words, last.Text())
		}
	}
	return words, last
}

// moduleAt notes the name of a task's module, if the cursor is on it.
func (r *reader) moduleAt(action string) {
	_, line := r.file.Line(r.cursor.Start)
	at := find(line, action)
	before, after := r.file.Text[line.Start:at.Start], r.file.Text[at.End:line.End]
	if at.Text() == action && (strings.HasPrefix(after, ":") || strings.Contains(before, "action:") || strings.Contains(before, "module:")) {
		r.add(graph.Name{Kind: graph.ModuleName, Use: graph.Needs, Text: action, At: at})
	}
}

// addressesIn notes the variables, locals and calls that a block defines or refers to.
func (r *reader) addressesIn(block *syntax.Block) {
	add := func(use graph.NameUse, kind, name string, within graph.Span) {
		r.add(graph.Name{Kind: graph.AddressName, Use: use, Text: kind + "." + name, At: find(within, name)})
	}
	if block.Type == "variable" && len(block.Labels) == 1 {
		header := block.At
		header.Start = min(header.End, header.Start+len(block.Type))
		add(graph.Declares, "var", block.Labels[0], header)
	}
	for _, attribute := range block.Attributes {
		switch {
		case isVarFile(r.file.Path):
			add(graph.Gives, "var", attribute.Name, attribute.At())
		case block.Type == "locals" && path.Ext(r.file.Path) != ".hcl":
			add(graph.Declares, "local", attribute.Name, attribute.At())
		case block.Type == graph.ModuleCall && attribute.Name == "source" && len(block.Labels) == 1:
			r.add(graph.Name{Kind: graph.ModuleName, Use: graph.Needs, Text: attribute.Name, Holder: block.Labels[0], At: attribute.ValueAt()})
		}
		// Terragrunt's locals are not those of its module.
		if path.Ext(r.file.Path) != ".hcl" && attribute.At().Contains(r.cursor) {
			_ = hclsyntax.VisitAll(attribute.Expr, r.addressAt)
		}
	}
	for _, nested := range block.Blocks {
		r.addressesIn(nested)
	}
}

func (r *reader) addressAt(node hclsyntax.Node) hcl.Diagnostics {
	reference, isReference := node.(*hclsyntax.ScopeTraversalExpr)
	if !isReference || len(reference.Traversal) < 2 || !slices.Contains([]string{"var", "local", "module"}, reference.Traversal.RootName()) {
		return nil
	}
	steps, name := syntax.Steps(reference.Traversal), graph.Name{Kind: graph.AddressName, Use: graph.Needs, At: syntax.Span(r.file, reference.Range())}
	if len(steps) < 2 {
		return nil
	}
	name.Text = steps[0] + "." + steps[1]
	for _, part := range reference.Traversal[2:] {
		if syntax.Span(r.file, part.SourceRange()).Start >= r.cursor.Start {
			break
		}
		switch part := part.(type) {
		case hcl.TraverseAttr:
			name.Fields = append(name.Fields, part.Name)
		case hcl.TraverseIndex:
			if steps[0] != "module" {
				name.Fields = append(name.Fields, strings.Trim(syntax.Span(r.file, part.SrcRange).Text(), `.["]`))
			}
		}
	}
	r.add(name)
	return nil
}
