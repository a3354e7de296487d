package project

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/internal/base/yaml"
	"github.com/driftvet/driftvet/parser/internal/ansible/modules"
	"github.com/driftvet/driftvet/parser/internal/ansible/settings"
	"github.com/driftvet/driftvet/parser/internal/ansible/syntax"
	"github.com/driftvet/driftvet/parser/internal/ansible/vars"
	"github.com/driftvet/driftvet/parser/internal/source"
)

// A Role is a role's folder with its variables read.
type Role struct {
	Dir, Name string
	// NestedName is the path below the folder of roles, as in "kubernetes/node". Name is its last part.
	NestedName string
	// Collection is empty for a role outside one.
	Collection string
	// Unit is how messages refer to the role.
	Unit           string
	Defaults, Vars vars.Set
	Meta           syntax.RoleMeta
	// Installed marks a role that ansible-galaxy put there.
	Installed bool
	// SearchList is where its tasks look for short module names: its own collection, and those that it lists.
	SearchList []string
}

// FullName has the collection in front.
func (r *Role) FullName() string { return strings.TrimPrefix(r.Collection+"."+r.Name, ".") }

// A RoleKey is a role's folder and the files that an include picks instead of main.
type RoleKey struct {
	Dir, DefaultsFrom, VarsFrom string
}

// Role reads a role once.
func (p *Project) Role(key RoleKey) *Role {
	key.Dir = p.Tree.Real(key.Dir)
	return p.roles.Get(key, func() *Role {
		r := &Role{
			Dir:       key.Dir,
			Name:      path.Base(key.Dir),
			Defaults:  p.roleVariables(path.Join(key.Dir, "defaults"), key.DefaultsFrom),
			Vars:      p.roleVariables(path.Join(key.Dir, "vars"), key.VarsFrom),
			Installed: p.isInstalled(key.Dir),
		}
		if file, ok := p.RoleFile(key.Dir, "meta", "main"); ok {
			reader, root := p.syntaxOf(file)
			r.Meta = reader.RoleMeta(root)
		}
		r.SearchList = append(p.collectionOf(key.Dir), r.Meta.Collections...)
		r.Collection = strings.Join(p.collectionOf(key.Dir), "")
		if r.Name == "." {
			r.Name = "at the root"
		}
		r.NestedName = cmp.Or(p.belowRolesFolder(key.Dir), r.Name)
		r.Unit = "role " + r.NestedName
		p.Tree.Count("role", key.Dir)
		return r
	})
}

// belowRolesFolder returns a role's path from the nearest folder that is searched for roles, or "" if it is in none.
func (p *Project) belowRolesFolder(role string) string {
	searched := slices.Concat(p.RolesPaths, p.Settings.For(path.Dir(role)).RolesPaths)
	for _, dir := range settings.Upward(p.Tree, role)[1:] {
		if path.Base(dir) == "roles" || slices.Contains(searched, dir) {
			return strings.TrimPrefix(role, dir+"/")
		}
	}
	return ""
}

func (p *Project) isInstalled(role string) bool {
	return p.Tree.IsFile(path.Join(role, "meta/.galaxy_install_info")) || p.Tree.IsFile(path.Join(role, "../../MANIFEST.json"))
}

func (p *Project) roleVariables(dir, from string) vars.Set {
	if file := path.Join(dir, from); from != "" && p.Tree.IsFile(file) {
		return p.VarFiles.Load(file)
	}
	return p.VarFiles.Find(dir, cmp.Or(from, "main"))
}

// RoleFile returns a role's file of this name, under any suffix that Ansible tries.
func (p *Project) RoleFile(dir, folder, name string) (string, bool) {
	found := p.roleFiles.Get(fileSearch{dir, folder, name}, func() string {
		for _, suffix := range []string{".yml", ".yaml", ".json", ""} {
			if file := path.Join(dir, folder, name+suffix); p.Tree.IsFile(file) {
				return file
			}
		}
		return ""
	})
	return found, found != ""
}

// A roleSearch is a role's name and everything that decides where it is looked for.
type roleSearch struct {
	name, playDir, callerDir, collections string
}

// FindRole returns the folder of a role that a play or another role names.
func (p *Project) FindRole(name, playDir string, caller *Role, collections []string) (string, bool) {
	search := roleSearch{name: name, playDir: playDir, collections: strings.Join(collections, " ")}
	if caller != nil {
		search.callerDir = caller.Dir
	}
	dir := p.roleSearches.Get(search, func() string {
		if name == "" || !graph.Known(name) {
			return ""
		}
		dirs := p.roleCandidates(search)
		if i := slices.IndexFunc(dirs, p.Tree.IsDir); i >= 0 {
			return dirs[i]
		}
		return ""
	})
	return dir, dir != ""
}

func (p *Project) roleCandidates(search roleSearch) []string {
	if inTree, inside := TreePath(search.name); inside {
		return []string{inTree}
	}
	var dirs []string
	for _, collection := range append([]string{""}, strings.Fields(search.collections)...) {
		if dir, rest, ok := p.InCollection(strings.TrimPrefix(collection+"."+search.name, "."), search.playDir); ok {
			dirs = append(dirs, path.Join(dir, "roles", rest))
		}
	}
	folders := slices.Concat([]string{path.Join(search.playDir, "roles")}, p.RolesPaths, p.Settings.For(search.playDir).RolesPaths)
	if search.callerDir != "" {
		folders = append(folders, path.Dir(search.callerDir))
	}
	folders = append(folders, search.playDir)
	// The path is often set in the environment or by a wrapper, and then names a roles folder further up.
	for _, dir := range settings.Upward(p.Tree, search.playDir) {
		folders = append(folders, path.Join(dir, "roles"))
	}
	for _, folder := range folders {
		dirs = append(dirs, path.Join(folder, search.name))
	}
	return dirs
}

// InCollection splits a full name into its collection's folder and the path that the rest of it spells.
func (p *Project) InCollection(name, playDir string) (dir, rest string, ok bool) {
	parts := strings.SplitN(name, ".", 3)
	if len(parts) < 3 || strings.Contains(parts[0]+parts[1], "/") {
		return "", "", false
	}
	rest = strings.ReplaceAll(parts[2], ".", "/")
	if dir, ok := p.collections[parts[0]+"."+parts[1]]; ok {
		return dir, rest, true
	}
	for _, root := range append([]string{path.Join(playDir, "collections")}, p.Settings.For(playDir).CollectionsPaths...) {
		root = strings.TrimSuffix(root, "/ansible_collections")
		if dir := path.Join(root, "ansible_collections", parts[0], parts[1]); p.Tree.IsDir(dir) {
			return dir, rest, true
		}
	}
	return "", "", false
}

// Library returns the names of the modules in a folder of plugins.
func (p *Project) Library(dir string) []string {
	return p.libraries.Get(dir, func() (names []string) {
		for _, name := range p.Tree.List(dir) {
			// The other files there are documentation.
			if !source.IsYAML(name) && !IsForeign(name) && p.Tree.IsFile(path.Join(dir, name)) {
				names = append(names, stem(name))
			}
		}
		return names
	})
}

// collectionOf returns the name of the collection that holds a role, if any.
func (p *Project) collectionOf(roleDir string) []string {
	root := path.Dir(path.Dir(roleDir))
	for _, name := range slices.Sorted(maps.Keys(p.collections)) {
		if p.collections[name] == root {
			return []string{name}
		}
	}
	if namespace := path.Dir(root); path.Base(path.Dir(namespace)) == "ansible_collections" {
		return []string{path.Base(namespace) + "." + path.Base(root)}
	}
	return nil
}

type moduleSearch struct {
	written, playDir, collections string
	isLocal                       bool
}

type foundModule struct {
	name   string
	record *modules.Module
}

// FindModule returns the full name of a module, and its record if it has one. A short name is looked for in the
// collections, then among the local modules, and then among the builtin ones.
func (p *Project) FindModule(written, playDir string, collections, local []string) (string, *modules.Module) {
	short, isLegacy := strings.CutPrefix(written, "ansible.legacy.")
	search := moduleSearch{written, playDir, strings.Join(collections, " "), slices.Contains(local, short)}
	found := p.moduleSearches.Get(search, func() foundModule {
		for i := 0; i < len(collections) && !isLegacy && !strings.Contains(short, "."); i++ {
			name, record := modules.Resolve(collections[i]+"."+short, nil)
			dir, _, isInProject := p.InCollection(name, playDir)
			if record != nil || isInProject && slices.Contains(p.Library(path.Join(dir, "plugins/modules")), short) {
				return foundModule{name, record}
			}
		}
		if search.isLocal {
			return foundModule{name: "ansible.legacy." + short}
		}
		name, record := modules.Resolve(written, nil)
		return foundModule{name, record}
	})
	return found.name, found.record
}

// IsInActionGroup reports whether a collection in the project lists a module under a key of module_defaults, such as
// group/acme.site.files.
func (p *Project) IsInActionGroup(module, key, playDir string) bool {
	name, isGroup := strings.CutPrefix(key, "group/")
	dir, group, ok := p.InCollection(name, playDir)
	runtime := path.Join(dir, "meta/runtime.yml")
	return isGroup && ok && p.Tree.IsFile(runtime) &&
		slices.ContainsFunc(p.Tree.Use(runtime).Root.Get("action_groups").Get(group).List(), func(member *yaml.Node) bool {
			return member.Text == module || strings.TrimSuffix(name, group)+member.Text == module
		})
}
