package pipeline

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/driftvet/driftvet/internal/base/yaml"
	"github.com/driftvet/driftvet/parser/internal/source"
)

// A located node knows its file, since a job may be put together from several.
type located struct {
	doc  *source.Document
	node *yaml.Node
}

// A gitlabConfig is a .gitlab-ci.yml with its local includes.
type gitlabConfig struct {
	*loader
	root string
	// entries holds the definitions of each top-level key; a later one overrides an earlier one.
	entries map[string][]located
	names   []string
	files   []string
}

var gitlabKeywords = []string{
	"default", "include", "stages", "variables", "workflow", "image", "services", "cache", "before_script", "after_script", "spec",
}

// maxLayers bounds what one job inherits, and maxLines its script.
const (
	maxLayers = 200
	maxLines  = 5000
)

func (l *loader) gitlab(name string) *gitlabConfig {
	g := &gitlabConfig{loader: l, root: path.Dir(name), entries: map[string][]located{}}
	g.include(name)
	return g
}

func (g *gitlabConfig) include(name string) {
	if slices.Contains(g.files, name) {
		return
	}
	g.files = append(g.files, name)
	doc := g.document(name)
	if len(doc.Docs) == 0 {
		return
	}
	// A spec: header is a document of its own.
	body := doc.Docs[len(doc.Docs)-1]
	for _, item := range body.Get("include").List() {
		g.includeItem(doc, item)
	}
	for _, pair := range body.Pairs {
		if g.entries[pair.Key.Text] == nil {
			g.names = append(g.names, pair.Key.Text)
		}
		g.entries[pair.Key.Text] = append(g.entries[pair.Key.Text], located{doc, pair.Value})
	}
}

func (g *gitlabConfig) includeItem(doc *source.Document, item *yaml.Node) {
	local := item.String() + item.Get("local").String()
	pattern := path.Join(g.root, local)
	switch {
	case local != "" && g.tree.IsFile(pattern):
		g.include(pattern)
	case strings.Contains(local, "*"):
		for _, file := range g.tree.Files() {
			if doublestar.MatchUnvalidated(strings.ReplaceAll(pattern, "**.", "**/*."), file) {
				g.include(file)
			}
		}
	default:
		// An address may hold a token, so the include goes by its place.
		g.tree.Gap("CI include", lineName(doc.Span(item)), doc.Span(item))
	}
}

// layers returns the definitions that make up a job, the weakest first.
func (g *gitlabConfig) layers(name string, budget *int) []located {
	var out []located
	if *budget--; *budget < 0 {
		return nil
	}
	for _, parent := range last(g.entries[name], "extends").node.List() {
		out = append(out, g.layers(parent.Text, budget)...)
	}
	return append(out, g.entries[name]...)
}

func last(layers []located, key string) located {
	for _, layer := range slices.Backward(layers) {
		if n := layer.node.Get(key); n != nil {
			return located{layer.doc, n}
		}
	}
	return located{}
}

// flatten lists the items of nested lists, with each !reference replaced by what it names.
func (g *gitlabConfig) flatten(at located, budget *int) []located {
	if *budget--; *budget < 0 || at.node.IsNull() {
		return nil
	}
	if at.node.Kind != yaml.Sequence {
		return []located{at}
	}
	if at.node.Tag == "!reference" && len(at.node.Items) > 0 {
		inherited := maxLayers
		found := g.layers(at.node.Items[0].Text, &inherited)
		*budget -= len(found)
		for _, key := range at.node.Items[1:] {
			found = []located{last(found, key.Text)}
		}
		if len(found) == 0 {
			return nil
		}
		return g.flatten(found[len(found)-1], budget)
	}
	var out []located
	for _, item := range at.node.Items {
		out = append(out, g.flatten(located{at.doc, item}, budget)...)
	}
	return out
}

func (g *gitlabConfig) list(at located) []located {
	budget := maxLines
	items := g.flatten(at, &budget)
	if budget < 0 {
		g.exceed(at.doc.Span(at.node), fmt.Sprint(maxLines, " lines in a GitLab job"))
	}
	return items
}
