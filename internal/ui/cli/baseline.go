package cli

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/driftvet/driftvet/internal/base/printable"
	"github.com/driftvet/driftvet/internal/engine/check"
	"github.com/driftvet/driftvet/internal/project/workspace"
	"github.com/driftvet/driftvet/internal/ui/report"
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

// checkBaselineFlags runs before anything is fixed or written, once the configuration has named the baseline.
func (f *checkFlags) checkBaselineFlags(w *workspace.Workspace) error {
	f.inputs = append(f.named(), namedInput{f.baseline, "the baseline"})
	switch err := f.checkDestinations(w, nil); {
	case err != nil:
		return err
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
func (f *checkFlags) saveBaseline(env Env, w *workspace.Workspace, result *check.Result) error {
	if !f.writeBaseline {
		return nil
	}
	name, accepted := f.baseline, result.Accept()
	if inside, isInside := workspace.Relative(w.Dir, name); isInside {
		name = inside
	}
	content, err := accepted.Encode()
	// Loading has refused a file that holds anything but a baseline. An input may be empty, though.
	if err = cmp.Or(err, inputGuard{w, f.named()}.refuseInput(f.baseline, result.Graph)); err == nil {
		err = writeFile(w.Abs(f.baseline), content)
	}
	if err != nil {
		return cannotWrite("baseline", name, err)
	}
	_, err = fmt.Fprintf(env.Stderr, "wrote %s to %s\n", report.Count(len(accepted), "entry"), printable.Line(name))
	return err
}
