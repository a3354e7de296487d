// Package cloud spells the demands that both Ansible and Terraform can make of an object outside any host, so that the
// records of the two tools agree on kinds, keys and aspects.
package cloud

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"maps"
	"slices"
	"strings"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/internal/base/secret"
)

// An Object is one resource as one owner describes it. Its methods name values by a path with dots.
type Object struct {
	Resource graph.Resource
	// Fields is the map that paths start from.
	Fields graph.Value
	// Emit takes a claim, and the first step of the path that makes it.
	Emit func(argument string, claim graph.Claim)
	// Ignores reports whether the owner leaves a path to others. It may be nil.
	Ignores func(path ...string) bool
}

// A Spelling returns the one way to write a value, or "" where it has none.
type Spelling func(string) string

// Exists claims that the object is there, or that it is not.
func (o Object) Exists(argument string, isPresent bool) {
	claim := graph.Claim{Aspect: graph.Exists, Demand: graph.Text(graph.Absent), Says: "is removed"}
	if isPresent {
		claim.Demand, claim.Says = graph.Text(graph.Present), "is created"
	}
	o.emit([]string{argument}, claim)
}

// Setting claims that an aspect has the scalar at a path. The spelling may be nil.
func (o Object) Setting(path, aspect string, spell Spelling) {
	o.scalar(steps(path), aspect, o.Get(path), spell)
}

// Get returns the value at a path.
func (o Object) Get(path string) graph.Value { return Dig(o.Fields, path) }

func (o Object) scalar(path []string, aspect string, value graph.Value, spell Spelling) {
	for _, c := range value.Cases() {
		text, isText := c.Value.Text()
		if spell != nil {
			text = spell(text)
			isText = isText && text != ""
		}
		if !isText {
			continue
		}
		claim := graph.Claim{Aspect: graph.Aspect(aspect), Demand: graph.Text(text), When: c.When}
		if claim.Says = "gets " + aspect + " " + cmp.Or(graph.Display(text), `""`); c.Value.IsSecret() || isFreeText(aspect, text) {
			claim.Demand, claim.Says = claim.Demand.AsSecret(), "gets its "+aspect
		}
		o.emit(path, claim)
	}
}

func (o Object) emit(path []string, claim graph.Claim) {
	if !o.ignores(path) {
		claim.Resource = o.Resource
		o.Emit(path[0], claim)
	}
}

func (o Object) ignores(path []string) bool { return o.Ignores != nil && o.Ignores(path...) }

func steps(path string) []string { return strings.Split(path, ".") }

// maxShown keeps files and documents out of messages.
const maxShown = 80

func isShort(text string) bool { return len(text) <= maxShown && !strings.Contains(text, "\n") }

// isFreeText tells prose, and what its key marks as a credential, from a short setting.
func isFreeText(aspect, text string) bool {
	noun, _, _ := strings.Cut(aspect, " ")
	return !isShort(text) || strings.Contains(text, " ") || secret.IsKey(aspect) || noun == "description" || noun == "annotation"
}

// Dig follows a path through maps, choices and the first of each nested block. What lies inside an unknown is unknown.
func Dig(value graph.Value, path string) graph.Value {
	if path == "" {
		return value
	}
	name, rest, _ := strings.Cut(path, ".")
	return Each(value, func(v graph.Value) graph.Value {
		if items, _ := v.Items(); len(items) > 0 {
			return Dig(items[0], path)
		}
		if text, _ := v.Text(); !graph.Known(text) {
			return graph.Text(graph.Symbol(graph.Observed, name, text, path))
		}
		return Dig(v.Field(name), rest)
	})
}

// Unknown returns a value of which nothing can be told.
func Unknown() graph.Value { return graph.Text(graph.Symbol(graph.Observed, "value")) }

// Each changes every alternative of a value.
func Each(value graph.Value, change func(graph.Value) graph.Value) graph.Value {
	cases := slices.Clone(value.Cases())
	for i := range cases {
		cases[i].Value = change(cases[i].Value)
	}
	return graph.Choice(cases)
}

// TextOf returns a scalar, a symbol for a choice, and "" for any other value.
func TextOf(value graph.Value) string {
	if len(value.Cases()) > 1 {
		return graph.Symbol(graph.Observed, "choice", value.String())
	}
	text, _ := value.Text()
	return text
}

// Scope spells what an owner states of the place of an object, such as the region. See graph.Resource.
func Scope(stated map[string]graph.Value) string {
	var parts []string
	for _, name := range slices.Sorted(maps.Keys(stated)) {
		text := TextOf(stated[name])
		if _, isMap := stated[name].Fields(); isMap {
			text = TextOf(Unknown())
		}
		// A place may be given with its credentials.
		if text != "" && graph.Known(text) && (stated[name].IsSecret() || name == "kubeconfig" || strings.Contains(text, ",")) {
			sum := sha256.Sum256([]byte(text))
			text = hex.EncodeToString(sum[:4])
		}
		if text != "" {
			parts = append(parts, name+"="+text)
		}
	}
	return strings.Join(parts, ",")
}
