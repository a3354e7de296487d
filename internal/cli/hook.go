package cli

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strings"

	"github.com/spf13/cobra"

	"github.com/driftvet/driftvet/internal/printable"
	"github.com/driftvet/driftvet/internal/workspace"
)

// hookCommand is check with the defaults of a git hook.
func hookCommand(env Env) *cobra.Command {
	f := new(checkFlags)
	cmd := f.command(env)
	cmd.Use = "hook [PATH...]"
	cmd.Short = "Check what a commit adds, as a pre-commit hook"
	cmd.Long = "This is check with --new-only, since HEAD or since the branch left PRE_COMMIT_FROM_REF.\n" +
		"Outside a commit, a clean work tree has every finding reported. A project with nothing to check passes."
	cmd.RunE = func(cmd *cobra.Command, paths []string) error {
		w, err := workspace.Open(env.Dir, paths)
		if err != nil {
			return err
		}
		if err := narrowToChange(cmd, w); err != nil {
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

// narrowToChange sets the flags that the user has not, and hides the files that are no part of the change.
func narrowToChange(cmd *cobra.Command, w *workspace.Workspace) error {
	ctx, flags := cmd.Context(), cmd.Flags()
	if !flags.Changed("since") {
		base, err := hookBase(ctx, w.Dir)
		if err != nil || base == "" {
			return err
		}
		if err := flags.Set("since", base); err != nil {
			return err
		}
	}
	// pre-commit puts unstaged edits aside, but leaves untracked files in place.
	untracked, err := gitOutput(ctx, w.Dir, "ls-files", "-z", "--others", "--exclude-standard")
	if err != nil {
		return err
	}
	for name := range strings.SplitSeq(untracked, "\x00") {
		w.Hide(strings.TrimSuffix(name, "/"))
	}
	if flags.Changed("new-only") {
		return nil
	}
	return flags.Set("new-only", "true")
}

// hookBase returns the revision to compare with, or "" if there is no change and so everything is to be reported.
func hookBase(ctx context.Context, dir string) (string, error) {
	if from := os.Getenv("PRE_COMMIT_FROM_REF"); from != "" {
		// What the other branch gained meanwhile would look removed here.
		if fork, err := gitOutput(ctx, dir, "merge-base", "--end-of-options", from, "HEAD"); err == nil {
			return fork, nil
		}
		return from, nil // a shallow clone may have it without the history between; if not, --since says how to fetch it
	}
	// git sets this for the hooks of a commit. One that only rewords another has a clean tree, and adds nothing.
	if os.Getenv("GIT_INDEX_FILE") != "" {
		return "HEAD", nil
	}
	changes, err := gitOutput(ctx, dir, "--no-optional-locks", "status", "--porcelain", "--untracked-files=no", "--ignore-submodules=dirty")
	if changes == "" {
		return "", err
	}
	return "HEAD", nil
}

func gitOutput(ctx context.Context, dir string, args ...string) (string, error) {
	var stderr bytes.Buffer
	git := exec.CommandContext(ctx, "git", append([]string{"-c", "core.fsmonitor=false"}, args...)...)
	git.Dir, git.Stderr = dir, &stderr
	out, err := git.Output()
	if err != nil {
		return "", fmt.Errorf("git: %s", cmp.Or(strings.TrimSpace(stderr.String()), err.Error()))
	}
	return strings.TrimSuffix(string(out), "\n"), nil
}
