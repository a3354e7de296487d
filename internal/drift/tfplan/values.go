package tfplan

import (
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"
)

// A route leads into a value. Its steps are names (string) and indexes (int).
type route []any

func (r route) then(step any) route { return append(slices.Clone(r), step) }

func (r route) String() string {
	return r.spell(func(i int) bool { return hclsyntax.ValidIdentifier(fmt.Sprint(r[i])) })
}

// entry spells the route for ignore_changes. A name that follows a name is a map key.
func (r route) entry() string {
	return r.spell(func(i int) bool { _, afterIndex := r[i-1].(int); return afterIndex })
}

func (r route) spell(dotted func(i int) bool) string {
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

// meets reports whether one route starts with the other.
func meets[T any](r route, other []T) bool {
	for i := range min(len(r), len(other)) {
		if fmt.Sprint(r[i]) != fmt.Sprint(other[i]) {
			return false
		}
	}
	return true
}

func (r route) in(value any) any {
	for _, step := range r {
		fields, _ := value.(map[string]any)
		items, _ := value.([]any)
		value = nil
		if i, isIndex := step.(int); !isIndex {
			value = fields[fmt.Sprint(step)]
		} else if i < len(items) {
			value = items[i]
		}
	}
	return value
}

// marked reports whether a tree of sensitive or unknown marks covers the route's value, or a part of it.
func (r route) marked(marks any) bool {
	return slices.ContainsFunc(markedRoutes(marks, nil), func(other route) bool { return meets(r, other) })
}

func markedRoutes(marks any, at route) (found []route) {
	switch marks := marks.(type) {
	case bool:
		if marks {
			return []route{at}
		}
	case map[string]any:
		for name, inner := range marks {
			found = append(found, markedRoutes(inner, at.then(name))...)
		}
	case []any:
		for i, inner := range marks {
			found = append(found, markedRoutes(inner, at.then(i))...)
		}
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
		var decoded any
		decoder := json.NewDecoder(strings.NewReader(value))
		decoder.UseNumber()
		if strings.ContainsAny(value, "{[") && json.Valid([]byte(value)) && decoder.Decode(&decoded) == nil {
			return "json " + canonical(decoded)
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

func same(a, b any) bool { return canonical(a) == canonical(b) }

// A difference is one attribute that the refresh changed.
type difference struct {
	route    route
	was, now any
	// faint marks a new order, or null against a zero value. It is drift only if the apply undoes it.
	faint bool
}

// differences does not look inside a sensitive value, whose keys may be secret too.
func differences(was, now any, at route, sensitive []route) (found []difference) {
	if reflect.DeepEqual(was, now) {
		return nil
	}
	isOpen := len(at) == 0 || !slices.ContainsFunc(sensitive, func(r route) bool { return len(r) <= len(at) && meets(r, at) })
	oldFields, wasMap := was.(map[string]any)
	newFields, isMap := now.(map[string]any)
	oldItems, _ := was.([]any)
	newItems, _ := now.([]any)
	switch {
	case isOpen && (wasMap || was == nil) && (isMap || now == nil):
		names := slices.AppendSeq(slices.Collect(maps.Keys(oldFields)), maps.Keys(newFields))
		slices.Sort(names)
		for _, name := range slices.Compact(names) {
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
		if _, isBlock := item.(map[string]any); !isBlock || !same(item, now[i]) && slices.ContainsFunc(now, func(other any) bool { return same(item, other) }) {
			return false
		}
	}
	return true
}
