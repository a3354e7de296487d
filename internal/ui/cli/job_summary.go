package cli

import (
	"bytes"
	"fmt"
	"os"

	"github.com/driftvet/driftvet/internal/base/atomicfile"
	"github.com/driftvet/driftvet/internal/engine/check"
	"github.com/driftvet/driftvet/internal/project/workspace"
	"github.com/driftvet/driftvet/internal/ui/report"
)

// appendJobSummary adds to the file, which other commands of the same CI step write too.
func (f *outputFlags) appendJobSummary(env Env, w *workspace.Workspace, result *check.Result) error {
	if f.summaryFile == "" {
		return nil
	}
	var content bytes.Buffer
	err := report.Markdown(&content, result)
	switch {
	case err != nil:
	case destination{path: f.summaryFile}.isStdout():
		_, err = content.WriteTo(env.Stdout)
	default:
		err = appendFile(w.Abs(f.summaryFile), content.Bytes())
	}
	if err != nil {
		return fmt.Errorf("cannot write the job summary: %w", workspace.PathError(f.summaryFile, err))
	}
	return nil
}

func appendFile(path string, content []byte) error {
	if old, err := os.Stat(path); err == nil && old.Mode().IsRegular() {
		if err := atomicfile.Writable(path, old); err != nil {
			return err
		}
	}
	return writeOpened(path, os.O_CREATE|os.O_APPEND, content)
}
