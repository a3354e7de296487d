package cli

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/driftvet/driftvet/internal/check"
	"github.com/driftvet/driftvet/internal/report"
	"github.com/driftvet/driftvet/internal/workspace"
)

// appendJobSummary adds to the file, which other commands of the same CI step write too.
func (f *outputFlags) appendJobSummary(env Env, w *workspace.Workspace, result *check.Result) error {
	if f.summaryFile == "" {
		return nil
	}
	var content bytes.Buffer
	err := report.Markdown(&content, result)
	name, exists := w.Name(f.summaryFile)
	switch {
	case err != nil:
	case destination{path: f.summaryFile}.isStdout():
		_, err = content.WriteTo(env.Stdout)
	case exists && result.Graph.Files[name] != nil:
		err = errors.New("it is one of the files being checked")
	case slices.Contains([]string{w.Abs(f.output), w.Abs(f.sarifFile)}, w.Abs(f.summaryFile)) && f.summaryFile != os.DevNull:
		err = errors.New("a report goes to the same file")
	default:
		err = writeOpened(w.Abs(f.summaryFile), os.O_CREATE|os.O_APPEND, content.Bytes())
	}
	if err != nil {
		return fmt.Errorf("cannot write the job summary: %w", workspace.PathError(f.summaryFile, err))
	}
	return nil
}
