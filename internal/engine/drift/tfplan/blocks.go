package tfplan

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclwrite"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/parser"
)

// addBlocks writes the nested blocks that an object has gained.
func (o *object) addBlocks(c change, e *editor) error {
	name, written := fmt.Sprint(c.path[len(c.path)-1]), c.definition.Blocks
	was, _ := c.was.([]any)
	now, _ := c.now.([]any)
	if err := o.refuseBlocks(c, was, now); err != nil {
		return err
	}
	value, _ := evaluated(o.owner, c.path)
	siblings, _ := value.([]any)
	var places []graph.Span
	var texts []string
	kept := 0
	for _, block := range now {
		if slices.ContainsFunc(was, func(old any) bool { return same(old, block) }) {
			kept++
			continue
		}
		text, err := blockText(name, block, was, siblings)
		if err != nil {
			return err
		}
		// A list has an order to keep, and a set has none.
		before := min(kept, len(written))
		if c.gain != nil {
			before = len(written)
		}
		at, indent := placeOfBlock(c.definition, before)
		text = strings.TrimSuffix(string(hclwrite.Format([]byte(text))), "\n")
		places, texts = append(places, at), append(texts, indent+strings.ReplaceAll(text, "\n", "\n"+indent)+"\n")
	}
	// Whatever reads a new block also reads those beside it, or else the end of the block that holds them.
	edited := c.definition.Block
	if written != nil {
		edited = written[0]
	}
	if err := o.refuseShared(c, graph.Span{File: edited.File, Start: edited.End - 1, End: edited.End}); err != nil {
		return err
	}
	for i, at := range places {
		e.insert(at.File, at.Start, texts[i])
	}
	return nil
}

func (o *object) refuseBlocks(c change, was, now []any) error {
	name, written := fmt.Sprint(c.path[len(c.path)-1]), c.definition.Blocks
	switch {
	case len(now) < len(was):
		return errors.New("a block would have to be removed")
	case slices.ContainsFunc(was, func(old any) bool { return !slices.ContainsFunc(now, func(block any) bool { return same(old, block) }) }):
		return errors.New("one of its blocks has changed, and it cannot be told which")
	case len(now) == len(was):
		return errors.New("its blocks would have to change their order")
	case len(written) != len(was):
		return errors.New("the code does not have the blocks that were applied")
	case written == nil && o.next == nil:
		return errors.New("a -refresh-only plan does not show whether the code may set it")
	case written == nil && !parser.IsNestedBlock(o.owner.Type, name):
		return errors.New("the plan does not show whether it is written as a block or as a list")
	case written == nil && !closesAlone(c.definition.Block):
		return errors.New("its block is written on one line")
	}
	return nil
}

// placeOfBlock returns the start of the line for a block that follows so many of its kind, and its indentation.
func placeOfBlock(d graph.Definition, before int) (at graph.Span, indent string) {
	if d.Blocks == nil {
		_, closing := d.Block.File.Line(d.Block.End - 1)
		return closing, indentOf(closing) + "  "
	}
	file := d.Blocks[0].File
	_, at = file.Line(d.Blocks[0].Start)
	indent = indentOf(at)
	if before > 0 {
		end := d.Blocks[before-1].End
		_, at = file.Line(end + strings.Index(file.Text[end:], "\n") + 1)
		return at, indent
	}
	// A comment above a block belongs to it.
	for {
		_, above := file.Line(at.Start - 1)
		if text := strings.TrimSpace(above.Text()); !strings.HasPrefix(text, "#") && !strings.HasPrefix(text, "//") {
			return at, indent
		}
		at = above
	}
}

// blockText spells a block. A plan has no schema, so the applied blocks and their code tell which fields to leave out.
func blockText(name string, block any, applied, written []any) (string, error) {
	fields, _ := block.(map[string]any)
	var attributes, nested []string
	for _, field := range slices.Sorted(maps.Keys(fields)) {
		value, r := fields[field], valuePath{field}
		isWritten := slices.ContainsFunc(written, func(sibling any) bool {
			own, _ := sibling.(map[string]any)
			_, has := own[field]
			return has
		})
		isFilledIn := !isWritten && slices.ContainsFunc(applied, func(old any) bool { return !isZero(r.in(old)) })
		items, _ := value.([]any)
		switch {
		case canonical(value) == "", !isWritten && slices.ContainsFunc(applied, func(old any) bool { return same(r.in(old), value) }):
		case isFilledIn, !isWritten && slices.Contains([]string{"id", "arn", "self_link"}, field):
			return "", fmt.Errorf("the plan does not show whether the code may set %s in the new block", field)
		case slices.ContainsFunc(items, isObject):
			for _, item := range items {
				text, err := blockText(field, item, allIn(applied, r), allIn(written, r))
				if err != nil {
					return "", err
				}
				nested = append(nested, text)
			}
		default:
			attributes = append(attributes, field+" = "+literalText(value)+"\n")
		}
	}
	return name + " {\n" + strings.Join(append(attributes, nested...), "") + "}\n", nil
}

func isZero(value any) bool { return slices.Contains([]string{"", "false", "0"}, canonical(value)) }

// allIn joins the lists that some blocks have at a path.
func allIn(blocks []any, r valuePath) (all []any) {
	for _, block := range blocks {
		items, _ := r.in(block).([]any)
		all = append(all, items...)
	}
	return all
}
