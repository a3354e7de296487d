package workspace

import "path"

// Hide takes a file or a folder on disk out of FS.
func (w *Workspace) Hide(name string) {
	if w.hidden == nil {
		w.hidden = map[string]bool{}
	}
	w.hidden[name] = true
}

func (w *Workspace) hides(name string) bool {
	for ; len(w.hidden) > 0 && name != "." && name != "/"; name = path.Dir(name) {
		if w.hidden[name] {
			return true
		}
	}
	return false
}
