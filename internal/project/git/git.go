// Package git runs git's commands that read a repository. They write nothing and fetch nothing.
package git

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"os/exec"
	"slices"
	"strings"
)

// A Repository runs git in one folder. The environment of a hook passes through.
type Repository struct {
	Dir string
	// gitDir is set for a submodule.
	gitDir string
}

// Submodule returns the repository that has this work tree and this git folder, which may be relative to it.
func Submodule(dir, gitDir string) Repository { return Repository{dir, gitDir} }

// Command prepares one run of git.
func (r Repository) Command(ctx context.Context, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, "git", append([]string{"-c", "core.fsmonitor=false"}, args...)...)
	cmd.Dir = r.Dir
	// A partial clone fetches what it lacks. Where git is too old for GIT_NO_LAZY_FETCH, no protocol is allowed.
	cmd.Env = append(cmd.Environ(), "GIT_NO_LAZY_FETCH=1", "GIT_ALLOW_PROTOCOL=", "GIT_OPTIONAL_LOCKS=0", "LC_ALL=C")
	if r.gitDir != "" {
		cmd.Env = slices.DeleteFunc(cmd.Env, func(variable string) bool { return strings.HasPrefix(variable, "GIT_INDEX_FILE=") })
		cmd.Env = append(cmd.Env, "GIT_DIR="+r.gitDir, "GIT_WORK_TREE=.")
	}
	return cmd
}

// Output returns what a command prints. The error is git's own first line.
func (r Repository) Output(ctx context.Context, args ...string) (string, error) {
	out, err := r.Command(ctx, args...).Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && len(exit.Stderr) > 0 {
		first, _, _ := bytes.Cut(exit.Stderr, []byte("\n"))
		err = errors.New(strings.TrimPrefix(string(first), "fatal: "))
	}
	return strings.TrimSuffix(string(out), "\n"), cmp.Or(ctx.Err(), err)
}
