package rules

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/internal/base/printable"
)

// Join makes one finding of the parts that share a Cause, and completes the wording of each. The parts are what
// RunWith returns, less those that a baseline or a scope hides, so what hid every part hides the whole.
func Join(parts []Finding) []Finding {
	type shared struct {
		rule, cause      string
		possible, isNote bool
	}
	var groups [][]Finding
	index := map[shared]int{}
	for _, part := range parts {
		key := shared{part.Rule, part.Cause, part.Possible, part.Level == Note}
		if i, isSeen := index[key]; isSeen && part.Cause != "" {
			groups[i] = append(groups[i], part)
		} else {
			index[key], groups = len(groups), append(groups, []Finding{part})
		}
	}
	var findings []Finding
	for _, group := range groups {
		findings = append(findings, whole(group))
	}
	sortFindings(findings)
	return findings
}

// whole tells a cause by its most serious part, and relates the places of the others.
func whole(parts []Finding) Finding {
	slices.SortStableFunc(parts, func(a, b Finding) int {
		if a.Level != b.Level {
			return cmp.Compare(a.Level, b.Level) // "error" comes before "warning"
		}
		return cmp.Or(min(a.settings, 1)-min(b.settings, 1), b.precedence-a.precedence)
	})
	f := parts[0]
	if len(parts) > 1 {
		f.absorb(parts[1:])
	}
	f.Message, f.Growth = f.Message+f.otherItems()+f.Growth, ""
	if len(f.steps) > 0 {
		f.Help = helpOf(f.steps)
	}
	if note := f.otherEntries(); note != "" {
		f.Notes = append(slices.Clip(f.Notes), note)
	}
	return f
}

// maxSteps keeps the help short. No warning is left out for it.
const maxSteps = 4

func helpOf(steps []step) string {
	var texts []string
	left := maxSteps
	for _, s := range slices.SortedStableFunc(slices.Values(steps), func(a, b step) int { return a.turn - b.turn }) {
		switch {
		case slices.Contains(texts, s.text):
		case s.turn < 0:
			texts = append(texts, s.text)
		case left == 0:
			return strings.Join(texts, "; ") + "; and likewise for the rest"
		default:
			texts, left = append(texts, s.text), left-1
		}
	}
	return strings.Join(texts, "; ")
}

func (f *Finding) absorb(parts []Finding) {
	f.Related, f.Owners, f.Instances, f.Reports = slices.Clip(f.Related), slices.Clip(f.Owners), slices.Clip(f.Instances), slices.Clip(f.Reports)
	isPlaced, isOwner, isTold := map[graph.Span]bool{f.At.Span: true}, map[graph.Span]bool{}, map[string]bool{f.Growth: true}
	for _, at := range f.Related {
		isPlaced[at.Span] = true
	}
	for _, owner := range f.Owners {
		isOwner[owner.At] = true
	}
	for _, part := range parts {
		for _, at := range append([]Location{part.At}, part.Related...) {
			if !isPlaced[at.Span] {
				isPlaced[at.Span], f.Related = true, append(f.Related, at)
			}
		}
		for _, owner := range part.Owners {
			if isOwner[owner.At] {
				f.Instances = append(f.Instances, owner)
			} else {
				isOwner[owner.At], f.Owners = true, append(f.Owners, owner)
			}
		}
		f.steps = append(slices.Clip(f.steps), part.steps...)
		if !isTold[part.Growth] {
			isTold[part.Growth], f.Growth = true, f.Growth+part.Growth
		}
		f.Instances, f.Reports, f.Fixes = append(f.Instances, part.Instances...), append(f.Reports, part.Reports...), joinFixes(f.Fixes, part.Fixes)
	}
}

// joinFixes returns the fixes that serve both parts, each with the edits of both. Tasks that are added for one part are
// right whatever becomes of the other.
func joinFixes(a, b []Fix) (both []Fix) {
	if either := slices.Concat(a, b); len(either) == 1 && either[0].Order != nil {
		return either
	}
	for _, fix := range a {
		i := slices.IndexFunc(b, func(other Fix) bool { return other.Message == fix.Message })
		if i < 0 {
			continue
		}
		further := slices.DeleteFunc(slices.Clone(b[i].Edits), func(edit Edit) bool { return slices.Contains(fix.Edits, edit) })
		joined := Fix{fix.Message, slices.Concat(fix.Edits, further), fix.Unsafe || b[i].Unsafe, fix.Secret || b[i].Secret, maps.Clone(fix.Order)}
		if joined.Order != nil {
			maps.Copy(joined.Order, b[i].Order)
			joined.sortEdits()
		}
		both = append(both, joined)
	}
	return both
}

// otherEntries names the playbooks, root modules or pipelines that bring a finding, besides the one that its rule names.
func (f Finding) otherEntries() string {
	var others []string
	isNamed := map[string]bool{}
	for _, owner := range f.Owners[:min(2, len(f.Owners))] {
		isNamed[owner.Run.Entry] = true
	}
	for _, report := range f.Reports {
		for _, owner := range report.Owners {
			if run := owner.Run; !isNamed[run.Entry] && !run.Fragment && !run.LoneRole {
				isNamed[run.Entry], others = true, append(others, run.Entry)
			}
		}
	}
	if others == nil {
		return ""
	}
	slices.Sort(others)
	return "it also comes through " + printable.List(others)
}
