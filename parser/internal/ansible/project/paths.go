package project

import (
	"path"
	"strings"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/parser/internal/source"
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

// VariableFilesBelow enters each real folder once, which ends a cycle of symlinks.
func (p *Project) VariableFilesBelow(dir string, seen map[string]bool) []string {
	if seen[p.Tree.Real(dir)] {
		return nil
	}
	seen[p.Tree.Real(dir)] = true
	var files []string
	for _, name := range p.Tree.List(dir) {
		if entry := path.Join(dir, name); source.IsYAML(name) || strings.HasSuffix(name, ".json") {
			files = append(files, entry)
		} else {
			files = append(files, p.VariableFilesBelow(entry, seen)...)
		}
	}
	return files
}
