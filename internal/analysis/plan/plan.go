package plan

import (
	"cmp"
	"slices"
	"strings"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/internal/analysis/change"
)

// Of returns the plan of a change. Both graphs must have traces, and the revision must list every file that differs.
func Of(diff *change.Diff) *Plan {
	p := &Plan{}
	if len(diff.Then.Changed) == 0 {
		return p
	}
	p.addAnsible(diff)
	p.addTerraform(diff)
	p.addUnreadFiles(diff)
	slices.SortStableFunc(p.Unfollowed, func(a, b Unfollowed) int { return a.At.Compare(b.At) })
	p.Unfollowed = slices.CompactFunc(p.Unfollowed, func(a, b Unfollowed) bool { return a.At.Compare(b.At) == 0 && a.Noun == b.Noun })
	return p
}

// Narrow keeps what is caused under some paths, or happens through a playbook or a root there. No paths keep all.
func (p *Plan) Narrow(paths []string) {
	if len(paths) == 0 {
		return
	}
	isInside := func(file string) bool {
		return slices.ContainsFunc(paths, func(path string) bool { return path == "." || file == path || strings.HasPrefix(file, path+"/") })
	}
	p.Changes = slices.DeleteFunc(p.Changes, func(c *Change) bool {
		return !isInside(c.Run.Entry) && !slices.ContainsFunc(c.Causes, func(cause change.Cause) bool { return isInside(cause.At.File.Path) })
	})
	p.Unfollowed = slices.DeleteFunc(p.Unfollowed, func(u Unfollowed) bool { return !isInside(u.At.File.Path) })
}

// addUnreadFiles counts the changed files that bear on a run in ways that cannot be followed.
func (p *Plan) addUnreadFiles(diff *change.Diff) {
	add := func(at graph.Span, why string) {
		p.Unfollowed = append(p.Unfollowed, Unfollowed{At: at, Noun: "file", Why: why})
	}
	for _, problem := range diff.Now.Problems {
		if problem.At.File != nil && diff.Then.Changed[problem.At.File.Path] {
			add(problem.At, "cannot be read: "+problem.Cause)
		}
	}
	for _, problem := range diff.Then.Problems {
		if problem.At.File != nil && diff.Then.Changed[problem.At.File.Path] {
			add(graph.Span{File: problem.At.File}, "could not be read at "+diff.Then.Name)
		}
	}
	for _, gap := range diff.Now.Gaps {
		switch {
		case gap.At.File == nil:
		case gap.Limit != "":
			add(gap.At, "is past the limit of "+gap.Limit)
		case gap.At.End == 0 && diff.Then.Changed[gap.At.File.Path]:
			add(gap.At, "is a "+gap.Kind)
		}
	}
	hasAnsible := slices.ContainsFunc(diff.Now.Runs, func(run *graph.Run) bool { return run.Tool == graph.Ansible })
	for name := range diff.Then.Changed {
		if why := whyUnread(name); why != "" && hasAnsible {
			if file := cmp.Or(diff.Now.Open(name), diff.Then.Open(name)); file != nil {
				add(graph.Span{File: file}, why)
			}
		}
	}
}

func whyUnread(name string) string {
	parts := strings.Split(name, "/")
	switch base := parts[len(parts)-1]; {
	case base == "requirements.yml" || base == "requirements.yaml":
		return "chooses the versions of roles or collections"
	case strings.HasSuffix(base, ".py") && slices.ContainsFunc(parts, func(folder string) bool {
		return folder == "library" || folder == "module_utils" || folder == "plugins" || strings.HasSuffix(folder, "_plugins")
	}):
		return "is a module or a plugin"
	}
	return ""
}
