package lsp

import (
	"path/filepath"
	"slices"

	"github.com/driftvet/driftvet/internal/project/workspace"
)

// plan returns the projects that a snapshot calls for, and keeps the old ones that still fit: the project around each
// workspace folder, and that around an open file if it is nested in a folder or there is no folder.
func plan(s snapshot, old []*project) []*project {
	var roots []string
	focus := map[string][]string{}
	add := func(root, dir string) {
		if focus[root] == nil {
			roots = append(roots, root)
		}
		focus[root] = append(focus[root], dir)
	}
	for _, f := range s.folders {
		if w, err := workspace.Open(f.real, nil); err == nil {
			add(w.RootDir(), f.real)
		}
	}
	for _, d := range s.documents {
		w, err := workspace.Open(filepath.Dir(d.file.Path), nil)
		if err != nil || focus[w.RootDir()] != nil {
			continue
		}
		isInFolder := slices.ContainsFunc(s.folders, func(f folder) bool {
			_, inside := workspace.Relative(f.real, d.file.Path)
			return inside
		})
		if len(s.folders) == 0 || isInFolder && w.IsMarked {
			add(w.RootDir(), w.RootDir())
		}
	}
	projects := []*project{}
	for _, root := range roots {
		w, err := workspace.Open(root, focus[root])
		if err != nil {
			continue
		}
		i := slices.IndexFunc(old, func(p *project) bool {
			return p.workspace.Dir == w.Dir && p.workspace.Root == w.Root && slices.Equal(p.workspace.Paths, w.Paths)
		})
		if i >= 0 {
			projects = append(projects, old[i])
		} else {
			projects = append(projects, newProject(w))
		}
	}
	return projects
}

// innermost returns the project that speaks for a file, or nil.
func innermost(projects []*project, file string) (best *project) {
	for _, p := range projects {
		root := p.workspace.RootDir()
		if _, inside := workspace.Relative(root, file); inside && (best == nil || len(root) > len(best.workspace.RootDir())) {
			best = p
		}
	}
	return best
}
