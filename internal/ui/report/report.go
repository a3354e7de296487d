// Package report writes the result of a check for people and for other programs.
package report

import (
	"io"

	"github.com/driftvet/driftvet/internal/engine/check"
	"github.com/driftvet/driftvet/sarif"
)

// Options holds what a format needs besides the result.
type Options struct {
	Version string // driftvet's own
	Color   bool
	// Fold makes the text report give one line to a rule with many notes.
	Fold bool
}

// A Format is one way to write the findings.
type Format struct {
	Name  string
	Write func(io.Writer, *check.Result, Options) error
}

// The formats.
var (
	Text  = Format{"text", writeText}
	SARIF = Format{"sarif", writeSARIF}
)

// Formats returns every format, the default first.
func Formats() []Format {
	return []Format{Text, SARIF, {"json", writeJSON}, {"github", writeGitHub}, {"gitlab", writeGitLab}}
}

func writeSARIF(w io.Writer, result *check.Result, options Options) error {
	properties := map[string]any{"tasks": TotalsOf(result.Tasks()), "resource_blocks": TotalsOf(result.Blocks())}
	return sarif.Write(w, result.Findings, sarif.Options{Rules: result.Rules, Version: options.Version, Properties: properties})
}
