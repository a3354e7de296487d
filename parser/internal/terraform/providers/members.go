package providers

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/parser/internal/cloud"
)

// An agreeing function tells whether the whole that one resource demands holds what the instance adds to it.
type agreeing func(in Instance, whole graph.Value) graph.Likeness

// listedAs agrees with a list, or a single value, that holds this attribute of the instance.
func listedAs(attribute string) agreeing { return listedBy("", attribute) }

// listedBy agrees with blocks of which one has the instance's attribute in this field.
func listedBy(field, attribute string) agreeing {
	return func(in Instance, whole graph.Value) graph.Likeness {
		own := in.Attribute(attribute)
		return anyItem(whole, func(item graph.Value) graph.Likeness { return compareMembers(in, cloud.Dig(item, field), own) })
	}
}

// listedWith agrees with blocks of which one has the same values for these arguments. An argument may be followed by
// its default, as in "role=member", or by those of the block and of the instance, as in "permission=push|pull".
func listedWith(arguments ...string) agreeing {
	return func(in Instance, whole graph.Value) graph.Likeness {
		return anyItem(whole, func(item graph.Value) graph.Likeness {
			likeness := graph.Same
			for _, argument := range arguments {
				name, defaults, _ := strings.Cut(argument, "=")
				listed, own, _ := strings.Cut(defaults, "|")
				likeness = max(likeness, compareMembers(in, orDefault(cloud.Dig(item, name), listed), orDefault(in.Args[name].Value, cmp.Or(own, listed))))
			}
			return likeness
		})
	}
}

func orDefault(v graph.Value, text string) graph.Value {
	if v.IsSet() {
		return v
	}
	return graph.Text(text)
}

// listedAlike agrees with blocks of which one holds the same values as the instance, less its link and these arguments.
// The names play no part, since a block and its standalone type seldom share them.
func listedAlike(except ...string) agreeing {
	return func(in Instance, whole graph.Value) graph.Likeness {
		own := ownValues(in, except)
		return anyItem(whole, func(item graph.Value) graph.Likeness { return sameMembers(in, valuesIn("", item), own) })
	}
}

// allAlike is listedAlike for an instance that stands for all the blocks together.
func allAlike(in Instance, whole graph.Value) graph.Likeness {
	return sameMembers(in, valuesIn("", whole), ownValues(in, nil))
}

func ownValues(in Instance, except []string) (values []graph.Value) {
	for name, arg := range in.Args {
		if !slices.Contains(except, name) && !slices.Contains(operational, name) && !hasWord(recordOf(in.Type).link, name) {
			values = append(values, valuesIn(name, normalized(in, arg.Value))...)
		}
	}
	return values
}

// valuesIn returns the scalars in a value, less those that are as good as not written. A switch that is on gives its name.
func valuesIn(name string, v graph.Value) (values []graph.Value) {
	if items, isList := v.Items(); isList {
		for _, item := range items {
			values = append(values, valuesIn(name, item)...)
		}
		return values
	}
	if fields, isMap := v.Fields(); isMap {
		for name, field := range fields {
			values = append(values, valuesIn(name, field)...)
		}
		return values
	}
	switch {
	case !v.IsSet() || v.Is("") || v.Is("false") || v.Is("0") || v.Is("Disabled"):
		return nil
	case v.Is("true"):
		v = graph.Text(name)
	}
	return []graph.Value{v}
}

// sameMembers tells whether two sets hold each other.
func sameMembers(in Instance, a, b []graph.Value) graph.Likeness {
	return max(holdsAll(in, a, b), holdsAll(in, b, a))
}

func holdsAll(in Instance, set, members []graph.Value) graph.Likeness {
	likeness := graph.Same
	for _, member := range members {
		held := graph.Same
		if !member.Is(anyValue) {
			held = anyItem(graph.List(set), func(item graph.Value) graph.Likeness { return compareMembers(in, item, member) })
		}
		if likeness = max(likeness, held); likeness == graph.Different {
			break
		}
	}
	return likeness
}

// sameAs agrees with a whole that equals this argument.
func sameAs(argument string) agreeing {
	return func(in Instance, whole graph.Value) graph.Likeness {
		return graph.Compare(whole, normalized(in, in.get(argument)))
	}
}

// sameList is sameAs for a list that is empty where it is not written.
func sameList(argument string) agreeing {
	return func(in Instance, whole graph.Value) graph.Likeness {
		return sameMembers(in, cloud.ItemsOf(whole), cloud.ItemsOf(in.get(argument)))
	}
}

// hasEntry agrees with a map that gives the instance's key its value, or whose owner ignores that key.
func hasEntry(in Instance, whole graph.Value) graph.Likeness {
	fields, isMap := whole.Fields()
	key, isText := in.Args["key"].Value.Text()
	if _, isEmpty := whole.Items(); isEmpty {
		return graph.Different
	}
	if !isMap || !isText {
		return graph.Undecided
	}
	if value, ok := fields[key]; ok {
		return graph.Compare(value, normalized(in, in.Args["value"].Value))
	}
	for name := range fields {
		if graph.Compare(graph.Text(name), graph.Text(key)) == graph.Undecided {
			return graph.Undecided
		}
	}
	return graph.Different
}

func anyItem(whole graph.Value, compare func(graph.Value) graph.Likeness) graph.Likeness {
	items, isList := whole.Items()
	if !isList {
		return compare(whole)
	}
	likeness := graph.Different
	for _, item := range items {
		if likeness = min(likeness, compare(item)); likeness == graph.Same {
			break
		}
	}
	return likeness
}

// compareMembers knows that two resources are two objects, and that text names one only if it holds its name.
func compareMembers(in Instance, a, b graph.Value) graph.Likeness {
	x, isText := a.Text()
	y, isTextToo := b.Text()
	if !isText || !isTextToo || x == y {
		return graph.Compare(a, b)
	}
	if strings.EqualFold(x, y) {
		return graph.Same
	}
	return graph.Compare(graph.Text(withAddresses(in, x, y)), graph.Text(withAddresses(in, y, x)))
}

// withAddresses replaces each symbol that identifies a resource by its address, unless the other text may spell it out.
func withAddresses(in Instance, text, other string) string {
	return graph.MapSymbols(text, func(symbol string) string {
		resource, attribute, ok := in.Referent(symbol)
		if ok && !resource.IsData && (attribute == "email" || slices.Contains(namingAttributes, attribute)) && !maySpell(in, other, resource) {
			return "<" + resource.Name + ">"
		}
		return symbol
	})
}

func maySpell(in Instance, text string, resource Instance) bool {
	if _, _, isReference := in.Referent(text); isReference {
		return false
	}
	name := resource.text("account_id") + resource.text("name")
	return !graph.Known(name) || name != "" && strings.Contains(text, name)
}

// normalized returns a value in which order and the spelling of a JSON document make no difference, and in which a
// policy document is what it says.
func normalized(in Instance, v graph.Value) graph.Value { return normalize(in, v, 0) }

func normalize(in Instance, v graph.Value, hops int) graph.Value {
	if text, ok := v.Text(); ok {
		return normalizeText(in, text, hops)
	}
	if items, ok := v.Items(); ok {
		byPrint := make(map[string]graph.Value, len(items))
		for _, item := range items {
			item = normalize(in, item, hops)
			byPrint[fingerprint(item)] = item
		}
		items = make([]graph.Value, 0, len(items))
		for _, key := range slices.Sorted(maps.Keys(byPrint)) {
			items = append(items, byPrint[key])
		}
		return graph.List(items)
	}
	if fields, ok := v.Fields(); ok {
		result := make(map[string]graph.Value, len(fields))
		for name, field := range fields {
			if field.IsSet() {
				result[name] = normalize(in, field, hops)
			}
		}
		return graph.Map(result)
	}
	if !v.IsSet() {
		return graph.Value{}
	}
	return cloud.Each(v, func(alternative graph.Value) graph.Value { return normalize(in, alternative, hops) })
}

func normalizeText(in Instance, text string, hops int) graph.Value {
	// A document stays a symbol: it may mean the same as one that is written another way.
	if data, _, ok := in.Referent(text); ok && data.IsData && recordOf(data.Type).isPolicyDocument && hops < 2 {
		return graph.Text(graph.Symbol(graph.Observed, "policy document", fingerprint(normalize(in, data.arguments(), hops+1))))
	}
	var document any
	if strings.HasPrefix(strings.TrimSpace(text), "{") && json.Unmarshal([]byte(text), &document) == nil {
		if fields, _ := document.(map[string]any); fields["Statement"] != nil {
			document = canonicalPolicy(document)
		}
		if compact, err := json.Marshal(document); err == nil {
			text = string(compact)
		}
	}
	return graph.Text(text)
}

// canonicalPolicy spells a part of an AWS policy as the provider compares it: a list has no order, and one of a single
// item is that item.
func canonicalPolicy(part any) any {
	switch part := part.(type) {
	case map[string]any:
		for name, field := range part {
			part[name] = canonicalPolicy(field)
		}
		maps.DeleteFunc(part, func(name string, field any) bool { return name == "Sid" && field == "" })
	case []any:
		for i, item := range part {
			part[i] = canonicalPolicy(item)
		}
		if len(part) == 1 {
			return part[0]
		}
		slices.SortFunc(part, func(a, b any) int { return strings.Compare(fmt.Sprint(a), fmt.Sprint(b)) })
	}
	return part
}
