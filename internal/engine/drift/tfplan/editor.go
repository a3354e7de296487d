package tfplan

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/hashicorp/hcl/v2/hclwrite"
	ctyjson "github.com/zclconf/go-cty/cty/json"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/rules"
)

// An editor makes the smallest edits, so that comments and layout stay.
type editor struct {
	edits []rules.Edit
	// added holds the new entries of each map and block.
	added map[graph.Span]map[string]any
}

func (e *editor) replace(target graph.Span, value any) {
	_, line := target.File.Line(target.Start)
	e.edits = append(e.edits, rules.Edit{Span: target, NewText: strings.ReplaceAll(literalText(value), "\n", lineEnd(target.File)+indentOf(line))})
}

// remove takes an entry's comma too, and its lines if nothing else is on them.
func (e *editor) remove(entry graph.Span) {
	text := entry.File.Text
	_, first := entry.File.Line(entry.Start)
	_, last := entry.File.Line(entry.End)
	entry.End = last.End - len(strings.TrimLeft(strings.TrimPrefix(strings.TrimLeft(text[entry.End:last.End], " \t"), ","), " \t"))
	if entry.End == last.End && strings.TrimSpace(text[first.Start:entry.Start]) == "" {
		entry.Start, entry.End = first.Start, last.End+strings.Index(text[last.End:], "\n")+1
	}
	e.edits = append(e.edits, rules.Edit{Span: entry})
}

// insert puts text at an offset, after whatever is inserted there already.
func (e *editor) insert(file *graph.File, at int, text string) {
	text = strings.ReplaceAll(text, "\n", lineEnd(file))
	if i := slices.IndexFunc(e.edits, func(made rules.Edit) bool { return made.Span == graph.Span{File: file, Start: at, End: at} }); i >= 0 {
		e.edits[i].NewText += text
		return
	}
	e.edits = append(e.edits, rules.Edit{Span: graph.Span{File: file, Start: at, End: at}, NewText: text})
}

func (e *editor) add(holder graph.Span, r valuePath, value any) {
	if e.added[holder] == nil {
		e.added[holder] = map[string]any{}
	}
	fields := e.added[holder]
	for _, step := range r[:len(r)-1] {
		inner, ok := fields[fmt.Sprint(step)].(map[string]any)
		if !ok {
			inner = map[string]any{}
		}
		fields[fmt.Sprint(step)], fields = inner, inner
	}
	fields[fmt.Sprint(r[len(r)-1])] = value
}

func (e *editor) finish() []rules.Edit {
	for holder, fields := range e.added {
		var entries []string
		for _, key := range slices.Sorted(maps.Keys(fields)) {
			entries = append(entries, keyText(key)+" = "+literalText(fields[key]))
		}
		_, closing := holder.File.Line(holder.End - 1)
		at, text := holder.Start+1, " "+strings.Join(entries, ", ")+","
		if closesAlone(holder) {
			indent := indentOf(closing) + "  "
			at, text = closing.Start, indent+strings.ReplaceAll(strings.Join(entries, "\n"), "\n", "\n"+indent)+"\n"
		} else if holder.Text() == "{}" {
			text = strings.TrimSuffix(text, ",") + " "
		}
		e.insert(holder.File, at, text)
	}
	return e.edits
}

func closesAlone(holder graph.Span) bool {
	_, line := holder.File.Line(holder.End - 1)
	return strings.TrimSpace(holder.File.Text[line.Start:holder.End]) == "}"
}

func holdsComment(at graph.Span) bool {
	tokens, _ := hclsyntax.LexExpression([]byte(at.Text()), "", hcl.InitialPos)
	return slices.ContainsFunc(tokens, func(t hclsyntax.Token) bool { return t.Type == hclsyntax.TokenComment })
}

// survivesSpelling reports whether a value is read back as it is. HCL normalizes Unicode, for one.
func survivesSpelling(value any) bool {
	expr, problems := hclsyntax.ParseExpression([]byte(literalText(value)), "", hcl.InitialPos)
	if problems.HasErrors() {
		return false
	}
	read, problems := expr.Value(nil)
	text, _ := ctyjson.SimpleJSONValue{Value: read}.MarshalJSON()
	return !problems.HasErrors() && same(decode(string(text)), value)
}

// literalText spells a value of the plan in HCL.
func literalText(value any) string {
	var converted ctyjson.SimpleJSONValue
	if text, err := json.Marshal(value); err != nil || converted.UnmarshalJSON(text) != nil {
		return "null"
	}
	return string(hclwrite.TokensForValue(converted.Value).Bytes())
}

func keyText(key string) string {
	if hclsyntax.ValidIdentifier(key) && key != "for" {
		return key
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
