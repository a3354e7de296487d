package plan

import (
	"path"
	"slices"
	"strings"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/internal/analysis/change"
)

// whyOpaque says why the claims of a task do not tell what it does, or is empty if they do.
func whyOpaque(owner *graph.Owner) string {
	switch {
	case owner.ReadOnly || !isApplied(owner) || onRealRun(owner.When, owner.FirstRun) == graph.Never:
		return ""
	case owner.Module.Has(graph.RunsCommand):
		if owner.Impact().Kind == graph.OnlyReads {
			return ""
		}
		return "runs a command"
	case owner.Unmodelled:
		return "calls a module that is not modelled"
	case len(owner.Claims) == 0:
		return "acts on nothing that can be named"
	}
	return ""
}

// A call is all that an opaque task is given.
type call struct {
	module, user                 string
	arguments, environment, when uint64
}

func callOf(owner *graph.Owner) call {
	c := call{module: change.IdentityOf(owner).Type, user: owner.User, when: onRealRun(owner.When, owner.FirstRun).ID()}
	c.environment = digest(graph.List(owner.Environment))
	for name, arg := range owner.Args {
		c.arguments += digest(graph.List([]graph.Value{graph.Text(name), arg.Value}))
	}
	return c
}

// differs reports whether an edit gives a task something else. A play's keywords are not among a task's causes.
func (h *hostPlanner) differs(then, now *graph.Owner) bool {
	a, b := callOf(then), callOf(now)
	return a.environment != b.environment || a.user != b.user || a != b && len(h.Causes(then, now)) > 0
}

func opaqueTasksOf(run *graph.Run) (tasks []*graph.Owner) {
	for i := 0; run != nil && i < len(run.Owners); i++ {
		if whyOpaque(run.Owners[i]) != "" {
			tasks = append(tasks, run.Owners[i])
		}
	}
	return tasks
}

// opaqueTasksIn returns the tasks that are given something else now, come or go, and whose work cannot be told.
func (h *hostPlanner) opaqueTasksIn(p pair) (found []Unfollowed) {
	found = h.usersOfEditedFiles(p.now)
	if p.then == p.now {
		return found
	}
	then, now := opaqueTasksOf(p.then), opaqueTasksOf(p.now)
	partners := change.Pair(then, now,
		func(o *graph.Owner) (any, bool) { return callOf(o), true },
		func(o *graph.Owner) (any, bool) { return [3]string{o.At.File.Path, o.Name, o.Type}, true })
	isPaired := map[*graph.Owner]bool{}
	for _, owner := range now {
		old := partners[owner]
		if isPaired[old] = true; old == nil || h.differs(old, owner) || h.readsEditedInput(p, owner) {
			found = append(found, Unfollowed{At: owner.At, Noun: "task", Why: whyOpaque(owner)})
		}
	}
	for _, old := range then {
		if isPaired[old] {
			continue
		}
		if causes := h.Causes(old, nil); len(causes) > 0 {
			found = append(found, Unfollowed{At: causes[0].At, Noun: "task", Why: "no longer runs, and what it made is not known"})
		}
	}
	return found
}

// usersOfEditedFiles returns the tasks that are given an edited script, archive or folder, of which no claim holds the content.
func (h *hostPlanner) usersOfEditedFiles(run *graph.Run) (found []Unfollowed) {
	for i := 0; h.editsContents && i < len(run.Owners); i++ {
		owner := run.Owners[i]
		source, _ := owner.Args["src"].Value.Text()
		if strings.HasSuffix(owner.Type, "script") {
			source, _ = owner.Args["cmd"].Value.Text()
			source, _, _ = strings.Cut(strings.TrimSpace(source), " ")
		}
		if source == "" || !isApplied(owner) || owner.ReadOnly || slices.ContainsFunc(owner.Claims, func(claim *graph.Claim) bool {
			return claim.Demand.Is("link") || claim.Source != "" && !path.IsAbs(claim.Source)
		}) {
			continue
		}
		for name := range h.Then.Changed {
			if !change.IsCode(name) && strings.Contains("/"+name+"/", "/"+path.Base(source)+"/") {
				found = append(found, Unfollowed{At: owner.At, Noun: "task", Why: "is given a file that has changed"})
			}
		}
	}
	return found
}

// unplannedTasks returns the edited tasks that no pair applies.
func (h *hostPlanner) unplannedTasks(pairs []pair) (found []Unfollowed) {
	type place struct {
		file  string
		start int
	}
	isOn := map[place]bool{}
	for _, p := range pairs {
		for _, owner := range p.now.Owners {
			if at := (place{owner.At.File.Path, owner.At.Start}); h.Then.Changed[at.file] {
				isOn[at] = isOn[at] || isApplied(owner)
			}
		}
	}
	for _, file := range h.Now.Code {
		for i := 0; file.Tool == graph.Ansible && h.Then.Changed[file.Path] && i < len(file.Statements); i++ {
			task := file.Statements[i]
			on, isReached := isOn[place{file.Path, task.At.Start}]
			if on || !h.IsEdited(task.Body) {
				continue
			}
			u := Unfollowed{At: task.At, Noun: "task", Why: isOff, IsIdle: true}
			switch {
			case task.Handler:
				u.Why = "runs only when it is notified"
			case task.Rescue:
				u.Why = "runs only after a failure"
			case !isReached && (!file.Walked || file.CutShort):
				u.Why, u.IsIdle = "is not known to be reached by any run", false
			}
			found = append(found, u)
		}
	}
	return found
}

const isOff = "is off with the repository's values"

// idleReaders returns the tasks that are off, and that read an edited variable or template.
func (h *hostPlanner) idleReaders(pairs []pair) (found []Unfollowed) {
	isSeen := map[graph.Span]bool{}
	for _, p := range pairs {
		for _, owner := range p.now.Owners {
			isSeen[owner.At] = isSeen[owner.At] || len(owner.Setup) == 0
		}
	}
	for _, p := range pairs {
		for _, owner := range p.now.Owners {
			if !isSeen[owner.At] && !owner.ReadOnly && len(h.Causes(owner, owner)) > 0 {
				found = append(found, Unfollowed{At: owner.At, Noun: "task", Why: isOff, IsIdle: true})
			}
			isSeen[owner.At] = true
		}
	}
	return found
}
