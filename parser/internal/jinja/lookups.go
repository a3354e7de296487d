package jinja

import (
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/driftvet/driftvet/graph"
)

// pureLookups take their terms as the input and a dict of options as the one argument.
var pureLookups = map[string]function{
	"list":      func(c *call) Value { return c.value },
	"items":     func(c *call) Value { return c.flattenTerms(1) },
	"flattened": func(c *call) Value { return c.flattenTerms(maxNesting) },
	"indexed_items": func(c *call) Value {
		items := c.flattenTerms(1)
		return zipped([][]Value{c.list(numbersBetween(0, len(items), 1)), items}, len(items), nil)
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
		return c.subelements(terms[0], terms[1], skipMissing)
	},
	"sequence": sequence,
}

// outsideLookups give the variability of the lookups that read the world outside the project, from the first term.
var outsideLookups = map[string]func(term string) graph.Variability{
	"env": func(string) graph.Variability { return graph.Input },
	"pipe": func(command string) graph.Variability {
		if found := dateCommand.FindStringSubmatch(command); found != nil && !fixedDate.MatchString(command) {
			if _, format, ok := strings.Cut(found[1], "+"); ok {
				return clockVariability(format)
			}
			return volatileIf(!dateOnly.MatchString(found[1]))
		}
		return volatileIf(randomCommand.MatchString(command))
	},
	"password": func(term string) graph.Variability {
		if file, _, _ := strings.Cut(term, " "); file == "/dev/null" && !strings.Contains(term, "seed=") {
			return graph.Volatile
		}
		return graph.Input
	},
	"random_choice": alwaysVolatile, "random_string": alwaysVolatile, "random_words": alwaysVolatile, "random_pet": alwaysVolatile,
}

var (
	dateCommand   = regexp.MustCompile(`^\s*(?:\w+=\S+\s+)*(?:(?:/usr)?/bin/)?date((?:\s[^|;&]*)?)$`)
	fixedDate     = regexp.MustCompile(`\s(-[a-z]*[dr]|--date|--reference)`)
	dateOnly      = regexp.MustCompile(`(-I|--iso-8601|date)(\s|$)`)
	randomCommand = regexp.MustCompile(`^\s*(openssl rand|uuidgen|pwgen|mktemp)\b|/dev/u?random`)
)

func alwaysVolatile(string) graph.Variability { return graph.Volatile }

func lookupName(plugin string) string {
	return strings.TrimPrefix(shortName(plugin), "community.general.")
}

// Query runs a lookup plugin and returns its list of results. That may be an Unknown, a Choice or a Deferred.
func Query(env Env, plugin string, terms []Value, options map[string]Value) Value {
	plugin = lookupName(plugin)
	named := NewDict()
	for _, name := range slices.Sorted(maps.Keys(options)) {
		named.Set(name, options[name])
	}
	if f := pureLookups[plugin]; f != nil {
		return Lift(terms, func(terms []Value) Value { return (&call{name: plugin, value: terms, args: []Value{named}}).run(f) })
	}
	// The Env cannot be asked after the walk, so a Deferred term is an Unknown here.
	terms = slices.Clone(terms)
	for i, term := range terms {
		terms[i] = mapDeferred(term, func(d *Deferred) Value { return asUnknown(d) })
	}
	return Lift(terms, func(terms []Value) Value {
		if variabilityOf := outsideLookups[plugin]; variabilityOf != nil {
			return outsideResults(plugin, terms, named, variabilityOf)
		}
		if results, ok := env.Lookup(plugin, terms, options); ok {
			return results
		}
		return deriveAs(graph.Observed, "lookup "+plugin, terms, named)
	})
}

func outsideResults(plugin string, terms []Value, options *Dict, variabilityOf func(string) graph.Variability) Value {
	if len(terms) == 0 || plugin == "random_choice" {
		if len(terms) == 1 && isText(terms[0]) {
			return terms
		}
		terms = []Value{terms}
	}
	results := make([]Value, len(terms))
	for i, term := range terms {
		variability := variabilityOf(Text(term))
		if _, seeded := options.Get("seed"); seeded {
			variability = graph.Input
		}
		results[i] = deriveAs(variability, "lookup "+plugin, term, options)
	}
	return results
}

func (s *state) lookup(n *node, operands []Value) Value {
	c := call{args: operands, keywords: n.keywords}
	plugin := c.known(c.arg(0, "", Omit{}))
	wantList := c.flag(-1, "wantlist", false) || n.name != "lookup"
	if c.failed || slices.ContainsFunc(n.keywords, isSplat) {
		return deriveAs(graph.Observed, n.name, operands...)
	}
	options := map[string]Value{}
	for name, value := range c.named().All() {
		if name != "wantlist" && name != "errors" {
			options[Text(name)] = value
		}
	}
	s.spend(50)
	results := Query(s.env, plugin, c.positional()[min(1, len(c.positional())):], options)
	if wantList {
		return results
	}
	return Map(results, joinResults)
}

// joinResults makes of a list of results what lookup() returns.
func joinResults(results Value) Value {
	list, isList := results.([]Value)
	switch {
	case !isList:
		u := Derive(nameOf(results), results)
		u.MaybeUndefined = true
		return u
	case len(list) == 1:
		return list[0]
	case len(list) == 0 || slices.ContainsFunc(list, func(v Value) bool { return !isText(v) }):
		return list
	}
	return joinWith(list, ",")
}

// flattenTerms opens nested lists. A term that is unknown may be a list of any length, and so fails the call; an unknown
// among several is taken as one item, which then stands for any of its own.
func (c *call) flattenTerms(levels int) []Value {
	terms := c.items()
	c.need(len(terms) != 1 || asUnknown(terms[0]) == nil)
	return c.flatten([]Value{}, terms, levels, levels > 1)
}

func (c *call) termLists() [][]Value {
	var lists [][]Value
	for _, term := range c.items() {
		list, isList := term.([]Value)
		if !isList && c.need(asUnknown(term) == nil) {
			list = []Value{term}
		}
		lists = append(lists, list)
	}
	return lists
}

func (c *call) flattenRows(rows Value) Value {
	flat := slices.Clone(c.list(rows))
	for i, row := range flat {
		flat[i] = c.flatten([]Value{}, c.list(row), 1, false)
	}
	return flat
}

var sequenceShortcut = regexp.MustCompile(`^(?:(\d+)-)?(\d+)(?:/(\d+))?(?::(.+))?$`)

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
	if !c.need(stride != 0) {
		return nil
	}
	numbers := c.list(numbersBetween(start, end+min(max(stride, -1), 1), stride))
	for i, n := range numbers {
		numbers[i] = percentFormat(format, []Value{n})
		c.need(numbers[i] != nil && len(Text(numbers[i])) < 1<<10)
	}
	return numbers
}

func (c *call) readSequence(settings *Dict, term string) {
	if found := sequenceShortcut.FindStringSubmatch(term); found != nil {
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
