package inventory

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/parser/internal/ansible/settings"
	"github.com/driftvet/driftvet/parser/internal/ansible/vars"
	"github.com/driftvet/driftvet/parser/internal/pyregexp"
	"github.com/driftvet/driftvet/parser/internal/source"
)

// A plan is what one inventory is made from.
type plan struct {
	name  string
	files []*file
	// dirs holds the folders whose group_vars and host_vars belong to it.
	dirs []string
}

type finder struct {
	// ignored holds patterns for the names that are left out of a folder.
	ignored []string
	loader  *vars.Loader
	tree    *source.Tree
}

// Find returns at least one inventory for the playbooks in a folder: what named or else ansible.cfg gives, merged as
// Ansible merges its sources, or else each one that lies nearby. The error is for a name that is no inventory.
func Find(loader *vars.Loader, tree *source.Tree, playbookDir string, s *settings.Settings, named []string) ([]*Inventory, error) {
	f := finder{loader: loader, tree: tree, ignored: s.IgnoredInventories}
	plans, err := f.named(named)
	if err != nil {
		return nil, err
	}
	if len(named) == 0 {
		if plans = f.configured(s); plans == nil {
			plans = f.nearby(playbookDir, s)
		}
	}
	if plans == nil {
		plans = []plan{{}}
	}
	inventories := make([]*Inventory, len(plans))
	for i, p := range plans {
		inventories[i] = f.build(p, playbookDir, s)
	}
	return inventories, nil
}

type inventoryKey struct {
	name, files, dirs, precedence string
	mergeHashes                   bool
}

func (f finder) build(p plan, playbookDir string, s *settings.Settings) *Inventory {
	var dirs, paths []string
	for _, dir := range p.dirs {
		if f.hasVars(dir) {
			dirs = append(dirs, dir)
		}
	}
	dirsOf, precedence := map[string][]string{"plugins_inventory": dirs}, s.Precedence
	if f.hasVars(playbookDir) {
		dirs, dirsOf["plugins_play"] = append(dirs, playbookDir), []string{playbookDir}
	}
	if precedence == nil {
		precedence = usualPrecedence
	}
	for _, part := range p.files {
		paths = append(paths, part.path)
	}
	key := inventoryKey{p.name, strings.Join(paths, "\x00"), strings.Join(dirs, "\x00"), strings.Join(precedence, " "), s.MergeHashes}
	return vars.Once(f.loader, key, func() *Inventory {
		if slices.ContainsFunc(p.files, func(part *file) bool { return part.kind == static }) {
			f.tree.Count("inventory", p.name)
		}
		inv := &Inventory{Name: p.name, Files: paths, model: newModel(f.tree, p.files), loader: f.loader, varDirs: slices.Compact(dirs)}
		inv.mergeHashes, inv.precedence, inv.dirsOf = s.MergeHashes, precedence, dirsOf
		inv.Groups, inv.Assumed = inv.members(), len(inv.hostOrder) == 0
		inv.classify()
		return inv
	})
}

func (f finder) hasVars(dir string) bool {
	return f.tree.IsDir(path.Join(dir, "group_vars")) || f.tree.IsDir(path.Join(dir, "host_vars"))
}

func (f finder) named(names []string) ([]plan, error) {
	var sources [][]plan
	for _, name := range names {
		plans := f.source(path.Clean(name))
		switch {
		case plans != nil:
		case f.tree.Exists(path.Clean(name)):
			return nil, fmt.Errorf("%s is not an inventory: it lists no hosts or groups in INI or YAML", name)
		case strings.Contains(name, ","):
			list, err := hostList(name)
			if err != nil {
				return nil, fmt.Errorf("inventory %s: %w", name, err)
			}
			plans = []plan{{name: name, files: []*file{list}}}
		default:
			return nil, fmt.Errorf("inventory %s: no such file or folder in the project", name)
		}
		sources = append(sources, plans)
	}
	return combine(sources), nil
}

func (f finder) configured(s *settings.Settings) []plan {
	var sources [][]plan
	for _, name := range s.Inventories {
		if plans := f.source(name); plans != nil {
			sources = append(sources, plans)
		} else if config, err := f.tree.Read(path.Join(s.Dir, settings.FileName)); err == nil {
			f.tree.Gap("missing inventory", name, graph.Span{File: config})
		}
	}
	return combine(sources)
}

// combine merges the sources into one inventory, or into each environment where a source is a folder of them.
func combine(sources [][]plan) []plan {
	var common plan
	var environments []plan
	for _, plans := range sources {
		if len(plans) == 1 {
			common = common.plus(plans[0])
		} else {
			environments = append(environments, plans...)
		}
	}
	if environments == nil && common.name != "" {
		return []plan{common}
	}
	for i, environment := range environments {
		environments[i] = common.plus(environment)
	}
	return environments
}

func (p plan) plus(other plan) plan {
	if p.name != "" {
		other.name = p.name + ", " + other.name
	}
	return plan{other.name, slices.Concat(p.files, other.files), slices.Concat(p.dirs, other.dirs)}
}

// source reads a path that the user gave.
func (f finder) source(name string) []plan {
	if f.tree.IsDir(name) {
		return f.folder(name, visit{seen: map[string]bool{}, named: true})
	}
	if f.tree.IsFile(name) {
		if read := f.read(name, true); read.kind != foreign {
			return []plan{{name, []*file{read}, []string{path.Dir(name)}}}
		}
	}
	return nil
}

func (f finder) nearby(playbookDir string, s *settings.Settings) []plan {
	plans := f.within(playbookDir)
	hasConfig := s.Dir != playbookDir && f.tree.IsFile(path.Join(s.Dir, settings.FileName))
	for _, dir := range settings.Upward(f.tree, playbookDir)[1:] {
		if plans == nil || hasConfig && dir == s.Dir {
			plans = append(plans, f.within(dir)...)
		}
	}
	return plans
}

// within returns the inventories that lie in dir under a usual name.
func (f finder) within(dir string) []plan {
	v := visit{seen: map[string]bool{}}
	var files []*file
	var plans []plan
	for _, name := range f.tree.List(dir) {
		stem, _, _ := strings.Cut(name, ".")
		isEnvironment := stem == "production" || stem == "staging" || source.IsEnvironmentName(stem) && f.isPlainlyInventory(path.Join(dir, name))
		isUsual := isInventoryName(name)
		if !isEnvironment && !isUsual {
			continue
		}
		switch entry := path.Join(dir, name); {
		case strings.Contains(name, "plugin"):
		case !f.tree.IsDir(entry):
			files = append(files, f.candidate(entry, v)...)
		case isEnvironment && !isUsual:
			plans = append(plans, f.folder(entry, v)...)
		default:
			plans = append(plans, f.alternatives(entry, v)...)
		}
	}
	return append(apart(dir, files), plans...)
}

func isInventoryName(name string) bool {
	return strings.HasPrefix(name, "inventor") || strings.HasPrefix(name, "hosts")
}

// isPlainlyInventory is for a name such as test or dev, which scripts and other folders have too.
func (f finder) isPlainlyInventory(name string) bool {
	if f.tree.IsDir(name) {
		return slices.ContainsFunc(f.tree.List(name), func(entry string) bool {
			return isInventoryName(entry) && f.isDiscoverable(path.Join(name, entry))
		})
	}
	switch path.Ext(name) {
	case "", ".ini":
		text := f.tree.Peek(name)
		return !strings.HasPrefix(text, "#!") && sectionSign().MatchString(text) && !settingsSign().MatchString(text)
	case ".yml", ".yaml":
		return slices.ContainsFunc([]string{"hosts", "children"}, func(key string) bool { return f.tree.YAML(name).Root.Get(allGroup).Get(key) != nil })
	}
	return false
}

// A visit is one search through folders.
type visit struct {
	seen map[string]bool
	// named tells that the user gave the folder, so that what git ignores in it counts too.
	named bool
}

// alternatives reads a folder such as inventories/, whose files and subfolders are used one at a time.
func (f finder) alternatives(dir string, v visit) []plan {
	files, subfolders := f.contents(dir, v)
	plans := apart(dir, files)
	for _, subfolder := range subfolders {
		plans = append(plans, f.folder(subfolder, v)...)
	}
	if plans == nil && f.hasVars(dir) {
		return []plan{{name: dir, files: files, dirs: []string{dir}}}
	}
	return plans
}

// apart makes an inventory of each file that lists hosts. Those that only arrange groups go with every one.
func apart(dir string, files []*file) []plan {
	var plans []plan
	for _, own := range files {
		if own.hasHosts() {
			parts := slices.DeleteFunc(slices.Clone(files), func(other *file) bool {
				return other != own && (other.hasHosts() || other.kind != static)
			})
			plans = append(plans, plan{own.path, parts, []string{dir}})
		}
	}
	if plans != nil {
		return plans
	}
	for _, own := range files {
		if own.kind != dynamic {
			plans = append(plans, plan{own.path, []*file{own}, []string{dir}})
		}
	}
	return plans
}

// folder reads a folder as one inventory, unless it only holds a subfolder for each environment.
func (f finder) folder(dir string, v visit) []plan {
	files, subfolders := f.contents(dir, v)
	var nested []plan
	for _, subfolder := range subfolders {
		nested = append(nested, f.folder(subfolder, v)...)
	}
	if files == nil && !f.hasVars(dir) && !belongTogether(nested) {
		return nested
	}
	if files == nil && slices.ContainsFunc(nested, func(p plan) bool { return f.hasVars(p.dirs[0]) }) {
		for i := range nested {
			nested[i].dirs = append([]string{dir}, nested[i].dirs...)
		}
		return nested
	}
	for _, p := range nested {
		files = append(files, p.files...)
	}
	slices.SortFunc(files, func(a, b *file) int { return strings.Compare(a.path, b.path) })
	return []plan{{dir, files, []string{dir}}}
}

// belongTogether reports whether subfolders are the parts of one inventory: one that has no hosts arranges the groups of
// another, and no two fill the same group, as environments do.
func belongTogether(subfolders []plan) bool {
	filledBy := map[string]string{}
	var arranged []string
	for _, p := range subfolders {
		hasHosts := slices.ContainsFunc(p.files, (*file).hasHosts)
		for _, part := range p.files {
			for _, e := range part.entries {
				if e.child != "" && !hasHosts {
					arranged = append(arranged, e.child)
				}
				if len(e.hosts) == 0 {
					continue
				}
				if filledBy[e.group] = cmp.Or(filledBy[e.group], p.name); filledBy[e.group] != p.name {
					return false
				}
			}
		}
	}
	return slices.ContainsFunc(arranged, func(group string) bool { return filledBy[group] != "" })
}

var notInventories = []string{"group_vars", "host_vars", "vars_plugins", "files", "templates", "roles", "tasks"}

func (f finder) contents(dir string, v visit) (files []*file, subfolders []string) {
	if v.seen[f.tree.Real(dir)] {
		return nil, nil
	}
	v.seen[f.tree.Real(dir)] = true
	for _, name := range f.tree.List(dir) {
		switch entry := path.Join(dir, name); {
		case strings.HasPrefix(name, ".") || slices.Contains(notInventories, name) || v.named && f.ignores(name):
		case f.tree.IsDir(entry):
			subfolders = append(subfolders, entry)
		default:
			files = append(files, f.candidate(entry, v)...)
		}
	}
	return files, subfolders
}

func (f finder) ignores(name string) bool {
	return slices.ContainsFunc(f.ignored, func(pattern string) bool {
		expression, ok := pyregexp.Compile(pattern, 0)
		return ok && expression.Search(name)
	})
}

// candidate returns the file if it is an inventory.
func (f finder) candidate(name string, v visit) []*file {
	if isIgnoredName(path.Base(name)) || !f.tree.IsFile(name) || !v.named && !f.isDiscoverable(name) {
		return nil
	}
	if read := f.read(name, false); read.kind != foreign {
		return []*file{read}
	}
	return nil
}

func (f finder) isDiscoverable(name string) bool {
	_, listed := slices.BinarySearch(f.tree.Files(), name)
	_, targetListed := slices.BinarySearch(f.tree.Files(), f.tree.Real(name))
	return listed || targetListed
}

// ignoredSuffixes are those that Ansible skips in a folder, and those of templates.
var ignoredSuffixes = []string{".orig", ".cfg", ".retry", ".pyc", ".pyo", ".swp", ".bak", ".rpm", ".md", ".rst", ".j2", ".tpl", ".tftpl", ".tmpl"}

func isIgnoredName(name string) bool {
	return slices.Contains(ignoredSuffixes, path.Ext(name)) || strings.HasSuffix(name, "~") || strings.HasPrefix(name, "README")
}
