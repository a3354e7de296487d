package ignore

import (
	"slices"
	"strings"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/rules"
)

// A Set is the ignore comments of one project. It scans a file when it is first asked about it.
type Set struct {
	byPath    map[string][]*Directive
	pipelines map[string]bool
	graph     *graph.Graph
	since     *graph.Revision
	// spent is nil until a comment on a rule that compares revisions is met.
	spent map[*Directive]*Directive
}

// New returns the comments in the files of a graph. Since may be nil.
func New(g *graph.Graph, since *graph.Revision) *Set {
	s := &Set{byPath: map[string][]*Directive{}, pipelines: map[string]bool{}, graph: g, since: since}
	for _, run := range g.Runs {
		if run.Tool != graph.Pipeline {
			continue
		}
		for _, owner := range run.Owners {
			s.pipelines[owner.At.File.Path] = true
			for step := owner.Via; step != nil; step = step.Parent {
				if step.At.File != nil {
					s.pipelines[step.At.File.Path] = true
				}
			}
		}
	}
	return s
}

func (s *Set) isPipeline(file *graph.File) bool {
	return s.pipelines[file.Path] || strings.HasSuffix(file.Path, ".sh")
}

func (s *Set) mayHoldComments(file *graph.File) bool {
	return (isYAML(file.Path) || isHCL(file.Path) || s.pipelines[file.Path]) && strings.Contains(file.Text, marker)
}

func (s *Set) in(file *graph.File) []*Directive {
	found, scanned := s.byPath[file.Path]
	if !scanned {
		found = scan(file, s.isPipeline(file))
		s.byPath[file.Path] = found
	}
	return found
}

// Silences reports whether a comment covers a report, and marks all that do as used.
func (s *Set) Silences(f rules.Finding) bool {
	if f.Rule == "parse-error" || f.Rule == "unused-ignore" {
		return false
	}
	silenced := isTaggedToSkip(f)
	try := func(at graph.Span, owner *graph.Owner) {
		// A playbook's own step is an empty span, which no play's comment covers.
		if at.File == nil || at.End == 0 {
			return
		}
		for _, d := range s.in(at.File) {
			if d.Rule != f.Rule || d.noqa != "" && !namesHazard(d.noqa, owner) {
				continue
			}
			if d.holds(at) && s.countsFor(d, f) {
				d.Used, silenced = true, true
			}
		}
	}
	eachPlace(f, try)
	return silenced
}

// eachPlace visits those where a comment counts for a report. The owner is set for its own line.
func eachPlace(f rules.Finding, try func(graph.Span, *graph.Owner)) {
	if f.At.Revision == "" {
		try(f.At.Span, nil)
	}
	if isOrphan(f) {
		// A replacement may be accepted at the variable that was edited, and an orphan on what is left of the way to its task.
		for _, related := range f.Related {
			if (f.Rule == "unintended-destroy" || f.Rule == "orphaned-resource") && related.Revision == "" {
				try(related.Span, nil)
			}
		}
		return
	}
	for _, owner := range f.Owners {
		try(owner.At, owner)
		for step := owner.Via; step != nil; step = step.Parent {
			try(step.At, nil)
		}
	}
	// Here the related places are the other half of the fault: a second pin, the line that loses an exit code, or a variable.
	if len(f.Owners) == 0 || f.Owners[0].Command != nil || f.Rule == "unintended-destroy" {
		for _, related := range f.Related {
			try(related.Span, nil)
		}
	}
}

// isOrphan reports whether a finding's owner is in an earlier revision, whose lines are not those of today's files.
func isOrphan(f rules.Finding) bool { return len(f.Related) > 0 && f.Related[0].Revision != "" }

// isTaggedToSkip reports whether the tag skip_ansible_lint waives a rule of ansible-lint that names the same hazard.
func isTaggedToSkip(f rules.Finding) bool {
	const tag = "skip_ansible_lint"
	// Only the task's own tags count, and none that it inherits.
	if len(f.Owners) == 0 || !slices.Contains(f.Owners[0].Tags, tag) || !strings.Contains(f.Owners[0].Body.Text(), tag) {
		return false
	}
	for name, rule := range noqaRules {
		if rule == f.Rule && namesHazard(name, f.Owners[0]) {
			return true
		}
	}
	return false
}

// namesHazard reports whether ansible-lint's rule is about this task. Its comments reach no included file.
func namesHazard(noqa string, task *graph.Owner) bool {
	if task == nil {
		return false
	}
	if noqa == "no-changed-when" {
		return task.Module.Has(graph.RunsCommand)
	}
	return (noqa == "latest") == task.Module.Has(graph.ChecksOut)
}

// Unused returns driftvet's own directives that have silenced nothing so far, in the project's own files.
func (s *Set) Unused() []*Directive {
	var unused []*Directive
	for _, file := range s.graph.Files {
		if !s.mayHoldComments(file) {
			continue
		}
		for _, d := range s.in(file) {
			if !d.Used && d.noqa == "" && !d.MayBeUnused && !s.isSpent(d) {
				unused = append(unused, d)
			}
		}
	}
	if len(unused) == 0 {
		return nil
	}
	installed := map[string]bool{}
	for owner := range s.graph.Owners() {
		installed[owner.At.File.Path] = installed[owner.At.File.Path] || owner.Installed
	}
	return slices.DeleteFunc(unused, func(d *Directive) bool { return installed[d.At.File.Path] })
}
