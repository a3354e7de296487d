// Package baseline records the findings that a project has accepted, so that only new ones are reported.
package baseline

import (
	"cmp"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/driftvet/driftvet/rules"
)

// A Baseline counts the accepted findings of each key.
type Baseline map[Key]int

// A Key is what stays the same about a finding while lines move and messages are reworded.
type Key struct {
	Rule, Resource string
	// Owners is sorted. A finding with no owner has its file here; the second is empty for all but a conflict.
	Owners [2]Owner
	// Possible marks what only --possible shows.
	Possible bool
}

// An Owner is a task, block or command.
type Owner struct {
	// File is relative to the project root.
	File string `json:"file"`
	// Type is a module's short name, which stays when a later release learns its collection, or a resource type.
	Type string `json:"type,omitempty"`
	Name string `json:"name,omitempty"`
}

// Keys returns the keys in the order of the file.
func (b Baseline) Keys() []Key {
	order := func(k Key) []string {
		a, b := k.Owners[0], k.Owners[1]
		return []string{a.File, k.Rule, k.Resource, a.Type, a.Name, b.File, b.Type, b.Name, map[bool]string{true: "possible"}[k.Possible]}
	}
	return slices.SortedFunc(maps.Keys(b), func(x, y Key) int { return slices.Compare(order(x), order(y)) })
}

// keyOf takes the project's folder as root, so that a key is the same in a clone and in an archive.
func keyOf(f rules.Finding, root string) Key {
	relative := func(name string) string {
		name, _ = filepath.Rel(cmp.Or(root, "."), name)
		return clean(filepath.ToSlash(name))
	}
	key := Key{Rule: f.Rule, Resource: clean(f.Resource), Possible: f.Possible}
	key.Owners[0].File = relative(f.At.File.Path)
	owners := key.Owners[:min(len(f.Owners), len(key.Owners))]
	for i := range owners {
		owner := f.Owners[i]
		owners[i] = Owner{relative(owner.At.File.Path), clean(owner.Type[strings.LastIndex(owner.Type, ".")+1:]), clean(owner.Name)}
	}
	slices.SortFunc(owners, compareOwners)
	return key
}

// clean makes a text what it will be once JSON has carried it.
func clean(text string) string { return strings.ToValidUTF8(text, "\ufffd") }

func compareOwners(a, b Owner) int {
	return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Type, b.Type), cmp.Compare(a.Name, b.Name))
}

// Of returns the baseline that accepts these findings, with a key for each of their loop items and instances.
func Of(findings []rules.Finding, root string) Baseline {
	b := Baseline{}
	for _, finding := range findings {
		keys := map[Key]bool{keyOf(finding, root): true}
		for _, variant := range finding.Variants {
			keys[keyOf(variant, root)] = true
		}
		for key := range keys {
			b[key]++
		}
	}
	return b
}

// Split parts the findings into new and accepted ones. One that has gained a resource is new, and speaks of that.
func (b Baseline) Split(findings []rules.Finding, root string) (fresh, accepted []rules.Finding) {
	if len(b) == 0 {
		return findings, nil
	}
	left := Baseline{}
	maps.Copy(left, b)
	for _, finding := range findings {
		reports := append([]rules.Finding{finding}, finding.Variants...)
		i := slices.IndexFunc(reports, func(report rules.Finding) bool { return left[keyOf(report, root)] <= 0 })
		isPartlyAccepted := slices.ContainsFunc(reports, func(report rules.Finding) bool { return left[keyOf(report, root)] > 0 })
		for key := range Of(reports[:1], root) {
			left[key]--
		}
		if i < 0 {
			accepted = append(accepted, finding)
			continue
		}
		shown := reports[i]
		shown.Level, shown.Fingerprint, shown.Fixes = finding.Level, finding.Fingerprint, finding.Fixes
		if isPartlyAccepted {
			shown.Fixes = nil // an edit of the task would reach its accepted items too
		}
		if i > 0 {
			shown.Instances = slices.Concat(finding.Owners[:1], finding.Instances)
			shown.Variants = slices.Delete(reports, i, i+1)
			shown.Variants[0].Variants = nil
		}
		fresh = append(fresh, shown)
	}
	return fresh, accepted
}
