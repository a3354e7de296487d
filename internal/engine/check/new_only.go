package check

import (
	"cmp"
	"slices"

	"github.com/driftvet/driftvet/internal/base/printable"
	"github.com/driftvet/driftvet/internal/project/footprint"
	"github.com/driftvet/driftvet/rules"
)

// matched holds what an earlier state knows of today's entries.
type matched map[*footprint.Entry]footprint.Match

// byEarlier returns, for each earlier entry, today's that match it.
func (m matched) byEarlier() map[*footprint.Entry][]*footprint.Entry {
	successors := map[*footprint.Entry][]*footprint.Entry{}
	for e, match := range m {
		successors[match.Then] = append(successors[match.Then], e)
	}
	return successors
}

// keepNew shows the findings in scope that neither the baseline nor, with NewOnly, the revision has in full, and counts
// the rest. All findings take part in the matching, or a copy could pass for an original that is hidden.
func (r *Result) keepNew() error {
	j := r.judge
	isNewOnly := j.History.NewOnly && r.Since != nil
	now := &footprint.State{}
	if isNewOnly || len(j.Baseline) > 0 {
		now = footprint.Of(r.Graph, r.found, j.Load.Root)
	}
	entries := map[*rules.Finding][]*footprint.Entry{}
	for _, e := range now.Entries {
		entries[e.Finding] = append(entries[e.Finding], e)
	}
	known := r.inBaseline(now)
	r.Stale = r.stale(known)
	var fresh []*growth
	var elsewhere, baselined, old []rules.Finding
	for i := range r.found {
		g := &growth{finding: &r.found[i], entries: entries[&r.found[i]]}
		switch isNew, isHere := g.narrow(known, "; not in the baseline: "), !j.isElsewhere(r.found[i]); {
		case isNew && isHere:
			fresh = append(fresh, g)
		case isNew:
			elsewhere = append(elsewhere, r.found[i])
		case isHere:
			baselined = append(baselined, r.found[i])
		}
	}
	if isNewOnly && len(fresh) > 0 {
		then, err := r.inRevision(now, fresh)
		if err != nil {
			return err
		}
		fresh = slices.DeleteFunc(fresh, func(g *growth) bool {
			isNew := g.narrow(then, "; new since "+r.Since.Name+": ")
			if !isNew {
				old = append(old, *g.finding)
			}
			return !isNew
		})
	}
	for _, g := range fresh {
		r.Parts = append(r.Parts, g.told())
	}
	r.OutOfScope, r.Baselined, r.Old = len(rules.Join(elsewhere)), len(rules.Join(baselined)), len(rules.Join(old))
	return nil
}

// inRevision returns what the same options make of the revision.
func (r *Result) inRevision(now *footprint.State, fresh []*growth) (matched, error) {
	then := now
	if len(r.Since.Changed) > 0 {
		// A rule that found nothing has nothing to excuse.
		fired := slices.DeleteFunc(slices.Clone(r.Rules), func(rule rules.Rule) bool {
			return !slices.ContainsFunc(fresh, func(g *growth) bool { return g.finding.Rule == rule.ID })
		})
		found, _, err := judge{Options: r.judge.Options, fsys: r.judge.fsys, ages: r.judge.ages}.find(r.Since.Graph, fired)
		if err != nil {
			return nil, err
		}
		then = footprint.Of(r.Since.Graph, slices.DeleteFunc(found, r.judge.isHidden), r.judge.Load.Root)
	}
	return footprint.Compare(then, now, r.isUnread), nil
}

// A growth is what is new about a finding.
type growth struct {
	finding *rules.Finding
	entries []*footprint.Entry
	// parts is nil while all of the finding is new. Lead introduces them in the message.
	parts []part
	lead  string
}

// A part is an item of a finding in a report that is new.
type part struct {
	entry  *footprint.Entry
	report *rules.Finding
	what   string
}

// narrow leaves out what an earlier state had, and reports whether anything is left.
func (g *growth) narrow(earlier matched, lead string) bool {
	if !slices.ContainsFunc(g.entries, func(e *footprint.Entry) bool { return earlier[e].Then != nil }) {
		return true
	}
	isLeft := map[part]bool{}
	for _, p := range g.parts {
		isLeft[part{entry: p.entry, report: p.report}] = true
	}
	var parts []part
	add := func(e *footprint.Entry, report *rules.Finding, what string) {
		if g.parts == nil || isLeft[part{entry: e, report: report}] {
			parts = append(parts, part{e, report, what})
		}
	}
	for _, e := range g.entries {
		for _, spread := range earlier[e].Spread {
			add(e, spread.Report, spread.What)
		}
		if earlier[e].Then == nil {
			for _, reach := range e.Reach {
				add(e, reach.Report, cmp.Or(e.Resource, "a further instance"))
			}
		}
	}
	g.parts, g.lead = parts, lead
	return len(parts) > 0
}

// told returns the finding as its most serious new report tells it.
func (g *growth) told() rules.Finding {
	if g.parts == nil {
		return *g.finding
	}
	var news []string
	worst, seen := g.parts[0].report, map[string]bool{"": true}
	for _, p := range g.parts {
		if !worst.Level.AtLeast(p.report.Level) {
			worst = p.report
		}
		if !seen[p.what] {
			seen[p.what], news = true, append(news, p.what)
		}
	}
	f := g.finding.ToldBy(worst)
	if len(news) > 0 {
		f.Growth = g.lead + printable.List(news)
		f.Fixes = nil // an edit of the task would reach its old items and hosts too
	}
	return f
}
