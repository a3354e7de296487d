package cli

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"github.com/driftvet/driftvet/internal/check"
	"github.com/driftvet/driftvet/internal/printable"
	"github.com/driftvet/driftvet/internal/workspace"
)

// baselineFlags are the flags that accept today's findings.
type baselineFlags struct {
	baseline      string
	writeBaseline bool
}

func (f *baselineFlags) register(cmd *cobra.Command) {
	cmd.Flags().StringVar(&f.baseline, "baseline", "", "hide the findings that are recorded in `FILE`")
	cmd.Flags().BoolVar(&f.writeBaseline, "write-baseline", false, "record the findings in the baseline, and drop its stale entries")
}

func (f *checkFlags) checkBaselineFlags(w *workspace.Workspace) error {
	isBaseline := func(path string) bool { return path != "" && f.baseline != "" && w.Abs(path) == w.Abs(f.baseline) }
	switch {
	case slices.ContainsFunc([]string{f.output, f.sarifFile, f.summaryFile}, isBaseline):
		return errors.New("a report would overwrite the baseline; send it to another file")
	case !f.writeBaseline:
		return nil
	case f.baseline == "":
		return errors.New("--write-baseline needs --baseline FILE, or a baseline in the configuration")
	case f.fix || f.diff || f.newOnly:
		return errors.New("--write-baseline records every finding as it is, so it cannot go with --fix, --diff or --new-only")
	}
	return nil
}

// saveBaseline accepts the result's findings, if it was asked to.
func (f *baselineFlags) saveBaseline(env Env, w *workspace.Workspace, result *check.Result) error {
	if !f.writeBaseline {
		return nil
	}
	name, accepted := f.baseline, result.Accept()
	if inside, err := filepath.Rel(w.Dir, name); err == nil && filepath.IsLocal(inside) {
		name = filepath.ToSlash(inside)
	}
	content, err := accepted.Encode()
	if err == nil {
		err = writeFile(w.Abs(f.baseline), content)
	}
	if err != nil {
		return fmt.Errorf("cannot write the baseline: %w", workspace.PathError(name, err))
	}
	_, err = fmt.Fprintf(env.Stderr, "wrote %s to %s\n", counted(len(accepted), "entry", "entries"), printable.Line(name))
	return err
}
