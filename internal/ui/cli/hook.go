package cli

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/internal/base/printable"
	"github.com/driftvet/driftvet/internal/engine/check"
	"github.com/driftvet/driftvet/internal/project/git"
	"github.com/driftvet/driftvet/internal/project/workspace"
)

// hookCommand is check with the defaults of a git hook.
func hookCommand(env Env) *cobra.Command {
	f := new(checkFlags)
	cmd := f.command(env)
	cmd.Use = "hook [PATH...]"
	cmd.Short = "Check what a commit adds, as a pre-commit hook"
	cmd.Long = "This is check on what is staged, with --new-only, since HEAD or since the branch left PRE_COMMIT_FROM_REF.\n" +
		"Outside a commit, a clean work tree has every finding reported. A project with nothing to check passes."
	cmd.RunE = func(cmd *cobra.Command, paths []string) error {
		w, err := workspace.Open(env.Dir, paths)
		if err != nil {
			return err
		}
		if err := f.narrowToChange(cmd.Context(), w); err != nil {
			return err
		}
		err = f.run(cmd.Context(), env, w, paths)
		if errors.Is(err, errNothingToCheck) {
			_, err = fmt.Fprintln(env.Stderr, printable.Line(err.Error()))
		}
		return err
	}
	return cmd
}

// narrowToChange sets the flags that the user has not, and leaves out what is no part of the change.
func (f *checkFlags) narrowToChange(ctx context.Context, w *workspace.Workspace) (err error) {
	repo := git.Repository{Dir: w.Dir}
	// "pre-commit run" asks about the work tree, and has put unstaged edits aside unless it was given --all-files.
	if w.Staged = isCommitting() || os.Getenv("PRE_COMMIT") == ""; !w.Staged {
		untracked, err := repo.Output(ctx, "ls-files", "-z", "--others", "--exclude-standard")
		if err != nil {
			return fmt.Errorf("git: %w", err)
		}
		for name := range strings.SplitSeq(untracked, "\x00") {
			if !strings.HasSuffix(name, "/") { // a clone may be a role
				w.Hide(name)
			}
		}
	}
	if !f.isSet("since") {
		f.since, err = hookBase(ctx, repo)
	}
	if !f.isSet("new-only") {
		f.newOnly = f.since != ""
	}
	return err
}

// isCommitting relies on a variable that git sets for the hooks of a commit.
func isCommitting() bool { return os.Getenv("GIT_INDEX_FILE") != "" }

// hookBase returns the revision to compare with, or "" if there is no change and so everything is to be reported.
func hookBase(ctx context.Context, repo git.Repository) (string, error) {
	if from := os.Getenv("PRE_COMMIT_FROM_REF"); from != "" {
		return from, nil
	}
	// A commit that only rewords another has a clean tree, and adds nothing.
	if isCommitting() {
		return "HEAD", nil
	}
	changes, err := repo.Output(ctx, "status", "--porcelain", "--untracked-files=no", "--ignore-submodules=dirty")
	if err != nil {
		return "", fmt.Errorf("git: %w", err)
	}
	if changes == "" {
		return "", nil
	}
	return "HEAD", nil
}

// holdUnstaged takes away the fixes of staged files that differ in the work tree, and returns a note on each. That
// includes a file that has just been fixed, whose hazard stays in the commit until it is staged again.
func holdUnstaged(w *workspace.Workspace, result *check.Result) []string {
	notes := map[string]bool{}
	result.DropFixes(func(file *graph.File) bool {
		now, _ := fs.ReadFile(w.FS(), file.Path)
		differs := strings.TrimPrefix(string(now), "\uFEFF") != file.Text
		if differs {
			notes[file.Path+" has changes that are not staged; the findings are in what is staged"] = true
		}
		return differs
	})
	return slices.Sorted(maps.Keys(notes))
}
