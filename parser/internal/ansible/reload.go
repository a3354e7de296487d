package ansible

import (
	"maps"
	"path"
	"slices"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/internal/yaml"
	"github.com/driftvet/driftvet/parser/internal/ansible/syntax"
	"github.com/driftvet/driftvet/parser/internal/source"
)

// An outcome is the runs of one playbook, and what they were made from.
type outcome struct {
	book  *playbook
	runs  []*graph.Run
	hosts finishedHosts
	// touched holds the playbooks, task files and other files that the walks read, and the folders of their roles.
	touched map[string]use
	// appliedTo holds, for each task file, the target of the first run in which no condition switches it off.
	appliedTo map[string]string
}

func (o *outcome) add(h *host) {
	o.runs = append(o.runs, h.run)
	o.hosts.keep(h)
	for name, how := range h.touched {
		o.touched[name] = max(o.touched[name], how)
	}
	for name, target := range h.appliedTo {
		if _, isNoted := o.appliedTo[name]; !isNoted {
			o.appliedTo[name] = target
		}
	}
}

type use byte

const (
	// isRead is a file, or a role whose variables were in sight. isEntered is a task file or a role that was run.
	isRead use = iota + 1
	isEntered
)

func (h *host) touch(name string, how use) { h.touched[name] = max(h.touched[name], how) }

// KeepDefinitions is called before Forget. It has the definitions that stay the same in the changed files keep their
// places, and so all that was computed from them.
func (l *Loader) KeepDefinitions(changed []string) { l.loader.Keep(changed) }

// Forget drops what depends on the changed paths, so that the next Load makes only that again.
func (l *Loader) Forget(changes []source.Change) {
	walked := maps.Clone(l.outcomes)
	defer l.tree.RetractLimits(func(gap graph.Gap) bool { return walked[gap.Name] != l.outcomes[gap.Name] })
	for _, change := range changes {
		kind := l.kinds.Take(change.Path)
		if l.previews[change.Path] != nil {
			kind = taskFile // it was edited again before any Load
		} else if kind == playbookFile {
			l.previews = nil
		}
		if kind == taskFile && !change.Reshapes && !l.lookedUp.Peek(change.Path) {
			l.keepUntouchedHosts(change.Path)
		} else {
			clear(l.dropped)
		}
		l.forgetSyntax(change)
		if !l.forgetWalks(change, kind) {
			l.project, l.previews = nil, nil
			l.loader.Forget(change.Covers)
		}
		if change.Reshapes && !isForeign(change.Path) {
			l.kinds.Clear()
		}
	}
}

// forgetWalks drops the outcomes that a change may alter, and reports whether the variables stay as they were read.
func (l *Loader) forgetWalks(change source.Change, kind fileKind) bool {
	roleDir, isInRole := l.enclosingRole(change.Path)
	switch {
	case l.lookedUp.Peek(change.Path):
	case !change.Reshapes && (kind == taskFile || kind == playbookFile):
		l.notePreview(change.Path)
		l.dropOutcomes(change.Path)
		if l.project != nil {
			l.project.volatile.forgetIfIn(l.tree.Peek(change.Path))
		}
		return true
	case !change.Reshapes && !change.WasUsed && kind == otherFile:
		return true
	case isInRole:
		l.dropOutcomes(roleDir)
		l.dropOutcomes(change.Path)
		return false
	case isForeign(change.Path):
		l.dropOutcomes(change.Path)
		return true
	}
	clear(l.outcomes)
	return false
}

// isForeign reports whether a file is of a kind that no search of Ansible's finds outside a role's own folders.
func isForeign(name string) bool {
	return slices.Contains([]string{".tf", ".tofu", ".tfvars", ".hcl", ".md", ".rst"}, path.Ext(name))
}

// enclosingRole returns the innermost role above a path that some walk has used.
func (l *Loader) enclosingRole(name string) (string, bool) {
	for dir := path.Dir(name); dir != "." && dir != l.tree.Root(); dir = path.Dir(dir) {
		for _, o := range l.outcomes {
			if o.touched[dir] != 0 {
				return dir, true
			}
		}
	}
	return "", false
}

func (l *Loader) dropOutcomes(touched string) {
	maps.DeleteFunc(l.outcomes, func(_ string, o *outcome) bool { return o.touched[touched] != 0 })
}

// forgetSyntax also drops what is remembered about the old file's nodes, which would else pile up with each edit.
func (l *Loader) forgetSyntax(change source.Change) {
	var stale []*yaml.Node
	tasks := l.taskFiles.Take(change.Path)
	for _, play := range l.playFiles.Take(change.Path) {
		tasks = slices.Concat(tasks, play.PreTasks, play.Tasks, play.PostTasks, play.Handlers)
	}
	syntax.Visit(tasks, func(task *syntax.Task) {
		stale = append(append(stale, l.templates.standIns.Take(task)), task.Expressions...)
		for _, arg := range task.Args {
			stale = append(stale, arg.Value)
		}
	})
	if change.Before != nil && !l.loader.Keeps(change.Path) {
		stale = appendNodes(stale, change.Before.Root, map[*yaml.Node]bool{})
	}
	isStale := map[*yaml.Node]bool{}
	for _, node := range stale {
		isStale[node] = true
		l.templates.values.Take(node)
	}
	l.walkers.forget(isStale)
	if change.Reshapes {
		l.taskFiles.Forget(change.Covers)
		l.playFiles.Forget(change.Covers)
	}
}

func appendNodes(list []*yaml.Node, node *yaml.Node, seen map[*yaml.Node]bool) []*yaml.Node {
	if node == nil || seen[node] {
		return list
	}
	seen[node], list = true, append(list, node)
	for _, item := range node.Items {
		list = appendNodes(list, item, seen)
	}
	for _, pair := range node.Pairs {
		list = appendNodes(list, pair.Value, seen)
	}
	return list
}
