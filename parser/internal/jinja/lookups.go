package jinja

import (
	"maps"
	"slices"
	"strings"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/internal/base/lazy"
)

// outsideLookups give the variability of the lookups that read the world outside the project, from the first term.
var outsideLookups = map[string]func(term string) graph.Variability{
	"env": func(string) graph.Variability { return graph.Input },
	"pipe": func(command string) graph.Variability {
		if found := dateCommand().FindStringSubmatch(command); found != nil && !fixedDate().MatchString(command) {
			if _, format, ok := strings.Cut(found[1], "+"); ok {
				return clockVariability(format)
			}
			return volatileIf(!dateOnly().MatchString(found[1]))
		}
		return volatileIf(randomCommand().MatchString(command))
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
	dateCommand   = lazy.Regexp(`^\s*(?:\w+=\S+\s+)*(?:(?:/usr)?/bin/)?date((?:\s[^|;&]*)?)$`)
	fixedDate     = lazy.Regexp(`\s(-[a-z]*[dr]|--date|--reference)`)
	dateOnly      = lazy.Regexp(`(-I|--iso-8601|date)(\s|$)`)
	randomCommand = lazy.Regexp(`^\s*(openssl rand|uuidgen|pwgen|mktemp)\b|/dev/u?random`)
)

func alwaysVolatile(string) graph.Variability { return graph.Volatile }

// Query runs a lookup plugin and returns its list of results. That may be an Unknown, a Choice or a Deferred.
func Query(env Env, plugin string, terms []Value, options map[string]Value) Value {
	plugin = strings.TrimPrefix(shortName(plugin), "community.general.")
	named := NewDict()
	for _, name := range slices.Sorted(maps.Keys(options)) {
		named.Set(name, options[name])
	}
	if f := pureLookups[plugin]; f != nil {
		lift := Lift
		if plugin == "items" || plugin == "list" || plugin == "flattened" {
			lift = liftShapes
		}
		result := lift(terms, func(terms []Value) Value { return (&call{name: plugin, value: terms, args: []Value{named}}).run(f) })
		// A with_ loop has no template around it that would tell the Env.
		if u, isUnknown := result.(*Unknown); isUnknown && u.exhausted {
			if watcher, ok := env.(interface{ OverBudget() }); ok {
				watcher.OverBudget()
			}
		}
		return result
	}
	// The Env cannot be asked after the walk, so a Deferred term is an Unknown here.
	terms = mapped(terms, func(term Value) Value {
		return mapDeferred(term, func(d *Deferred) Value { return asUnknown(d) })
	})
	return Lift(terms, func(terms []Value) Value {
		if variabilityOf := outsideLookups[plugin]; variabilityOf != nil {
			return outsideResults(plugin, terms, named, variabilityOf)
		}
		if results, ok := env.Lookup(plugin, terms, options); ok {
			return results
		}
		variability := graph.Observed
		if plugin == "fileglob" || plugin == "filetree" {
			variability = min(max(hashOf(terms).variability, graph.Found), graph.Observed)
		}
		return deriveAs(variability, "lookup "+plugin, terms, named)
	})
}

func outsideResults(plugin string, terms []Value, options *Dict, variabilityOf func(string) graph.Variability) Value {
	if len(terms) == 0 || plugin == "random_choice" {
		if len(terms) == 1 && isText(terms[0]) {
			return terms
		}
		terms = []Value{terms}
	}
	return mapped(terms, func(term Value) Value {
		variability := variabilityOf(Text(term))
		if _, seeded := options.Get("seed"); seeded {
			variability = graph.Input
		}
		return deriveAs(variability, "lookup "+plugin, term, options)
	})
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
