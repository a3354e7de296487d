package project

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/internal/base/lazy"
	"github.com/driftvet/driftvet/parser/internal/ansible/syntax"
	"github.com/driftvet/driftvet/parser/internal/source"
)

// A reference is a statement that names a file, a role, or a file of a role. It is matched as it is written, since the
// point is to explain the files to which no evaluation led.
type reference struct {
	at         graph.Span
	role, file string
	isPlaybook bool
}

func (l *listing) referToRoles(entries []*syntax.RoleEntry) {
	for _, entry := range entries {
		l.references = append(l.references, reference{at: entry.At, role: entry.Name.String()})
	}
}

// link gives each file its Includes.
func (l *listing) link() {
	// A file that is found here may add references.
	var unplaced []reference
	for i := 0; i < len(l.references); i++ {
		if r := l.references[i]; r.role != "" || !l.linkPlain(r) {
			unplaced = append(unplaced, r)
		}
	}
	names, roles := slices.Sorted(maps.Keys(l.files)), map[string][]string{}
	for _, name := range names {
		if dir := l.roleOf(name); dir != "" && !slices.Contains(roles[lastRoleName(dir)], dir) {
			roles[lastRoleName(dir)] = append(roles[lastRoleName(dir)], dir)
		}
	}
	// A computed name needs no guess about the files that a run entered.
	idle := slices.DeleteFunc(names, func(name string) bool { return l.files[name].Walked })
	for _, r := range unplaced {
		if r.role != "" {
			l.linkRole(r, roles, idle)
		} else if r.file != "" {
			l.linkByName(r, idle)
		}
	}
}

func (l *listing) include(name string, r reference) {
	if file := l.files[l.Tree.Real(name)]; file != nil {
		file.Includes = append(file.Includes, graph.Include{At: r.at, Name: cmp.Or(r.file, r.role), Computed: isComputed(r.role + r.file)})
	}
}

// linkPlain reports whether a name leads to a file from the statement's own folder, its role or the project's root.
func (l *listing) linkPlain(r reference) bool {
	if isComputed(r.file) {
		return false
	}
	from := r.at.File.Path
	_, holder := l.enclosingFolder(from)
	for _, dir := range []string{path.Dir(from), path.Join(holder, "tasks"), holder, l.Tree.Root()} {
		name := l.Tree.Real(path.Join(dir, r.file))
		if !l.Tree.IsFile(name) {
			continue
		}
		if l.files[name] == nil && !r.isPlaybook {
			doc := l.Tree.YAML(name)
			l.addTaskFile(name, quietReader(doc.File).Tasks(doc.Root))
		}
		l.include(name, r)
		return true
	}
	return false
}

// linkByName offers a statement to the files that end as its name does. One that is all computed stays in its folder.
func (l *listing) linkByName(r reference, idle []string) {
	folder, base := path.Split(globOf(r.file))
	within := path.Dir(r.at.File.Path)
	if role := l.roleOf(r.at.File.Path); role != "" {
		within = path.Join(role, "tasks")
	}
	leaves := strings.HasPrefix(folder, "*") || strings.HasPrefix(folder, "..")
	for _, name := range idle {
		if (source.Within(name, within) || leaves && !strings.Contains(base, "*")) && fits(base, path.Base(name)) {
			l.include(name, r)
		}
	}
}

func (l *listing) linkRole(r reference, roles map[string][]string, idle []string) {
	wanted, entry := lastRoleName(globOf(r.role)), globOf(cmp.Or(r.file, "main"))
	var dirs []string
	if !isComputed(r.role) {
		dirs = nearest(roles[wanted], r.at.File.Path)
	} else {
		for name, namesakes := range roles {
			if fits(wanted, name) {
				dirs = append(dirs, nearest(namesakes, r.at.File.Path)...)
			}
		}
	}
	for _, dir := range dirs {
		for _, place := range [][2]string{{"tasks", entry}, {"handlers", "main"}, {"meta", "main"}} {
			if name, ok := l.RoleFile(dir, place[0], place[1]); ok {
				l.include(name, r)
			}
		}
		if tasks := path.Join(dir, "tasks"); isComputed(r.file) {
			for _, name := range idle {
				if source.Within(name, tasks) && (fits(path.Base(entry), path.Base(name)) || fits(path.Base(entry), stem(name))) {
					l.include(name, r)
				}
			}
		}
	}
}

// nearest returns those of some folders that share the longest way with a file.
func nearest(dirs []string, file string) []string {
	for above := path.Dir(file); len(dirs) > 1 && above != "."; above = path.Dir(above) {
		if near := slices.DeleteFunc(slices.Clone(dirs), func(dir string) bool { return !source.Within(dir, above) }); len(near) > 0 {
			return near
		}
	}
	return dirs
}

var rolePath = lazy.Regexp(`^\{\{ *role_path *\}\}/`)

// withoutRolePath makes the usual spelling of a role's own file a plain name.
func withoutRolePath(name string) string { return rolePath().ReplaceAllString(name, "") }

var computedPart = lazy.Regexp(`(?s)\{%.*%\}|\{\{.*?\}\}`)

func isComputed(name string) bool {
	return strings.Contains(name, "{{") || strings.Contains(name, "{%")
}

func globOf(name string) string {
	if !isComputed(name) {
		return name
	}
	return computedPart().ReplaceAllString(strings.TrimSpace(name), "*")
}

func fits(glob, name string) bool {
	isMatch, _ := path.Match(glob, name) // a malformed pattern fits nothing
	return isMatch
}
