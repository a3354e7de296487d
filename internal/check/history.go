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
	"github.com/driftvet/driftvet/internal/revision"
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

// runSince checks a project whose graph has that of the revision as its Previous.
func runSince(ctx context.Context, fsys fs.FS, options Options) (*Result, error) {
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
		return nil, fmt.Errorf("--since: %w", openErr)
	}
	defer func() { _ = old.Close() }()
	if err != nil {
		return nil, err
	}
	// The loader can remember only what it opened, and gets the rest from the revision.
	earlier := earlierState{loader: loader, files: old}
	var result *Result
	if g.Previous = earlier.load(ctx, g, old.Changes(seen)); earlier.err == nil {
		g.Previous.Revision = old.Label
		result, err = Judge(fsys, g, options)
	}
	g.Previous.Rest = nil
	if failure := cmp.Or(ctx.Err(), old.Close(), earlier.err); failure != nil {
		return nil, fmt.Errorf("--since: %w", failure)
	}
	return result, err
}

// An earlierState loads a revision with the loader of the work tree. Rules may ask for more of it, and cannot take an
// error, so that is kept for afterwards.
type earlierState struct {
	loader *parser.Loader
	files  fs.FS
	err    error
}

func (s *earlierState) load(ctx context.Context, now *graph.Graph, changed []string) *graph.Graph {
	previous := new(*now)
	if len(changed) > 0 {
		previous = s.orEmpty(s.loader.LoadEarlier(ctx, s.files, changed))
		previous.Rest = func() *graph.Graph { return s.orEmpty(s.loader.Load(ctx, s.files, nil)) }
	}
	previous.Changed = map[string]bool{}
	for _, name := range changed {
		previous.Changed[name] = true
	}
	return previous
}

func (s *earlierState) orEmpty(g *graph.Graph, err error) *graph.Graph {
	s.err = cmp.Or(s.err, err)
	return cmp.Or(g, &graph.Graph{})
}

// namedInputs returns the files that the options name, without which the revision could not be loaded.
func namedInputs(options parser.Options) []string {
	inputs := slices.Concat(options.Inventories, options.VarFiles)
	for _, vars := range options.ExtraVars {
		if name, isFile := strings.CutPrefix(vars, "@"); isFile {
			inputs = append(inputs, name)
		}
	}
	return inputs
}
