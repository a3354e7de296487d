package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/driftvet/driftvet/internal/analysis/ownership"
	"github.com/driftvet/driftvet/internal/engine/check"
	"github.com/driftvet/driftvet/internal/project/config"
	"github.com/driftvet/driftvet/internal/project/workspace"
	"github.com/driftvet/driftvet/internal/ui/graphview"
	"github.com/driftvet/driftvet/internal/ui/report"
)

// maxDiagramEdges is Mermaid's default limit, and about where a Graphviz picture stops being readable.
const maxDiagramEdges = 500

var graphWriters = map[string]func(*graphview.Document, io.Writer) error{
	"text":    (*graphview.Document).WriteText,
	"json":    (*graphview.Document).WriteJSON,
	"dot":     (*graphview.Document).WriteDOT,
	"mermaid": (*graphview.Document).WriteMermaid,
	"html":    (*graphview.Document).WriteHTML,
}

// graphFlags are the flags of the commands that show resources and their owners.
type graphFlags struct {
	inputFlags
	format, output string
	// queries narrow the graph to some resources.
	queries []string
}

func graphCommand(env Env) *cobra.Command {
	var f graphFlags
	cmd := &cobra.Command{
		Use:   "graph [PATH...]",
		Short: "Write the graph of resources and their owners",
		Long: "The whole project around PATH is analysed; PATH keeps the resources that have an owner there.\n" +
			"The exit code is 0, or 1 when nothing owns a --resource, or 2 when the graph could not be made.",
		Example: "  driftvet graph --format html --output graph.html\n  driftvet graph --format dot --resource /etc/ssh | dot -Tsvg > ssh.svg",
		RunE:    func(cmd *cobra.Command, paths []string) error { return f.run(cmd.Context(), env, paths) },
	}
	cmd.Flags().StringArrayVar(&f.queries, "resource", nil, "keep only `RESOURCE`: a path, a folder, KIND:NAME or a glob")
	f.register(cmd, "json", "dot", "mermaid", "html")
	return cmd
}

func (f *graphFlags) register(cmd *cobra.Command, formats ...string) {
	cmd.Flags().SortFlags = false
	f.format = formats[0]
	addChoice(cmd, &f.format, "format", "the `FORMAT`: "+strings.Join(formats, ", "), formats...)
	cmd.Flags().StringVar(&f.output, "output", "", "write to `FILE` instead of standard output")
	f.inputFlags.register(cmd)
}

func (f *graphFlags) run(ctx context.Context, env Env, paths []string) error {
	if slices.Contains(f.queries, "") {
		return errors.New("RESOURCE is empty; give a path, a folder, KIND:NAME or a glob")
	}
	w, err := workspace.Open(env.Dir, paths)
	if err != nil {
		return err
	}
	result, err := f.check(ctx, env, w, paths)
	if err != nil {
		return err
	}
	index := ownership.New(result.Graph)
	found, err := lookUp(index, f.queries, func(r *ownership.Resource) bool { return len(paths) == 0 || index.Within(r, w.Paths) })
	if err != nil {
		return err
	}
	document := graphview.New(result, index, found.resources, version())
	document.Near = append(document.Near, found.near...)
	var scope []string
	if len(paths) > 0 {
		scope = w.Paths
	}
	document.Tasks = report.TotalsOf(result.TasksUnder(scope))
	if err := (inputGuard{w, f.named()}).refuseReport(f.output, result.Graph); err != nil {
		return cannotWrite("result", f.output, err)
	}
	if err := env.deliver(w, "result", f.output, writeFile, func(to io.Writer) error { return graphWriters[f.format](document, to) }); err != nil {
		return err
	}
	if err := report.WriteLines(env.Stderr, append(found.notes, f.caveats(document)...)); err != nil || !found.missed {
		return err
	}
	return errFindings
}

func (f *graphFlags) check(ctx context.Context, env Env, w *workspace.Workspace, paths []string) (*check.Result, error) {
	c, err := f.loadConfig(w, config.Flags{})
	if err != nil {
		return nil, err
	}
	defer env.showProgress(w)()
	result, err := check.Run(ctx, w.FS(), check.Options{Config: *c})
	if err != nil {
		return nil, err
	}
	return result, checkedSomething(result, w, paths)
}

// caveats tell why the output may be incomplete, or too large to draw.
func (f *graphFlags) caveats(document *graphview.Document) (notes []string) {
	if len(document.Unresolved) > 0 {
		notes = append(notes, "owners may be missing, because of "+report.Tally(document.Unresolved)+` ("driftvet -v" lists them)`)
	}
	if (f.format == "dot" || f.format == "mermaid") && document.Edges() > maxDiagramEdges {
		notes = append(notes, fmt.Sprintf("the diagram has %d edges; narrow it with --resource, or use --format html", document.Edges()))
	}
	return notes
}
