package tfplan

import (
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/parser"
)

// A valuePath leads into a value. Its steps are names (string) and indexes (int).
type valuePath []any

func (r valuePath) argument() string { return fmt.Sprint(r[0]) }

func (r valuePath) then(step any) valuePath { return append(slices.Clone(r), step) }

func (r valuePath) String() string {
	return r.spell(func(i int) bool { return hclsyntax.ValidIdentifier(fmt.Sprint(r[i])) })
}

// entry spells the path for ignore_changes. A name that follows a name is a map key.
func (r valuePath) entry() string {
	return r.spell(func(i int) bool { _, afterIndex := r[i-1].(int); return afterIndex })
}

func (r valuePath) spell(dotted func(i int) bool) string {
	var text strings.Builder
	for i, step := range r {
		switch name, isName := step.(string); {
		case i == 0:
			text.WriteString(name)
		case isName && dotted(i):
			text.WriteString("." + name)
		default:
			text.WriteString("[" + literalText(step) + "]")
		}
	}
	return text.String()
}

// overlaps reports whether one path starts with the other.
func (r valuePath) overlaps(other valuePath) bool {
	for i := range min(len(r), len(other)) {
		if fmt.Sprint(r[i]) != fmt.Sprint(other[i]) {
			return false
		}
	}
	return true
}

func (r valuePath) in(value any) any {
	for _, step := range r {
		fields, _ := value.(map[string]any)
		items, _ := value.([]any)
		value = fields[fmt.Sprint(step)]
		if i, err := strconv.Atoi(fmt.Sprint(step)); err == nil && i >= 0 && i < len(items) {
			value = items[i]
		}
	}
	return value
}

// with returns a copy of a value that has another part at the path.
func (r valuePath) with(value, part any) any {
	if len(r) == 0 {
		return part
	}
	if items, isList := value.([]any); isList && isIndex(r[0]) && r[:1].in(value) != nil {
		items = slices.Clone(items)
		index, _ := r[0].(int)
		items[index] = r[1:].with(items[index], part)
		return items
	}
	old, _ := value.(map[string]any)
	fields := map[string]any{}
	maps.Copy(fields, old)
	fields[r.argument()] = r[1:].with(old[r.argument()], part)
	return fields
}

// live describes an object of the plan in the graph's terms.
func live(resourceType string, values any) *graph.Owner {
	return parser.LiveObject(resourceType, graphValue(values))
}

func graphValue(value any) graph.Value {
	switch value := value.(type) {
	case nil:
		return graph.Value{}
	case []any:
		items := make([]graph.Value, len(value))
		for i, item := range value {
			items[i] = graphValue(item)
		}
		return graph.List(items)
	case map[string]any:
		fields := map[string]graph.Value{}
		for name, field := range value {
			if field != nil {
				fields[name] = graphValue(field)
			}
		}
		return graph.Map(fields)
	}
	return graph.Text(fmt.Sprint(value))
}

// markedPaths reads a tree of sensitive or unknown marks.
func markedPaths(marks any) []valuePath {
	return findPaths(marks, nil, func(part any, _ valuePath) bool { return part == true })
}

// findPaths returns the paths to the outermost parts of a value that pass a test.
func findPaths(value any, at valuePath, test func(part any, at valuePath) bool) (found []valuePath) {
	if test(value, at) {
		return []valuePath{at}
	}
	items, _ := value.([]any)
	for i, item := range items {
		found = append(found, findPaths(item, at.then(i), test)...)
	}
	fields, _ := value.(map[string]any)
	for name, field := range fields {
		found = append(found, findPaths(field, at.then(name), test)...)
	}
	return found
}

// canonical is equal for values that mean the same, and "" for an empty one. Providers turn null into empty values, a
// plan does not tell sets from lists, and APIs respell JSON text.
func canonical(value any) string {
	var parts []string
	switch value := value.(type) {
	case nil:
		return ""
	case string:
		if strings.ContainsAny(value, "{[") && json.Valid([]byte(value)) {
			return "json " + canonical(decode(value))
		}
		return value
	case map[string]any:
		for name, inner := range value {
			if text := canonical(inner); text != "" {
				parts = append(parts, fmt.Sprintf("%q=%q", name, text))
			}
		}
	case []any:
		for _, inner := range value {
			parts = append(parts, fmt.Sprintf("%q", canonical(inner)))
		}
	default:
		return fmt.Sprint(value)
	}
	slices.Sort(parts)
	return strings.Join(parts, ",")
}

// decode returns the value of JSON text, with numbers as the plan has them, and nil for any other text.
func decode(text string) (value any) {
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.UseNumber()
	if decoder.Decode(&value) != nil {
		return nil
	}
	return value
}

// evaluated returns what the graph knows of the value at a path, in the plan's terms.
func evaluated(owner *graph.Owner, r valuePath) (_ any, isKnown bool) {
	isKnown = true
	var plain func(graph.Value) any
	plain = func(value graph.Value) any {
		if items, ok := value.Items(); ok {
			list := make([]any, len(items))
			for i, item := range items {
				list[i] = plain(item)
			}
			return list
		}
		if fields, ok := value.Fields(); ok {
			object := map[string]any{}
			for name, field := range fields {
				object[name] = plain(field)
			}
			return object
		}
		if text, ok := value.Text(); ok && graph.Known(text) {
			return text
		}
		isKnown = isKnown && !value.IsSet()
		return nil
	}
	value := plain(owner.Args[r.argument()].Value)
	return r[1:].in(value), isKnown
}

func same(a, b any) bool { return canonical(a) == canonical(b) }

// A difference is one attribute that the refresh changed.
type difference struct {
	path     valuePath
	was, now any
	// cosmetic marks a new order, or null against a zero value. It is drift only if the apply undoes it.
	cosmetic bool
}

// differences does not look inside a sensitive value, whose keys may be secret too.
func differences(was, now any, at valuePath, sensitive []valuePath) (found []difference) {
	if reflect.DeepEqual(was, now) {
		return nil
	}
	isOpen := len(at) == 0 || !slices.ContainsFunc(sensitive, func(r valuePath) bool { return len(r) <= len(at) && r.overlaps(at) })
	oldFields, wasMap := was.(map[string]any)
	newFields, isMap := now.(map[string]any)
	oldItems, _ := was.([]any)
	newItems, _ := now.([]any)
	switch {
	case isOpen && (wasMap || was == nil) && (isMap || now == nil):
		names := slices.AppendSeq(slices.Collect(maps.Keys(oldFields)), maps.Keys(newFields))
		for _, name := range slices.Compact(slices.Sorted(slices.Values(names))) {
			found = append(found, differences(oldFields[name], newFields[name], at.then(name), sensitive)...)
		}
		return found
	case isOpen && linesUp(oldItems, newItems):
		for i := range oldItems {
			found = append(found, differences(oldItems[i], newItems[i], at.then(i), sensitive)...)
		}
		return found
	case same(was, now) && len(newItems) < 2 && (was != nil || now != ""):
		return nil
	}
	return []difference{{at, was, now, same(was, now) || was == nil && (now == false || now == json.Number("0"))}}
}

// linesUp reports whether two lists hold blocks, none of which has moved.
func linesUp(was, now []any) bool {
	if len(was) != len(now) || len(was) == 0 {
		return false
	}
	for i, item := range was {
		if !isObject(item) || !same(item, now[i]) && slices.ContainsFunc(now, func(other any) bool { return same(item, other) }) {
			return false
		}
	}
	return true
}
