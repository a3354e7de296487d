package lsp

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/driftvet/driftvet/internal/engine/check"
	"github.com/driftvet/driftvet/internal/project/revision"
	"github.com/driftvet/driftvet/rules"
)

// A history is what a project knows from comparing itself with a revision.
type history struct {
	base *check.Base
	// since is the revision's name, and tips tells where it and HEAD stood. Both are read again when the disk is suspect.
	since, tips string
	isSuspect   bool
	// changed holds what base has not been told of, and isStale tells that findings are behind.
	changed []string
	isStale bool

	findings []rules.Finding
	fault    error
}

// compare brings the findings of the rules that need git up to date. Wanted names the revision, and is nil for the default
// branch. The work runs where the next edit can abandon it, since rules take no context.
func (p *project) compare(ctx context.Context, wanted *string) {
	h, dir := &p.history, p.workspace.Dir
	if p.graph == nil || p.isStale || !slices.ContainsFunc(p.options.Rules, check.NeedsHistory) {
		return
	}
	if h.isSuspect {
		since := revision.Trunk(ctx, dir)
		if wanted != nil && since != "" {
			since = *wanted
		}
		tips := revision.Tips(ctx, dir, since)
		if ctx.Err() != nil {
			return
		}
		h.since, h.tips, h.isSuspect, h.isStale = since, tips, false, h.isStale || tips != h.tips
	}
	if !h.isStale {
		return
	}
	type outcome struct {
		result *check.Result
		err    error
	}
	done := make(chan outcome, 1)
	base, files, g, changed, options := h.base, p.files, p.graph, h.changed, p.options
	h.changed, options.History = nil, check.History{Since: h.since, Dir: dir}
	go func() {
		result, err := base.Judge(ctx, files, files.disk, g, changed, options)
		// A shallow clone may lack the merge base with a branch that nobody asked for.
		if errors.Is(err, check.ErrNoRevision) && wanted == nil {
			options.History.Since = "HEAD"
			result, err = base.Judge(ctx, files, files.disk, g, nil, options)
		}
		done <- outcome{result, err}
	}()
	select {
	case <-ctx.Done():
	case out := <-done:
		if ctx.Err() != nil {
			return
		}
		if h.findings, h.fault, h.isStale = nil, nil, false; out.err != nil {
			h.fault = fmt.Errorf("since %s: %w", cmp.Or(h.since, "HEAD"), out.err)
			return
		}
		out.result.DropForeignFixes(files)
		h.findings = out.result.Parts
	}
}

// parts returns the findings of the current state, and those that only a comparison gives.
func (p *project) parts() []rules.Finding {
	isShown := map[string]bool{}
	for _, f := range p.findings {
		isShown[f.Fingerprint] = true
	}
	return slices.Concat(p.findings, slices.DeleteFunc(slices.Clone(p.history.findings), func(f rules.Finding) bool { return isShown[f.Fingerprint] }))
}
