package eval

import (
	"io/fs"
	"strings"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/internal/base/yaml"
	"github.com/driftvet/driftvet/parser/internal/ansible/syntax"
	"github.com/driftvet/driftvet/parser/internal/jinja"
	"github.com/driftvet/driftvet/parser/internal/source"
)

// TaskFiles implements modules.Files for one point of the walk.
type TaskFiles struct {
	e    *Evaluator
	host *Host
	view View
	// Args are the task's arguments as they are written.
	Args []syntax.Arg
}

// Files returns the files as the current task sees them.
func (e *Evaluator) Files() *TaskFiles { return &TaskFiles{e: e, host: e.host, view: e.View} }

// Find implements modules.Files.
func (f *TaskFiles) Find(kind, name string) (string, bool) {
	if !graph.Known(name) {
		return "", false
	}
	found, ok := f.e.Find(f.view.scope, kind, name)
	if ok {
		f.host.Touch(f.e.Tree.Real(found), Read)
	}
	return found, ok
}

// List implements modules.Files.
func (f *TaskFiles) List(name string) ([]string, bool) {
	if name == "" || !f.e.Tree.IsDir(name) {
		return nil, false
	}
	return f.e.Tree.List(name), true
}

// Perm implements modules.Files.
func (f *TaskFiles) Perm(name string) (fs.FileMode, bool) { return f.e.Tree.Perm(name) }

// Read implements modules.Files.
func (f *TaskFiles) Read(name string) graph.Value {
	file, err := f.e.Tree.Read(name)
	if err != nil || source.IsVaulted(file) {
		return graph.Text(graph.Symbol(graph.Input, "content", name))
	}
	return graph.Text(file.Text)
}

// Exceed implements modules.Files.
func (f *TaskFiles) Exceed(at graph.Span, limit string) { f.e.exceedOn(f.host, at, limit) }

// Render implements modules.Files.
func (f *TaskFiles) Render(name, settings string) graph.Value {
	return GraphValue(f.render(name, settings))
}

func (f *TaskFiles) render(name, settings string) jinja.Value {
	file, err := f.e.Tree.Read(name)
	if err != nil || source.IsVaulted(file) {
		return graph.Symbol(graph.Input, "content", name)
	}
	if f.host.IsSpent() {
		return f.e.Outlines().Unparsed("content", file.Text)
	}
	return f.rendered(file, settings).Value
}

func (f *TaskFiles) rendered(file *graph.File, settings string) (r *Result) {
	f.e.Later(f.host, f.view, func() jinja.Value {
		template := f.e.templateIn(file, settings)
		if template == nil {
			r = &Result{Value: f.e.Outlines().Unparsed("content", file.Text)}
			return nil
		}
		f.e.At = graph.Span{File: file}
		r = f.e.cached(f.e.templates.syntheticNode(template), func(e *Evaluator, _ *yaml.Node) jinja.Value { return template.Render(e) })
		return nil
	})
	return r
}

// Fitting implements modules.Files.
func (f *TaskFiles) Fitting(kind, name string) (found []string) {
	for _, c := range f.e.Candidates(f.view.scope.SearchPath(kind), name) {
		f.host.Touch(f.e.Tree.Real(c.Path), Read)
		found = append(found, c.Path)
	}
	return found
}

// OneOf implements modules.Files.
func (f *TaskFiles) OneOf(contents []graph.Value) graph.Value {
	var texts []jinja.Value
	for text := range graph.List(contents).Texts() {
		texts = append(texts, text)
	}
	return graph.Text(f.e.Outlines().OneOf("content", texts...))
}

// Outliner implements modules.Files.
func (f *TaskFiles) Outliner() func(string) []string { return f.e.Outlines().Lines }

// MayVary implements modules.Files.
func (f *TaskFiles) MayVary(name string) bool {
	file, err := f.e.Tree.Read(name)
	return err == nil && f.e.volatile.areIn(name, file.Text)
}

// Lacks reports whether a variable is surely undefined for the task.
func (f *TaskFiles) Lacks(name string) bool {
	v, b := f.bind(name)
	return b.fact != nil && b.fact == v.unset && !strings.HasPrefix(name, "ansible_")
}

// Defines reports whether a file or a task gives the task a variable.
func (f *TaskFiles) Defines(name string) bool {
	_, b := f.bind(name)
	return b.def != nil || b.fact.clock > 0
}

func (f *TaskFiles) bind(name string) (*variable, binding) {
	e := f.e
	defer func(h *Host, view View) { e.host, e.View = h, view }(e.host, e.View)
	e.host, e.View = f.host, f.view
	v := e.variable(name)
	return v, e.bind(v)
}

// LookAgain makes variables be read as the task saw them, in another setup. It returns what a condition is there.
func (e *Evaluator) LookAgain(f *TaskFiles, other graph.Setup, when *graph.Condition) *graph.Condition {
	e.View = f.view
	e.View.setup = e.intern(other)
	return e.Settled(when)
}
