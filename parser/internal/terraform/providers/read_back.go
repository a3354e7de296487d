package providers

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/parser/internal/cloud"
)

// A readBack is a value that the service adds, respells or drops, so that the provider never reads what is written.
type readBack struct {
	// paths lead through nested blocks, each of which is tested.
	types, paths string
	// in is zero where no release is known to differ.
	in   releases
	when test
	// since completes "the plan changes it, since".
	since, remedy string
	// source is an issue of the provider, a page of its docs, or its changelog at the release that ends the fault.
	source string
}

// A place is a value, which is no choice, with the block that holds it.
type place struct {
	in           Instance
	block, value graph.Value
	// isChosen tells that the value is one alternative of several.
	isChosen bool
}

// A test returns when a place is certain to be read back differently. No test holds for a value that is unknown.
type test func(place) *graph.Condition

var readBacksByType = sync.OnceValue(func() map[string][]readBack {
	byType := map[string][]readBack{}
	for _, row := range slices.Concat(awsReadBacks(), azureReadBacks(), googleReadBacks(), kubernetesReadBacks()) {
		for kind := range strings.FieldsSeq(row.types) {
			byType[kind] = append(byType[kind], row)
		}
	}
	return byType
})

// ReadBacks returns the arguments that every plan changes because the service keeps another value.
func ReadBacks(in Instance) []graph.Churn {
	if in.When == graph.Never {
		return nil
	}
	found := repeatedDefaultTags(in)
	for _, row := range readBacksByType()[in.Type] {
		for path := range strings.FieldsSeq(row.paths) {
			steps := strings.Split(path, ".")
			when := graph.And(in.When, row.when.below(in, in.arguments(), steps))
			if when != graph.Never && in.Lifecycle.Ignoring(steps...) == nil && (row.in == releases{} || row.in.include(in)) {
				found = append(found, row.churn(in, path, when))
			}
		}
	}
	return found
}

func (row readBack) churn(in Instance, path string, when *graph.Condition) graph.Churn {
	if row.in.before != "" {
		row.remedy += ", or use release " + row.in.before + " of the provider or a later one"
	}
	return graph.Churn{Kind: graph.ReadBack, Argument: path, Action: row.since, Remedy: row.remedy, When: when, At: in.argument(path).At}
}

// below applies the test at a path, in each of the blocks on the way.
func (t test) below(in Instance, blocks graph.Value, path []string) *graph.Condition {
	return blocks.When(func(v graph.Value) *graph.Condition {
		if items, isList := v.Items(); isList {
			when := graph.Never
			for _, item := range items {
				when = graph.Or(when, t.below(in, item, path))
			}
			return when
		}
		fields, isBlock := v.Fields()
		switch {
		case !isBlock:
			return graph.Never
		case len(path) > 1:
			return t.below(in, fields[path[0]], path[1:])
		}
		field := fields[path[0]]
		return field.When(func(value graph.Value) *graph.Condition { return t(place{in, v, value, len(field.Cases()) > 1}) })
	})
}

func all(tests ...test) test {
	return func(p place) *graph.Condition {
		when := graph.Always
		for _, t := range tests {
			when = graph.And(when, t(p))
		}
		return when
	}
}

func either(a, b test) test { return func(p place) *graph.Condition { return graph.Or(a(p), b(p)) } }

// beside tests another argument of the same block.
func beside(path string, t test) test {
	return func(p place) *graph.Condition { return t.below(p.in, p.block, strings.Split(path, ".")) }
}

// omitted does not hold where an unknown input may supply the value, as in a dynamic block.
func omitted(p place) *graph.Condition { return graph.If(!p.isChosen && isBlank(p.value)) }

func isBlank(value graph.Value) bool {
	items, isList := value.Items()
	return !value.IsSet() || isList && len(items) == 0
}

// given holds for what cannot be null or empty: written text, a block, or an attribute of a resource.
func given(p place) *graph.Condition {
	if text, isText := p.value.Text(); isText {
		_, _, isReference := p.in.Referent(text)
		return graph.If(isReference || graph.ReplaceSymbols(text, "") != "")
	}
	return graph.If(!isBlank(p.value))
}

var patterns sync.Map

// whenSpelled returns when a value is text that matches a pattern. A symbol stands in it as a NUL.
func whenSpelled(value graph.Value, pattern string) *graph.Condition {
	return value.When(func(v graph.Value) *graph.Condition {
		text, isText := v.Text()
		if !isText {
			return graph.Never
		}
		compiled, ok := patterns.Load(pattern)
		if !ok {
			compiled, _ = patterns.LoadOrStore(pattern, regexp.MustCompile(pattern))
		}
		expression, _ := compiled.(*regexp.Regexp)
		return graph.If(expression.MatchString(graph.ReplaceSymbols(text, "\x00")))
	})
}

func spelled(pattern string) test {
	return func(p place) *graph.Condition { return whenSpelled(p.value, pattern) }
}

func equals(text string) test { return func(p place) *graph.Condition { return p.value.WhenIs(text) } }

// refersTo holds for a reference to one of some attributes of a type.
func refersTo(kind, attributes string) test {
	return func(p place) *graph.Condition {
		text, _ := p.value.Text()
		other, attribute, ok := p.in.Referent(text)
		return graph.If(ok && other.Type == kind && hasWord(attributes, attribute))
	}
}

func someItem(t test) test {
	return func(p place) *graph.Condition {
		when := graph.Never
		for _, item := range cloud.ItemsOf(p.value) {
			when = graph.Or(when, item.When(func(v graph.Value) *graph.Condition { return t(place{p.in, p.block, v, p.isChosen}) }))
		}
		return when
	}
}

// lacksItem holds for a list that is left out, or of which no item can be this one.
func lacksItem(item string) test {
	mayHave := someItem(func(p place) *graph.Condition { return graph.If(mayBe(p.value, item)) })
	return func(p place) *graph.Condition { return graph.Not(mayHave(p)) }
}

// lacksKey holds for a map with entries, of which none can have this key. An empty one leaves all to the service.
func lacksKey(key string) test {
	return func(p place) *graph.Condition {
		fields, _ := p.value.Fields()
		for name := range fields {
			if mayBe(graph.Text(name), key) {
				return graph.Never
			}
		}
		return graph.If(len(fields) > 0)
	}
}

func mayBe(value graph.Value, text string) bool {
	return graph.Compare(value, graph.Text(text)) != graph.Different
}
