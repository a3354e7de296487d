package check

import (
	"io/fs"
	"slices"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/internal/project/config"
	"github.com/driftvet/driftvet/internal/project/ignore"
	"github.com/driftvet/driftvet/rules"
)

// Judge runs the rules on a graph that was loaded from fsys with options.Load, and applies the ignore comments, the
// policy, the baseline and the scope. It turns a panic into an error.
func Judge(fsys fs.FS, g *graph.Graph, options Options) (*Result, error) {
	return judge{Options: options, fsys: fsys}.check(g)
}

func (j judge) check(g *graph.Graph) (_ *Result, err error) {
	defer Recover(&err)
	j.ages = newAges(j.History.Dir)
	found, ignored, err := j.find(g, j.Rules)
	if err != nil {
		return nil, err
	}
	possible := slices.DeleteFunc(slices.Clone(found), func(f rules.Finding) bool { return !j.isHidden(f) || j.isElsewhere(f) })
	found = slices.DeleteFunc(found, j.isHidden)
	ignored = slices.DeleteFunc(ignored, func(f rules.Finding) bool { return j.isHidden(f) || j.isElsewhere(f) })
	result := &Result{Graph: g, Since: j.since, Rules: j.Rules, Ignored: len(rules.Join(ignored)), Possible: len(rules.Join(possible)), judge: j, found: found}
	result.Undated = len(j.ages.unknown)
	// Both states are compared at the rules' own levels.
	if err := result.keepNew(); err != nil {
		return nil, err
	}
	for i, part := range result.Parts {
		result.Parts[i].Level, _ = j.Level(part)
	}
	result.Findings = rules.Join(result.Parts)
	return result, nil
}

// A judge applies one set of options to any state of the project.
type judge struct {
	Options
	fsys  fs.FS
	since *graph.Revision
	ages  *ages
}

func (j judge) isHidden(f rules.Finding) bool    { return f.Possible && !j.Load.Possible }
func (j judge) isElsewhere(f rules.Finding) bool { return !inScope(f, j.Scope) }

// find returns the parts of findings that no comment or setting silences, and those that a comment did.
func (j judge) find(g *graph.Graph, wanted []rules.Rule) (found, ignored []rules.Finding, err error) {
	if hasRule(wanted, "unused-ignore") {
		wanted = j.Rules
	}
	comments := ignore.New(g, j.since)
	isOff := func(f rules.Finding) bool {
		_, isOn := j.Level(f)
		return !isOn
	}
	found, ignored, err = rules.RunWith(g, wanted, rules.Options{
		Since:          j.since,
		WrittenAt:      j.ages.writtenAt,
		Silenced:       func(f rules.Finding) bool { return comments.Silences(f) || isOff(f) },
		UnusedComments: func() []rules.Comment { return j.unusedComments(g, comments) },
	})
	if err != nil {
		return nil, nil, err
	}
	ignored = slices.DeleteFunc(ignored, isOff)
	ignoredAt := map[site]bool{}
	for _, f := range ignored {
		ignoredAt[site{f.Rule, f.At.Span}] = true
	}
	for i, f := range found {
		if comments.WouldHaveSilenced(f) {
			found[i].Notes = append(slices.Clip(f.Notes), ignore.SpentNote(j.since))
		}
		if ignoredAt[site{f.Rule, f.At.Span}] {
			found[i].Fixes = nil // the edit would also reach the include on which the task is ignored
		}
	}
	return found, ignored, nil
}

// unusedComments leaves out those whose rule had no say where they stand.
func (j judge) unusedComments(g *graph.Graph, comments *ignore.Set) (unused []rules.Comment) {
	known := slices.Concat(rules.All(), rules.OfDrift(), j.Rules)
	for _, d := range comments.Unused() {
		_, unknown := config.Find(known, d.Rule)
		if unknown != nil || d.Rule == "parse-error" || j.ran(d.Rule) && j.setting(d.Rule, d.At.File.Path) != config.Off && len(g.Problems) == 0 {
			unused = append(unused, rules.Comment{At: d.At, Rule: d.Rule, Unknown: unknown})
		}
	}
	return unused
}

type site struct {
	rule string
	at   graph.Span
}

// ran reports whether a rule had its say. There are no orphans without a revision to compare with.
func (j judge) ran(rule string) bool {
	return hasRule(j.Rules, rule) && (!ignore.ComparesRevisions(rule) || j.since != nil)
}

func hasRule(list []rules.Rule, id string) bool {
	return slices.ContainsFunc(list, func(rule rules.Rule) bool { return rule.ID == id })
}
