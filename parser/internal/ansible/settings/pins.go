package settings

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/hashicorp/go-version"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/internal/base/lazy"
	"github.com/driftvet/driftvet/internal/base/yaml"
	"github.com/driftvet/driftvet/parser/internal/source"
)

const (
	kubernetesCore = "kubernetes.core"
	anyVersion     = "*"
)

// Pins returns what the project says about the collections of a playbook in this folder: vendored copies, then
// requirements from the nearest file upward, then the bundle of the ansible package.
func (r *Reader) Pins(playbookDir string) []graph.Pin {
	return r.pins.Get(playbookDir, func() []graph.Pin { return r.readPins(playbookDir) })
}

func (r *Reader) readPins(playbookDir string) []graph.Pin {
	searchPath := append([]string{path.Join(playbookDir, "collections")}, r.For(playbookDir).CollectionsPaths...)
	pins := vendored(r.tree, searchPath)
	folders := Upward(r.tree, playbookDir)
	for _, dir := range folders {
		pins = append(pins, required(r.tree, dir)...)
	}
	pins = append(pins, impliedByOKD(pins)...)
	for _, dir := range folders {
		pins = append(pins, r.bundles.Get(dir, func() []graph.Pin { return bundled(r.tree, dir) })...)
	}
	// Without a bundle to fall back on, a stray install makes the run fail and hides nothing.
	if len(pins) > 1 && pins[len(pins)-1].Source == graph.Bundled {
		stray := r.strayInstall(folders, searchPath)
		for i := range pins {
			if pins[i].Source == graph.Required {
				pins[i].StrayInstall = stray
			}
		}
	}
	return pins
}

// vendored returns the first copy of each collection on the search path. Ansible never looks at the later ones.
func vendored(tree *source.Tree, searchPath []string) []graph.Pin {
	var pins []graph.Pin
	seen := map[string]bool{}
	for _, dir := range searchPath {
		if path.Base(dir) != "ansible_collections" {
			dir = path.Join(dir, "ansible_collections")
		}
		for _, namespace := range tree.List(dir) {
			for _, name := range tree.List(path.Join(dir, namespace)) {
				collection, folder := namespace+"."+name, path.Join(dir, namespace, name)
				if seen[collection] || !tree.IsDir(folder) {
					continue
				}
				seen[collection] = true
				if versions, at := versionOfCopy(tree, folder); at.File != nil {
					pins = append(pins, graph.Pin{Collection: collection, Source: graph.Vendored, Versions: versions, At: at})
				}
			}
		}
	}
	return pins
}

func versionOfCopy(tree *source.Tree, folder string) (string, graph.Span) {
	for _, name := range []string{"MANIFEST.json", "galaxy.yml"} {
		if file := path.Join(folder, name); tree.IsFile(file) {
			doc := tree.YAML(file)
			pair := cmp.Or(doc.Root.Get("collection_info"), doc.Root).Pair("version")
			if pair.Key == nil {
				return anyVersion, graph.Span{File: doc.File}
			}
			return cmp.Or(pair.Value.String(), anyVersion), spanOf(doc, pair.Key, pair.Value)
		}
	}
	return "", graph.Span{}
}

func required(tree *source.Tree, dir string) []graph.Pin {
	var pins []graph.Pin
	plain, nested := path.Join(dir, "requirements"), path.Join(dir, "collections/requirements")
	files := []string{plain + ".yml", plain + ".yaml", nested + ".yml", nested + ".yaml"}
	for _, name := range []string{"execution-environment.yml", "execution-environment.yaml"} {
		if file := path.Join(dir, name); tree.IsFile(file) {
			doc := tree.YAML(file)
			galaxy := doc.Root.Get("dependencies").Get("galaxy") // the requirements themselves, or their path
			pins = append(pins, requirements(doc, galaxy)...)
			if named := path.Join(dir, galaxy.String()); !slices.Contains(files, named) {
				files = append(files, named)
			}
		}
	}
	for _, file := range files {
		if tree.IsFile(file) {
			doc := tree.Use(file)
			pins = append(pins, requirements(doc, doc.Root)...)
		}
	}
	if file := path.Join(dir, "galaxy.yml"); tree.IsFile(file) {
		doc := tree.YAML(file)
		if dependencies := doc.Root.Get("dependencies"); dependencies != nil {
			for _, pair := range dependencies.Pairs {
				pins = appendRequirement(pins, pair.Key.Text, pair.Value.String(), spanOf(doc, pair.Key, pair.Value))
			}
		}
	}
	return pins
}

func requirements(doc *source.Document, root *yaml.Node) []graph.Pin {
	var pins []graph.Pin
	for _, item := range root.Get("collections").List() {
		name := cmp.Or(item.Get("name"), item.Get("source"), item)
		pins = appendRequirement(pins, name.String(), item.Get("version").String(), doc.Span(item))
	}
	return pins
}

var (
	galaxyName  = lazy.Regexp(`^(\w+\.\w+)(?:\s*:\s*([^/]*)|\s*([<>=!][^/]*))?$`)
	archiveName = lazy.Regexp(`(?:^|/)(\w+)-(\w+)-(\d[\w.+-]*)\.tar\.gz$`)
	// A repository is taken to hold the collection that it is named after.
	gitName = lazy.Regexp(`[/:](\w+\.\w+)$`)
)

func appendRequirement(pins []graph.Pin, name, versions string, at graph.Span) []graph.Pin {
	var collection string
	if match := galaxyName().FindStringSubmatch(name); match != nil {
		collection, versions = match[1], cmp.Or(versions, match[2], match[3])
	} else if match := archiveName().FindStringSubmatch(name); match != nil {
		collection, versions = match[1]+"."+match[2], match[3]
	} else {
		url, ref, _ := strings.Cut(name, ",")
		url, _, _ = strings.Cut(url, "#")
		match := gitName().FindStringSubmatch(strings.TrimSuffix(strings.TrimSuffix(url, "/"), ".git"))
		if match == nil {
			return pins
		}
		collection, versions = match[1], releaseOfTag(cmp.Or(versions, ref))
	}
	versions = cmp.Or(strings.ReplaceAll(versions, " ", ""), anyVersion)
	return append(pins, graph.Pin{Collection: collection, Source: graph.Required, Versions: versions, At: at})
}

// releaseOfTag returns "" for a branch or a commit, which name no release.
func releaseOfTag(ref string) string {
	if _, err := version.NewVersion(ref); err != nil || !strings.Contains(ref, ".") {
		return ""
	}
	return strings.TrimPrefix(ref, "v")
}

// okdNeeds is the kubernetes.core that each line of community.okd depends on, from its galaxy.yml.
var okdNeeds = []struct{ okd, core string }{
	{"5.0.0", ">=6.0.0"},
	{"4.0.0", ">=5.0.0"},
	{"3.0.0", ">=3.0.0"},
	{"2.3.0", ">=2.4.0"},
}

func impliedByOKD(pins []graph.Pin) []graph.Pin {
	var implied []graph.Pin
	for _, pin := range pins {
		if pin.Collection != "community.okd" && pin.Collection != "redhat.openshift" {
			continue
		}
		for _, row := range okdNeeds {
			if startsAtOrAbove(pin.Versions, version.Must(version.NewVersion(row.okd))) {
				implied = append(implied, graph.Pin{Collection: kubernetesCore, Source: graph.Required, Versions: row.core, At: pin.At})
				break
			}
		}
	}
	return implied
}

func startsAtOrAbove(versions string, floor *version.Version) bool {
	return slices.ContainsFunc(strings.Split(versions, ","), func(clause string) bool {
		bound, err := version.NewVersion(strings.TrimLeft(clause, ">="))
		return err == nil && bound.GreaterThanOrEqual(floor)
	})
}

func spanOf(doc *source.Document, key, value *yaml.Node) graph.Span {
	return graph.Span{File: doc.File, Start: key.Start, End: max(key.End, value.End)}
}
