package cli

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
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
	// fold is set by a command that has -v, when that is not given.
	fold bool
	// inputs are what the command line names, which no report may replace.
	inputs []namedInput
}

func isStdout(path string) bool { return path == "" || path == "-" || path == "/dev/stdout" }

func (f *outputFlags) register(cmd *cobra.Command) {
	names := report.Each(report.Formats(), func(format report.Format) string { return format.Name })
	f.format = names[0]
	addChoice(cmd, &f.format, "format", "the report's `FORMAT`: "+strings.Join(names, ", "), names...)
	cmd.Flags().StringVar(&f.output, "output", "", "write the report to `FILE` instead of standard output")
	cmd.Flags().StringVar(&f.sarifFile, "sarif-file", "", "also write a SARIF report to `FILE`")
	cmd.Flags().StringVar(&f.summaryFile, "summary-file", "", "also append a Markdown job summary to `FILE`")
}

// checkDestinations refuses before any report is written. The graph is nil until it is loaded.
func (f *outputFlags) checkDestinations(w *workspace.Workspace, read *graph.Graph) error {
	clash := func(a, b string) bool { return !isStdout(a) && !isStdout(b) && sameFile(w.Abs(a), w.Abs(b)) }
	switch {
	case f.sarifFile != "" && isStdout(f.sarifFile) && isStdout(f.output), clash(f.output, f.sarifFile):
		return errors.New("--sarif-file names the place that the report itself goes to; use --format sarif for SARIF alone")
	case clash(f.summaryFile, f.output), clash(f.summaryFile, f.sarifFile):
		return fmt.Errorf("cannot write the job summary: %s: a report goes to the same file", f.summaryFile)
	}
	for _, to := range [][2]string{{"report", f.output}, {"report", f.sarifFile}, {"job summary", f.summaryFile}} {
		if err := (inputGuard{w, f.inputs}).refuseReport(to[1], read); err != nil {
			return cannotWrite(to[0], to[1], err)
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
	writeReport := func(format report.Format, path string) error {
		if f.stdoutTaken && isStdout(path) {
			return nil
		}
		options := report.Options{Version: version(), Color: env.Color && isStdout(path), Fold: f.fold}
		return env.deliver(w, "report", path, writeFile, func(to io.Writer) error { return format.Write(to, result, options) })
	}
	err := writeReport(formats[chosen], f.output)
	if err == nil && f.sarifFile != "" {
		err = writeReport(report.SARIF, f.sarifFile)
	}
	if err == nil && f.summaryFile != "" {
		err = env.deliver(w, "job summary", f.summaryFile, appendFile, func(to io.Writer) error { return report.Markdown(to, result) })
	}
	return err
}

// deliver renders an output in full, and then prints it or saves it at a path that the user typed.
func (env Env) deliver(w *workspace.Workspace, what, path string, save func(string, []byte) error, render func(io.Writer) error) error {
	var content bytes.Buffer
	err := render(&content)
	switch {
	case err != nil:
	case isStdout(path):
		_, err = content.WriteTo(env.Stdout)
	default:
		err = save(w.Abs(path), content.Bytes())
	}
	if err != nil {
		return cannotWrite(what, path, err)
	}
	return nil
}

func cannotWrite(what, path string, err error) error {
	return fmt.Errorf("cannot write the %s: %w", what, workspace.PathError(cmp.Or(path, "standard output"), err))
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

// appendFile adds to a job summary, which other commands of the same CI step write too.
func appendFile(path string, content []byte) error {
	if old, err := os.Stat(path); err == nil && old.Mode().IsRegular() {
		if err := atomicfile.Writable(path, old); err != nil {
			return err
		}
	}
	return writeOpened(path, os.O_CREATE|os.O_APPEND, content)
}
