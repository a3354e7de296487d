package change

import (
	"slices"
	"strings"

	"github.com/driftvet/driftvet/graph"
)

// CausesOf returns, for each thing of an orphan, the edit that most directly leaves it behind. Each is there once, and lies
// in a file that is still there.
func (d *Diff) CausesOf(orphan *Orphan) (causes []Cause) {
	isAsked := map[*graph.Owner]bool{}
	for _, claim := range orphan.Claims {
		if isAsked[claim.Owner] {
			continue
		}
		isAsked[claim.Owner] = true
		if cause, ok := d.causeOf(claim); ok && !slices.ContainsFunc(causes, func(other Cause) bool { return other.ID() == cause.ID() }) {
			causes = append(causes, cause)
		}
	}
	return causes
}

func (d *Diff) causeOf(old *graph.Claim) (Cause, bool) {
	// Whoever drops a role or an include means all that is in it, whatever else happened to its files.
	if d.Anchor(old.Owner).Fate != StillRuns {
		s := &search{Diff: d, seen: map[*edit]bool{}}
		for _, step := range old.Owner.Chain() {
			if step.At.File != nil && !d.isStillTaken(step, old.Owner) {
				s.in(true, "", step.At, true)
			}
		}
		if i := slices.IndexFunc(s.found, func(c Cause) bool { return !c.IsGone }); i >= 0 {
			return s.found[i], true
		}
	}
	causes := slices.DeleteFunc(d.Causes(old.Owner, nil), func(c Cause) bool { return c.IsGone || d.bearing(c, old) == 0 })
	if len(causes) == 0 {
		s := &search{Diff: d, seen: map[*edit]bool{}}
		s.onTheWay(old.Owner, true)
		causes = slices.DeleteFunc(s.found, func(c Cause) bool { return c.IsGone })
	}
	if len(causes) == 0 {
		return Cause{}, false
	}
	return slices.MaxFunc(causes, func(a, b Cause) int { return d.bearing(a, old) - d.bearing(b, old) }), true
}

func (d *Diff) isStillTaken(step *graph.Step, old *graph.Owner) bool {
	_, isTaken := d.positionsFor(old).steps[identityOfStep(step)]
	return isTaken
}

// bearing ranks the edits behind a task by what they have to do with the name of a claim, or with whether it is made. An
// edit of what the task only writes or sets has nothing to do with either.
func (d *Diff) bearing(c Cause, old *graph.Claim) int {
	const (
		none = iota
		remote
		decides
		names
	)
	task, naming := old.Owner, namingArgs(old)
	isEdited := func(arg graph.Arg) bool { return c.edit.then.File != nil && overlaps(c.edit.then, arg.At) }
	isRead := func(arg graph.Arg) bool {
		return strings.Contains(arg.ValueAt.Text(), c.Name) || slices.ContainsFunc(arg.Origins, func(origin graph.Origin) bool { return origin.Name == c.Name })
	}
	switch {
	case c.Name == "" && slices.ContainsFunc(naming, isEdited), c.Name != "" && slices.ContainsFunc(naming, isRead):
		return names
	case c.Name == "" && (c.At.File.Path == task.At.File.Path || listsHosts(c.At.File.Path, task.Run)):
		return remote
	case c.Name == "":
		return none
	case task.Dependencies != nil && slices.ContainsFunc(task.Dependencies(), func(on graph.Dependency) bool { return on.Name == c.Name && on.Decides }):
		return decides
	}
	for _, arg := range task.Args {
		if isRead(arg) {
			return none
		}
	}
	return remote
}

// namingArgs returns the arguments that spell a claim's resource.
func namingArgs(claim *graph.Claim) (args []graph.Arg) {
	names := []string{"path", "dest"}
	if IsMembership(claim) {
		names = []string{"name", "groups", "priv"}
	} else if task := claim.Owner.Module.Undo(claim); task != nil {
		for _, arg := range task.Args {
			names = append(names, arg.Name)
		}
	}
	for _, name := range append(names, "name") {
		if arg := claim.Owner.Args[name]; arg.At.File != nil {
			args = append(args, arg)
		}
	}
	return args
}

func overlaps(a, b graph.Span) bool {
	return a.File.Path == b.File.Path && a.Start < b.End && b.Start < a.End
}
