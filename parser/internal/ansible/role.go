package ansible

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/parser/internal/ansible/settings"
	"github.com/driftvet/driftvet/parser/internal/ansible/syntax"
	"github.com/driftvet/driftvet/parser/internal/ansible/vars"
)

// A role is a role's folder with its variables read.
type role struct {
	dir, name string
	// unit is how messages refer to the role.
	unit           string
	defaults, vars vars.Set
	meta           syntax.RoleMeta
	// installed marks a role that ansible-galaxy put there.
	installed bool
}

// A roleKey is a role's folder and the files that an include picks instead of main.
type roleKey struct {
	dir, defaultsFrom, varsFrom string
}

func (p *project) role(key roleKey) *role {
	key.dir = p.tree.Real(key.dir)
	return p.roles.Get(key, func() *role {
		r := &role{
			dir:      key.dir,
			name:     path.Base(key.dir),
			defaults: p.roleVariables(path.Join(key.dir, "defaults"), key.defaultsFrom),
			vars:     p.roleVariables(path.Join(key.dir, "vars"), key.varsFrom),
			installed: p.tree.IsFile(path.Join(key.dir, "meta/.galaxy_install_info")) ||
				p.tree.IsFile(path.Join(key.dir, "../../MANIFEST.json")),
		}
		if file, ok := p.roleFile(key.dir, "meta", "main"); ok {
			reader, root := p.syntaxOf(file)
			r.meta = reader.RoleMeta(root)
		}
		if r.name == "." {
			r.name = "at the root"
		}
		r.unit = "role " + r.name
		p.tree.Count("role", key.dir)
		return r
	})
}

func (p *project) roleVariables(dir, from string) vars.Set {
	if file := path.Join(dir, from); from != "" && p.tree.IsFile(file) {
		return p.loader.Load(file)
	}
	return p.loader.Find(dir, cmp.Or(from, "main"))
}

// roleFile returns a role's file of this name, under any suffix that Ansible tries.
func (p *project) roleFile(dir, folder, name string) (string, bool) {
	found := p.roleFiles.Get(fileSearch{dir, folder, name}, func() string {
		for _, suffix := range []string{".yml", ".yaml", ".json", ""} {
			if file := path.Join(dir, folder, name+suffix); p.tree.IsFile(file) {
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

// findRole returns the folder of a role that a play or another role names.
func (p *project) findRole(name, playDir string, caller *role, collections []string) (string, bool) {
	search := roleSearch{name: name, playDir: playDir, collections: strings.Join(collections, " ")}
	if caller != nil {
		search.callerDir = caller.dir
	}
	dir := p.roleSearches.Get(search, func() string {
		if name == "" || !graph.Known(name) {
			return ""
		}
		for _, dir := range p.roleCandidates(search) {
			if p.tree.IsDir(dir) {
				return dir
			}
		}
		return ""
	})
	return dir, dir != ""
}

func (p *project) roleCandidates(search roleSearch) []string {
	if inTree, inside := treePath(search.name); inside {
		return []string{inTree}
	}
	var dirs []string
	for _, collection := range append([]string{""}, strings.Fields(search.collections)...) {
		if dir, rest, ok := p.inCollection(strings.TrimPrefix(collection+"."+search.name, "."), search.playDir); ok {
			dirs = append(dirs, path.Join(dir, "roles", rest))
		}
	}
	folders := slices.Concat([]string{path.Join(search.playDir, "roles")}, p.RolesPaths, p.settings.For(search.playDir).RolesPaths)
	if search.callerDir != "" {
		folders = append(folders, path.Dir(search.callerDir))
	}
	folders = append(folders, search.playDir)
	// The path is often set in the environment or by a wrapper, and then names a roles folder further up.
	for _, dir := range settings.Upward(p.tree, search.playDir) {
		folders = append(folders, path.Join(dir, "roles"))
	}
	for _, folder := range folders {
		dirs = append(dirs, path.Join(folder, search.name))
	}
	return dirs
}

// inCollection splits a full name into its collection's folder and the path that the rest of it spells.
func (p *project) inCollection(name, playDir string) (dir, rest string, ok bool) {
	parts := strings.SplitN(name, ".", 3)
	if len(parts) < 3 || strings.Contains(parts[0]+parts[1], "/") {
		return "", "", false
	}
	rest = strings.ReplaceAll(parts[2], ".", "/")
	if dir, ok := p.collections[parts[0]+"."+parts[1]]; ok {
		return dir, rest, true
	}
	for _, root := range append([]string{path.Join(playDir, "collections")}, p.settings.For(playDir).CollectionsPaths...) {
		root = strings.TrimSuffix(root, "/ansible_collections")
		if dir := path.Join(root, "ansible_collections", parts[0], parts[1]); p.tree.IsDir(dir) {
			return dir, rest, true
		}
	}
	return "", "", false
}
