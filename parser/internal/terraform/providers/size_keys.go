package providers

import (
	"slices"
	"strconv"
	"strings"

	"github.com/driftvet/driftvet/graph"
)

// sizeScopes are the settings that put two objects of one name in different places.
var sizeScopes = []string{"region", "project", "profile", "assume_role", "host", "config_path", "config_context"}

// stepsOf splits an attribute path such as spec[0].replicas.
func stepsOf(attribute string) []string {
	return strings.FieldsFunc(attribute, func(r rune) bool { return strings.ContainsRune(".[]", r) })
}

// casesAt returns the values that an attribute path may lead to. What lies inside an unknown value is left out.
func casesAt(in Instance, attribute string) []graph.Case {
	steps := stepsOf(attribute)
	cases := in.Args[steps[0]].Value.Cases()
	for _, step := range steps[1:] {
		var next []graph.Case
		for _, outer := range cases {
			if _, isText := outer.Value.Text(); isText {
				continue
			}
			fields, _ := outer.Value.Fields()
			part := fields[step]
			items, _ := outer.Value.Items()
			if i, err := strconv.Atoi(step); err == nil && i < len(items) {
				part = items[i]
			}
			for _, inner := range part.Cases() {
				next = append(next, graph.Case{When: graph.And(outer.When, inner.When), Value: inner.Value})
			}
		}
		cases = next
	}
	return cases
}

func holdsAt(in Instance, attribute string, test func(graph.Value) bool) *graph.Condition {
	when := graph.Never
	for _, c := range casesAt(in, attribute) {
		if test(c.Value) {
			when = graph.Or(when, c.When)
		}
	}
	return when
}

func isWritten(in Instance, attribute string) *graph.Condition {
	return holdsAt(in, attribute, graph.Value.IsSet)
}

func switchedOn(in Instance, attribute string, byDefault bool) *graph.Condition {
	when := graph.Never
	for _, c := range casesAt(in, attribute) {
		if text, _ := c.Value.Text(); !graph.Known(text) {
			when = graph.Or(when, graph.And(c.When, graph.Truthy(text)))
		} else if text == "true" || byDefault && !c.Value.IsSet() {
			when = graph.Or(when, c.When)
		}
	}
	return when
}

func caseTexts(cases []graph.Case) []string {
	var texts []string
	for _, c := range cases {
		if text, ok := c.Value.Text(); ok {
			texts = append(texts, text)
		}
	}
	return texts
}

func textsAt(in Instance, attribute string) []string { return caseTexts(casesAt(in, attribute)) }

// ownTexts returns what references to these attributes give.
func ownTexts(in Instance, names ...string) []string {
	var texts []string
	for _, name := range names {
		texts = append(texts, caseTexts(in.Attribute(name).Cases())...)
	}
	return texts
}

// sizeKeys returns every way to spell a path whose steps each have several spellings.
func sizeKeys(kind string, steps ...[]string) []string {
	keys := []string{kind}
	for _, spellings := range steps {
		var longer []string
		for _, key := range keys {
			for _, spelling := range spellings {
				longer = append(longer, key+"/"+spelling)
			}
		}
		keys = longer
	}
	return keys
}

func newSize(in Instance, attribute string, when *graph.Condition, keys []string) graph.Size {
	size := graph.Size{When: graph.And(in.When, when), At: in.Args[stepsOf(attribute)[0]].At}
	var scope strings.Builder
	for _, setting := range sizeScopes {
		scope.WriteString(in.Provider(setting).String())
	}
	for _, key := range keys {
		size.Keys = append(size.Keys, scope.String()+key)
	}
	return size
}

// fixedSize returns the count that an attribute fixes, unless ignore_changes hands it over.
func fixedSize(in Instance, attribute string, required bool, keys []string) []graph.Size {
	steps := stepsOf(attribute)
	if in.Lifecycle != nil && slices.ContainsFunc(in.Lifecycle.Ignored, func(ignored graph.Ignored) bool {
		shared := min(len(steps), len(ignored.Path))
		return slices.Equal(steps[:shared], ignored.Path[:shared])
	}) {
		return nil
	}
	when := graph.Never
	for _, c := range casesAt(in, attribute) {
		switch text, _ := c.Value.Text(); {
		case graph.VariabilityOf(text) == graph.Observed || strings.HasSuffix(graph.Display(text), "[...] }}"):
			// An attribute of an unknown object may be null, which fixes nothing.
			when = graph.Or(when, graph.And(c.When, graph.Truthy(graph.Symbol(graph.Observed, "set", text))))
		case c.Value.IsSet():
			when = graph.Or(when, c.When)
		}
	}
	size := newSize(in, attribute, when, keys)
	size.Attribute, size.Required = attribute, required
	return []graph.Size{size}
}

func scaledSize(in Instance, link string, when *graph.Condition, keys []string) []graph.Size {
	return []graph.Size{newSize(in, link, when, keys)}
}

// selfScaled is for a resource that holds both the count and the switch that scales it.
func selfScaled(in Instance, attribute, scaler string, scales *graph.Condition) []graph.Size {
	keys := sizeKeys("own", ownTexts(in, "id"), []string{scaler})
	return append(fixedSize(in, attribute, false, keys), scaledSize(in, scaler, scales, keys)...)
}
