package jinja

import (
	"slices"
	"strings"

	"github.com/driftvet/driftvet/graph"
)

var dictFilters = map[string]function{
	"items": func(c *call) Value { return c.reshapedDict(c.dict(c.value).pairs()) },
	"dict2items": func(c *call) Value {
		return c.reshapedDict(entriesOf(c.dict(c.value), c.text(0, "key_name", "key"), c.text(1, "value_name", "value")))
	},
	"items2dict": func(c *call) Value {
		d := NewDict()
		for _, item := range c.items() {
			d.Set(Attr(item, c.text(0, "key_name", "key")), Attr(item, c.text(1, "value_name", "value")))
		}
		return d
	},
	"dictsort": func(c *call) Value {
		key := sortKey(c.flag(0, "case_sensitive", false), oneIf(c.text(1, "by", "key") == "value"))
		return c.reshapedDict(c.sorted(c.dict(c.value).pairs(), key, c.flag(2, "reverse", false)))
	},
	"combine": func(c *call) Value {
		result, recursive := NewDict(), c.flag(-1, "recursive", false)
		for _, term := range c.flatten(nil, append([]Value{c.value}, c.positional()...), 1, true) {
			result = c.combined(result, c.dict(term), recursive)
		}
		return result
	},
	"extract": func(c *call) Value {
		value := Attr(c.arg(0, "container", nil), c.value)
		if more := c.arg(1, "morekeys", nil); more != nil {
			for _, key := range c.flatten(nil, []Value{more}, 1, false) {
				value = Attr(value, key)
			}
		}
		return value
	},
	"rekey_on_member": func(c *call) Value {
		items, d := c.items(), NewDict()
		if input, ok := c.value.(*Dict); ok {
			items = input.values
		}
		for _, item := range items {
			d.Set(Attr(item, c.arg(0, "key", nil)), item)
		}
		return d
	},
}

// reshapedDict is reshaped for a result whose items are not the input's keys.
func (c *call) reshapedDict(result []Value) Value {
	reshaped := c.reshaped(result)
	if u, ok := reshaped.(*Unknown); ok {
		u.Contains = nil
	}
	return reshaped
}

func entriesOf(d *Dict, keyName, valueName string) []Value {
	entries := make([]Value, 0, d.Len())
	for key, value := range d.All() {
		entries = append(entries, DictOf(keyName, key, valueName, value))
	}
	return entries
}

func (c *call) combined(low, high *Dict, recursive bool) *Dict {
	result := low.clone()
	for key, value := range high.All() {
		if c.visits++; !c.need(c.visits < maxVisits) {
			break
		}
		if old, found := low.Get(key); found {
			value = c.combinedValue(old, value, recursive)
		}
		result.Set(key, value)
	}
	return result
}

func (c *call) combinedValue(low, high Value, recursive bool) Value {
	listMerge := c.text(-1, "list_merge", "replace")
	if !recursive && listMerge == "replace" {
		return high
	}
	switch a, b := typeName(low), typeName(high); {
	case a == "dict" && b == "dict" && recursive:
		return c.combined(c.dict(low), c.dict(high), true)
	case a == "list" && b == "list":
		return c.combinedLists(c.list(low), c.list(high), listMerge)
	case (a == "" || a == "dict" || a == "list") && (b == "" || b == "dict" || b == "list") && (a == "" || b == ""):
		return Derive("combine", low, high, listMerge)
	}
	return high
}

func (c *call) combinedLists(low, high []Value, listMerge string) Value {
	mode, dropsRepeats := strings.CutSuffix(listMerge, "_rp")
	if dropsRepeats && c.need(len(low)*len(high) <= maxComparisons) {
		low = slices.DeleteFunc(slices.Clone(low), func(item Value) bool { return c.decided(In(item, high)) })
	}
	switch mode {
	case "keep":
		return low
	case "append":
		return add(low, high)
	case "prepend":
		return add(high, low)
	}
	return high
}

func get(c *call) Value {
	c.need(typeName(c.value) == "dict" || asUnknown(c.value) != nil)
	if is[Undefined](c.value) {
		c.value = &Unknown{Symbol: Text(c.value)} // the user must set it
	}
	key, fallback := c.arg(0, "", nil), c.arg(1, "", nil)
	if d, ok := c.value.(*Dict); ok && !d.open && isBuiltIn(d, key) && d.find(key) < 0 {
		return fallback
	}
	return Map(Attr(c.value, key), func(v Value) Value {
		if definedness(v) == graph.Always {
			return v
		}
		return withDefault(v, fallback, false)
	})
}

// indexOf returns the position of a value in the input, which must hold it.
func (c *call) indexOf(wanted Value) int {
	i := slices.IndexFunc(c.receiver(), func(item Value) bool { return Equal(item, wanted) != graph.Never })
	c.need(i >= 0 && Equal(c.receiver()[i], wanted) == graph.Always)
	return i
}
