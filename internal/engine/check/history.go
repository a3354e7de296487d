package check

import (
	"cmp"
	"context"
	"fmt"
	"io/fs"
	"slices"
	"strings"
	"sync"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/internal/analysis/change"
	"github.com/driftvet/driftvet/internal/analysis/plan"
	"github.com/driftvet/driftvet/internal/project/revision"
	"github.com/driftvet/driftvet/parser"
)

// History says which earlier state to compare with. Its zero value compares with none.
type History struct {
	// Since names a git revision, and Dir is the folder on disk that the file system shows.
	Since, Dir string
	// NewOnly hides the findings that the revision already had.
	NewOnly bool
	// Staged checks git's index in place of the work tree.
	Staged bool
	// Plan also tells what the change does.
	Plan bool
}

// runStaged checks what a commit would hold.
func runStaged(ctx context.Context, work fs.FS, options Options) (*Result, error) {
	index, err := revision.Index(ctx, options.History.Dir, work, namedInputs(options.Load))
	if err != nil {
		return nil, err
	}
	options.History.Staged = false
	result, err := run(ctx, index, options)
	if err := cmp.Or(index.Close(), err); err != nil {
		return nil, err
	}
	return result, nil
}

// runSince checks a project against a revision.
func runSince(ctx context.Context, fsys fs.FS, options Options) (*Result, error) {
	changes := (*revision.Revision).Changes
	if options.History.Plan {
		changes = (*revision.Revision).AllChanges
	}
	return compare(ctx, fsys, options, changes, func(g *graph.Graph, since *graph.Revision) (*Result, error) {
		result, err := judge{Options: options, fsys: fsys, since: since}.check(g)
		if err == nil && options.History.Plan {
			result.Plan = plan.Of(change.Compare(g, since))
			result.Plan.Narrow(options.Scope)
		}
		return result, err
	})
}

// Compare loads a project and the revision of options.History.Since, with every file that differs, and returns what use
// makes of them. It is otherwise like Run.
func Compare[T any](ctx context.Context, fsys fs.FS, options Options, use func(*graph.Graph, *graph.Revision) (T, error)) (T, error) {
	return abandonable(ctx, func() (T, error) { return compare(ctx, fsys, options, (*revision.Revision).AllChanges, use) })
}

func compare[T any](
	ctx context.Context, fsys fs.FS, options Options, changes func(*revision.Revision, *revision.Watched) []string,
	use func(*graph.Graph, *graph.Revision) (T, error),
) (none T, _ error) {
	options.Load.Trace = true
	// Git lists the revision while the work tree loads, and a revision that it lacks ends the load.
	loading, stop := context.WithCancel(ctx)
	defer stop()
	open := sync.OnceValues(func() (*revision.Revision, error) {
		return revision.Open(ctx, options.History.Dir, options.History.Since, fsys, namedInputs(options.Load))
	})
	go func() {
		if _, err := open(); err != nil {
			stop()
		}
	}()
	loader, seen := parser.NewLoader(options.Load), revision.Watch(fsys)
	g, err := loader.Load(loading, seen, nil)
	old, openErr := open()
	if openErr != nil {
		return none, fmt.Errorf("--since: %w", openErr)
	}
	defer func() { _ = old.Close() }()
	if err != nil {
		return none, err
	}
	// An edit counts also in a template that no task has rendered.
	for _, name := range g.Names.Files() {
		if graph.IsTemplateFile(name) {
			g.Names.Text(name)
		}
	}
	// The loader can remember only what it opened, and gets the rest from the revision.
	since, changed := &graph.Revision{Graph: g, Name: old.Label, Changed: map[string]bool{}}, changes(old, seen)
	for _, name := range changed {
		since.Changed[name] = true
	}
	if len(changed) > 0 {
		since.Graph, err = loader.Load(ctx, old, changed)
	}
	// A graph may render a template while it is judged, so the revision stays open until then.
	var result T
	var judged error
	if err == nil {
		result, judged = use(g, since)
	}
	if err := cmp.Or(ctx.Err(), old.Close(), err); err != nil {
		return none, fmt.Errorf("--since: %w", err)
	}
	return result, judged
}

// namedInputs returns the files that the options name, without which the revision could not be loaded.
func namedInputs(options parser.Options) []string {
	inputs, extraVars := slices.Concat(options.Inventories, options.VarFiles), options.ExtraVars
	for _, run := range options.Runs {
		inputs, extraVars = append(inputs, run.Inventories...), slices.Concat(extraVars, run.ExtraVars)
	}
	for _, run := range options.RootRuns {
		inputs = append(inputs, run.VarFiles...)
	}
	for _, vars := range extraVars {
		if name, isFile := strings.CutPrefix(vars, "@"); isFile {
			inputs = append(inputs, name)
		}
	}
	return inputs
}
