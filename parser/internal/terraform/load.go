// Package terraform evaluates a project's Terraform and OpenTofu modules, symbolically, into runs of the graph.
package terraform

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/internal/base/lazy"
	"github.com/driftvet/driftvet/internal/base/parallel"
	"github.com/driftvet/driftvet/parser/internal/source"
	"github.com/driftvet/driftvet/parser/internal/terraform/resolve"
	"github.com/driftvet/driftvet/parser/internal/terraform/syntax"
)

// Options says how root modules are run.
type Options struct {
	// VarFiles are given to every root module, in place of the variable files that would each make a run.
	VarFiles []string
	// Runs are further runs. Their files come after VarFiles, and make no runs by themselves.
	Runs []RootRun
	// ModuleSources gives, by their addresses, the folders in which remote modules are checked out.
	ModuleSources map[string]string
	// Possible adds hypothetical runs, in which the defaults that switch something on or off are unknown.
	Possible bool
	// Trace also evaluates the data sources in use, so that a root is loaded again when a file changes that only they read.
	// And it keeps some syntax trees for the replays.
	Trace bool
	// Inspect gives runs their Sights.
	Inspect bool
	// AsReplay evaluates each run as its Replay would, which can then mostly hand over that result.
	AsReplay bool
}

// A Loader turns a project's Terraform into runs, again after each change.
type Loader struct {
	// Commands are the runs that pipelines show, for the next Load.
	Commands []RootRun

	tree    *source.Tree
	options Options
	given   inputs // from Options.VarFiles

	modules   parallel.Memo[string, *syntax.Module]
	templates parallel.Memo[*graph.File, hclsyntax.Expression]
	// documents holds what yamldecode makes of a text. It serves all runs, later loads and replays.
	documents *parallel.Memo[string, value]

	// varFiles and calls hold, for each module's folder, its optional variable files and the folders that it calls.
	varFiles, calls map[string][]string
	// lastVarFiles is varFiles, and outlives Forget.
	lastVarFiles map[string][]string
	// variables holds the names that a root declares, and apart the result of runsApart.
	variables map[string][]string
	apart     map[string][][]string
	cache     map[string]*cachedRoot

	// units gives the module of each Terragrunt unit. It is nil once anything but the text of a module has changed.
	units    map[string]string
	excluded map[string]bool

	// These last for one Load. states gives the state of each root, and keepers the root of each state.
	roots           []string
	kept            atomic.Int64
	shelf           syntax.Shelf
	configs         parallel.Memo[string, *syntax.Block]
	backends        parallel.Memo[string, []string]
	states, keepers parallel.Memo[string, string]
}

// NewLoader returns a loader that has read nothing yet.
func NewLoader(tree *source.Tree, options Options) *Loader {
	l := &Loader{
		tree: tree, options: options, calls: map[string][]string{}, variables: map[string][]string{}, cache: map[string]*cachedRoot{},
		documents: &parallel.Memo[string, value]{},
	}
	if options.Trace {
		l.shelf.Recent = &syntax.Recent{}
	}
	return l
}

// Load returns the runs of every root module, ordered by folder. Broken files and gaps are recorded in the tree.
func (l *Loader) Load(ctx context.Context) ([]*graph.Run, error) {
	for _, name := range l.options.VarFiles {
		if _, err := l.tree.Read(name); err != nil && !errors.Is(err, source.ErrEncrypted) {
			return nil, fmt.Errorf("cannot use the variable file: %w", err)
		}
	}
	l.retractVarFiles()
	l.shelf.Recent.Resume()
	l.given = readInputs(l.tree, nil, l.options.VarFiles...)
	if l.varFiles == nil {
		l.varFiles = moduleFolders(l.tree)
		// A folder that gains or loses its module takes variable files from the one above, or leaves them to it.
		maps.DeleteFunc(l.cache, func(root string, _ *cachedRoot) bool { return !slices.Equal(l.varFiles[root], l.lastVarFiles[root]) })
		l.lastVarFiles = l.varFiles
	}
	roots, err := l.findRoots(ctx, slices.Sorted(maps.Keys(l.varFiles)))
	if err != nil {
		return nil, err
	}
	apart := l.runsApart(roots)
	maps.DeleteFunc(l.cache, func(root string, _ *cachedRoot) bool {
		return !slices.EqualFunc(apart[root], l.apart[root], slices.Equal)
	})
	l.apart = apart
	l.dropFirstReplays()
	defer l.shelf.Clear()
	roots = l.withUnits(ctx, roots)
	results := make([]*cachedRoot, len(roots))
	if err := parallel.Each(ctx, roots, func(i int, root string) {
		if results[i] = l.cache[root]; results[i] == nil {
			results[i] = l.evaluateRoot(ctx, root)
		}
	}); err != nil {
		return nil, err
	}
	l.doubtSharedStates(results)
	var runs []*graph.Run
	snapshot := sync.OnceValue(l.snapshot)
	for i, root := range roots {
		for _, run := range results[i].runs {
			if run.Replay == nil {
				again := &replay{loader: snapshot(), run: run, root: results[i]}
				again.first.Store(results[i].first[run])
				if run.Replay = again; l.options.Inspect {
					run.Sights = again.sights
				}
			}
		}
		clear(results[i].first)
		l.cache[root], runs = results[i], append(runs, results[i].runs...)
	}
	return runs, nil
}

// retractVarFiles drops the parse errors in the optional variable files of each root that changed or is gone, since
// the root's variables decide whether a block in such a file is an error.
func (l *Loader) retractVarFiles() {
	for root, names := range l.lastVarFiles {
		if l.cache[root] == nil {
			for _, name := range names {
				l.tree.Retract(name)
			}
		}
	}
}

// moduleFolders returns the folders that hold a module, each with the variable files in or below it that Terraform
// loads only when asked.
func moduleFolders(tree *source.Tree) map[string][]string {
	folders := map[string][]string{}
	for _, name := range tree.Files() {
		if syntax.IsConfig(name) {
			folders[tree.Real(path.Dir(name))] = nil
		}
	}
	for _, name := range tree.Files() {
		if !isVarFile(name) {
			continue
		}
		own := tree.Real(path.Dir(name))
		dir := own
		for _, ok := folders[dir]; !ok && dir != "."; _, ok = folders[dir] {
			dir = path.Dir(dir)
		}
		if others, ok := folders[dir]; ok && (dir != own || !isLoadedByDefault(name)) {
			folders[dir] = append(others, name)
		}
	}
	return folders
}

// module returns the declarations in a folder, which is parsed once.
func (l *Loader) module(dir string) *syntax.Module {
	return l.modules.Get(dir, func() *syntax.Module { return syntax.ReadModule(l.tree, l.shelf.Recent, dir) })
}

// relativePath matches the start of any string that could be the source of a local module, and a source that is computed.
var relativePath, computedSource = lazy.Regexp(`"\.[./\\"]`), lazy.Regexp(`source\s*=\s*("\$\{|var\.|local\.)`)

// mayCallLocally uses two patterns, since one that starts with fixed text is far quicker.
func mayCallLocally(text string) bool {
	return relativePath().MatchString(text) || computedSource().MatchString(text)
}

// calledFrom returns the local modules that a folder calls. It parses only a folder that may call one, so that the
// syntax trees of all the others need not be in memory together.
func (l *Loader) calledFrom(ctx context.Context, dir string) []string {
	if len(l.options.ModuleSources) == 0 && !slices.ContainsFunc(syntax.ConfigFiles(l.tree, dir), func(name string) bool {
		file, err := l.tree.Read(name)
		return err == nil && mayCallLocally(file.Text)
	}) {
		return nil
	}
	var called []string
	alone := sync.OnceValue(func() *scope { return l.withDefaults(ctx, l.module(dir)) })
	for _, block := range l.module(dir).Applied {
		if block.Type != graph.ModuleCall {
			continue
		}
		address, isLocal := block.Source()
		if address == "" {
			address, isLocal = alone().sourceOf(block)
		}
		if isLocal {
			called = append(called, l.tree.Real(path.Join(dir, address)))
		} else if checkout := l.checkoutOf(address); checkout != "" {
			called = append(called, l.tree.Real(checkout))
		}
	}
	return called
}

// findRoots returns the folders that no other calls, and one folder of each cycle that no root leads to.
func (l *Loader) findRoots(ctx context.Context, folders []string) ([]string, error) {
	calls := make([][]string, len(folders))
	if err := parallel.Each(ctx, folders, func(i int, dir string) {
		if calls[i] = l.calls[dir]; calls[i] == nil {
			calls[i] = append([]string{}, l.calledFrom(ctx, dir)...)
		}
	}); err != nil {
		return nil, err
	}
	for i, dir := range folders {
		l.calls[dir] = calls[i]
	}
	isCalled, reached := map[string]bool{}, map[string]bool{}
	for _, dir := range slices.Concat(calls...) {
		isCalled[dir] = true
	}
	var reach func(dir string)
	reach = func(dir string) {
		if i, listed := slices.BinarySearch(folders, dir); listed && !reached[dir] {
			reached[dir] = true
			for _, called := range calls[i] {
				reach(called)
			}
		}
	}
	var roots []string
	for _, called := range []bool{false, true} {
		for _, dir := range folders {
			if isCalled[dir] == called && !reached[dir] {
				roots = append(roots, dir)
				reach(dir)
			}
		}
	}
	for _, run := range l.options.Runs {
		if dir := l.tree.Real(run.Root); slices.Contains(folders, dir) {
			roots = append(roots, dir)
		}
	}
	slices.Sort(roots)
	return slices.Compact(roots), nil
}

func (l *Loader) evaluateRoot(ctx context.Context, dir string) *cachedRoot {
	l.tree.Count("root module", dir)
	module, installed := l.module(dir), installedModules(l.tree, dir)
	result := &cachedRoot{dependencies: map[string]bool{dir: true}, borrowed: map[string]bool{}, first: map[*graph.Run]*firstReplay{}}
	defer l.modules.Delete(dir) // a syntax tree is many times the size of its source
	modules := map[string]func() *syntax.Module{"": module.Reread}
	locked := sync.OnceValue(func() map[string]string { return syntax.ReadLocks(l.tree, dir) })
	evaluate := func(target string, values inputs, varFiles ...string) {
		for _, hypothetical := range []bool{false, true} {
			if hypothetical && !l.options.Possible {
				continue
			}
			r := l.newRun(ctx, &graph.Run{Tool: graph.Terraform, Entry: dir, Target: target, VarFiles: varFiles, Hypothetical: hypothetical, Excluded: l.excluded[dir]})
			r.dependencies, r.inputs, r.installed, r.locked, r.modules = result.dependencies, values, installed, locked, modules
			first, module := r.startFirstReplay(), module
			if l.units[dir] != "" {
				module = r.enterUnit()
			}
			root := r.newScope(module, graph.Always, &graph.Step{Kind: graph.RootStep, Name: dir})
			root.addOwners()
			root.addUnreadUnit()
			root.addFeatures()
			r.out.Backend, r.out.Resolver = root.backend(), &resolve.Resolver{Run: r.out, Modules: modules, Inputs: r.definitions(module)}
			result.borrowFrom(r.others)
			l.keep(first, root, result)
			if !hypothetical || r.hasUnknownDefault {
				result.runs = append(result.runs, r.out)
			}
		}
	}
	base := inputs{values: map[string]*syntax.Attribute{}}
	for _, name := range defaultVarFiles(l.tree, dir) {
		base = base.overlaid(readInputs(l.tree, nil, name), l.tree, module)
	}
	for _, names := range l.apart[dir] {
		values := base
		for _, name := range names {
			values, result.dependencies[name] = values.overlaid(readInputs(l.tree, nil, name), l.tree, module), true
		}
		evaluate(strings.Join(names, ", "), values, names...)
	}
	if len(l.options.VarFiles) > 0 && len(l.apart[dir]) > 0 {
		return result
	} else if len(l.options.VarFiles) > 0 {
		evaluate(strings.Join(l.options.VarFiles, ", "), base.overlaid(l.given, l.tree, module), l.options.VarFiles...)
		return result
	}
	evaluate("", base)
	if l.units[dir] != "" {
		return result // a unit names its variable files
	}
	for _, name := range l.varFiles[dir] {
		if extra := readInputs(l.tree, module, name); extra.concerns(module) && !l.isConfigured(name) {
			evaluate(strings.TrimPrefix(name, dir+"/"), base.overlaid(extra, l.tree, module), name)
		}
	}
	return result
}
