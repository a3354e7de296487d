package fate

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/driftvet/driftvet/graph"
)

func isEmpty(v graph.Value) bool {
	items, isList := v.Items()
	fields, isMap := v.Fields()
	return !v.IsSet() || isList && len(items) == 0 || isMap && len(fields) == 0
}

// eachCase applies a change to the alternatives of a choice. It returns false for any other value.
func eachCase(v graph.Value, change func(graph.Value) graph.Value) (graph.Value, bool) {
	cases := slices.Clone(v.Cases())
	if len(cases) < 2 {
		return v, false
	}
	isOne := true
	for i := range cases {
		cases[i].Value = change(cases[i].Value)
		isOne = isOne && graph.Compare(cases[i].Value, cases[0].Value) == graph.Same
	}
	if isOne {
		return cases[0].Value, true
	}
	return graph.Choice(cases), true
}

// dig returns what lies at a path through nested blocks. Several blocks give a list, and an unknown value itself.
func dig(v graph.Value, steps []string) graph.Value {
	if _, isText := v.Text(); len(steps) == 0 || isText {
		return v
	}
	if dug, isChoice := eachCase(v, func(v graph.Value) graph.Value { return dig(v, steps) }); isChoice {
		return dug
	}
	items, isList := v.Items()
	switch {
	case !isList:
		return dig(v.Field(steps[0]), steps[1:])
	case len(items) == 0:
		return graph.Value{}
	case len(items) == 1:
		return dig(items[0], steps)
	}
	var dug []graph.Value
	for _, item := range items {
		if part := dig(item, steps); part.IsSet() {
			dug = append(dug, part)
		}
	}
	return graph.List(dug)
}

// without leaves out what lies at a path of ignore_changes.
func without(v graph.Value, path []string) graph.Value {
	if len(path) == 0 {
		return graph.Value{}
	}
	if rest, isChoice := eachCase(v, func(v graph.Value) graph.Value { return without(v, path) }); isChoice {
		return rest
	}
	if items, isList := v.Items(); isList {
		items = slices.Clone(items)
		for i := range items {
			if path[0] == "*" || path[0] == strconv.Itoa(i) {
				items[i] = without(items[i], path[1:])
			}
		}
		return graph.List(items)
	}
	fields, isMap := v.Fields()
	switch _, has := fields[path[0]]; {
	case isMap && has:
		fields = maps.Clone(fields)
		if fields[path[0]] = without(fields[path[0]], path[1:]); !fields[path[0]].IsSet() {
			delete(fields, path[0])
		}
		return graph.Map(fields)
	case isMap && path[0] == "0":
		return without(v, path[1:]) // JSON may write a single nested block as an object
	}
	return v
}

// spell returns text that is equal for equal values. It holds their secrets, so it is only compared.
func spell(v graph.Value, withConditions bool) string {
	if text, isText := v.Text(); isText || isEmpty(v) {
		return text
	}
	var parts []string
	if items, isList := v.Items(); isList {
		for _, item := range items {
			parts = append(parts, spell(item, withConditions))
		}
	} else if fields, isMap := v.Fields(); isMap {
		for _, name := range slices.Sorted(maps.Keys(fields)) {
			if !isEmpty(fields[name]) {
				parts = append(parts, name, spell(fields[name], withConditions))
			}
		}
	} else {
		for _, c := range v.Cases() {
			if parts = append(parts, spell(c.Value, withConditions)); withConditions {
				parts = append(parts, strconv.FormatUint(c.When.ID(), 32))
			}
		}
	}
	return "(" + strings.Join(parts, "\x00") + ")"
}

// spellAll spells a list as a set.
func spellAll(items []graph.Value) []string {
	texts := make([]string, len(items))
	for i, item := range items {
		texts[i] = spell(item, true)
	}
	slices.Sort(texts)
	return texts
}
