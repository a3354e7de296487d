// Package footprint records what findings reach, and tells how that differs between two states of a project. It is the
// one way of matching findings, whether the earlier state is a revision or a baseline.
package footprint

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/internal/analysis/change"
	"github.com/driftvet/driftvet/rules"
)

// An Entry is one item of one finding, and where it holds.
type Entry struct {
	Key
	Reach []Reach
	// Finding is what the entry was made from. It is nil in a baseline, which therefore knows no level and no source text.
	Finding *rules.Finding

	// text is the source of the owners, less their names.
	text string
	// isAlone tells that the finding has no other item in any run of this one.
	isAlone bool
}

// A Key is what stays the same about an entry while lines move and messages are reworded.
type Key struct {
	Rule, Resource string
	// Owners is sorted. A finding with no owner has its file here; the second is empty for all but a conflict.
	Owners [2]Owner
	// Possible marks what only --possible shows.
	Possible bool
}

// An Owner is the part of a change.Identity that a baseline stores.
type Owner struct {
	// File is relative to the project root.
	File string `json:"file"`
	Type string `json:"type,omitempty"`
	Name string `json:"name,omitempty"`
}

// Compare orders owners.
func (o Owner) Compare(other Owner) int {
	return cmp.Or(cmp.Compare(o.File, other.File), cmp.Compare(o.Type, other.Type), cmp.Compare(o.Name, other.Name))
}

// A Reach is one way by which an entry gets to a target.
type Reach struct {
	// Target is zero for a role, task file or script that nothing runs.
	Target Target
	// Through is the playbook that holds the play, or the file that calls the module or script.
	Through string
	// Report is nil in a baseline.
	Report *rules.Finding
}

// A State is the footprint of a project's findings.
type State struct {
	Entries []*Entry
	// Targets holds all that the project is applied to, with findings or without.
	Targets []Target
	graph   *graph.Graph
	root    string
	targets map[*graph.Run]Target
}

// Of returns the footprint of a graph's findings. Root is the project's folder, so that a path is the same in a clone
// and in an archive.
func Of(g *graph.Graph, findings []rules.Finding, root string) *State {
	s := &State{graph: g, root: cmp.Or(root, "."), targets: map[*graph.Run]Target{}}
	seen := map[Target]bool{{}: true}
	for _, run := range g.Runs {
		if target := s.targetOf(run); !seen[target] {
			seen[target], s.Targets = true, append(s.Targets, target)
		}
	}
	for i := range findings {
		s.add(&findings[i])
	}
	return s
}

func (s *State) add(f *rules.Finding) {
	type item struct {
		name string
		// nth tells apart the loop items that have no name, or a hidden one.
		nth int
	}
	type itemInRun struct {
		name string
		run  *graph.Run
	}
	entries, inRun, counts := map[item]*Entry{}, map[*graph.Run]*Entry{}, map[itemInRun]int{}
	key, text := s.keyWith(f, func(owner *graph.Owner) string { return change.IdentityOf(owner).Name }), textOf(f)
	for _, report := range f.Reports {
		owner, reach := &graph.Owner{}, s.reachOf(report)
		if len(report.Owners) > 0 {
			owner = report.Owners[0]
		}
		for _, name := range report.Items {
			here := itemInRun{name, owner.Run}
			if name == "" || slices.ContainsFunc(report.Owners, func(o *graph.Owner) bool { return o.Secret }) {
				counts[here]++
			}
			e := entries[item{name, counts[here]}]
			if e == nil {
				key.Resource = Clean(graph.Stored(name))
				e = &Entry{Key: key, Finding: f, text: text, isAlone: true}
				entries[item{name, counts[here]}], s.Entries = e, append(s.Entries, e)
			}
			if other := inRun[owner.Run]; other != nil && other != e {
				other.isAlone, e.isAlone = false, false
			}
			inRun[owner.Run], e.Reach = e, append(e.Reach, reach...)
		}
	}
}

// KeyOf returns the key of a report, with its Resource and the full names of its owners.
func (s *State) KeyOf(f *rules.Finding) Key {
	return s.keyWith(f, func(owner *graph.Owner) string { return owner.Name })
}

func (s *State) keyWith(f *rules.Finding, nameOf func(*graph.Owner) string) Key {
	key := Key{Rule: f.Rule, Resource: Clean(graph.Stored(f.Resource)), Possible: f.Possible}
	key.Owners[0].File = s.relative(f.At.File.Path)
	owners := key.Owners[:min(len(f.Owners), len(key.Owners))]
	for i := range owners {
		id := change.IdentityOf(f.Owners[i])
		owners[i] = Owner{s.relative(id.File), Clean(id.Type), Clean(nameOf(f.Owners[i]))}
	}
	slices.SortFunc(owners, Owner.Compare)
	return key
}

func textOf(f *rules.Finding) string {
	if len(f.Owners) == 0 {
		_, line := f.At.File.Line(f.At.Start)
		return strings.TrimSpace(line.Text())
	}
	texts := make([]string, len(f.Owners))
	for i, owner := range f.Owners {
		texts[i] = change.IdentityOf(owner).Text
	}
	slices.Sort(texts)
	return strings.Join(texts, "\n")
}

// argumentsOf returns the owners' arguments as they are written, in no style and no order.
func argumentsOf(f *rules.Finding) string {
	var all []string
	for _, owner := range f.Owners {
		for name, arg := range owner.Args {
			all = append(all, name+"="+strings.Join(strings.Fields(arg.ValueAt.Text()), " "))
		}
	}
	slices.Sort(all)
	return strings.Join(all, "\n")
}

func (s *State) reachOf(report *rules.Finding) []Reach {
	reach := []Reach{{Report: report}}
	for i, owner := range report.Owners {
		one := Reach{s.targetOf(owner.Run), s.callerOf(owner), report}
		switch {
		case i == 0:
			reach[0] = one
		case owner.Run == report.Owners[0].Run:
			reach[0].Through = min(reach[0].Through, one.Through) // which owner comes first depends on the change
		default:
			reach = append(reach, one)
		}
	}
	return reach
}

// callerOf passes over the playbooks that only import the play, since they bring it to no further host.
func (s *State) callerOf(owner *graph.Owner) string {
	var caller *graph.File
	for step := owner.Via; step != nil; step = step.Parent {
		if caller = cmp.Or(step.At.File, caller); step.Kind == graph.PlayStep {
			break
		}
	}
	if caller == nil || s.targetOf(owner.Run) == (Target{}) {
		return ""
	}
	return s.relative(caller.Path)
}

func (s *State) relative(name string) string {
	name, _ = filepath.Rel(s.root, name)
	return Clean(filepath.ToSlash(name))
}

// Clean makes a text what it will be once JSON has carried it.
func Clean(text string) string { return strings.ToValidUTF8(text, "\ufffd") }
