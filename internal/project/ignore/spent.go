package ignore

import (
	"maps"
	"slices"
	"strings"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/internal/analysis/change"
	"github.com/driftvet/driftvet/rules"
)

// ComparesRevisions reports whether a rule judges a change, and not a state. A comment for it counts only in the change
// that adds it, or it would hide every later loss in its place.
func ComparesRevisions(rule string) bool {
	return slices.Contains([]string{"orphaned-resource", "unintended-destroy", "dangling-reference", "order-dependence"}, rule)
}

// isOnChange tells such a rule's findings from those that order-dependence also makes of a state.
func isOnChange(f rules.Finding) bool {
	return ComparesRevisions(f.Rule) && (f.Rule != "order-dependence" || isOrphan(f))
}

// isSpent reports whether a comment accepted an earlier change: the revision has it too, in any file, with the same reason.
func (s *Set) isSpent(d *Directive) bool {
	if !ComparesRevisions(d.Rule) || s.since == nil {
		return false
	}
	if s.spent == nil {
		like := func(d *Directive, file, code string) (any, bool) {
			return [4]string{d.Rule, strings.Join(strings.Fields(d.reason), " "), file, code}, true
		}
		s.spent = change.Pair(New(s.since.Graph, nil).onChanges(), s.onChanges(),
			func(d *Directive) (any, bool) { return like(d, d.At.File.Path, d.code()) },
			func(d *Directive) (any, bool) { return like(d, "", d.code()) },
			func(d *Directive) (any, bool) { return like(d, d.At.File.Path, "") },
			func(d *Directive) (any, bool) { return like(d, "", "") })
	}
	return s.spent[d] != nil
}

func (s *Set) countsFor(d *Directive, f rules.Finding) bool { return !isOnChange(f) || !s.isSpent(d) }

// WouldHaveSilenced reports whether a finding lies under a comment that is spent.
func (s *Set) WouldHaveSilenced(f rules.Finding) bool {
	if !isOnChange(f) || f.At.Revision != "" {
		return false
	}
	return slices.ContainsFunc(append([]rules.Location{f.At}, f.Related...), func(at rules.Location) bool {
		return at.Revision == "" && at.File != nil &&
			slices.ContainsFunc(s.in(at.File), func(d *Directive) bool { return d.Rule == f.Rule && d.holds(at.Span) && s.isSpent(d) })
	})
}

// SpentNote explains a finding that such a comment would have silenced.
func SpentNote(since *graph.Revision) string {
	return "the ignore comment here was already at " + since.Name + " and counts only in the change that adds it; give it a new reason to accept this too"
}

// onChanges returns the directives for rules that compare revisions.
func (s *Set) onChanges() (found []*Directive) {
	for _, name := range slices.Sorted(maps.Keys(s.graph.Files)) {
		if file := s.graph.Files[name]; s.mayHoldComments(file) {
			found = append(found, s.in(file)...)
		}
	}
	return slices.DeleteFunc(found, func(d *Directive) bool { return !ComparesRevisions(d.Rule) })
}

// code returns the first line that a directive covers.
func (d *Directive) code() string {
	if rows := lineSpans(d.At.File); d.covers.first > 0 && d.covers.first <= len(rows) {
		return strings.TrimSpace(rows[d.covers.first-1].Text())
	}
	return ""
}
