package dangling

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/internal/analysis/change"
)

// gone returns the paths that the change deleted, by their stems.
func (s *search) gone() map[string][]string {
	paths := map[string][]string{}
	for _, name := range slices.Sorted(maps.Keys(s.then.Changed)) {
		if !change.IsTerraformFile(name) && !s.now.Names.Exists(name) && s.then.Names.Exists(name) {
			paths[stem(name)] = append(paths[stem(name)], name)
		}
	}
	return paths
}

// goneFiles returns the names that led to a file, and lead to none.
func (s *search) goneFiles() (found []Reference) {
	gone := s.gone()
	current := s.current(graph.FileName, slices.Sorted(maps.Keys(gone)))
	// A task that has moved may have left its file behind.
	for key, names := range s.after.byKind[graph.FileName] {
		if gone[key] == nil && s.before.byKind[graph.FileName][key] != nil {
			current[key] = names
		}
	}
	for _, use := range s.evaluatedSources(gone) {
		current[keyOf(use)] = append(current[keyOf(use)], use)
	}
	for _, key := range current.keys() {
		for _, use := range current[key] {
			if use.Use != graph.Needs || s.find(s.now, use) != "" || slices.ContainsFunc(current[key], is(graph.Checks)) {
				continue
			}
			if was := s.formerFile(use); was != "" && !s.isLentByCaller(use) {
				found = append(found, Reference{
					Name: use, Gone: was, IsLeftBehind: s.now.Names.Exists(was), Successor: s.movedTo(was), Excuse: s.excuseOfFile(use), Doubt: s.maker(was),
				})
			}
		}
	}
	return found
}

// formerFile returns what a name led to in the revision, from its own file or from one that has lost the name.
func (s *search) formerFile(use graph.Name) string {
	if file := s.find(s.then.Graph, use); file != "" {
		return file
	}
	for _, old := range s.before.byKind[use.Kind][keyOf(use)] {
		if old.Text == use.Text && old.Folder == use.Folder && s.after.count(old, isRead) < s.before.count(old, isRead) && s.after.count(use, isRead) > s.before.count(use, isRead) {
			return s.find(s.then.Graph, old)
		}
	}
	return ""
}

// find returns the file or folder that a name leads to in one state, through any playbook or root module.
func (s *search) find(g *graph.Graph, use graph.Name) string {
	if path.IsAbs(use.Text) {
		inside, _ := strings.CutPrefix(use.Text, graph.ProjectDir+"/")
		return existing(g, inside)
	}
	if use.Callee != "" {
		for _, role := range roleFolders(g, keyOf(graph.Name{Kind: graph.RoleName, Text: use.Callee})) {
			name := path.Join(role, use.Folder, use.Text)
			if file := existing(g, name+".yml", name+".yaml", name+".json", name); file != "" {
				return file
			}
		}
		return ""
	}
	for _, dir := range startingFolders(g, use) {
		if file := existing(g, path.Join(dir, use.Folder, use.Text), path.Join(dir, use.Text)); file != "" {
			return file
		}
	}
	return ""
}

func existing(g *graph.Graph, names ...string) string {
	if i := slices.IndexFunc(names, g.Names.Exists); i >= 0 {
		return names[i]
	}
	return ""
}

// startingFolders returns where Ansible or Terraform may begin to look.
func startingFolders(g *graph.Graph, use graph.Name) []string {
	own := path.Dir(fileOf(use))
	if use.Folder == "" {
		return []string{own}
	}
	dirs := []string{cmp.Or(use.Role, own), own, path.Join(cmp.Or(use.Role, own), "tasks")}
	// A playbook may stand anywhere above, but for the folders of roles.
	for dir := own; dir != "."; {
		if dir = path.Dir(dir); !strings.Contains("/"+dir+"/", "/roles/") {
			dirs = append(dirs, dir)
		}
	}
	for _, run := range g.Runs {
		if dir := path.Dir(run.Entry); run.Tool == graph.Ansible && !run.Fragment && !run.LoneRole && !slices.Contains(dirs, dir) {
			dirs = append(dirs, dir)
		}
	}
	return dirs
}

// isLentByCaller reports whether a role that calls the one with a name has such a file. Ansible looks there too.
func (s *search) isLentByCaller(use graph.Name) bool {
	if use.Role == "" || use.Callee != "" {
		return false
	}
	key := stem(use.Role)
	return slices.ContainsFunc(s.current(graph.RoleName, []string{key})[key], func(call graph.Name) bool {
		return call.Role != "" && s.now.Names.Exists(path.Join(call.Role, use.Folder, use.Text))
	})
}

// evaluatedSources returns the computed names that a run spells out as that of a deleted file.
func (s *search) evaluatedSources(gone map[string][]string) (uses []graph.Name) {
	for i := 0; len(gone) > 0 && i < len(s.changedRuns); i++ {
		for _, owner := range s.changedRuns[i].Owners {
			source := owner.Args["src"]
			text, _ := source.Value.Text()
			if gone[stem(text)] == nil || !graph.Known(text) || source.Value.IsSecret() || owner.Run.Hypothetical {
				continue
			}
			use, ok := first(s.now.Names.In(owner.At.File.Path), func(n graph.Name) bool {
				return n.Kind == graph.FileName && n.Fits != nil && source.At.Contains(n.At)
			})
			if use.Text, use.Fits = text, nil; ok && !slices.ContainsFunc(uses, func(n graph.Name) bool { return n.At == use.At && n.Text == text }) {
				uses = append(uses, use)
			}
		}
	}
	return uses
}

// movedTo returns the one new file with the text of a deleted one, or else with its name.
func (s *search) movedTo(gone string) string {
	text := s.then.Names.Text(gone)
	added := filter(s.now.Names.Files(), func(file string) bool { return !s.then.Names.Exists(file) })
	for _, test := range []func(string) bool{
		func(file string) bool { return text != "" && s.now.Names.Text(file) == text },
		func(file string) bool { return stem(file) == stem(gone) },
	} {
		if like := filter(added, test); len(like) == 1 && !s.now.Names.Exists(gone) {
			return like[0]
		}
	}
	return ""
}

// maker tells what may now write a file that was in the repository.
func (s *search) maker(gone string) string {
	base := path.Base(gone)
	for dir := gone; dir != "."; {
		dir = path.Dir(dir)
		if name := path.Join(dir, ".gitignore"); strings.Count(s.now.Names.Text(name), base) > strings.Count(s.then.Names.Text(name), base) {
			return name + " now lists it, so it may be made or kept outside the repository"
		}
	}
	for owner := range s.now.Owners() {
		for _, claim := range owner.Claims {
			if strings.HasSuffix(claim.Resource.Key, graph.ProjectDir+"/"+gone) || owner.DelegatedToController && strings.HasSuffix(claim.Resource.Key, "/"+base) {
				return owner.At.File.Path + " may write it"
			}
		}
	}
	return ""
}
