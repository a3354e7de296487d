// Package revision shows a work tree as it was at a git revision. It writes nothing, fetches nothing, and runs no hook
// or filter.
//
// What git holds in neither state looks as it does now: ignored files, installed roles and collections, submodules.
package revision

import (
	"context"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/driftvet/driftvet/internal/tracked"
)

// A Revision is the work tree at an earlier time. It implements fs.ReadDirFS and fs.ReadLinkFS.
type Revision struct {
	name  string
	work  fs.FS
	blobs blobs
	// entries holds the revision's files and links, and folders the names in each of its folders.
	entries map[string]entry
	folders map[string][]string
	// added holds the files and folders that came since.
	added   map[string]bool
	tracked *tracked.Files
	failure atomic.Pointer[error]
}

type entry struct {
	mode fs.FileMode
	id   string
}

var modes = map[string]fs.FileMode{"100644": 0o644, "100664": 0o644, "100755": 0o755, "120000": fs.ModeSymlink | 0o777}

// Open reads the listing of a revision. Work holds the files of the folder dir. The paths in kept stay in sight even if
// they came later. The caller must call Close.
func Open(ctx context.Context, dir, name string, work fs.FS, kept []string) (*Revision, error) {
	git := repository{dir}
	tree, err := git.treeOf(ctx, name)
	if err != nil {
		return nil, err
	}
	var then string
	if tree != "" {
		if then, err = git.output(ctx, "ls-tree", "-r", "-z", tree); err != nil {
			return nil, incomplete(name, "its folders", err)
		}
	}
	now, err := git.output(ctx, "ls-files", "-z", "-t", "--cached", "--others", "--exclude-standard")
	if err != nil {
		return nil, fmt.Errorf("cannot list the work tree: %w", err)
	}
	r := &Revision{
		name: name, work: work, blobs: blobs{cmd: git.command(ctx, "cat-file", "--batch")},
		entries: map[string]entry{}, folders: map[string][]string{".": nil}, added: map[string]bool{},
	}
	r.readTree(then)
	r.readWorkTree(now, kept)
	r.findFolders()
	r.tracked = tracked.New(maps.Keys(r.entries), tracked.In(work).Excludes)
	return r, nil
}

// Tracked returns the revision's files. What else git excludes is not part of a commit.
func (r *Revision) Tracked() *tracked.Files { return r.tracked }

// Close ends git. Its error tells that a file of the revision could not be read, so that the picture was incomplete.
func (r *Revision) Close() error {
	r.blobs.close()
	if err := r.failure.Load(); err != nil {
		return *err
	}
	return nil
}

func incomplete(name, what string, err error) error {
	return fmt.Errorf(`cannot read %s at %s (%w); in a partial clone, "git diff --stat %[2]s" fetches what is missing`, what, name, err)
}

func (r *Revision) readTree(listing string) {
	for line := range strings.SplitSeq(listing, "\x00") {
		header, name, _ := strings.Cut(line, "\t")
		if fields := strings.Fields(header); len(fields) == 3 && modes[fields[0]] != 0 && fs.ValidPath(name) {
			r.entries[name] = entry{modes[fields[0]], fields[2]}
		}
	}
}

func (r *Revision) readWorkTree(listing string, kept []string) {
	installed := map[string]bool{".": false}
	for line := range strings.SplitSeq(listing, "\x00") {
		tag, name, _ := strings.Cut(line, " ")
		_, isOld := r.entries[name]
		if isOld && tag != "S" || name == "" {
			continue
		}
		info, err := fs.Lstat(r.work, strings.TrimSuffix(name, "/"))
		switch {
		case err != nil: // outside a sparse checkout, or added and deleted again
			delete(r.entries, name)
		case isOld, info.IsDir(), tag == "?" && r.isInstalled(path.Dir(name), installed):
		case !slices.ContainsFunc(kept, func(input string) bool { return r.isNewInput(name, input) }):
			r.added[name] = true
		}
	}
}

// isNewInput reports whether a file is, or is in, an input that the revision lacks altogether.
func (r *Revision) isNewInput(name, input string) bool {
	if !strings.HasPrefix(name, input+"/") {
		return name == input
	}
	for old := range r.entries {
		if strings.HasPrefix(old, input+"/") {
			return false
		}
	}
	return true
}

// isInstalled reports whether a tool put the folder, or one above it, into the work tree.
func (r *Revision) isInstalled(dir string, known map[string]bool) bool {
	is, ok := known[dir]
	if !ok {
		has := func(name string) bool {
			_, err := fs.Lstat(r.work, path.Join(dir, name))
			return err == nil
		}
		is = r.isInstalled(path.Dir(dir), known) || path.Base(dir) == ".terraform" || has("meta/.galaxy_install_info") ||
			strings.Contains(dir, "ansible_collections/") && has("MANIFEST.json")
		known[dir] = is
	}
	return is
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
