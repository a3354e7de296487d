package eval

import (
	"errors"
	"slices"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/internal/base/parallel"
	"github.com/driftvet/driftvet/internal/base/yaml"
	"github.com/driftvet/driftvet/parser/internal/ansible/syntax"
	"github.com/driftvet/driftvet/parser/internal/jinja"
	"github.com/driftvet/driftvet/parser/internal/source"
)

// Templates holds parsed Jinja. It outlives a project, and is safe for concurrent use.
type Templates struct {
	values         parallel.Memo[*yaml.Node, parsed]
	expressions    parallel.Memo[string, parsed]
	syntheticNodes parallel.Memo[any, *yaml.Node]
	files          parallel.Memo[templateFile, parsed]
	// named holds the variables that a template or a node names.
	named    parallel.Memo[any, []string]
	outlines jinja.Outlines
	// lookedUp holds the files that expressions read. Results are shared, so no one playbook is known to need them.
	lookedUp parallel.Memo[string, bool]
	// assignable holds the answers of mayBeAssigned.
	assignable parallel.Memo[string, bool]
	// state is that of the last load.
	state state
}

// IsLookedUp reports whether some expression has read a file.
func (t *Templates) IsLookedUp(name string) bool { return t.lookedUp.Peek(name) }

// Forget drops what was parsed from a file's old text and tasks, which would else pile up with each edit.
func (t *Templates) Forget(before *source.Document, tasks []*syntax.Task) {
	stale := map[*yaml.Node]bool{}
	var add func(node *yaml.Node)
	add = func(node *yaml.Node) {
		if node == nil || stale[node] {
			return
		}
		stale[node] = true
		t.values.Take(node)
		t.named.Take(node)
		add(t.syntheticNodes.Take(unorderedKey{node}))
		for _, item := range node.Items {
			add(item)
		}
		for _, pair := range node.Pairs {
			add(pair.Value)
		}
	}
	syntax.Visit(tasks, func(task *syntax.Task) {
		add(t.syntheticNodes.Take(task))
		for _, expression := range task.Expressions {
			add(expression)
		}
		for _, arg := range task.Args {
			add(arg.Value)
		}
	})
	if before != nil {
		add(before.Root)
	}
}

func (t *Templates) expression(text string) parsed {
	return t.expressions.Get(text, func() parsed { return parsedOf(jinja.ParseExpr(text)) })
}

// syntheticNode returns a node under which an evaluator can remember a value that is not written as one.
func (t *Templates) syntheticNode(of any) *yaml.Node {
	return t.syntheticNodes.Get(of, func() *yaml.Node { return &yaml.Node{} })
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

// Outlines returns the place where Jinja records what its symbols print.
func (e *Evaluator) Outlines() *jinja.Outlines { return &e.templates.outlines }

type templateFile struct {
	file     *graph.File
	settings string
}

func (t *Templates) file(file *graph.File, settings string) parsed {
	return t.files.Get(templateFile{file, settings}, func() parsed { return parsedOf(jinja.ParseFileWith(file.Text, settings)) })
}

// templateIn returns nil for a file that does not parse.
func (e *Evaluator) templateIn(file *graph.File, settings string) *jinja.Template {
	p := e.templates.file(file, settings)
	if p.limit != "" {
		e.ExceedAt(graph.Span{File: file}, p.limit)
	}
	return p.template
}

func (t *Templates) variablesOf(template *jinja.Template) []string {
	return t.named.Get(template, template.Variables)
}

// variablesIn returns the variables that the templates in a node name.
func (t *Templates) variablesIn(node *yaml.Node) []string {
	if node.Kind == yaml.Scalar && !jinja.IsTemplate(node.Text) {
		return nil
	}
	return t.named.Get(node, func() (names []string) {
		if node.Kind == yaml.Scalar {
			if p := t.values.Get(node, func() parsed { return parsedOf(jinja.Parse(node.Text)) }); p.template != nil {
				return p.template.Variables()
			}
		}
		for _, item := range node.Items {
			names = append(names, t.variablesIn(item)...)
		}
		for _, pair := range node.Pairs {
			names = append(names, t.variablesIn(pair.Value)...)
		}
		slices.Sort(names)
		return slices.Compact(names)
	})
}
