package ansible

import (
	"errors"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/internal/parallel"
	"github.com/driftvet/driftvet/internal/yaml"
	"github.com/driftvet/driftvet/parser/internal/jinja"
)

// templates holds parsed Jinja.
type templates struct {
	values      parallel.Memo[*yaml.Node, parsed]
	expressions parallel.Memo[string, parsed]
	standIns    parallel.Memo[any, *yaml.Node]
	files       parallel.Memo[*graph.File, parsed]
}

func (t *templates) value(node *yaml.Node) parsed {
	return t.values.Get(node, func() parsed { return parsedOf(jinja.Parse(node.Text)) })
}

func (t *templates) expression(text string) parsed {
	return t.expressions.Get(text, func() parsed { return parsedOf(jinja.ParseExpr(text)) })
}

func (t *templates) file(file *graph.File) parsed {
	return t.files.Get(file, func() parsed { return parsedOf(jinja.ParseFile(file.Text)) })
}

// standIn returns a node under which an evaluator can remember a value that is not written as one.
func (t *templates) standIn(of any) *yaml.Node {
	return t.standIns.Get(of, func() *yaml.Node { return &yaml.Node{} })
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
