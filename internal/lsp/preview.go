package lsp

import (
	"context"
	"maps"
	"slices"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/internal/check"
	"github.com/driftvet/driftvet/rules"
)

// preview updates the findings of a single edited task file from one of the runs that read it.
func (p *project) preview(ctx context.Context) error {
	changed := slices.Collect(maps.Keys(p.changed))
	if len(changed) != 1 || p.graph == nil || p.buffers[changed[0]] == nil {
		return nil
	}
	name := changed[0]
	clear(p.changed)
	g, err := p.loader.Preview(ctx, p.files, name)
	if g == nil || err != nil || p.holdBroken(g) {
		return err
	}
	found, err := p.judgePart(g)
	if err != nil {
		return err
	}
	p.noteGood(name, g)
	p.findings = merge(p.findings, found, g, name)
	return nil
}

// judgePart judges a part of the project, which cannot tell whether a comment is of use elsewhere.
func (p *project) judgePart(g *graph.Graph) ([]rules.Finding, error) {
	options := p.options
	options.Rules = slices.DeleteFunc(slices.Clone(options.Rules), func(rule rules.Rule) bool { return rule.ID == "unused-ignore" })
	result, err := check.Judge(p.files, g, options)
	if err != nil {
		return nil, err
	}
	return result.Findings, nil
}

// merge replaces the findings on a file that only the previewed runs gave, and adds those that are new. One that
// another run gave stays as it is until that run has been walked again.
func merge(old, found []rules.Finding, preview *graph.Graph, name string) []rules.Finding {
	kept := slices.DeleteFunc(slices.Clone(old), func(f rules.Finding) bool {
		return involves(f, name) && (f.Rule == "parse-error" || isOnlyFrom(f, preview.Runs))
	})
	merged, edits := slices.Clip(kept), differ{}
	for _, f := range found {
		if involves(f, name) && !slices.ContainsFunc(kept, func(other rules.Finding) bool { return edits.isSameCause(other, f) }) {
			merged = append(merged, f)
		}
	}
	return merged
}

func involves(f rules.Finding, name string) bool {
	return f.At.File.Path == name || slices.ContainsFunc(f.Owners, func(o *graph.Owner) bool { return o.At.File.Path == name })
}

func isOnlyFrom(f rules.Finding, runs []*graph.Run) bool {
	return len(f.Owners) > 0 && !slices.ContainsFunc(slices.Concat(f.Owners, f.Instances), func(o *graph.Owner) bool {
		return !slices.ContainsFunc(runs, func(run *graph.Run) bool {
			return run.Entry == o.Run.Entry && run.Target == o.Run.Target && slices.Equal(run.Hosts, o.Run.Hosts)
		})
	})
}

// isSameCause tells whether two findings of one rule are on the same tasks, in any order.
func (d differ) isSameCause(old, now rules.Finding) bool {
	if old.Rule != now.Rule || len(old.Owners) != len(now.Owners) {
		return false
	}
	return old.Fingerprint == now.Fingerprint || len(old.Owners) > 0 && !slices.ContainsFunc(old.Owners, func(was *graph.Owner) bool {
		return !slices.ContainsFunc(now.Owners, func(is *graph.Owner) bool {
			if was.At.File.Path != is.At.File.Path {
				return false
			}
			at := d.carry(was.At, is.At.File)
			return at.Start < is.At.End && is.At.Start < at.End
		})
	})
}
