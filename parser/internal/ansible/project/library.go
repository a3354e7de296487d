package project

import (
	"maps"
	"path"
	"slices"
)

// Library returns the names of the modules in a folder of plugins.
func (p *Project) Library(dir string) []string {
	return p.libraries.Get(dir, func() (names []string) {
		for _, name := range p.Tree.List(dir) {
			// The other files there are documentation.
			if !isYAML(name) && !IsForeign(name) && p.Tree.IsFile(path.Join(dir, name)) {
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

// HasModule reports whether the project holds a collection with a module of this name.
func (p *Project) HasModule(collection, name, playDir string) bool {
	dir, _, ok := p.InCollection(collection+"."+name, playDir)
	return ok && slices.Contains(p.Library(path.Join(dir, "plugins/modules")), name)
}
