package tfplan

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/rules"
)

// Accept returns the edits that put the outside values of some resources into the code, and why it left any value out.
func Accept(input []byte, g *graph.Graph, root string, addresses []string) (fixes []rules.Fix, refused []string, err error) {
	p, objects, err := open(input, g, root)
	if err != nil {
		return nil, nil, err
	}
	if p.errored {
		return nil, nil, errors.New("--accept needs a plan that ended without an error")
	}
	for _, address := range slices.Compact(slices.Sorted(slices.Values(addresses))) {
		i := slices.IndexFunc(objects, func(o *object) bool { return o.address == address })
		if i < 0 {
			return nil, nil, fmt.Errorf("--accept: the plan shows no outside change to %s", address)
		}
		o, made := objects[i], rules.Fix{Message: "accept " + address}
		if o.refresh.Actions.Delete() {
			refused = append(refused, address+": it was deleted, so drop its block")
		}
		for _, c := range o.changes() {
			if c.verdict != reverted && c.verdict != replaced {
				continue
			}
			if edit, err := o.accept(c); err != nil {
				refused = append(refused, fmt.Sprintf("%s of %s: %v", c.route, address, err))
			} else {
				made.Edits = withEdit(made.Edits, edit)
			}
		}
		if len(made.Edits) > 0 {
			fixes = append(fixes, made)
		}
	}
	return fixes, refused, nil
}

// withEdit joins insertions at one place.
func withEdit(edits []rules.Edit, edit rules.Edit) []rules.Edit {
	if i := slices.IndexFunc(edits, func(other rules.Edit) bool { return other.Span == edit.Span }); i >= 0 && edit.Start == edit.End {
		edits[i].NewText += edit.NewText
		return edits
	}
	return append(edits, edit)
}

func (o *object) accept(c change) (edit rules.Edit, err error) {
	at, code := c.place, o.plan.code
	var target graph.Span
	switch items, _ := c.now.([]any); {
	case o.isSecret(c):
		return edit, errors.New("it is sensitive")
	case o.owner == nil || o.owner.Installed:
		return edit, errors.New("its block is not in the project's own code")
	case o.owner.Name != o.address:
		return edit, errors.New("the instances of its block cannot be listed")
	case at.expr == nil && at.block == nil, at.block != nil && (slices.ContainsFunc(items, isObject) || slices.ContainsFunc(at.rest, isIndex)):
		return edit, errors.New("it lies in a JSON file or a dynamic block, or needs other nested blocks")
	case at.unset && c.now != nil && !slices.ContainsFunc(at.rest, isIndex):
		edit, target, err = o.insertion(c)
	case at.expr == nil:
		return edit, errors.New("the provider sets it")
	default:
		written, isLiteral := literal(at.expr)
		if !isLiteral || len(at.rest) > 0 {
			return edit, errors.New("an expression computes it")
		}
		if !same(written, c.was) && !same(written, c.now) || o.next != nil && !same(written, c.route.in(o.next.After)) {
			return edit, errors.New("the code's value is not the one that was applied and planned")
		}
		target = code.span(at.expr.Range())
		if edit, err = replacement(target, c); err != nil {
			return edit, err
		}
	}
	if others := o.sharers(target); err == nil && len(others) > 0 {
		err = fmt.Errorf("that line would also change %s", strings.Join(others, ", "))
	}
	return edit, err
}

func isObject(value any) bool { _, ok := value.(map[string]any); return ok }
func isIndex(step any) bool   { _, ok := step.(int); return ok }

func replacement(target graph.Span, c change) (rules.Edit, error) {
	text, at := target.File.Text, c.place.at
	_, first := at.File.Line(at.Start)
	_, last := at.File.Line(at.End)
	if _, isKey := c.route[max(len(c.route)-2, 0)].(string); isKey && len(c.route) > 1 && c.now == nil {
		if at.Start == target.Start || strings.HasPrefix(at.Text(), "default") || !strings.HasPrefix(at.Text()+" ", keyText(c.route[len(c.route)-1])) && !strings.HasPrefix(at.Text(), `"`) {
			return rules.Edit{}, errors.New("the key is gone, but its value is defined elsewhere")
		}
		at.End = last.End - len(strings.TrimLeft(strings.TrimPrefix(strings.TrimLeft(text[at.End:last.End], " \t"), ","), " \t"))
		if at.End == last.End && strings.TrimSpace(text[first.Start:at.Start]) == "" {
			at.Start, at.End = first.Start, min(len(text), last.End+len(lineEnd(at.File)))
		}
		return rules.Edit{Span: at}, nil
	}
	tokens, _ := hclsyntax.LexExpression([]byte(target.Text()), "", hcl.InitialPos)
	if slices.ContainsFunc(tokens, func(t hclsyntax.Token) bool { return t.Type == hclsyntax.TokenComment }) {
		return rules.Edit{}, errors.New("rewriting it would lose a comment")
	}
	return rules.Edit{Span: target, NewText: strings.ReplaceAll(literalText(c.now), "\n", lineEnd(at.File)+indentOf(first))}, nil
}

// insertion adds an entry to a map or an argument to a block. The target is what readers of the new value read.
func (o *object) insertion(c change) (edit rules.Edit, target graph.Span, err error) {
	value := literalText(c.now)
	if c.place.block != nil {
		target = o.plan.code.span(c.place.block.Body.Range())
		// The whole map is written once, with the first of its keys.
		whole := c.route[:len(c.route)-len(c.place.rest)+1]
		value = literalText(whole.in(o.refresh.After))
		if o.written[whole.String()] {
			value = ""
		}
		o.written[whole.String()] = true
	} else if target = o.plan.code.span(c.place.expr.Range()); len(c.place.rest) > 1 {
		return edit, target, errors.New("the map that would hold it is not in the code")
	}
	file, entry := target.File, keyText(c.place.rest[0])+" = "+value
	_, closing := file.Line(target.End - 1)
	switch {
	case value == "":
		return rules.Edit{Span: graph.Span{File: file, Start: closing.Start, End: closing.Start}}, target, nil
	case strings.TrimSpace(file.Text[closing.Start:target.End]) == "}":
		indent := indentOf(closing) + "  "
		text := indent + strings.ReplaceAll(entry, "\n", lineEnd(file)+indent) + lineEnd(file)
		return rules.Edit{Span: graph.Span{File: file, Start: closing.Start, End: closing.Start}, NewText: text}, target, nil
	case c.place.block != nil:
		return edit, target, errors.New("its block is written on one line")
	}
	return rules.Edit{Span: graph.Span{File: file, Start: target.Start + 1, End: target.Start + 1}, NewText: " " + entry + ","}, target, nil
}

func keyText(key any) string {
	if name := fmt.Sprint(key); hclsyntax.ValidIdentifier(name) && name != "for" {
		return name
	}
	return literalText(key)
}

func indentOf(line graph.Span) string {
	return strings.TrimSuffix(line.Text(), strings.TrimLeft(line.Text(), " \t"))
}

func lineEnd(file *graph.File) string {
	if strings.Contains(file.Text, "\r\n") {
		return "\r\n"
	}
	return "\n"
}
