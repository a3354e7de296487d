// Package baseline records the findings that a project has accepted, so that only new ones are reported.
package baseline

import (
	"slices"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/internal/project/footprint"
	"github.com/driftvet/driftvet/rules"
)

// A Baseline lists what is accepted.
type Baseline []Entry

// A Key names an entry.
type Key = footprint.Key

// An Entry accepts one item of a finding as far as it reached. One from version 1 has no Reach, and accepts any.
type Entry struct {
	*footprint.Entry
	// Targets holds all that the project had when the file was written. The entries of a baseline share it.
	Targets []footprint.Target
}

// Compare returns a match for each entry of now that the baseline knows. IsUnread is that of footprint.Compare.
func (b Baseline) Compare(now *footprint.State, isUnread func(file string) bool) map[*footprint.Entry]footprint.Match {
	then, unbounded := &footprint.State{}, map[Key][]*footprint.Entry{}
	for _, e := range b {
		if then.Targets = e.Targets; e.Reach == nil {
			unbounded[e.Key] = append(unbounded[e.Key], e.Entry)
		} else {
			then.Entries = append(then.Entries, e.Entry)
		}
	}
	accepted, rest := acceptedByVersion1(unbounded, now), *now
	rest.Entries = slices.DeleteFunc(slices.Clone(now.Entries), func(e *footprint.Entry) bool { return accepted[e] != nil })
	matches := footprint.Compare(then, &rest, isUnread)
	for e, old := range accepted {
		matches[e] = footprint.Match{Then: old}
	}
	return matches
}

// acceptedByVersion1 returns the entries of now that one with no reach accepts. Each of those serves one finding.
func acceptedByVersion1(left map[Key][]*footprint.Entry, now *footprint.State) map[*footprint.Entry]*footprint.Entry {
	if len(left) == 0 {
		return nil
	}
	accepted, taken := map[*footprint.Entry]*footprint.Entry{}, map[*rules.Finding]map[Key]*footprint.Entry{}
	take := func(f *rules.Finding, report *rules.Finding) *footprint.Entry {
		if taken[f] == nil {
			taken[f] = map[Key]*footprint.Entry{}
		}
		key := now.KeyOf(report)
		for _, name := range namesInVersion1(report) {
			if key.Resource = footprint.Clean(graph.Stored(name)); taken[f][key] == nil && len(left[key]) > 0 {
				taken[f][key], left[key] = left[key][0], left[key][1:]
			}
			if taken[f][key] != nil {
				return taken[f][key]
			}
		}
		return nil
	}
	for _, e := range now.Entries {
		for _, reach := range e.Reach {
			old := take(e.Finding, reach.Report)
			if old == nil && reach.Report.Level != e.Finding.Level {
				old = take(e.Finding, e.Finding) // version 1 recorded only the most serious reports
			}
			if old != nil {
				accepted[e] = old
			}
		}
	}
	return accepted
}

// namesInVersion1 returns what version 1 may have called a report's resource. It hid every name under the no_log keyword,
// and no other.
func namesInVersion1(report *rules.Finding) []string {
	names := []string{report.Resource}
	for _, owner := range report.Owners {
		for _, claim := range owner.Claims {
			if owner.Secret {
				names = append(names, "a "+claim.Resource.Kind+" under no_log")
			}
			if claim.At == report.At.Span && !slices.ContainsFunc(owner.Claims, func(c *graph.Claim) bool { return c.Resource.String() == report.Resource }) {
				names = append(names, claim.Resource.String())
			}
		}
	}
	return names
}
