package rules

import (
	"cmp"
	"slices"
	"strings"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/internal/analysis/change"
)

// site is what makes two reports one part of a finding: the rule and the tasks or blocks involved, in any order.
type site struct {
	rule          string
	first, second graph.Span
}

func siteOf(f Finding) site {
	c := site{rule: f.Rule, first: f.At.Span}
	if len(f.Related) > 0 && f.Related[0].Revision != "" {
		c.second = f.Related[0].Span // many old tasks may have left one line
	}
	// One resource block can hold several independent faults, but one pair of owners has one quarrel.
	if len(f.Owners) > 1 {
		c.first, c.second = f.Owners[0].At, f.Owners[1].At
		if c.second.Compare(c.first) < 0 {
			c.first, c.second = c.second, c.first
		}
	}
	return c
}

// onePerSite keeps the most serious report of each site, the earliest among equals, and sorts and fingerprints them.
func onePerSite(reports []Finding) []Finding {
	var findings []Finding
	index := map[site]int{}
	for _, report := range reports {
		c := siteOf(report)
		i, seen := index[c]
		switch {
		case !seen:
			index[c] = len(findings)
			findings = append(findings, report)
		case outranks(report, findings[i]):
			findings[i] = report
		case len(report.Owners) > 0 && !outranks(findings[i], report):
			findings[i].Instances = append(findings[i].Instances, report.Owners[0])
			if !sameFixes(findings[i].Fixes, report.Fixes) {
				findings[i].Fixes = nil
			}
		}
	}
	sortFindings(findings)
	fingerprints := change.Fingerprints{}
	for i, f := range findings {
		findings[i].Fingerprint = fingerprints.Next(identityOf(f))
	}
	return findings
}

func sortFindings(findings []Finding) {
	slices.SortStableFunc(findings, func(a, b Finding) int {
		return cmp.Or(a.At.Compare(b.At.Span), cmp.Compare(a.Rule, b.Rule), cmp.Compare(a.Message, b.Message))
	})
}

func outranks(a, b Finding) bool {
	if a.Possible != b.Possible {
		return b.Possible
	}
	if a.Level == b.Level {
		return a.settings < b.settings
	}
	return !b.Level.AtLeast(a.Level)
}

// identityOf leaves out lines, messages and the order of the owners, which all change while the cause stays.
func identityOf(f Finding) string {
	var owners []string
	for _, owner := range f.Owners {
		owners = append(owners, owner.At.File.Path+"\x00"+owner.Type+"\x00"+owner.Name)
	}
	if owners == nil {
		owners = []string{f.At.File.Path}
	}
	slices.Sort(owners)
	return f.Rule + "\x00" + graph.Stored(f.Resource) + "\x00" + strings.Join(owners, "\x00")
}
