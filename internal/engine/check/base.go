package check

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/internal/project/ignore"
	"github.com/driftvet/driftvet/internal/project/revision"
	"github.com/driftvet/driftvet/parser"
	"github.com/driftvet/driftvet/rules"
)

// NeedsHistory reports whether a rule asks git, which is too slow for an editor's first answer.
func NeedsHistory(rule rules.Rule) bool {
	return ignore.ComparesRevisions(rule.ID) || rule.ID == staleRemovalID
}

// A Base compares one state of a project after another with a revision, which it loads only once. It has a loader of its
// own, so that the one for the current state stays warm. Goroutines may share it.
type Base struct {
	mu     sync.Mutex
	tree   string
	loader *parser.Loader
	// differs tells, of each file that a graph held, whether the revision has another text.
	differs map[*graph.File]bool
	// untold holds the changed paths that the loader has not heard of.
	untold []string
}

// ErrNoRevision wraps the reason for which a revision cannot be opened.
var ErrNoRevision = errors.New("cannot compare")

// Judge runs the rules that need history on a graph that was loaded from fsys. Disk is fsys without unsaved text, and
// changed lists what has changed there since the last call. With no revision in the options, it only dates tasks.
func (b *Base) Judge(ctx context.Context, fsys, disk fs.FS, g *graph.Graph, changed []string, options Options) (_ *Result, err error) {
	defer Recover(&err)
	b.mu.Lock()
	defer b.mu.Unlock()
	b.untold = append(b.untold, changed...)
	options.Rules = slices.DeleteFunc(slices.Clone(options.Rules), func(rule rules.Rule) bool { return !NeedsHistory(rule) })
	j := judge{Options: options, fsys: fsys}
	if options.History.Since != "" && ctx.Err() == nil {
		old, err := revision.Open(ctx, options.History.Dir, options.History.Since, disk, namedInputs(options.Load))
		if err != nil {
			return nil, fmt.Errorf("%w: %w", ErrNoRevision, err)
		}
		defer func() { _ = old.Close() }()
		if j.since, err = b.load(ctx, old, fsys, disk, g, options.Load); err != nil {
			return nil, err
		}
	}
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	return j.check(g)
}

// load returns the revision, or nil if the project does not differ from it.
func (b *Base) load(ctx context.Context, old *revision.Revision, fsys, disk fs.FS, g *graph.Graph, options parser.Options) (*graph.Revision, error) {
	if b.loader == nil || b.tree != old.Tree {
		b.tree, b.loader, b.differs, b.untold = old.Tree, parser.NewLoader(options), nil, nil
	}
	since, differs := &graph.Revision{Name: old.Label, Changed: map[string]bool{}}, map[*graph.File]bool{}
	for _, name := range old.Changes(revision.Watch(disk)) {
		since.Changed[name] = true
	}
	for name, file := range g.Files {
		is, isKnown := b.differs[file]
		if differs[file] = is || !isKnown && !file.Untracked && !holds(old, file); differs[file] {
			since.Changed[name] = true
		}
	}
	if ctx.Err() != nil || len(since.Changed) == 0 {
		return nil, ctx.Err()
	}
	// What git holds is the same as ever, and the rest looks as it does now.
	untold := slices.DeleteFunc(slices.Compact(slices.Sorted(slices.Values(b.untold))), old.Tracked().Has)
	var err error
	since.Graph, err = b.loader.Load(ctx, old, untold)
	if err = cmp.Or(err, old.Failure()); err != nil {
		// The loader may have taken a file that git could not give for a missing one.
		if old.Failure() != nil {
			b.loader = nil
		}
		return nil, err
	}
	b.differs, b.untold = differs, nil
	for _, name := range slices.Sorted(maps.Keys(since.Files)) {
		if file := since.Files[name]; g.Files[name] == nil && !file.Untracked && !holds(fsys, file) {
			since.Changed[name] = true
		}
	}
	return since, nil
}

// holds reports whether a file system has this text under the file's path, line ends aside.
func holds(fsys fs.FS, file *graph.File) bool {
	data, err := fs.ReadFile(fsys, file.Path)
	bare := strings.NewReplacer("\r\n", "\n", "\ufeff", "")
	return err == nil && (string(data) == file.Text || bare.Replace(string(data)) == bare.Replace(file.Text))
}
