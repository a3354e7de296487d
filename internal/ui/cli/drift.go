package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/internal/base/printable"
	"github.com/driftvet/driftvet/internal/engine/check"
	"github.com/driftvet/driftvet/internal/engine/drift"
	"github.com/driftvet/driftvet/internal/engine/drift/checkrun"
	"github.com/driftvet/driftvet/internal/engine/drift/tfplan"
	"github.com/driftvet/driftvet/internal/engine/fix"
	"github.com/driftvet/driftvet/internal/project/config"
	"github.com/driftvet/driftvet/internal/project/workspace"
	"github.com/driftvet/driftvet/internal/ui/report"
	"github.com/driftvet/driftvet/parser"
	"github.com/driftvet/driftvet/rules"
)

// driftReaders turn each tool's output into findings.
var driftReaders = map[graph.Tool]func([]byte, *graph.Graph, drift.Options) (*drift.Report, error){
	graph.Terraform: tfplan.Read,
	graph.Ansible:   checkrun.Report,
}

type driftFlags struct {
	inputFlags
	outputFlags
	root, since      string
	accept           []string
	showValues, diff bool
}

func driftCommand(env Env) *cobra.Command {
	f := new(driftFlags)
	cmd := &cobra.Command{
		Use:   "drift FILE|-",
		Short: "Put the drift in a Terraform plan or an Ansible check run on its source lines",
		Long: "FILE, or standard input for -, is made by one of:\n\n  " + drift.MakePlan + "\n  " + drift.MakeCheckRun +
			"\n\nThe exit code is 0 when in sync, 1 for drift, and 2 for an error.",
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) != 1 {
				return fmt.Errorf("drift takes one file, or - for standard input; make it with `%s` or `%s`", drift.MakePlan, drift.MakeCheckRun)
			}
			return f.run(cmd, env, args[0])
		},
	}
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.StringVar(&f.root, "root", "", "the `DIR` of the root module that was planned, where several fit")
	flags.StringVar(&f.since, "since", "", "the git revision `REV` that was last applied; what the code has changed since is pending, and not drift")
	flags.BoolVar(&f.showValues, "show-values", false, "also print the values that are not marked sensitive")
	flags.StringArrayVar(&f.accept, "accept", nil, "write the outside values of the resource at `ADDRESS` into the code")
	flags.BoolVar(&f.diff, "diff", false, "with --accept, print a patch and change nothing")
	f.outputFlags.register(cmd)
	f.inputFlags.register(cmd)
	flags.Lookup("possible").Hidden = true // a real run has nothing hypothetical
	return cmd
}

func (f *driftFlags) run(cmd *cobra.Command, env Env, file string) error {
	w, err := workspace.Open(env.Dir, slices.DeleteFunc([]string{f.root}, func(dir string) bool { return dir == "" }))
	if err != nil {
		return fmt.Errorf("--root: %w", err)
	}
	tool, input, err := f.read(cmd.InOrStdin(), w, file)
	if err != nil {
		return err
	}
	switch accepts := len(f.accept) > 0; {
	case f.diff && !accepts:
		return errors.New("--diff needs --accept")
	case accepts && tool != graph.Terraform:
		return errors.New("--accept needs a Terraform plan")
	case accepts && slices.ContainsFunc([]string{"format", "output", "sarif-file", "summary-file", "since"}, f.isSet):
		return errors.New("--accept writes no report; run drift again without it")
	case f.isSet("since") && f.since == "": // an unset shell variable must not turn the comparison off
		return errors.New("--since needs the revision that was last applied")
	}
	c, err := f.loadConfig(w, config.Flags{Possible: new(false), Baseline: new("")})
	if err != nil {
		return err
	}
	options := drift.Options{ShowValues: f.showValues, Home: homeOf(w, file)}
	if f.root != "" {
		options.Root = w.Paths[0]
	}
	var g *graph.Graph
	stopProgress := env.showProgress(w)
	report, err := f.load(cmd.Context(), w, c, func(now *graph.Graph, since *graph.Revision) (*drift.Report, error) {
		if g, options.Since = now, since; tool == graph.Terraform {
			if err := surveyTerraform(cmd.Context(), w, g, c.Load, &options); err != nil || len(f.accept) > 0 {
				return nil, err
			}
		}
		report, err := driftReaders[tool](input, g, options)
		if err == nil {
			report.Apply(c.Policy, g, since)
		}
		return report, err
	})
	if stopProgress(); err != nil {
		return err
	}
	if len(f.accept) > 0 {
		return f.runAccept(env, fix.Disk{Workspace: w}, input, g, options)
	}
	if err := f.write(env, w, report.Result(g)); err != nil {
		return err
	}
	return cmp.Or(printLines(env.Stderr, report.Summary), report.Incomplete, failAt(string(rules.Warning), report.Findings))
}

func (f *driftFlags) read(stdin io.Reader, w *workspace.Workspace, file string) (tool graph.Tool, input []byte, err error) {
	if f.inputs = f.named(); file == "-" {
		file = "standard input"
		input, err = io.ReadAll(stdin)
	} else {
		f.inputs = append(f.inputs, namedInput{file, "the file being read"})
		input, err = os.ReadFile(w.Abs(file))
	}
	if err == nil {
		tool, input, err = drift.Recognize(input)
	}
	if err != nil {
		return "", nil, workspace.PathError(file, err)
	}
	return tool, input, nil
}

// load calls use while the revision of --since, if there is one, can be read.
func (f *driftFlags) load(
	ctx context.Context, w *workspace.Workspace, c *config.Config, use func(*graph.Graph, *graph.Revision) (*drift.Report, error),
) (*drift.Report, error) {
	if f.since != "" {
		return check.Compare(ctx, w.FS(), check.Options{Config: *c, History: check.History{Since: f.since, Dir: w.Dir}}, use)
	}
	g, err := parser.Load(ctx, w.FS(), c.Load)
	if err != nil {
		return nil, err
	}
	return use(g, nil)
}

func printLines(to io.Writer, lines []string) error {
	for _, line := range lines {
		if _, err := fmt.Fprintln(to, report.Inert(printable.Line(line))); err != nil {
			return err
		}
	}
	return nil
}
