package providers

import (
	"slices"
	"strings"

	"github.com/driftvet/driftvet/graph"
)

// fixes returns the sizes of a type whose argument fixes a count. The autoscalers of its family name it by a reference.
func fixes(argument, family string, required bool) func(Instance) []graph.Size {
	return func(in Instance) []graph.Size {
		return fixedSize(in, argument, required, sizeKeys(family, ownTexts(in, "id", "name", "self_link")))
	}
}

// scales returns the sizes of an autoscaler, which names an object of a family in its link.
func scales(link, family string, isOn toggle) func(Instance) []graph.Size {
	return func(in Instance) []graph.Size {
		return []graph.Size{newSize(in, link, isOn(in), sizeKeys(family, textsOf(in.get(link))))}
	}
}

// scalesItself returns the sizes of a type that holds both a count and the switch that scales it.
func scalesItself(argument, scaler string, isOn toggle) func(Instance) []graph.Size {
	return func(in Instance) []graph.Size {
		keys := sizeKeys("own", ownTexts(in, "id"), []string{scaler})
		return append(fixedSize(in, argument, false, keys), newSize(in, scaler, isOn(in), keys))
	}
}

// A toggle returns the condition under which an instance turns something on.
type toggle func(Instance) *graph.Condition

func switchAt(path string, byDefault bool) toggle {
	return func(in Instance) *graph.Condition {
		return in.get(path).When(func(v graph.Value) *graph.Condition {
			if text, _ := v.Text(); !graph.Known(text) {
				return graph.Truthy(text)
			}
			return graph.If(v.Is("true") || byDefault && !v.IsSet())
		})
	}
}

// fixedSize returns the count that an argument fixes, unless ignore_changes reaches it.
func fixedSize(in Instance, path string, required bool, keys []string) []graph.Size {
	if in.Lifecycle.Ignoring(strings.Split(path, ".")...) != nil {
		return nil
	}
	size := newSize(in, path, in.get(path).When(func(v graph.Value) *graph.Condition {
		// An attribute of an unknown object may be null, which fixes nothing.
		if text, _ := v.Text(); graph.VariabilityOf(text) == graph.Observed || strings.HasSuffix(graph.Display(text), "[...] }}") {
			return graph.Truthy(graph.Symbol(graph.Observed, "set", text))
		}
		return graph.If(v.IsSet())
	}), keys)
	size.Attribute, size.Required, size.Value = strings.ReplaceAll(path, ".", "[0]."), required, in.get(path)
	return []graph.Size{size}
}

func newSize(in Instance, path string, when *graph.Condition, keys []string) graph.Size {
	name, _, _ := strings.Cut(path, ".")
	scopeOf := recordOf(in.Type).scope
	if scopeOf == nil { // schedules and node groups have no record, and lie where their Auto Scaling group does
		scopeOf = recordOf("aws_autoscaling_group").scope
	}
	scope, scoped := scopeOf(in, in.text), slices.Clone(keys)
	for i, key := range keys {
		// An id means one object wherever it is read, and a name only within its account and region.
		if _, attribute, _ := in.Referent(key[strings.LastIndex(key, "/")+1:]); attribute != "id" && attribute != "self_link" {
			scoped[i] = scope + "/" + key
		}
	}
	return graph.Size{When: graph.And(in.When, when), At: in.Args[name].At, Keys: scoped}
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

// textsOf returns the scalars that a value may be, or else the defaults.
func textsOf(value graph.Value, defaults ...string) []string {
	var texts []string
	for _, c := range value.Cases() {
		if text, ok := c.Value.Text(); ok {
			texts = append(texts, text)
		}
	}
	if texts == nil {
		return defaults
	}
	return texts
}

// ownTexts returns what references to these attributes give.
func ownTexts(in Instance, names ...string) []string {
	var texts []string
	for _, name := range names {
		texts = append(texts, textsOf(in.Attribute(name))...)
	}
	return texts
}
