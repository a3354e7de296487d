// Package cli is driftvet's command line.
package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
	"golang.org/x/term"

	"github.com/driftvet/driftvet/internal/base/printable"
	"github.com/driftvet/driftvet/internal/engine/check"
	"github.com/driftvet/driftvet/internal/project/config"
)

const (
	exitClean    = 0
	exitFindings = 1
	exitFailure  = 2
)

// errFindings ends a command whose report has already said everything.
var errFindings = errors.New("there are findings")

// An Env is all that a command takes from its process, so that tests can run many side by side.
type Env struct {
	Dir            string // the absolute working folder
	Stdout, Stderr io.Writer
	Color          bool // whether Stdout may be coloured
	Progress       bool // whether Stderr is a terminal that can redraw a line
}

// Main runs the process's command line and returns its exit code.
func Main() int {
	tuneCollector()
	ctx := handleSignals()
	dir, err := os.Getwd()
	if err != nil {
		return fail(os.Stderr, fmt.Errorf("cannot find the working folder: %w", err))
	}
	color := wantsColor(term.IsTerminal(int(os.Stdout.Fd())), os.Getenv)
	progress := term.IsTerminal(int(os.Stderr.Fd())) && os.Getenv("TERM") != "dumb"
	return Run(ctx, os.Args[1:], Env{Dir: dir, Stdout: os.Stdout, Stderr: os.Stderr, Color: color, Progress: progress})
}

func wantsColor(terminal bool, getenv func(string) string) bool {
	return terminal && getenv("NO_COLOR") == "" && getenv("TERM") != "dumb"
}

// Run runs one command line and returns its exit code.
func Run(ctx context.Context, args []string, env Env) int {
	switch err := execute(ctx, args, env); {
	case err == nil:
		return exitClean
	case errors.Is(err, errFindings):
		return exitFindings
	case ctx.Err() != nil:
		return fail(env.Stderr, errInterrupted)
	default:
		return fail(env.Stderr, err)
	}
}

func fail(stderr io.Writer, err error) int {
	_, _ = fmt.Fprintln(stderr, "driftvet:", printable.Line(err.Error()))
	return exitFailure
}

func execute(ctx context.Context, args []string, env Env) (err error) {
	defer check.Recover(&err)
	root := checkCommand(env)
	root.Use = "driftvet [PATH...]"
	root.Long = "driftvet reads a repository of Ansible and Terraform and reports, before anything runs, where it will never\n" +
		"settle, delete too much or hide drift. With no command it runs check.\n\n" + root.Long
	root.Version = version()
	root.SetVersionTemplate("driftvet {{.Version}}\n")
	root.SilenceErrors, root.SilenceUsage = true, true
	root.SetFlagErrorFunc(explainFlagError)
	root.AddCommand(checkCommand(env), rulesCommand(), explainCommand(), versionCommand(), completionCommand())
	root.AddCommand(hookCommand(env), planCommand(env), ownersCommand(env), graphCommand(env), lspCommand(env), driftCommand(env))
	root.SetArgs(append([]string{}, args...)) // cobra reads os.Args in place of nil
	root.SetOut(env.Stdout)
	root.SetErr(env.Stderr)
	return root.ExecuteContext(ctx)
}

func explainFlagError(cmd *cobra.Command, err error) error {
	if unknown, ok := errors.AsType[*pflag.NotExistError](err); ok {
		var names []string
		cmd.Flags().VisitAll(func(flag *pflag.Flag) { names = append(names, flag.Name) })
		if nearest, ok := config.Nearest(unknown.GetSpecifiedName(), names); ok {
			return fmt.Errorf("%w; did you mean --%s?", err, nearest)
		}
	}
	return fmt.Errorf(`%w; see "%s --help"`, err, cmd.CommandPath())
}

// A choice is a flag that takes one of a few words.
type choice struct {
	value   *string
	allowed []string
}

func (c choice) String() string { return *c.value }
func (c choice) Type() string   { return strings.Join(c.allowed, "|") }

func (c choice) Set(value string) error {
	if !slices.Contains(c.allowed, value) {
		return fmt.Errorf("must be one of %s", strings.Join(c.allowed, ", "))
	}
	*c.value = value
	return nil
}

func addChoice(cmd *cobra.Command, value *string, name, usage string, allowed ...string) {
	cmd.Flags().Var(choice{value, allowed}, name, usage)
	completeFlag(cmd, name, cobra.FixedCompletions(allowed, cobra.ShellCompDirectiveNoFileComp))
}
