package ansible

import (
	"sync"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/internal/yaml"
	"github.com/driftvet/driftvet/parser/internal/jinja"
)

// A memo computes a value once per key, for any number of goroutines.
type memo[K comparable, V any] struct {
	entries sync.Map
}

// get may run compute more than once under contention, but every caller gets the same value.
func (m *memo[K, V]) get(key K, compute func() V) V {
	entry, ok := m.entries.Load(key)
	if !ok {
		entry, _ = m.entries.LoadOrStore(key, compute())
	}
	value, _ := entry.(V)
	return value
}

// take removes an entry and returns it, or the zero value.
func (m *memo[K, V]) take(key K) V {
	entry, _ := m.entries.LoadAndDelete(key)
	value, _ := entry.(V)
	return value
}

// templates holds parsed Jinja. Text that does not parse gives nil: Ansible fails only if it evaluates that text.
type templates struct {
	values      memo[*yaml.Node, *jinja.Template]
	expressions memo[string, *jinja.Template]
	standIns    memo[any, *yaml.Node]
	files       memo[*graph.File, *jinja.Template]
}

func (t *templates) value(node *yaml.Node) *jinja.Template {
	return t.values.get(node, func() *jinja.Template { return orNil(jinja.Parse(node.Text)) })
}

func (t *templates) expression(text string) *jinja.Template {
	return t.expressions.get(text, func() *jinja.Template { return orNil(jinja.ParseExpr(text)) })
}

func (t *templates) file(file *graph.File) *jinja.Template {
	return t.files.get(file, func() *jinja.Template { return orNil(jinja.ParseFile(file.Text)) })
}

// standIn returns a node under which an evaluator can remember a value that is not written as one.
func (t *templates) standIn(of any) *yaml.Node {
	return t.standIns.get(of, func() *yaml.Node { return &yaml.Node{} })
}

func orNil(template *jinja.Template, err error) *jinja.Template {
	if err != nil {
		return nil
	}
	return template
}
