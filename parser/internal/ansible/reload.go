package ansible

import (
	"maps"
	"path"

	"github.com/driftvet/driftvet/parser/internal/ansible/project"
	"github.com/driftvet/driftvet/parser/internal/ansible/walk"
	"github.com/driftvet/driftvet/parser/internal/source"
)

// Forget drops what depends on the changed paths, so that the next Load makes only that again.
func (l *Loader) Forget(changes []source.Change) {
	walked := maps.Clone(l.outcomes)
	defer l.retractLimits(walked)
	for _, change := range changes {
		kind, tasks := l.files.Forget(change)
		l.templates.Forget(change.Before, tasks)
		if l.previews[change.Path] != nil {
			kind = project.TaskFile // it was edited again before any Load
		} else if kind == project.PlaybookFile {
			clear(l.previews)
		}
		if kind == project.TaskFile && !change.Reshapes && !l.templates.IsLookedUp(change.Path) {
			l.keepUntouchedHosts(change.Path)
		} else {
			clear(l.dropped)
		}
		if !l.forgetWalks(change, kind) {
			l.shared = nil
			clear(l.previews)
			l.files.VarFiles.Forget(change.Covers)
		}
	}
}

// forgetWalks drops the outcomes that a change may alter, and reports whether the variables stay as they were read.
func (l *Loader) forgetWalks(change source.Change, kind project.FileKind) bool {
	roleDir, isInRole := l.enclosingRole(change.Path)
	switch {
	case l.templates.IsLookedUp(change.Path):
	case !change.Reshapes && (kind == project.TaskFile || kind == project.PlaybookFile):
		if preview := walk.PreviewOf(change.Path, l.outcomes); preview != nil {
			l.previews[change.Path] = preview
		}
		l.dropOutcomes(change.Path)
		if l.shared != nil {
			l.shared.NoteEdit(change.Path)
		}
		return true
	case !change.Reshapes && !change.WasUsed && kind == project.OtherFile:
		return true
	case isInRole:
		l.dropOutcomes(roleDir)
		l.dropOutcomes(change.Path)
		return false
	case project.IsForeign(change.Path):
		l.dropOutcomes(change.Path)
		return true
	}
	clear(l.outcomes)
	return false
}

// enclosingRole returns the innermost role above a path that some walk has used.
func (l *Loader) enclosingRole(name string) (string, bool) {
	for dir := path.Dir(name); dir != "." && dir != l.files.Tree.Root(); dir = path.Dir(dir) {
		for _, o := range l.outcomes {
			if o.Touched[dir] != 0 {
				return dir, true
			}
		}
	}
	return "", false
}

func (l *Loader) dropOutcomes(touched string) {
	maps.DeleteFunc(l.outcomes, func(_ string, o *walk.Outcome) bool { return o.Touched[touched] != 0 })
}

// keepUntouchedHosts is called before the outcomes that read an edited task file are dropped.
func (l *Loader) keepUntouchedHosts(taskFile string) {
	for entry, o := range l.outcomes {
		if o.Touched[taskFile] != 0 {
			l.dropped[entry] = o
		}
	}
	for _, o := range l.dropped {
		o.DropHostsThatRead(taskFile)
	}
}
