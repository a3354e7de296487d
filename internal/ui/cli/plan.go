package cli

import (
	"context"
	"errors"
	"io"

	"github.com/spf13/cobra"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/internal/analysis/change"
	"github.com/driftvet/driftvet/internal/analysis/plan"
	"github.com/driftvet/driftvet/internal/engine/check"
	"github.com/driftvet/driftvet/internal/project/config"
	"github.com/driftvet/driftvet/internal/project/workspace"
	"github.com/driftvet/driftvet/internal/ui/report"
)

var planWriters = map[string]func(report.Plan, io.Writer) error{
	"text": report.Plan.WriteText, "markdown": report.Plan.WriteMarkdown, "json": report.Plan.WriteJSON,
}

type planFlags struct {
	inputFlags
	since, format, output string
	verbose               bool
}

func planCommand(env Env) *cobra.Command {
	f := planFlags{format: "text"}
	cmd := &cobra.Command{
		Use:   "plan [PATH...]",
		Short: "Say what a change does to hosts and clouds",
		Long: "It compares the work tree with a revision, offline, and takes hosts and clouds to be in step with that revision.\n" +
			"PATH keeps the changes that are caused there, or that happen through a playbook or a root module there.\n" +
			"The exit code is 0, or 2 when the plan could not be made.",
		Example: "  driftvet plan\n  driftvet plan --since origin/main --format markdown",
		RunE:    func(cmd *cobra.Command, paths []string) error { return f.run(cmd.Context(), env, paths) },
	}
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.StringVar(&f.since, "since", "HEAD", "compare with where HEAD left the git revision `REV`")
	addChoice(cmd, &f.format, "format", "the `FORMAT`: text, markdown, json", "text", "markdown", "json")
	flags.StringVar(&f.output, "output", "", "write to `FILE` instead of standard output")
	f.register(cmd)
	_ = flags.MarkHidden("possible") // a plan holds for the repository's own values
	flags.BoolVarP(&f.verbose, "verbose", "v", false, "list every cause, and the changed code that could not be followed")
	return cmd
}

func (f *planFlags) run(ctx context.Context, env Env, paths []string) error {
	if f.since == "" {
		return errors.New("--since needs a revision, such as HEAD or origin/main")
	}
	w, err := workspace.Open(env.Dir, paths)
	if err != nil {
		return err
	}
	c, err := f.loadConfig(w, config.Flags{Possible: new(false), MayLackBaseline: true})
	if err != nil {
		return err
	}
	c.Load.AsReplay = true
	stopProgress := env.showProgress(w)
	var read *graph.Graph
	made, err := check.Compare(ctx, w.FS(), check.Options{Config: *c, History: check.History{Since: f.since, Dir: w.Dir}},
		func(now *graph.Graph, then *graph.Revision) (report.Plan, error) {
			read = now
			if len(then.Runs) == 0 {
				if err := checkedSomething(&check.Result{Graph: now}, w, paths); err != nil {
					return report.Plan{}, err
				}
			}
			return report.Plan{Plan: plan.Of(change.Compare(now, then)), Since: then.Name, Version: version(), Verbose: f.verbose}, nil
		})
	if stopProgress(); err != nil {
		return err
	}
	if len(paths) > 0 {
		made.Narrow(w.Paths)
	}
	if err := (inputGuard{w, f.named()}).refuseReport(f.output, read); err != nil {
		return cannotWrite("plan", f.output, err)
	}
	if err := env.deliver(w, "plan", f.output, writeFile, func(to io.Writer) error { return planWriters[f.format](made, to) }); err != nil {
		return err
	}
	return report.WriteLines(env.Stderr, report.Each(read.Problems, report.Problem))
}
