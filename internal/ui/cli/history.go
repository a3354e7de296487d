package cli

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/driftvet/driftvet/internal/engine/check"
	"github.com/driftvet/driftvet/internal/project/workspace"
)

// historyFlags are the flags that compare with a git revision.
type historyFlags struct {
	since   string
	newOnly bool
}

func (f *historyFlags) register(cmd *cobra.Command) {
	cmd.Flags().Func("since", "compare with where HEAD left the git revision `REV`, and report what the change orphans", func(name string) error {
		if f.since = name; name == "" { // an unset shell variable must not turn the comparison off
			return errors.New("it needs a revision, such as HEAD or origin/main")
		}
		return nil
	})
	cmd.Flags().BoolVar(&f.newOnly, "new-only", false, "hide the findings that the revision of --since already had")
}

func (f *historyFlags) history(w *workspace.Workspace) (check.History, error) {
	if f.newOnly && f.since == "" {
		return check.History{}, errors.New("--new-only needs --since REV, such as --since HEAD")
	}
	return check.History{Since: f.since, Dir: w.Dir, NewOnly: f.newOnly, Staged: w.Staged}, nil
}
