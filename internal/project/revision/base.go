package revision

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/driftvet/driftvet/internal/project/git"
)

// A base is the state that a change starts from.
type base struct {
	// tree is empty for the HEAD of a repository with no commit yet.
	tree string
	// name is for git's commands, and label for reports.
	name, label string
}

const fetchAll = `"git fetch --unshallow"`

const fetchDepth = " (in GitHub Actions, set fetch-depth: 0)"

// findBase returns where HEAD left a revision, which may be spelled as a range that ends in HEAD. What the revision
// gained since is not the change's doing, and would look removed.
func findBase(ctx context.Context, repo git.Repository, typed string) (base, error) {
	shallow, err := repo.Output(ctx, "rev-parse", "--is-shallow-repository")
	switch {
	case err != nil && strings.HasPrefix(err.Error(), "not a git repository"):
		return base{}, errors.New("the project is not in a git repository")
	case err != nil:
		return base{}, fmt.Errorf("cannot run git: %w", err)
	}
	name, end, _ := strings.Cut(strings.Replace(typed, "...", "..", 1), "..")
	name = cmp.Or(name, "HEAD")
	if end != "" && end != "HEAD" && (idOf(ctx, repo, end, "commit") == "" || idOf(ctx, repo, end, "commit") != idOf(ctx, repo, "HEAD", "commit")) {
		return base{}, fmt.Errorf("%s must end in HEAD, since it is the work tree that is compared; check out %s first", typed, end)
	}
	named := base{idOf(ctx, repo, name, "tree"), name, name}
	switch {
	case ctx.Err() != nil:
		return base{}, ctx.Err()
	case name == "HEAD" && (named.tree != "" || isUnborn(ctx, repo)):
		return named, nil
	case named.tree != "":
		return forkOf(ctx, repo, named, shallow == "true")
	case shallow == "true":
		return base{}, fmt.Errorf(`this shallow clone lacks the revision %q; fetch it with `+fetchAll+
			`, and another branch with "git fetch origin BRANCH:refs/remotes/origin/BRANCH"`+fetchDepth, name)
	}
	return base{}, fmt.Errorf(`unknown revision %q; check its spelling, or fetch it with "git fetch origin"`, name)
}

// forkOf returns the merge base of a revision and the work tree.
func forkOf(ctx context.Context, repo git.Repository, named base, isShallow bool) (base, error) {
	commit := idOf(ctx, repo, named.name, "commit")
	if commit == "" {
		return named, nil // a tree has no history
	}
	// During a merge, the work tree already holds what the other side brings.
	args := append([]string{"merge-base", commit, "HEAD"}, strings.Fields(idOf(ctx, repo, "MERGE_HEAD", "commit"))...)
	fork, err := repo.Output(ctx, args...)
	switch {
	case err == nil && fork != commit:
		return base{fork, fork, named.name + "'s merge base"}, nil
	// CI systems give the id of the base that they worked out, and fetch that commit alone.
	case err == nil || named.name == commit || isParent(ctx, repo, commit):
		return named, nil
	case isShallow:
		return base{}, fmt.Errorf("this shallow clone lacks the commit at which HEAD left %s; fetch it with "+fetchAll+fetchDepth, named.name)
	}
	return base{}, fmt.Errorf(`%s and HEAD have no commit in common; to compare their files all the same, give "%[1]s^{tree}"`, named.name)
}

// idOf returns the id of the commit or the tree that a name leads to, or "".
func idOf(ctx context.Context, repo git.Repository, name, kind string) string {
	id, err := repo.Output(ctx, "rev-parse", "--verify", "--quiet", "--end-of-options", name+"^{"+kind+"}")
	if err != nil || strings.HasPrefix(id, "^") {
		return ""
	}
	return id
}

// isParent reads HEAD itself, which names its parents even where a shallow clone hides them.
func isParent(ctx context.Context, repo git.Repository, commit string) bool {
	object, _ := repo.Output(ctx, "cat-file", "commit", "HEAD")
	header, _, _ := strings.Cut(object, "\n\n")
	return slices.Contains(strings.Split(header, "\n"), "parent "+commit)
}

func isUnborn(ctx context.Context, repo git.Repository) bool {
	_, noBranch := repo.Output(ctx, "symbolic-ref", "--quiet", "HEAD")
	_, noCommit := repo.Output(ctx, "rev-parse", "--verify", "--quiet", "HEAD")
	return noBranch == nil && noCommit != nil
}
