package cli

import (
	"bytes"
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/driftvet/driftvet/internal/check"
	"github.com/driftvet/driftvet/internal/report"
	"github.com/driftvet/driftvet/internal/workspace"
)

// outputFlags are the flags of every command that reports findings.
type outputFlags struct {
	format, output, sarifFile, summaryFile string
	// stdoutTaken drops the report that would go to standard output.
	stdoutTaken bool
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

func (f *outputFlags) destinations(w *workspace.Workspace) ([]destination, error) {
	formats := report.Formats()
	chosen := slices.IndexFunc(formats, func(format report.Format) bool { return format.Name == f.format })
	first, second := destination{formats[chosen], f.output}, destination{report.SARIF, f.sarifFile}
	switch {
	case f.sarifFile == "":
		return []destination{first}, nil
	case first.isStdout() && second.isStdout(), !first.isStdout() && w.Abs(f.output) == w.Abs(f.sarifFile) && f.output != os.DevNull:
		return nil, errors.New("--sarif-file names the place that the report itself goes to; use --format sarif for SARIF alone")
	}
	return []destination{first, second}, nil
}

func (f *outputFlags) write(env Env, w *workspace.Workspace, result *check.Result) error {
	destinations, err := f.destinations(w)
	if err != nil {
		return err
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
	// In "driftvet --output site.yml" the playbook was meant as the PATH.
	if name, ok := w.Name(d.path); ok && result.Graph.Files[name] != nil {
		return errors.New("it is one of the files being checked")
	}
	return writeFile(w.Abs(d.path), content.Bytes())
}

// writeFile replaces a file in one step, so that no reader sees half a report and a failure leaves the old one.
func writeFile(path string, content []byte) error {
	old, err := os.Stat(path)
	if errors.Is(err, fs.ErrNotExist) {
		return replace(path, content, nil)
	}
	if err != nil {
		return err
	}
	if !old.Mode().IsRegular() || namesDescriptor(path) {
		return writeOpened(path, os.O_APPEND, content)
	}
	if path, err = filepath.EvalSymlinks(path); err != nil {
		return err
	}
	return replace(path, content, old)
}

// namesDescriptor tells an open file of this process, which a rename would take from under whoever redirected it.
func namesDescriptor(path string) bool {
	return slices.Contains([]string{"/dev", "/dev/fd", "/proc/self/fd"}, filepath.Dir(path))
}

func replace(path string, content []byte, old fs.FileInfo) error {
	replacing.RLock()
	defer replacing.RUnlock()
	temporary := filepath.Join(filepath.Dir(path), ".driftvet-"+rand.Text())
	defer func() { _ = os.Remove(temporary) }()
	if err := writeOpened(temporary, os.O_CREATE|os.O_EXCL, content); err != nil {
		return err
	}
	if old != nil {
		if err := os.Chmod(temporary, old.Mode().Perm()); err != nil {
			return err
		}
	}
	return os.Rename(temporary, path)
}

func writeOpened(path string, flag int, content []byte) error {
	file, err := os.OpenFile(path, os.O_WRONLY|flag, 0o666)
	if err != nil {
		return err
	}
	_, err = file.Write(content)
	return cmp.Or(err, file.Close())
}
