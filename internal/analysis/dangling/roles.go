package dangling

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/driftvet/driftvet/graph"
)

// roles returns the calls of roles that the change deleted.
func (s *search) roles() (found []Reference) {
	gone := s.gone()
	maps.DeleteFunc(gone, func(_ string, dirs []string) bool {
		return !slices.ContainsFunc(dirs, func(dir string) bool { return isRole(s.then.Graph, dir) })
	})
	current := s.current(graph.RoleName, slices.Sorted(maps.Keys(gone)))
	for _, key := range current.keys() {
		// It is now installed by ansible-galaxy.
		if slices.ContainsFunc(current[key], is(graph.Declares)) {
			continue
		}
		for _, use := range current[key] {
			i := slices.IndexFunc(gone[key], func(dir string) bool { return s.meant(use, dir) })
			if i < 0 || roleFolders(s.now, key) != nil && !s.isMissing(use, gone[key][i]) {
				continue
			}
			dir := gone[key][i]
			ref := Reference{Name: use, Gone: dir, Excuse: s.excuseOfFile(use), Doubt: s.maker(dir)}
			if tasks := s.movedTo(path.Join(dir, "tasks/main.yml")); path.Base(path.Dir(tasks)) == "tasks" {
				ref.Successor = path.Dir(path.Dir(tasks))
			}
			if strings.Contains(s.now.Names.Text(".gitmodules"), dir) {
				ref.Doubt = "it is a submodule, which may not be checked out"
			}
			found = append(found, ref)
		}
	}
	return found
}

func isRole(g *graph.Graph, dir string) bool {
	return slices.ContainsFunc([]string{"tasks", "defaults", "vars", "handlers", "meta"}, func(folder string) bool {
		return g.Names.Exists(path.Join(dir, folder))
	})
}

// roleFolders returns the roles of one name.
func roleFolders(g *graph.Graph, name string) (dirs []string) {
	for _, file := range g.Names.Files() {
		if i := strings.LastIndex("/"+file, "/"+name+"/"); i >= 0 {
			if dir := file[:i+len(name)]; !slices.Contains(dirs, dir) && isRole(g, dir) {
				dirs = append(dirs, dir)
			}
		}
	}
	return dirs
}

// meant reports whether a name may have led to a folder of the revision. A full name needs its collection.
func (s *search) meant(use graph.Name, dir string) bool {
	if path.Base(use.Text) == path.Base(dir) {
		return isRole(s.then.Graph, dir)
	}
	_, rest, isFull := strings.Cut(use.Text, ".")
	if !isFull {
		return false
	}
	collection, _, _ := strings.Cut(rest, ".")
	return strings.Contains(dir, "/"+collection+"/roles/") || strings.Contains(s.then.Names.Text(path.Join(dir, "../../galaxy.yml")), collection)
}

// isMissing reports whether a call near a deleted role finds none of its namesakes.
func (s *search) isMissing(use graph.Name, dir string) bool {
	return isWithin(fileOf(use), path.Dir(path.Dir(dir))) &&
		slices.ContainsFunc(s.now.Gaps, func(gap graph.Gap) bool { return gap.Kind == "missing role" && gap.Name == use.Text })
}
