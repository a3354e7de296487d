package source

import (
	"path"
	"slices"
	"strings"

	"github.com/go-git/go-git/v5/plumbing/format/config"
)

// gitEntry is a folder in a clone, and a file in a linked work tree or a submodule.
const gitEntry = ".git"

const submodulesFile = ".gitmodules"

// isOtherProject reports whether a folder is a clone or a work tree inside the repository. A submodule is part of the
// project, and so is each clone in a folder that is no repository itself.
func (t *Tree) isOtherProject(dir string) bool {
	if !t.isRepository(dir) || t.tracked.HasFolder(dir) {
		return false
	}
	for outer := dir; outer != "."; {
		if outer = path.Dir(outer); t.isRepository(outer) {
			return !slices.Contains(t.submodulesOf(outer), dir)
		}
	}
	return false
}

func (t *Tree) isRepository(dir string) bool {
	_, ok := t.readFolder(dir).find(gitEntry)
	return ok
}

func (t *Tree) submodulesOf(dir string) (paths []string) {
	settings := config.New()
	// What stands before a fault still counts.
	_ = config.NewDecoder(strings.NewReader(t.Peek(join(dir, submodulesFile)))).Decode(settings)
	for _, submodule := range settings.Section("submodule").Subsections {
		paths = append(paths, path.Join(dir, submodule.Option("path")))
	}
	return paths
}
