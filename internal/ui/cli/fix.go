package cli

import (
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/driftvet/driftvet/internal/engine/check"
	"github.com/driftvet/driftvet/internal/engine/fix"
	"github.com/driftvet/driftvet/internal/project/workspace"
	"github.com/driftvet/driftvet/internal/ui/report"
	"github.com/driftvet/driftvet/rules"
)

// maxFixRounds bounds the checks after which fixes that overlapped, or that another fix uncovered, get their turn.
const maxFixRounds = 10

// fixFlags are the flags that apply or show fixes, and what came of them.
type fixFlags struct {
	fix, diff, unsafeFixes bool

	fixNotes []string
	refused  map[string]error // by message, since every round meets them again
}

func (f *fixFlags) register(cmd *cobra.Command) {
	cmd.Flags().BoolVar(&f.fix, "fix", false, "apply the safe fixes, and report what remains")
	cmd.Flags().BoolVar(&f.diff, "diff", false, "print the fixes as a patch in place of the report, and change nothing")
	cmd.Flags().BoolVar(&f.unsafeFixes, "unsafe-fixes", false, "with --fix or --diff, include fixes that change what a real run does")
}

// runFixes makes the check, applies or shows its fixes as asked, and returns what remains to be reported.
func (f *checkFlags) runFixes(env Env, w *workspace.Workspace, run func() (*check.Result, error)) (*check.Result, error) {
	toStdout := func(path string) bool { return path != "" && isStdout(path) }
	switch {
	case f.fix && f.diff:
		return nil, errors.New("--diff changes nothing, so it cannot go with --fix")
	case f.unsafeFixes && !f.fix && !f.diff:
		return nil, errors.New("--unsafe-fixes needs --fix or --diff")
	case f.diff && (f.output == "" && f.format != "text" || slices.ContainsFunc([]string{f.output, f.sarifFile, f.summaryFile}, toStdout)):
		return nil, errors.New("--diff takes standard output; send the report to a file with --output")
	}
	f.refused, f.stdoutTaken = map[string]error{}, f.diff
	result, err := run()
	switch {
	case err != nil:
		return nil, err
	case f.diff:
		return result, f.showDiff(env.Stdout, fix.Disk{Workspace: w}, result)
	case f.fix:
		return f.applyFixes(fix.Disk{Workspace: w}, result, run)
	}
	return result, nil
}

func (f *fixFlags) plan(disk fix.Disk, result *check.Result) fix.Plan {
	var fixes []rules.Fix
	for _, finding := range result.Findings {
		if i := slices.IndexFunc(finding.Fixes, func(fix rules.Fix) bool { return f.unsafeFixes || !fix.Unsafe }); i >= 0 {
			fixes = append(fixes, finding.Fixes[i])
		}
	}
	plan := planOn(disk, fixes, f.diff)
	for _, refusal := range plan.Refused {
		f.refused[refusal.Error()] = refusal
	}
	return plan
}

// planOn lets a patch cover files that could not be written, as in a read-only checkout.
func planOn(disk fix.Disk, fixes []rules.Fix, onlyShown bool) fix.Plan {
	if onlyShown {
		return fix.NewPlan(fixes, disk.Allow)
	}
	return fix.NewPlan(fixes, disk.AllowWrite)
}

// writeChange holds off an interrupt while the temporary file exists.
func writeChange(disk fix.Disk, change fix.Change) error {
	replacing.RLock()
	defer replacing.RUnlock()
	return disk.Write(change)
}

func (f *fixFlags) applyFixes(disk fix.Disk, result *check.Result, run func() (*check.Result, error)) (_ *check.Result, err error) {
	applied, files := 0, map[string]bool{}
	for range maxFixRounds {
		plan, written := f.plan(disk, result), map[string]bool{}
		for _, change := range plan.Changes {
			if err := writeChange(disk, change); err != nil {
				f.refused[err.Error()] = err
			} else {
				written[change.File.Path] = true
			}
		}
		if len(written) == 0 {
			break
		}
		maps.Copy(files, written)
		for _, made := range plan.Fixes {
			if written[made.Edits[0].File.Path] {
				applied++
			}
		}
		if result, err = run(); err != nil {
			return nil, err
		}
	}
	if applied > 0 {
		f.fixNotes = append(f.fixNotes, fmt.Sprintf("applied %s to %s", report.Count(applied, "fix"), report.Count(len(files), "file")))
	}
	return result, nil
}

func (f *fixFlags) showDiff(stdout io.Writer, disk fix.Disk, result *check.Result) error {
	patch, withheld, err := disk.Diff(f.plan(disk, result), result.Graph.Secrets)
	if err != nil {
		return err
	}
	for _, hidden := range withheld {
		at := hidden.Edits[0]
		line, _ := at.File.Line(at.Start)
		f.fixNotes = append(f.fixNotes, fmt.Sprintf("not in the diff, which would show a secret: %s:%d: %s", at.File.Path, line, hidden.Message))
	}
	_, err = io.WriteString(stdout, patch)
	return err
}

// summarizeFixes says what was fixed and what could be. It fails if a file of the project had to be left alone.
func (f *fixFlags) summarizeFixes(stderr io.Writer, result *check.Result) error {
	notes := slices.Concat(f.fixNotes, f.available(result))
	var failures []string
	for _, message := range slices.Sorted(maps.Keys(f.refused)) {
		if errors.Is(f.refused[message], fix.ErrOutside) {
			notes = append(notes, "not fixed: "+message)
		} else {
			failures = append(failures, message)
		}
	}
	if err := printLines(stderr, notes); err != nil || len(failures) == 0 {
		return err
	}
	return errors.New("cannot fix: " + strings.Join(failures, "; "))
}

func (f *fixFlags) available(result *check.Result) (notes []string) {
	safe, unsafe := 0, 0
	for _, finding := range result.Findings {
		if slices.ContainsFunc(finding.Fixes, func(fix rules.Fix) bool { return !fix.Unsafe }) {
			safe++
		} else if len(finding.Fixes) > 0 {
			unsafe++
		}
	}
	if safe > 0 && !f.fix && !f.diff {
		notes = append(notes, counted(safe, "fix is", "fixes are")+" available with --fix")
	}
	if unsafe > 0 && !f.unsafeFixes {
		notes = append(notes, counted(unsafe, "fix that changes a real run is", "fixes that change a real run are")+" available with --fix --unsafe-fixes")
	}
	return notes
}

// counted is for a phrase with a verb, which report.Count cannot inflect.
func counted(n int, one, many string) string {
	if n == 1 {
		return "1 " + one
	}
	return fmt.Sprintf("%d %s", n, many)
}
