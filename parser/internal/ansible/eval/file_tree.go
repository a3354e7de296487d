package eval

import (
	"fmt"
	"path"
	"strings"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/parser/internal/ansible/project"
	"github.com/driftvet/driftvet/parser/internal/jinja"
)

// maxTreeEntries is where a listing is left unknown.
const maxTreeEntries = 500

// A fileTree is the result of community.general.filetree. Of entries with one path, that of the first folder counts.
type fileTree struct {
	e       *Evaluator
	entries []jinja.Value
	seen    map[string]bool
}

// fileTree lists folders of the project. One that is missing may be the user's to make, and is unknown.
func (e *Evaluator) fileTree(terms []jinja.Value) (jinja.Value, bool) {
	t := fileTree{e: e, entries: []jinja.Value{}, seen: map[string]bool{}}
	for _, term := range Flatten(terms) {
		name, isText := term.(string)
		if !isText || !graph.Known(name) || e.state.writes(name) {
			return nil, false
		}
		root, isFound := e.Locate(e.folders("files"), name)
		if !isFound || !e.Tree.IsDir(root) || !t.add(e.Tree.Real(root), "") {
			return nil, false
		}
	}
	return t.entries, true
}

// add gives up at a link, which the plugin does not follow.
func (t *fileTree) add(root, below string) bool {
	var folders []string
	for _, name := range t.e.Tree.List(path.Join(root, below)) {
		inner := path.Join(below, name)
		file := path.Join(root, inner)
		if len(t.entries) == maxTreeEntries {
			t.e.exceed(fmt.Sprint(maxTreeEntries, " entries from filetree"))
			return false
		}
		if t.e.Tree.Real(file) != file || !t.e.Tree.Exists(file) {
			return false
		}
		entry := jinja.DictOf("root", project.ControllerPath(root), "path", inner, "state", "directory")
		if t.e.Tree.IsDir(file) {
			folders = append(folders, inner)
		} else {
			entry.Set("state", "file")
			entry.Set("src", project.ControllerPath(file))
		}
		// These depend on the checkout.
		for field := range strings.FieldsSeq("mode owner group uid gid size mtime ctime") {
			entry.Set(field, jinja.NewUnknown(graph.Uncomputed, "item."+field, file))
		}
		if !t.seen[inner] {
			t.seen[inner], t.entries = true, append(t.entries, entry)
		}
	}
	for _, folder := range folders {
		if !t.add(root, folder) {
			return false
		}
	}
	return true
}
