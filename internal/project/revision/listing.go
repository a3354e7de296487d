package revision

import (
	"context"
	"fmt"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/driftvet/driftvet/internal/project/git"
)

var modes = map[string]fs.FileMode{"100644": 0o644, "100664": 0o644, "100755": 0o755, "120000": fs.ModeSymlink | 0o777}

const submoduleMode = "160000"

// A lister fills a revision from the listings of the repository and of its submodules.
type lister struct {
	*Revision
	// kept holds the paths that stay in sight even if they came later.
	kept      []string
	installed map[string]bool
	// asNow holds the paths of which the index has no one version, so that the work tree's is taken.
	asNow   map[string]bool
	isIndex bool
}

// A checkout is a repository, and its folder in the work tree.
type checkout struct {
	git.Repository
	at string
}

// readHeld takes the entries from what ls-tree or "ls-files --stage" printed.
func (l *lister) readHeld(ctx context.Context, c checkout, listing string) {
	store := &blobs{cmd: c.Command(ctx, "cat-file", "--batch")}
	l.stores = append(l.stores, store)
	for line := range strings.SplitSeq(listing, "\x00") {
		header, name, _ := strings.Cut(line, "\t")
		fields := strings.Fields(header)
		if len(fields) != 3 || !fs.ValidPath(name) {
			continue
		}
		mode, id, stage := fields[0], fields[2], "0"
		if len(id) == 1 {
			id, stage = fields[1], fields[2]
		}
		switch {
		case stage != "0":
			l.asNow[path.Join(c.at, name)] = true
		case mode == submoduleMode:
			l.readSubmodule(ctx, c, name, id)
		case modes[mode] != 0:
			l.entries[path.Join(c.at, name)] = entry{modes[mode], id, store}
		}
	}
}

// readSubmodule adds the files of a recorded commit. Without its objects, the revision has none of the submodule.
func (l *lister) readSubmodule(ctx context.Context, outer checkout, name, commit string) {
	inner, ok := l.submodule(outer, name)
	if !ok {
		// One that is merely not checked out is missing from both states. Git keeps the objects of one that was removed.
		if staged, _ := outer.Output(ctx, "--literal-pathspecs", "ls-files", "--stage", "--", name); strings.HasPrefix(staged, submoduleMode) {
			return
		}
		gitDir, _ := outer.Output(ctx, "rev-parse", "--git-path", "modules/"+name)
		inner.Repository = git.Submodule(outer.Dir, outer.Path(gitDir))
	}
	listing, err := inner.Output(ctx, "ls-tree", "-r", "-z", commit)
	l.asNow[inner.at] = err != nil && l.isIndex
	l.readHeld(ctx, inner, listing)
}

// submodule returns the repository in a folder, and whether there is one.
func (l *lister) submodule(outer checkout, name string) (checkout, bool) {
	inner := checkout{git.Submodule(filepath.Join(outer.Dir, name), ".git"), path.Join(outer.at, name)}
	_, err := fs.Lstat(l.work, path.Join(inner.at, ".git"))
	return inner, err == nil
}

// readWorkTree notes what came since.
func (l *lister) readWorkTree(ctx context.Context, c checkout) error {
	listing, err := c.Output(ctx, "ls-files", "-z", "-t", "--cached", "--others", "--exclude-standard")
	if err != nil {
		return fmt.Errorf("cannot list the work tree: %w", err)
	}
	for line := range strings.SplitSeq(listing, "\x00") {
		tag, below, _ := strings.Cut(line, " ")
		name := path.Join(c.at, below)
		_, isOld := l.entries[name]
		if isOld && tag != "S" || below == "" || l.asNow[name] {
			continue
		}
		info, err := fs.Lstat(l.work, name)
		switch {
		case err != nil: // outside a sparse checkout, or added and deleted again
			delete(l.entries, name)
		case info.IsDir():
			if inner, ok := l.submodule(c, below); ok && tag != "?" {
				if !l.holdsBelow(name) {
					l.added[path.Join(name, ".git")] = true // so that its folder counts as added
				}
				_ = l.readWorkTree(ctx, inner) // where git cannot read it, it looks as it does now
			}
		case isOld, tag == "?" && l.isInstalled(path.Dir(name)):
		default:
			l.noteAdded(name)
		}
	}
	return nil
}

// noteAdded hides a file, unless it is, or is in, an input that the revision lacks altogether.
func (l *lister) noteAdded(name string) {
	if !slices.ContainsFunc(l.kept, func(input string) bool {
		return name == input || strings.HasPrefix(name, input+"/") && !l.holdsBelow(input)
	}) {
		l.added[name] = true
	}
}

func (l *lister) holdsBelow(dir string) bool {
	dir += "/"
	for old := range l.entries {
		if strings.HasPrefix(old, dir) {
			return true
		}
	}
	return false
}

// isInstalled reports whether a tool put the folder, or one above it, into the work tree.
func (l *lister) isInstalled(dir string) bool {
	is, ok := l.installed[dir]
	if !ok && dir != "." {
		has := func(name string) bool {
			_, err := fs.Lstat(l.work, path.Join(dir, name))
			return err == nil
		}
		is = l.isInstalled(path.Dir(dir)) || path.Base(dir) == ".terraform" || has("meta/.galaxy_install_info") ||
			strings.Contains(dir, "ansible_collections/") && has("MANIFEST.json")
		l.installed[dir] = is
	}
	return is
}
