package lsp

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/internal/analysis/change"
	"github.com/driftvet/driftvet/internal/engine/check"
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
	// One run cannot tell whether an unsafe fix suits the others, where the same task may name a pattern or a signal.
	for i := range found {
		found[i].Fixes = slices.DeleteFunc(found[i].Fixes, func(fix rules.Fix) bool { return fix.Unsafe })
	}
	p.noteGood(name, g)
	p.findings = merge(p.findings, found, g.Runs, name, p.buffers[name].text)
	return nil
}

// judgePart judges a part of the project, which cannot tell whether a comment is of use elsewhere.
func (p *project) judgePart(g *graph.Graph) ([]rules.Finding, error) {
	result, err := check.Judge(p.files, g, p.without("unused-ignore", "stale-removal"))
	if err != nil {
		return nil, err
	}
	return result.Parts, nil
}

// A merger weighs the findings on an edited file against a preview of it.
type merger struct {
	runs  []*graph.Run
	file  *graph.File
	edits differ
}

// merge returns the old findings with what a preview can tell of one file. What only other runs gave stays as it is
// until they have been walked again.
func merge(old, found []rules.Finding, runs []*graph.Run, name, text string) (merged []rules.Finding) {
	m := merger{runs, &graph.File{Path: name, Text: strings.TrimPrefix(text, "\ufeff")}, differ{}}
	found = slices.DeleteFunc(found, func(f rules.Finding) bool { return !m.concerns(f) })
	for _, f := range old {
		if !m.concerns(f) {
			merged = append(merged, f)
			continue
		}
		witnesses := slices.Concat(f.Owners, f.Instances)
		others := slices.DeleteFunc(slices.Clone(witnesses), m.isPreviewed)
		isOnlyPreviewed := len(witnesses) > 0 && len(others) == 0
		i := slices.IndexFunc(found, func(now rules.Finding) bool { return m.isSameCause(f, now) })
		switch {
		case i < 0 && slices.ContainsFunc(f.Owners, m.isPassedOver):
			merged = append(merged, f)
		case f.Rule == "parse-error" || isOnlyPreviewed:
		case i >= 0 && slices.ContainsFunc(f.Owners, m.isEdited):
			found[i].Instances = slices.Concat(found[i].Instances, others)
			found[i].Reports = slices.Concat(found[i].Reports, slices.DeleteFunc(slices.Clone(f.Reports), func(report *rules.Finding) bool {
				return slices.ContainsFunc(report.Owners, m.isPreviewed)
			}))
		case i >= 0:
			merged, found = append(merged, f), slices.Delete(found, i, i+1)
		case len(others) == len(witnesses) || !slices.ContainsFunc(f.Owners, m.isMended):
			merged = append(merged, f)
		}
	}
	return append(merged, found...)
}

func (m merger) concerns(f rules.Finding) bool {
	return f.At.File.Path == m.file.Path || slices.ContainsFunc(f.Owners, func(o *graph.Owner) bool { return o.At.File.Path == m.file.Path })
}

func (m merger) isPreviewed(o *graph.Owner) bool {
	return slices.ContainsFunc(m.runs, func(run *graph.Run) bool {
		return run.Entry == o.Run.Entry && slices.Equal(run.Hosts, o.Run.Hosts) && run.Target == o.Run.Target && run.InvocationID() == o.Run.InvocationID()
	})
}

// isPassedOver reports whether an owner may belong to a feature that the preview has left out.
func (m merger) isPassedOver(was *graph.Owner) bool {
	return len(was.Setup) > 0 && m.isPreviewed(was) && !slices.ContainsFunc(m.runs, func(run *graph.Run) bool {
		return slices.ContainsFunc(run.Owners, func(is *graph.Owner) bool {
			return is.At.File.Path == was.At.File.Path && slices.Equal(is.Setup, was.Setup)
		})
	})
}

// isEdited looks at whole lines, so that text typed at the end of a task counts.
func (m merger) isEdited(o *graph.Owner) bool {
	if o.Body.File == nil || o.Body.File.Path != m.file.Path {
		return false
	}
	return wholeLines(o.Body) != wholeLines(m.edits.carry(o.Body, m.file))
}

func wholeLines(span graph.Span) string {
	_, last := span.File.Line(max(span.Start, span.End-1))
	span.End = max(span.Start, last.End)
	return span.Text()
}

// isMended tells whether an edit to a task, and not a condition that holds on other hosts, ended its finding.
func (m merger) isMended(was *graph.Owner) bool {
	if !m.isEdited(was) {
		return false
	}
	return m.edits.carry(was.Body, m.file).Text() == "" || slices.ContainsFunc(m.runs, func(run *graph.Run) bool {
		return slices.ContainsFunc(run.Owners, func(is *graph.Owner) bool { return is.When != graph.Never && m.isSameTask(was, is) })
	})
}

// isSameTask goes by position for the task that is being typed in, whose text and name may both differ.
func (m merger) isSameTask(was, is *graph.Owner) bool {
	if was.At.File.Path != is.At.File.Path {
		return false
	}
	at := m.edits.carry(was.At, is.At.File)
	return at.Start < is.At.End && is.At.Start < at.End || change.IdentityOf(was).Likeness(change.IdentityOf(is)) >= change.Renamed
}

// isSameCause tells whether two findings of one rule are on the same tasks, in any order.
func (m merger) isSameCause(old, now rules.Finding) bool {
	if old.Rule != now.Rule || len(old.Owners) != len(now.Owners) {
		return false
	}
	return old.Fingerprint == now.Fingerprint || len(old.Owners) > 0 && !slices.ContainsFunc(old.Owners, func(was *graph.Owner) bool {
		return !slices.ContainsFunc(now.Owners, func(is *graph.Owner) bool { return m.isSameTask(was, is) })
	})
}
