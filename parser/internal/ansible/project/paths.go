package project

import (
	"path"
	"slices"
	"strings"

	"github.com/driftvet/driftvet/graph"
)

// ControllerPath returns the path that Ansible has for a file of the project.
func ControllerPath(inTree string) string { return path.Join(graph.ProjectDir, inTree) }

// TreePath maps a controller path back into the tree.
func TreePath(onController string) (string, bool) {
	rest, inside := strings.CutPrefix(path.Clean(onController)+"/", graph.ProjectDir+"/")
	return path.Clean(rest), inside
}

// A fileSearch is a name in one folder.
type fileSearch struct {
	dir, subfolder, name string
}

// FindIn returns the file or folder of a known name in one folder. The folder comes in two parts, since joining them
// costs more than most searches.
func (p *Project) FindIn(dir, subfolder, name string) (string, bool) {
	found := p.found.Get(fileSearch{dir, subfolder, name}, func() string {
		if file, ok := p.Locate([]string{path.Join(dir, subfolder)}, name); ok {
			return file
		}
		return ""
	})
	return found, found != ""
}

// Locate returns the first file or folder of a known name on a search path.
func (p *Project) Locate(folders []string, name string) (string, bool) {
	if path.IsAbs(name) {
		inTree, inside := TreePath(name)
		return inTree, inside && p.Tree.Exists(inTree)
	}
	for _, folder := range folders {
		if candidate := path.Join(folder, name); name != "" && p.Tree.Exists(candidate) {
			return candidate, true
		}
	}
	return "", false
}

// FilesBelow returns a folder's files as include_vars orders them: by folder, and then by name. Depth 1 is the folder
// alone, and 0 is no bound. Each real folder is entered once, which ends a cycle of symlinks.
func (p *Project) FilesBelow(dir string, depth int) []string {
	var files []string
	seen := map[string]bool{}
	var enter func(dir string, level int)
	enter = func(dir string, level int) {
		seen[p.Tree.Real(dir)] = true
		for _, name := range p.Tree.List(dir) {
			if entry := path.Join(dir, name); p.Tree.IsFile(entry) {
				files = append(files, entry)
			} else if level != depth && !seen[p.Tree.Real(entry)] {
				enter(entry, level+1)
			}
		}
	}
	enter(dir, 1)
	slices.SortStableFunc(files, func(a, b string) int { return strings.Compare(path.Dir(a), path.Dir(b)) })
	return files
}
