// Package check is the engine behind every front end: it takes a file system to the findings worth showing.
package check

import (
	"context"
	"fmt"
	"io/fs"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/internal/analysis/coverage"
	"github.com/driftvet/driftvet/internal/analysis/plan"
	"github.com/driftvet/driftvet/internal/project/baseline"
	"github.com/driftvet/driftvet/internal/project/config"
	"github.com/driftvet/driftvet/parser"
	"github.com/driftvet/driftvet/rules"
)

// Options says what to load, which rules to run and what to report.
type Options struct {
	config.Config
	// Scope narrows what is reported to these files and folders. Empty means everything.
	Scope []string
	// History compares with an earlier revision.
	History History
}

// A Result is one check of one project.
type Result struct {
	Graph *graph.Graph
	// Since is the revision that the project was compared with, if any.
	Since *graph.Revision
	// Plan is set if the history asks for it.
	Plan     *plan.Plan
	Rules    []rules.Rule
	Findings []rules.Finding
	// Parts are the findings before rules.Join.
	Parts []rules.Finding
	// OutOfScope counts the findings that the scope left out.
	OutOfScope int
	// Possible counts the findings in scope that are hidden because they are only possible.
	Possible int
	// Old counts the findings that are hidden because the revision already had them.
	Old int
	// Ignored and Baselined count the findings in scope that a comment or the baseline hides.
	Ignored, Baselined int
	// Undated counts the removals whose age stale-removal could not tell.
	Undated int
	// Stale holds the baseline's entries whose findings are gone.
	Stale []baseline.Key

	judge judge
	tasks *coverage.Report
	// found holds the parts before the baseline, the scope and the revision hide any.
	found []rules.Finding
}

// Run checks a project. It returns as soon as ctx ends, and turns a panic into an error.
func Run(ctx context.Context, fsys fs.FS, options Options) (*Result, error) {
	return abandonable(ctx, func() (*Result, error) {
		result, err := run(ctx, fsys, options)
		if err == nil {
			result.DropForeignFixes(fsys)
		}
		return result, err
	})
}

// JudgeUntil is Judge, but returns as soon as ctx ends.
func JudgeUntil(ctx context.Context, fsys fs.FS, g *graph.Graph, options Options) (*Result, error) {
	return abandonable(ctx, func() (*Result, error) { return Judge(fsys, g, options) })
}

// abandonable runs work where it can be left behind, since rules and analyses take no context.
func abandonable[T any](ctx context.Context, work func() (T, error)) (none T, _ error) {
	type outcome struct {
		result T
		err    error
	}
	done := make(chan outcome, 1)
	go func() {
		var out outcome
		defer func() { done <- out }()
		defer Recover(&out.err)
		out.result, out.err = work()
	}()
	select {
	case out := <-done:
		return out.result, out.err
	case <-ctx.Done():
		return none, ctx.Err()
	}
}

// Recover turns a panic into an error. It must be deferred directly.
func Recover(err *error) {
	if cause := recover(); cause != nil {
		*err = fmt.Errorf("internal error, which is a bug in driftvet: %v", cause)
	}
}

func run(ctx context.Context, fsys fs.FS, options Options) (*Result, error) {
	options.Load.Trace = options.Load.Trace || hasRule(options.Rules, staleRemovalID)
	if options.History.Staged {
		return runStaged(ctx, fsys, options)
	}
	if options.History.Since != "" {
		return runSince(ctx, fsys, options)
	}
	g, err := parser.Load(ctx, fsys, options.Load)
	if err != nil {
		return nil, err
	}
	return Judge(fsys, g, options)
}
