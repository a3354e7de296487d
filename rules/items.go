package rules

import (
	"slices"
	"strings"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/internal/base/printable"
)

// itemsOf returns what a report is about. Where Resource is empty or only the module, the message starts with it.
func itemsOf(report Finding) []string {
	if report.Items != nil {
		return report.Items
	}
	if len(report.Owners) == 0 || report.Resource != "" && report.Resource != report.Owners[0].Type {
		return []string{report.Resource}
	}
	owner := report.Owners[0]
	if owner.Run.Tool != graph.Ansible {
		return []string{owner.Name}
	}
	for _, name := range claimedBy(owner) {
		if strings.HasPrefix(report.Message, name+" ") {
			return []string{name}
		}
	}
	return []string{""}
}

// claimedBy names the resources of an owner, or else one item with no name.
func claimedBy(owner *graph.Owner) []string {
	if len(owner.Claims) == 0 {
		return []string{""}
	}
	names := make([]string, len(owner.Claims))
	for i, claim := range owner.Claims {
		names[i] = claim.Name()
	}
	return slices.Compact(names)
}

// withReports gives each finding the reports that were merged into it.
func withReports(findings, reports []Finding) []Finding {
	bySite := map[site][]*Finding{}
	for i, report := range reports {
		c := siteOf(report)
		bySite[c] = append(bySite[c], &reports[i])
	}
	for i := range findings {
		f := &findings[i]
		f.Reports = slices.DeleteFunc(bySite[siteOf(*f)], func(report *Finding) bool { return report.Possible && !f.Possible })
	}
	return findings
}

// ToldBy returns the finding in the words, and at the place and level, of one of its Reports.
func (f Finding) ToldBy(report *Finding) Finding {
	told := *report
	told.Reports, told.Fingerprint, told.Fixes = f.Reports, f.Fingerprint, f.Fixes
	told.Instances = slices.Concat(f.Owners[:min(1, len(f.Owners))], f.Instances)
	return told
}

// otherItems completes a message with the items that it does not name yet.
func (f Finding) otherItems() string {
	var others []string
	words, seen := " "+strings.ReplaceAll(f.Message, ", ", " ")+" ", map[string]bool{"": true}
	for _, report := range f.Reports {
		// A role or task file by itself lacks the variables that complete a name elsewhere.
		isIdle := len(report.Owners) > 0 && (report.Owners[0].Run.Fragment || report.Owners[0].Run.LoneRole)
		for _, item := range report.Items {
			if isIdle && strings.Contains(item, "{{") {
				continue
			}
			if !seen[item] && !slices.Contains(f.Items[:min(1, len(f.Items))], item) && !strings.Contains(words, " "+item+" ") {
				others = append(others, item)
			}
			seen[item] = true
		}
	}
	if len(others) == 0 {
		return ""
	}
	return "; the same goes for " + printable.List(others)
}
