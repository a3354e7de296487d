// Package revision shows a work tree as it was at a git revision, or as it is staged. It writes nothing, fetches nothing, and runs no hook
// or filter.
//
// What git holds in neither state looks as it does now: ignored files, installed roles and collections, nested clones.
package revision

import (
	"context"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/driftvet/driftvet/internal/base/tracked"
	"github.com/driftvet/driftvet/internal/project/git"
)

// A Revision is the work tree at an earlier time. It implements fs.ReadDirFS and fs.ReadLinkFS.
type Revision struct {
	// Label is what reports call it.
	Label string
	// Tree is the id of what it holds. It is empty for the index, and before the first commit.
	Tree string
	// name is what git calls it. It is empty for the index.
	name   string
	work   fs.FS
	stores []*blobs
	// entries holds the revision's files and links, and folders the names in each of its folders.
	entries map[string]entry
	folders map[string][]string
	// added holds the files and folders that came since.
	added   map[string]bool
	tracked func() *tracked.Files
	failure atomic.Pointer[error]
}

type entry struct {
	mode  fs.FileMode
	id    string
	store *blobs
}

// Open reads the listing of the commit at which HEAD left a revision. Work holds the files of the folder dir, and may be
// its Index. The paths in kept stay in sight even if they came later. The caller must call Close.
func Open(ctx context.Context, dir, name string, work fs.FS, kept []string) (*Revision, error) {
	repo := git.Repository{Dir: dir}
	start, err := findBase(ctx, repo, name)
	if err != nil {
		return nil, err
	}
	var listing string
	if start.tree != "" {
		if listing, err = repo.Output(ctx, "ls-tree", "-r", "-z", start.tree); err != nil {
			return nil, incomplete(start.name, "its folders", err)
		}
	}
	l := lister{Revision: &Revision{Label: start.label, Tree: start.tree, name: start.name, work: work}, kept: kept}
	return l.read(ctx, repo, listing)
}

// Index is like Open for what is staged, in the index that GIT_INDEX_FILE names if it is set.
func Index(ctx context.Context, dir string, work fs.FS, kept []string) (*Revision, error) {
	repo := git.Repository{Dir: dir}
	listing, err := repo.Output(ctx, "ls-files", "-z", "--stage")
	if err != nil {
		return nil, fmt.Errorf("cannot list what is staged: %w", err)
	}
	l := lister{Revision: &Revision{work: work}, kept: kept, isIndex: true}
	return l.read(ctx, repo, listing)
}

func (l *lister) read(ctx context.Context, repo git.Repository, listing string) (*Revision, error) {
	l.entries, l.folders, l.added = map[string]entry{}, map[string][]string{".": nil}, map[string]bool{}
	l.installed, l.asNow = map[string]bool{}, map[string]bool{}
	l.readHeld(ctx, checkout{repo, "."}, listing)
	if err := l.readWorkTree(ctx, checkout{repo, "."}); err != nil {
		return nil, err
	}
	// A submodule may be staged at another commit than is checked out.
	if index, ok := l.work.(*Revision); ok {
		for name := range index.entries {
			if _, isOld := l.entries[name]; !isOld {
				l.noteAdded(name)
			}
		}
	}
	l.findFolders()
	l.tracked = sync.OnceValue(l.findTracked)
	return l.Revision, nil
}

// Tracked returns the revision's files. What else git excludes is not part of a commit.
func (r *Revision) Tracked() *tracked.Files { return r.tracked() }

func (r *Revision) findTracked() *tracked.Files {
	now := tracked.In(r.work)
	var names []string
	for name, held := range r.entries {
		// "git add" records any nested clone as it does a submodule, and that does not make its files the project's.
		if held.store == r.stores[0] || now.Has(name) {
			names = append(names, name)
		}
	}
	return tracked.New(slices.Values(names), now.Excludes)
}

// Close ends git. Its error tells that a file of the revision could not be read, so that the picture was incomplete.
func (r *Revision) Close() error {
	for _, store := range r.stores {
		store.close()
	}
	return r.Failure()
}

// Failure returns what Close would, so far.
func (r *Revision) Failure() error {
	if err := r.failure.Load(); err != nil {
		return *err
	}
	return nil
}

func incomplete(name, what string, err error) error {
	if name == "" {
		return fmt.Errorf("cannot read %s as it is staged (%w)", what, err)
	}
	return fmt.Errorf(`cannot read %s at %s (%w); in a partial clone, "git diff --stat %[2]s" fetches what is missing`, what, name, err)
}

// findFolders lists the revision's folders, and notes those of the work tree that hold only what was added.
func (r *Revision) findFolders() {
	for name := range r.entries {
		for isKnown := false; !isKnown; name = path.Dir(name) {
			dir := path.Dir(name)
			_, isKnown = r.folders[dir]
			r.folders[dir] = append(r.folders[dir], path.Base(name))
		}
	}
	var above []string
	for name := range r.added {
		for dir := path.Dir(name); dir != "." && r.folders[dir] == nil; dir = path.Dir(dir) {
			above = append(above, dir)
		}
	}
	slices.Sort(above)
	for _, dir := range slices.Backward(slices.Compact(above)) {
		inside, _ := fs.ReadDir(r.work, dir)
		if !slices.ContainsFunc(inside, func(e fs.DirEntry) bool { return !r.added[path.Join(dir, e.Name())] }) {
			r.added[dir] = true
		}
	}
}
