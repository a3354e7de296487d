package git

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"github.com/driftvet/driftvet/internal/base/tracked"
)

// Tracked returns the files in the index, those of submodules included, and the lines that exclude others.
func (r Repository) Tracked(ctx context.Context) *tracked.Files {
	var global, local string
	var asking sync.WaitGroup
	asking.Go(func() {
		home, _ := os.UserHomeDir()
		usual := filepath.Join(cmp.Or(os.Getenv("XDG_CONFIG_HOME"), filepath.Join(home, ".config")), "git", "ignore")
		global = r.fileNamedBy(ctx, "config", "--type=path", "--default", usual, "--get", "core.excludesFile")
	})
	asking.Go(func() { local = r.fileNamedBy(ctx, "rev-parse", "--git-path", "info/exclude") })
	names, err := r.Output(ctx, "ls-files", "-z", "--cached", "--recurse-submodules")
	asking.Wait()
	files := tracked.New(strings.FieldsFuncSeq(names, func(r rune) bool { return r == 0 }), global+"\n"+local)
	files.Unknown = err != nil
	return files
}

// Path returns the place on disk of a path that git printed.
func (r Repository) Path(printed string) string {
	if filepath.IsAbs(printed) {
		return printed
	}
	return filepath.Join(r.Dir, printed)
}

// fileNamedBy returns the text of the file whose path a command prints. As in git, one that cannot be read is empty.
func (r Repository) fileNamedBy(ctx context.Context, args ...string) string {
	name, _ := r.Output(ctx, args...)
	if info, err := os.Stat(r.Path(name)); err != nil || !info.Mode().IsRegular() {
		return ""
	}
	text, _ := os.ReadFile(r.Path(name))
	return strings.TrimPrefix(string(text), "\uFEFF")
}
