package revision

import (
	"context"
	"slices"
	"strings"

	"github.com/driftvet/driftvet/internal/project/git"
)

// trunks are where a branch is usually merged to, the likeliest first.
var trunks = []string{"refs/remotes/origin/HEAD", "refs/remotes/origin/main", "refs/remotes/origin/master", "refs/heads/main", "refs/heads/master"}

// Trunk returns the name of the default branch, or HEAD where there is none. It returns "" outside a repository.
func Trunk(ctx context.Context, dir string) string {
	listing, err := git.Repository{Dir: dir}.Output(ctx, slices.Concat([]string{"for-each-ref", "--format=%(refname) %(symref)"}, trunks)...)
	if err != nil {
		return ""
	}
	for _, trunk := range trunks {
		for line := range strings.Lines(listing) {
			if names := strings.Fields(line); names[0] == trunk {
				return strings.SplitN(names[len(names)-1], "/", 3)[2]
			}
		}
	}
	return "HEAD"
}

// Tips returns a text that changes whenever the merge base of HEAD and a revision may.
func Tips(ctx context.Context, dir, name string) string {
	ids, _ := git.Repository{Dir: dir}.Output(ctx, "rev-parse", "--revs-only", "--end-of-options", "HEAD", name)
	return name + "\n" + ids
}
