package jinja

import (
	"slices"
	"strconv"
	"strings"

	"github.com/driftvet/driftvet/graph"
)

// Attr returns v.key or v[key].
func Attr(v, key Value) Value {
	return lift2(v, key, func(v, key Value) Value { return attr(v, key, "") })
}

// attr takes the name of the expression that gave v, to name a missing attribute.
func attr(v, key Value, owner string) Value {
	switch v := v.(type) {
	case *Dict:
		if value, ok := v.Get(key); ok {
			return value
		}
		if v.open || !isKnown(key) {
			return v.unknownEntry(key, owner)
		}
		if i := v.findNumber(key); i >= 0 {
			return v.values[i]
		}
	case []Value:
		if i, ok := position(key, len(v)); ok {
			return v[i]
		}
		if !isKnown(key) {
			return unknownAttr(v, key, owner)
		}
	case string:
		if !graph.Known(v) || !isKnown(key) {
			return unknownAttr(v, key, nameOf(v))
		}
		if runes := []rune(v); len(runes) > 0 {
			if i, ok := position(key, len(runes)); ok {
				return string(runes[i])
			}
		}
	case Undefined:
		if isPlainKey(key) {
			return Undefined{attrName(v.Name, key), v.identity, v.isSetElsewhere}
		}
		return Undefined{attrName(v.Name, key), v.identity + hashOf(key).identity(), v.isSetElsewhere}
	case *Unknown:
		return v.field(key)
	}
	if isBuiltIn(v, key) {
		return unknownAttr(v, key, owner)
	}
	return Undefined{Name: attrName(owner, key), identity: shallowIdentity(v) + Text(key)}
}

// shallowIdentity tells values apart by their first scalars, since "item.x | default" is too common for a full hash.
func shallowIdentity(v Value) string {
	d := valueHash{visits: maxVisits - 32}
	d.add(v)
	return d.identity()
}

func (u *Unknown) field(key Value) Value {
	if u.Fields != nil {
		if value, ok := u.Fields.Get(key); ok {
			return value
		}
	}
	if u.Field != nil {
		if value, ok := u.Field(key); ok {
			return value
		}
	}
	result := unknownAttr(u, key, nameOf(u))
	result.undefined, result.MaybeUndefined = u.undefined, !u.undefined
	return result
}

func unknownAttr(v, key Value, owner string) *Unknown {
	derive := deriveStable
	if !isText(key) || !isKnown(key) {
		derive = Derive // an element of what varies, or one picked by what varies
	}
	u := derive(attrName(owner, key), v, key)
	u.MaybeUndefined = true
	return u
}

// unknownEntry returns the choice among the entries that a key may name.
func (d *Dict) unknownEntry(key Value, owner string) Value {
	// Tables by architecture hold URLs and checksums. Their cases would multiply through every download, and decide nothing.
	isArchitecture := strings.HasPrefix(nameOf(key), "ansible_architecture")
	if d.open || d.Len() >= maxCases || isArchitecture || hashOf(key).variability > graph.Input {
		u := deriveStable(attrName(owner, key), d, key)
		if isArchitecture {
			u = deriveAs(graph.Input, nameOf(key), d, key)
		}
		u.MaybeUndefined = true
		return u
	}
	var cases []Case
	none := graph.Always
	for candidate, value := range d.All() {
		matches := Equal(key, candidate)
		cases, none = append(cases, Case{matches, value}), graph.And(none, graph.Not(matches))
	}
	return Choose(append(cases, Case{none, Undefined{Name: attrName(owner, key), identity: shallowIdentity(d) + Text(key)}})...)
}

func position(key Value, length int) (int, bool) {
	i, ok := key.(int)
	if b, isBool := key.(bool); isBool {
		i, ok = oneIf(b), true
	}
	if i < 0 {
		i += length
	}
	return i, ok && 0 <= i && i < length
}

const maxShownKey = 32

// isPlainKey reports whether a key looks like an attribute's name, and not like data, which names must not show.
func isPlainKey(key Value) bool {
	if name, ok := key.(string); ok {
		return name != "" && len(name) <= maxShownKey && nameLength(name) == len(name)
	}
	return is[int](key)
}

func attrName(owner string, key Value) string {
	if !isPlainKey(key) {
		return owner + "[...]"
	}
	return strings.TrimPrefix(owner+"."+Text(key), ".")
}

// attrPath follows a dotted path, as the attribute argument of a filter is.
func attrPath(v, path Value) Value {
	text, ok := path.(string)
	if !ok || !graph.Known(text) {
		return Attr(v, path)
	}
	for part := range strings.SplitSeq(text, ".") {
		v = Attr(v, intOrText(part))
	}
	return v
}

func intOrText(text string) Value {
	if n, err := strconv.Atoi(text); err == nil {
		return n
	}
	return text
}

// slice returns operands[0][start:stop:step].
func slice(operands []Value) Value {
	switch v := operands[0].(type) {
	case []Value:
		if part, ok := sliceOf(v, operands[1:]); ok {
			return part
		}
	case string:
		if part, ok := sliceOf([]rune(v), operands[1:]); ok && graph.Known(v) {
			return string(part)
		}
	}
	// The start of a timestamp is its date.
	return deriveStable(nameOf(operands[0])+"[:]", operands...)
}

func sliceOf[T any](items []T, bounds []Value) ([]T, bool) {
	if slices.ContainsFunc(bounds, func(bound Value) bool { return bound != nil && !is[int](bound) }) || bounds[2] == 0 {
		return nil, false
	}
	step, given := bounds[2].(int)
	if !given {
		step = 1
	}
	step = min(max(step, -len(items)-1), len(items)+1)
	low, high := 0, len(items)
	ends := [2]int{low, high}
	if step < 0 {
		low, high = -1, high-1
		ends = [2]int{high, low}
	}
	for i := range ends {
		if n, given := bounds[i].(int); given {
			ends[i] = min(max(n+len(items)*oneIf(n < 0), low), high)
		}
	}
	part := []T{}
	for i := ends[0]; step > 0 && i < ends[1] || step < 0 && i > ends[1]; i += step {
		part = append(part, items[i])
	}
	return part, true
}

// itemsOf returns what a for loop over v goes through.
func itemsOf(v Value) ([]Value, bool) {
	switch v := v.(type) {
	case []Value:
		return v, true
	case *Dict:
		return slices.Clip(v.keys), true
	case string:
		if graph.Known(v) && len(v) <= maxListLength {
			return ListOf(strings.Split(v, "")), true
		}
	}
	return nil, false
}

// ListOf returns texts as a list.
func ListOf(texts []string) []Value { return mapped(texts, func(text string) Value { return text }) }
