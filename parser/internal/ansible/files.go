package ansible

import (
	"io/fs"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/internal/yaml"
	"github.com/driftvet/driftvet/parser/internal/jinja"
)

// taskFiles implements modules.Files for one point of the walk.
type taskFiles struct {
	e    *evaluator
	host *host
	view view
}

func (f *taskFiles) Find(kind, name string) (string, bool) {
	if !graph.Known(name) {
		return "", false
	}
	found, ok := f.e.find(f.view.scope, kind, name)
	if ok {
		f.host.touch(f.e.tree.Real(found), isRead)
	}
	return found, ok
}

func (f *taskFiles) List(name string) ([]string, bool) {
	if name == "" || !f.e.tree.IsDir(name) {
		return nil, false
	}
	return f.e.tree.List(name), true
}

func (f *taskFiles) Perm(name string) (fs.FileMode, bool) { return f.e.tree.Perm(name) }

func (f *taskFiles) Read(name string) graph.Value {
	file, err := f.e.tree.Read(name)
	if err != nil || isVaulted(file) {
		return graph.Text(graph.Symbol(graph.Input, "content", name))
	}
	return graph.Text(file.Text)
}

func (f *taskFiles) Exceed(at graph.Span, limit string) { f.e.exceedOn(f.host, at, limit) }

func (f *taskFiles) Render(name string) graph.Value {
	file, err := f.e.tree.Read(name)
	if err != nil || isVaulted(file) || f.host.isSpent() {
		return graph.Text(graph.Symbol(graph.Input, "content", name))
	}
	return graphValue(f.e.later(f.host, f.view, func() jinja.Value {
		template := f.e.templateIn(file)
		if template == nil {
			return graph.Symbol(graph.Input, "content", name)
		}
		f.e.at = graph.Span{File: file}
		return f.e.remembered(f.e.templates.standIn(template), func(e *evaluator, _ *yaml.Node) jinja.Value { return template.Render(e) }).value
	}))
}

func (f *taskFiles) MayVary(name string) bool {
	file, err := f.e.tree.Read(name)
	return err == nil && f.e.volatile.areIn(name, file.Text)
}
