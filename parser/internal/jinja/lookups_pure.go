package jinja

import (
	"strconv"
	"strings"

	"github.com/driftvet/driftvet/internal/base/lazy"
)

// pureLookups take their terms as the input and a dict of options as the one argument.
var pureLookups = map[string]function{
	"list":      func(c *call) Value { return c.value },
	"items":     func(c *call) Value { return c.flattenTerms(1) },
	"flattened": func(c *call) Value { return c.flattenTerms(maxNesting) },
	"indexed_items": func(c *call) Value {
		items := c.flattenTerms(1)
		return zipped([][]Value{c.list(c.numbersBetween(0, len(items), 1)), items}, len(items), nil)
	},
	"dict": func(c *call) Value {
		entries := []Value{}
		for _, term := range c.items() {
			entries = append(entries, entriesOf(c.dict(term), "key", "value")...)
		}
		return entries
	},
	"nested": func(c *call) Value { return c.flattenRows(product(c.termLists())) },
	"together": func(c *call) Value {
		lists := c.termLists()
		return c.flattenRows(zipped(lists, longest(lists), nil))
	},
	"subelements": func(c *call) Value {
		terms := c.items()
		if len(terms) < 2 {
			return c.fail()
		}
		skipMissing := len(terms) > 2 && BoolOf(Attr(terms[2], "skip_missing")) == nil
		pairs := c.list(c.subelements(terms[0], terms[1], skipMissing))
		for i, pair := range pairs {
			// Unlike the filter, the lookup takes the list out of its parent.
			pairs[i] = []Value{withoutPath(Attr(pair, 0), Text(terms[1])), Attr(pair, 1)}
		}
		return pairs
	},
	"sequence": sequence,
}

// flattenTerms opens nested lists. A term that is unknown may be a list of any length, and so fails the call; an unknown
// among several is taken as one item, which then stands for any of its own.
func (c *call) flattenTerms(levels int) []Value {
	terms := c.items()
	c.need(len(terms) != 1 || isScalar(terms[0]) || asUnknown(terms[0]) == nil)
	return c.flatten([]Value{}, terms, levels, levels > 1)
}

func (c *call) termLists() [][]Value {
	return mapped(c.items(), func(term Value) []Value {
		list, isList := term.([]Value)
		if !isList && c.need(asUnknown(term) == nil) {
			return []Value{term}
		}
		return list
	})
}

func (c *call) flattenRows(rows Value) Value {
	if u, isUnknown := rows.(*Unknown); isUnknown {
		return u
	}
	return mapped(c.list(rows), func(row Value) Value { return c.flatten([]Value{}, c.list(row), 1, false) })
}

var sequenceShortcut = lazy.Regexp(`^(?:(\d+)-)?(\d+)(?:/(\d+))?(?::(.+))?$`)

func sequence(c *call) Value {
	settings, terms := c.dict(c.args[0]).clone(), c.items()
	if len(terms) > 1 {
		return c.fail()
	}
	for _, term := range terms {
		c.readSequence(settings, c.known(term))
	}
	setting := func(name string, fallback int) int {
		value, given := settings.Get(name)
		n, err := strconv.ParseInt(Text(value), 0, 32)
		if !given || !c.need(err == nil) {
			return fallback
		}
		return int(n)
	}
	start, stride := setting("start", 1), setting("stride", 1)
	end := setting("end", start+(setting("count", 0)-1)*stride)
	format, given := settings.Get("format")
	if !given {
		format = "%d"
	}
	between := c.numbersBetween(start, end+min(max(stride, -1), 1), stride)
	if u, isUnknown := between.(*Unknown); isUnknown {
		return u
	}
	numbers := c.list(between)
	for i, n := range numbers {
		numbers[i] = percentFormat(format, []Value{n})
		c.need(numbers[i] != nil && len(Text(numbers[i])) < 1<<10)
	}
	return numbers
}

func (c *call) readSequence(settings *Dict, term string) {
	if found := sequenceShortcut().FindStringSubmatch(term); found != nil {
		for i, name := range []string{"start", "end", "stride", "format"} {
			if found[i+1] != "" {
				settings.Set(name, found[i+1])
			}
		}
		return
	}
	for word := range strings.FieldsSeq(term) {
		name, value, ok := strings.Cut(word, "=")
		c.need(ok)
		settings.Set(name, strings.Trim(value, `'"`))
	}
}

func withoutPath(v Value, path string) Value {
	d, isDict := v.(*Dict)
	if !isDict {
		return v
	}
	if first, rest, nested := strings.Cut(path, "."); nested {
		return d.with(first, withoutPath(Attr(d, first), rest))
	}
	return d.without(path)
}
