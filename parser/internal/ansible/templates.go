package ansible

import (
	"errors"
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

// templates holds parsed Jinja.
type templates struct {
	values      memo[*yaml.Node, parsed]
	expressions memo[string, parsed]
	standIns    memo[any, *yaml.Node]
	files       memo[*graph.File, parsed]
}

func (t *templates) value(node *yaml.Node) parsed {
	return t.values.get(node, func() parsed { return parsedOf(jinja.Parse(node.Text)) })
}

func (t *templates) expression(text string) parsed {
	return t.expressions.get(text, func() parsed { return parsedOf(jinja.ParseExpr(text)) })
}

func (t *templates) file(file *graph.File) parsed {
	return t.files.get(file, func() parsed { return parsedOf(jinja.ParseFile(file.Text)) })
}

// standIn returns a node under which an evaluator can remember a value that is not written as one.
func (t *templates) standIn(of any) *yaml.Node {
	return t.standIns.get(of, func() *yaml.Node { return &yaml.Node{} })
}

// A parsed has no template for text that does not parse: Ansible fails only if it evaluates that text.
type parsed struct {
	template *jinja.Template
	// limit is set where the text may be valid, but is past that limit.
	limit string
}

func parsedOf(template *jinja.Template, err error) parsed {
	if fault, ok := errors.AsType[*jinja.Error](err); ok {
		return parsed{limit: fault.Limit()}
	}
	return parsed{template: template}
}

// templateIn returns nil for a file that does not parse.
func (e *evaluator) templateIn(file *graph.File) *jinja.Template {
	p := e.templates.file(file)
	if p.limit != "" {
		e.exceedAt(graph.Span{File: file}, p.limit)
	}
	return p.template
}
