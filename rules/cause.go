package rules

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"strconv"
	"strings"

	"github.com/driftvet/driftvet/graph"
)

// cause is what makes two reports one finding: the rule and the tasks or blocks involved, in any order.
type cause struct {
	rule          string
	first, second graph.Span
}

func causeOf(f Finding) cause {
	c := cause{rule: f.Rule, first: f.At.Span}
	if len(f.Related) > 0 && f.Related[0].Revision != "" {
		c.second = f.Related[0].Span // many old tasks may have left one line
	}
	// One resource block can hold several independent faults, but one pair of owners has one quarrel.
	if len(f.Owners) > 1 {
		c.first, c.second = f.Owners[0].At, f.Owners[1].At
		if compareSpans(c.second, c.first) < 0 {
			c.first, c.second = c.second, c.first
		}
	}
	return c
}

// onePerCause keeps the most serious report of each cause, the earliest among equals, and sorts and fingerprints them.
func onePerCause(reports []Finding) []Finding {
	var findings []Finding
	index, variants := map[cause]int{}, variantSet{}
	for _, report := range reports {
		c := causeOf(report)
		i, seen := index[c]
		switch {
		case !seen:
			index[c] = len(findings)
			findings = append(findings, report)
		case outranks(report, findings[i]):
			findings[i] = report
			delete(variants, c)
		case len(report.Owners) > 0 && !outranks(findings[i], report):
			findings[i].Instances = append(findings[i].Instances, report.Owners[0])
			variants.add(&findings[i], report)
			if !sameFixes(findings[i].Fixes, report.Fixes) {
				findings[i].Fixes = nil
			}
		}
	}
	slices.SortStableFunc(findings, func(a, b Finding) int {
		return cmp.Or(compareSpans(a.At.Span, b.At.Span), cmp.Compare(a.Rule, b.Rule), cmp.Compare(a.Message, b.Message))
	})
	occurrences := map[string]int{}
	for i := range findings {
		identity := identityOf(findings[i])
		occurrences[identity]++
		sum := sha256.Sum256([]byte(identity + "\x00" + strconv.Itoa(occurrences[identity])))
		findings[i].Fingerprint = hex.EncodeToString(sum[:16])
	}
	return findings
}

// A variantSet holds the identities of each cause's variants.
type variantSet map[cause]map[string]bool

func (s variantSet) add(first *Finding, report Finding) {
	if report.Resource == first.Resource &&
		slices.EqualFunc(report.Owners, first.Owners, func(a, b *graph.Owner) bool { return a.Name == b.Name }) {
		return
	}
	c := causeOf(report)
	if s[c] == nil {
		s[c] = map[string]bool{identityOf(*first): true}
	}
	if identity := identityOf(report); !s[c][identity] {
		s[c][identity], first.Variants = true, append(first.Variants, report)
	}
}

func outranks(a, b Finding) bool {
	if a.Possible != b.Possible {
		return b.Possible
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
	return f.Rule + "\x00" + f.Resource + "\x00" + strings.Join(owners, "\x00")
}

func compareSpans(a, b graph.Span) int {
	return cmp.Or(cmp.Compare(a.File.Path, b.File.Path), cmp.Compare(a.Start, b.Start))
}
