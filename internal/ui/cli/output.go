package cli

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/internal/base/atomicfile"
	"github.com/driftvet/driftvet/internal/engine/check"
	"github.com/driftvet/driftvet/internal/project/workspace"
	"github.com/driftvet/driftvet/internal/ui/report"
)

// outputFlags are the flags of every command that reports findings.
type outputFlags struct {
	format, output, sarifFile, summaryFile string
	// stdoutTaken drops the report that would go to standard output.
	stdoutTaken bool
	// inputs are what the command line names, which no report may replace.
	inputs []namedInput
}

// A destination is one report and the path, as typed, that it goes to.
type destination struct {
	format report.Format
	path   string
}

func (d destination) isStdout() bool { return d.path == "" || d.path == "-" || d.path == "/dev/stdout" }

func (f *outputFlags) register(cmd *cobra.Command) {
	var names []string
	for _, format := range report.Formats() {
		names = append(names, format.Name)
	}
	f.format = names[0]
	addChoice(cmd, &f.format, "format", "the report's `FORMAT`: "+strings.Join(names, ", "), names...)
	cmd.Flags().StringVar(&f.output, "output", "", "write the report to `FILE` instead of standard output")
	cmd.Flags().StringVar(&f.sarifFile, "sarif-file", "", "also write a SARIF report to `FILE`")
	cmd.Flags().StringVar(&f.summaryFile, "summary-file", "", "also append a Markdown job summary to `FILE`")
}

// checkDestinations refuses before any report is written. The graph is nil until it is loaded.
func (f *outputFlags) checkDestinations(w *workspace.Workspace, read *graph.Graph) error {
	isFile := func(path string) bool { return !destination{path: path}.isStdout() }
	clash := func(a, b string) bool { return isFile(a) && isFile(b) && sameFile(w.Abs(a), w.Abs(b)) }
	switch {
	case f.sarifFile != "" && !isFile(f.sarifFile) && !isFile(f.output), clash(f.output, f.sarifFile):
		return errors.New("--sarif-file names the place that the report itself goes to; use --format sarif for SARIF alone")
	case clash(f.summaryFile, f.output), clash(f.summaryFile, f.sarifFile):
		return fmt.Errorf("cannot write the job summary: %s: a report goes to the same file", f.summaryFile)
	}
	for _, to := range [][2]string{{"report", f.output}, {"report", f.sarifFile}, {"job summary", f.summaryFile}} {
		if !isFile(to[1]) {
			continue
		}
		if err := (inputGuard{w, f.inputs}).refuseReport(to[1], read); err != nil {
			return fmt.Errorf("cannot write the %s: %w", to[0], workspace.PathError(to[1], err))
		}
	}
	return nil
}

func (f *outputFlags) write(env Env, w *workspace.Workspace, result *check.Result) error {
	if err := f.checkDestinations(w, result.Graph); err != nil {
		return err
	}
	formats := report.Formats()
	chosen := slices.IndexFunc(formats, func(format report.Format) bool { return format.Name == f.format })
	destinations := []destination{{formats[chosen], f.output}}
	if f.sarifFile != "" {
		destinations = append(destinations, destination{report.SARIF, f.sarifFile})
	}
	for _, to := range destinations {
		if f.stdoutTaken && to.isStdout() {
			continue
		}
		if err := to.write(env, w, result); err != nil {
			return fmt.Errorf("cannot write the report: %w", workspace.PathError(cmp.Or(to.path, "standard output"), err))
		}
	}
	return f.appendJobSummary(env, w, result)
}

func (d destination) write(env Env, w *workspace.Workspace, result *check.Result) error {
	var content bytes.Buffer
	if err := d.format.Write(&content, result, report.Options{Version: version(), Color: env.Color && d.isStdout()}); err != nil {
		return err
	}
	if d.isStdout() {
		_, err := content.WriteTo(env.Stdout)
		return err
	}
	return writeFile(w.Abs(d.path), content.Bytes())
}

// writeFile replaces a file behind any link, and writes through to a device, a pipe or a descriptor.
func writeFile(path string, content []byte) error {
	if old, err := os.Stat(path); err == nil && (!old.Mode().IsRegular() || namesDescriptor(path)) {
		return writeOpened(path, os.O_APPEND, content)
	}
	replacing.RLock()
	defer replacing.RUnlock()
	return atomicfile.Write(landing(path), content, nil)
}

// namesDescriptor tells an open file of this process, which a rename would take from under whoever redirected it.
func namesDescriptor(path string) bool {
	return slices.Contains([]string{"/dev", "/dev/fd", "/proc/self/fd"}, filepath.Dir(path))
}

func writeOpened(path string, flag int, content []byte) error {
	file, err := os.OpenFile(path, os.O_WRONLY|flag, 0o666)
	if err != nil {
		return err
	}
	_, err = file.Write(content)
	return cmp.Or(err, file.Close())
}
