package cli

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/driftvet/driftvet/internal/engine/check"
	"github.com/driftvet/driftvet/internal/project/config"
	"github.com/driftvet/driftvet/internal/project/workspace"
	"github.com/driftvet/driftvet/internal/ui/report"
	"github.com/driftvet/driftvet/rules"
)

const failNever = "never"

type checkFlags struct {
	inputFlags
	outputFlags
	fixFlags
	baselineFlags
	selected, ignored []string
	failOn, since     string
	newOnly, verbose  bool
}

func checkCommand(env Env) *cobra.Command { return new(checkFlags).command(env) }

func (f *checkFlags) command(env Env) *cobra.Command {
	f.failOn = string(rules.Warning)
	cmd := &cobra.Command{
		Use:   "check [PATH...]",
		Short: "Check the project around PATH",
		Long: "The whole project around PATH is analysed; PATH only narrows what is reported.\n" +
			"The exit code is 0 when clean, 1 for findings at or above --fail-on, and 2 when the check could not be made.",
		Args: cobra.ArbitraryArgs,
		RunE: func(cmd *cobra.Command, paths []string) error {
			w, err := workspace.Open(env.Dir, paths)
			if err != nil {
				return suggestCommand(cmd, paths, err)
			}
			return f.run(cmd.Context(), env, w, paths)
		},
	}
	flags := cmd.Flags()
	flags.SortFlags = false
	f.outputFlags.register(cmd)
	flags.StringSliceVar(&f.selected, "select", nil, "run only these comma-separated `RULES`, or all, with parse-error and limit-reached")
	flags.StringSliceVar(&f.ignored, "ignore", nil, "do not run these comma-separated `RULES`")
	completeFlag(cmd, "select", completeRuleList)
	completeFlag(cmd, "ignore", completeRuleList)
	addChoice(cmd, &f.failOn, "fail-on", "the lowest `LEVEL` that exits 1: error, warning, note or never",
		string(rules.Error), string(rules.Warning), string(rules.Note), failNever)
	f.fixFlags.register(cmd)
	f.inputFlags.register(cmd)
	flags.Func("since", "compare with where HEAD left the git revision `REV`, and report what the change orphans", func(name string) error {
		if f.since = name; name == "" { // an unset shell variable must not turn the comparison off
			return errors.New("it needs a revision, such as HEAD or origin/main")
		}
		return nil
	})
	flags.BoolVar(&f.newOnly, "new-only", false, "hide the findings that the revision of --since already had")
	f.baselineFlags.register(cmd)
	flags.BoolVarP(&f.verbose, "verbose", "v", false, "list every note, and what was skipped or could not be resolved")
	return cmd
}

// suggestCommand explains a mistyped command, which arrives as a path that does not exist.
func suggestCommand(cmd *cobra.Command, paths []string, err error) error {
	if len(paths) == 0 || !errors.Is(err, fs.ErrNotExist) || !strings.HasPrefix(err.Error(), paths[0]+": ") {
		return err
	}
	if nearest, ok := config.Nearest(paths[0], report.Each(cmd.Commands(), (*cobra.Command).Name)); ok {
		return fmt.Errorf(`%q is neither a command nor a path; did you mean "driftvet %s"?`, paths[0], nearest)
	}
	return err
}

func (f *checkFlags) run(ctx context.Context, env Env, w *workspace.Workspace, paths []string) error {
	options, err := f.options(w, len(paths) > 0)
	if err != nil {
		return err
	}
	var unstaged []string
	result, err := f.runFixes(env, w, func() (*check.Result, error) {
		defer env.showProgress(w)()
		result, err := check.Run(ctx, w.FS(), *options)
		if err == nil && w.Staged {
			unstaged = holdUnstaged(w, result)
		}
		return result, err
	})
	if err != nil {
		return err
	}
	f.fixNotes = append(f.fixNotes, unstaged...)
	if err := checkedSomething(result, w, paths); err != nil {
		return err
	}
	if err := f.saveBaseline(env, w, result); err != nil {
		return err
	}
	f.fold = !f.verbose
	if err := f.write(env, w, result); err != nil {
		return err
	}
	if err := report.Summary(env.Stderr, result, f.verbose); err != nil {
		return err
	}
	if err := f.summarizeFixes(env.Stderr, result); err != nil {
		return err
	}
	return failAt(f.failOn, result.Findings)
}

// failAt returns errFindings if a finding is at or above a level, which may be failNever.
func failAt(level string, findings []rules.Finding) error {
	if level != failNever && slices.ContainsFunc(findings, func(f rules.Finding) bool { return f.Level.AtLeast(rules.Level(level)) }) {
		return errFindings
	}
	return nil
}

func (f *checkFlags) options(w *workspace.Workspace, narrow bool) (*check.Options, error) {
	flags := config.Flags{Selected: words(f.selected), Ignored: words(f.ignored), MayLackBaseline: f.writeBaseline}
	if f.isSet("fail-on") {
		flags.FailOn = f.failOn
	}
	if f.isSet("baseline") {
		flags.Baseline = &f.baseline
	}
	c, err := f.loadConfig(w, flags)
	if err != nil {
		return nil, err
	}
	f.failOn, f.baseline = c.FailOn, c.BaselineFile
	if f.newOnly && f.since == "" {
		return nil, errors.New("--new-only needs --since REV, such as --since HEAD")
	}
	options := &check.Options{Config: *c, History: check.History{Since: f.since, Dir: w.Dir, NewOnly: f.newOnly, Staged: w.Staged}}
	options.History.Plan = f.summaryFile != ""
	if narrow {
		// No PATH can name a mounted input, and a fault in one must still show.
		options.Scope = append(slices.Clone(w.Paths), workspace.Outside)
	}
	return options, f.checkBaselineFlags(w)
}

var errNothingToCheck = errors.New("nothing to check")

// checkedSomething keeps a wrong folder from passing as a clean one.
func checkedSomething(result *check.Result, w *workspace.Workspace, paths []string) error {
	const message = "%w in %s: found no Ansible playbook or role, no Terraform module and no pipeline that runs them%s"
	hint := ""
	if skipped := result.Graph.Skipped; len(skipped) > 0 {
		hint = "; a skipped folder, such as " + skipped[0] + ", is checked when it is a PATH"
	}
	for i, path := range paths {
		if result.Empty() || !result.Covers(w.Paths[i]) {
			return fmt.Errorf(message, errNothingToCheck, path, hint)
		}
	}
	if result.Empty() {
		return fmt.Errorf(message, errNothingToCheck, w.RootDir(), hint)
	}
	return nil
}

// words forgives blanks and a trailing comma in a list.
func words(list []string) []string { return strings.Fields(strings.Join(list, " ")) }
