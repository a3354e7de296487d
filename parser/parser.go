// Package parser finds a project's playbooks, roles, Terraform modules and pipelines and evaluates them into a graph.
// It executes nothing and reads only the file system that it is given.
package parser

import (
	"cmp"
	"context"
	"io/fs"
	"slices"
	"sync"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/internal/base/parallel"
	"github.com/driftvet/driftvet/parser/internal/ansible"
	"github.com/driftvet/driftvet/parser/internal/names"
	"github.com/driftvet/driftvet/parser/internal/pipeline"
	"github.com/driftvet/driftvet/parser/internal/source"
	"github.com/driftvet/driftvet/parser/internal/terraform"
)

// Options says what to load. Paths are slash-separated and relative to the root of the file system.
type Options struct {
	// Root is the project's folder. Empty means the whole file system.
	Root string
	// Focus lists paths to read even where discovery would skip them, such as a folder of examples.
	Focus []string
	// Inventories replaces the inventories that would be discovered.
	Inventories []string
	// ExtraVars are spelled as for ansible-playbook -e: key=value pairs, YAML, JSON or @path.
	ExtraVars []string
	// RolesPaths are folders that are searched for roles before those that ansible.cfg names.
	RolesPaths []string
	// Together holds lists of playbooks. Each list is run as if one playbook imported them in order.
	Together [][]string
	// Runs are ways in which playbooks are started, besides those that pipelines and scripts show.
	Runs []Run
	// Exclude holds doublestar globs. Discovery skips the files and folders that match, but they are read when
	// something refers to them.
	Exclude []string
	// VarFiles are Terraform variable files.
	VarFiles []string
	// RootRuns pair root modules with their variable files, where those are not found by themselves.
	RootRuns []RootRun
	// ModuleSources gives, by their addresses, the folders in which remote Terraform modules are checked out.
	ModuleSources map[string]string
	// Possible adds the hypothetical runs, in which defaults are overridden and groups share hosts.
	Possible bool
	// Trace gives tasks their Dependencies and the graph its Names, which costs memory.
	Trace bool
	// Inspect gives runs their Sights and the graph its Names, for an editor's questions.
	Inspect bool
	// AsReplay is for a graph that is only compared. Its Terraform owners are those of a graph.Replay, without claims, so
	// most runs are evaluated once and not twice.
	AsReplay bool
}

// Load returns the project's graph. A broken file is one of the graph's Problems; the error is for options that
// cannot be used, and for a context that ended.
func Load(ctx context.Context, fsys fs.FS, options Options) (*graph.Graph, error) {
	return NewLoader(options).Load(ctx, fsys, nil)
}

// A Loader loads one state of a project after another. It parses only the files that changed, and evaluates only the
// playbooks and root modules that read them. It is not safe for concurrent use.
type Loader struct {
	options   Options
	tree      *source.Tree
	ansible   *ansible.Loader
	terraform *terraform.Loader
}

// NewLoader returns a loader that has read nothing yet.
func NewLoader(options Options) *Loader { return &Loader{options: options} }

// Load is like the function of that name. Changed must hold every file and folder that was edited, added or removed
// since the last call, whether or not that call succeeded.
//
// Successive graphs share the runs that did not change. Their Gaps, Read and Files may still list what an earlier state had.
func (l *Loader) Load(ctx context.Context, fsys fs.FS, changed []string) (*graph.Graph, error) {
	if l.tree != nil {
		l.forget(fsys, changed)
	} else if err := l.open(fsys); err != nil {
		return nil, err
	}
	// Each loader has stretches that use one core, which the others fill.
	tools := []graph.Tool{graph.Ansible, graph.Terraform, graph.Pipeline}
	runs, errs := make([][]*graph.Run, len(tools)), make([]error, len(tools))
	var calls []*pipeline.PlaybookCall
	pipelines := sync.OnceValues(func() (jobs []*graph.Run, err error) {
		jobs, calls, err = pipeline.Load(ctx, l.tree)
		return jobs, err
	})
	err := parallel.Each(ctx, tools, func(i int, tool graph.Tool) {
		switch tool {
		case graph.Ansible:
			runs[i], errs[i] = l.ansible.Load(ctx, func() []ansible.Request {
				_, _ = pipelines() // its own turn has the error
				return requestsOf(l.options.Runs, calls)
			})
		case graph.Terraform:
			jobs, _ := pipelines() // its own turn has the error
			l.terraform.Commands = rootRunsOf(jobs)
			runs[i], errs[i] = l.terraform.Load(ctx)
		case graph.Pipeline:
			runs[i], errs[i] = pipelines()
		}
	})
	if err = cmp.Or(err, cmp.Or(errs...)); err != nil {
		return nil, err
	}
	g := &graph.Graph{Runs: slices.Concat(runs...), Code: slices.Concat(l.ansible.Code(), terraform.Code(runs[slices.Index(tools, graph.Terraform)]))}
	l.ansible.Fill(g)
	l.tree.Fill(g)
	if l.options.Trace || l.options.Inspect {
		g.Names = names.New(l.tree, g.Files)
	}
	return g, ctx.Err()
}

// Preview takes note of one edited task file, as Load does, and returns a graph of just one run that reads it. An
// editor can show that at once, and then Load the rest. The graph is nil for any other file.
func (l *Loader) Preview(ctx context.Context, fsys fs.FS, edited string) (*graph.Graph, error) {
	if l.tree == nil {
		return nil, nil
	}
	l.forget(fsys, []string{edited})
	runs, err := l.ansible.Preview(ctx, edited)
	if runs == nil || err != nil {
		return nil, err
	}
	g := &graph.Graph{Runs: runs}
	l.ansible.Fill(g)
	l.tree.Fill(g)
	return g, nil
}

func (l *Loader) forget(fsys fs.FS, changed []string) {
	changes := l.tree.Refresh(fsys, changed)
	l.ansible.Forget(changes)
	l.terraform.Forget(changes)
}

func (l *Loader) open(fsys fs.FS) error {
	options := l.options
	tree, err := source.Open(fsys, cmp.Or(options.Root, "."), options.Focus, options.Exclude...)
	if err != nil {
		return err
	}
	l.tree = tree
	l.ansible = ansible.NewLoader(tree, ansible.Options{
		Inventories: options.Inventories, ExtraVars: options.ExtraVars, Possible: options.Possible,
		RolesPaths: options.RolesPaths, Together: options.Together, Trace: options.Trace, Inspect: options.Inspect,
	})
	l.terraform = terraform.NewLoader(tree, terraform.Options{
		VarFiles: options.VarFiles, Runs: options.RootRuns, ModuleSources: options.ModuleSources, Possible: options.Possible,
		Trace: options.Trace, Inspect: options.Inspect, AsReplay: options.AsReplay,
	})
	return nil
}
