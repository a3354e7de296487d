package lsp

import (
	"context"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/internal/analysis/ownership"
	"github.com/driftvet/driftvet/internal/engine/check"
	"github.com/driftvet/driftvet/internal/project/config"
	"github.com/driftvet/driftvet/internal/project/workspace"
	"github.com/driftvet/driftvet/parser"
	"github.com/driftvet/driftvet/rules"
)

// A project is one workspace, its loader and the latest findings. File names are the workspace's.
type project struct {
	workspace *workspace.Workspace
	files     *files
	buffers   map[string]*buffer

	// options are the last that could be read, and loader is nil until there are some.
	options     check.Options
	loader      *parser.Loader
	configFiles map[string]fs.FileInfo // by path on disk

	configFault, loadFault error

	// changed holds what the loader has not been told of. isStale tells that graph is behind.
	changed map[string]bool
	isStale bool

	graph *graph.Graph
	// findings are not joined yet, so that a preview can replace some parts of one.
	findings []rules.Finding
	// index is made when a request first needs it.
	index *ownership.Index

	history history
}

func newProject(w *workspace.Workspace) *project {
	p := &project{workspace: w, files: newFiles(w.FS()), buffers: map[string]*buffer{}, changed: map[string]bool{}}
	p.configure()
	return p
}

func (p *project) abs(name string) string {
	return filepath.Join(p.workspace.Dir, filepath.FromSlash(name))
}

// configure reads the configuration. While that is faulty, the last good one stays in force.
func (p *project) configure() {
	file := filepath.Join(p.workspace.RootDir(), config.FileName)
	p.configFiles = map[string]fs.FileInfo{file: statOrNil(file)}
	c, err := config.Load(p.workspace, config.Flags{})
	if p.configFault = err; err != nil {
		return
	}
	if c.BaselineFile != "" {
		p.configFiles[c.BaselineFile] = statOrNil(c.BaselineFile)
	}
	c.Load.Trace = slices.ContainsFunc(c.Rules, check.NeedsHistory)
	p.options, p.isStale = check.Options{Config: *c}, true
	p.loader = p.newLoader()
	p.history = history{base: &check.Base{}, isSuspect: true}
}

// newLoader returns one for the current state. No one inspects the revision that it is compared with.
func (p *project) newLoader() *parser.Loader {
	options := p.options.Load
	options.Inspect = true
	return parser.NewLoader(options)
}

// rescan takes note of what has changed on disk.
func (p *project) rescan() {
	changed := p.files.changes()
	for _, name := range changed {
		p.touch(name)
	}
	p.history.changed, p.history.isSuspect = append(p.history.changed, changed...), true
	isOutdated := p.configFault != nil // the fault may be a file that it names
	for file, before := range p.configFiles {
		isOutdated = isOutdated || !isUnchanged(before, statOrNil(file))
	}
	if isOutdated {
		p.configure()
	}
}

// without returns the options less some rules.
func (p *project) without(ids ...string) check.Options {
	options := p.options
	options.Rules = slices.DeleteFunc(slices.Clone(options.Rules), func(rule rules.Rule) bool { return slices.Contains(ids, rule.ID) })
	return options
}

func (p *project) touch(name string) { p.changed[name], p.isStale = true, true }

// analyse brings the findings up to date, unless ctx ends first. It calls publish when it has some to show early.
func (p *project) analyse(ctx context.Context, publish func()) {
	if !p.isStale || p.loader == nil || ctx.Err() != nil {
		return
	}
	err := p.load(ctx, publish)
	if err != nil && ctx.Err() != nil {
		return
	}
	if p.loadFault, p.isStale = err, false; err != nil {
		p.loader, p.graph, p.findings, p.index = p.newLoader(), nil, nil, nil
		p.history.findings = nil
	}
}

func (p *project) load(ctx context.Context, publish func()) (err error) {
	defer check.Recover(&err)
	if err := p.preview(ctx); err != nil {
		return err
	}
	for {
		publish()
		if ctx.Err() != nil {
			return ctx.Err()
		}
		changed := slices.Sorted(maps.Keys(p.changed))
		clear(p.changed)
		g, err := p.loader.Load(ctx, p.files, changed)
		if err != nil {
			return err
		}
		if p.holdBroken(g) {
			continue
		}
		result, err := check.JudgeUntil(ctx, p.files, g, p.without("stale-removal"))
		if err != nil {
			return err
		}
		result.DropForeignFixes(p.files)
		p.graph, p.findings, p.index, p.history.isStale = g, result.Parts, nil, true
		for name := range p.buffers {
			p.noteGood(name, g)
		}
		return nil
	}
}
