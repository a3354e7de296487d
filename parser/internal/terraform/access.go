package terraform

import (
	"reflect"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/driftvet/driftvet/graph"
)

// reference resolves the names at the start of a traversal, and returns the steps that remain.
func (e env) reference(traversal hcl.Traversal) (value, hcl.Traversal) {
	root := traversal.RootName()
	if v, ok := e.lookUp(root); ok {
		return v, traversal[1:]
	}
	if e.config != nil {
		return e.config.reference(traversal)
	}
	if root == "resource" {
		return e.declared(nil, traversal[1:], 2)
	}
	if root == "data" || root == "ephemeral" {
		return e.declared([]string{root}, traversal[1:], 2)
	}
	return e.declared([]string{root}, traversal[1:], 1)
}

func (e env) declared(names []string, steps hcl.Traversal, count int) (value, hcl.Traversal) {
	if len(steps) < count {
		return e.mayFail(e.opaque("reference")), nil
	}
	for _, step := range steps[:count] {
		name, _ := textOf(stepKey(step))
		names = append(names, name)
	}
	return e.named(strings.Join(names, ".")), steps[count:]
}

func stepKey(step hcl.Traverser) value {
	switch step := step.(type) {
	case hcl.TraverseAttr:
		return step.Name
	case hcl.TraverseIndex:
		return fromCty(step.Key)
	}
	return nil
}

func (r *run) traverse(v value, steps hcl.Traversal) value {
	for _, step := range steps {
		key := stepKey(step)
		v = r.each(v, func(container value) value { return r.index(container, key) })
	}
	return v
}

// part returns the symbol for an element. Its name leaves out the key, which may be a secret.
func (u unknown) part(key value) unknown {
	text, _ := textOf(key)
	name := strings.TrimSuffix(u.name(), "[...]") + "[...]"
	if strings.HasPrefix(name, "split(") || strings.HasPrefix(name, "regex") {
		return derive(name, u, text) // every piece of volatile text is unknown when planning
	}
	return derivePart(name, u, text)
}

// index returns an element or an attribute. Neither operand is a choice.
func (r *run) index(container, key value) value {
	name, ok := textOf(key)
	if !ok {
		return failure{}
	}
	switch c := container.(type) {
	case object:
		return r.field(c, name)
	case list:
		if !graph.Known(name) && len(c) > 0 {
			return r.mayFail(derivePart("element", c, key))
		}
		if i, ok := numberOf(key); ok && i >= 0 && i < float64(len(c)) && i == float64(int(i)) {
			return c[int(i)]
		}
	case *instance:
		return c.attribute(name)
	case family:
		if own, _ := textOf(c.key); own == name {
			return c.member
		}
		return r.mayFail(c.all.part(key))
	case unknown:
		if output, ok := r.outputOf(r.outputsOf[c], name); ok {
			return output
		}
		return r.mayFail(c.part(key))
	}
	return failure{}
}

func (r *run) field(fields object, name string) value {
	if field, ok := fields[name]; ok {
		return field
	}
	r.steps += len(fields) / 8
	for other := range fields {
		if graph.Compare(graph.Text(name), graph.Text(other)) != graph.Different {
			return r.mayFail(r.elementOf(fields, name))
		}
	}
	return failure{}
}

// elementOf is derivePart for a field that an object may have. A loop asks the same few objects for many names, so each is
// spelled once.
func (r *run) elementOf(fields object, name string) unknown {
	const maxStems = 32 // a stem keeps its object in memory
	which := reflect.ValueOf(fields).UnsafePointer()
	stem, isKnown := r.stems[which]
	if !isKnown {
		if len(r.stems) == maxStems {
			clear(r.stems)
		}
		stem = withOperands(graph.NewStem("element"), fields)
		r.stems[which] = stem
	}
	return asPart("element", derived(withOperands(stem, name)))
}

func (e env) splat(expr *hclsyntax.SplatExpr, source value) value {
	items, isList := itemsOf(source)
	switch {
	case is[unknown](source) || is[family](source):
		_, item := anyMember(source)
		result := e.with(expr.Item, item).eval(expr.Each)
		if is[failure](result) {
			return result
		}
		return derive("splat", derivePart("source", source), result)
	case !isList && source != nil:
		items = []value{source}
	}
	results := make([]value, len(items))
	for i, item := range items {
		results[i] = e.with(expr.Item, item).eval(expr.Each)
	}
	return listOf(results)
}
