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
}

// load returns the project's graph, with that of the revision as its Previous.
func (h History) load(ctx context.Context, fsys fs.FS, options parser.Options) (*graph.Graph, error) {
	if h.Since == "" {
		return parser.Load(ctx, fsys, options)
	}
	// Git lists the revision while the work tree loads, and a revision that it lacks ends the load.
	loading, stop := context.WithCancel(ctx)
	defer stop()
	open := sync.OnceValues(func() (*revision.Revision, error) {
		return revision.Open(ctx, h.Dir, h.Since, fsys, namedInputs(options))
	})
	go func() {
		if _, err := open(); err != nil {
			stop()
		}
	}()
	loader, seen := parser.NewLoader(options), revision.Watch(fsys)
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
	changed := old.Changes(seen)
	previous := new(*g)
	if len(changed) > 0 {
		previous, err = loader.Load(ctx, old, changed)
	}
	if err = cmp.Or(ctx.Err(), old.Close(), err); err != nil {
		return nil, fmt.Errorf("--since: %w", err)
	}
	previous.Revision, previous.Changed = h.Since, map[string]bool{}
	for _, name := range changed {
		previous.Changed[name] = true
	}
	g.Previous = previous
	return g, nil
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
