package pipeline

import (
	"cmp"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/driftvet/driftvet/internal/yaml"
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
	return g.flatten(at, &budget)
}

func (g *gitlabConfig) run(t *trial) {
	for _, name := range g.names {
		if strings.HasPrefix(name, ".") || slices.Contains(gitlabKeywords, name) || !t.surveying() && t.plan.job != name {
			continue
		}
		budget := maxLayers
		layers := g.layers(name, &budget)
		own := layers[len(layers)-1]
		t.job = job{name: name, inCI: true, scheduled: g.scheduled(layers)}
		t.nested("job "+name, own.doc.Span(own.node), func() { g.runJob(t, layers) })
	}
}

func (g *gitlabConfig) runJob(t *trial, layers []located) {
	env := g.variables(layers)
	// The runner sets errexit and pipefail, and runs before_script and script in one shell.
	s := t.shell(g.root, env)
	s.errexit, s.pipefail = true, true
	g.runLines(s, slices.Concat(g.section(layers, "before_script"), g.section(layers, "script")))
	result := t.result(s.status)
	if allow := last(layers, "allow_failure"); allow.node != nil && allow.node.Value == true {
		t.lose(s.status, allowedToFail, allow.doc.Span(allow.node))
	} else {
		t.show(result)
	}
	if result.text == "failure" {
		result.text = "failed"
	}
	env["CI_JOB_STATUS"] = result
	after := t.shell(g.root, env)
	after.errexit, after.pipefail = true, true
	g.runLines(after, g.section(layers, "after_script"))
	t.lose(after.status, afterScript, t.plan.at)
}

func (g *gitlabConfig) runLines(s *shell, lines []located) {
	for _, line := range lines {
		s.run(g.scriptScalar(line.doc.Span(line.node), line.node))
	}
}

func (g *gitlabConfig) section(layers []located, key string) []located {
	found := last(layers, key)
	inherit := last(layers, "inherit").node.Get("default")
	inherits := inherit == nil || inherit.Value == true || slices.ContainsFunc(inherit.Items, func(n *yaml.Node) bool { return n.Text == key })
	if found.node == nil && inherits {
		found = last(g.entries["default"], key)
		if global := g.entries[key]; found.node == nil && key != "script" && len(global) > 0 {
			found = global[len(global)-1]
		}
	}
	return g.list(found)
}

// variables are only defaults: the project's settings, a schedule or a rule may replace them.
func (g *gitlabConfig) variables(layers []located) map[string]value {
	env := map[string]value{}
	sources := slices.Clone(g.entries["variables"])
	for _, layer := range layers {
		sources = append(sources, g.list(located{layer.doc, layer.node.Get("variables")})...)
	}
	for _, source := range sources {
		for _, pair := range source.node.Pairs {
			text := os.Expand(pair.Value.String()+pair.Value.Get("value").String(), func(name string) string {
				return cmp.Or(env[name].text, hole)
			})
			env[pair.Key.Text] = value{assumed: true}.plus(value{text: text})
		}
	}
	return env
}

// scheduled reports whether a job, or failing that the whole pipeline, asks for scheduled runs. Schedules themselves
// live in the project's settings.
func (g *gitlabConfig) scheduled(layers []located) bool {
	only := last(layers, "only").node
	if slices.ContainsFunc(slices.Concat(only.List(), only.Get("refs").List()), func(n *yaml.Node) bool { return n.Text == "schedules" }) {
		return true
	}
	rules := g.list(last(layers, "rules"))
	if len(rules) == 0 && only == nil {
		rules = g.list(last(g.entries["workflow"], "rules"))
	}
	for _, rule := range rules {
		if schedulePattern.MatchString(rule.node.Get("if").String()) {
			return rule.node.Get("when").String() != "never"
		}
	}
	return false
}

var schedulePattern = regexp.MustCompile(`(?i)(==|=~)\s*["'/][^"']*schedule|\$\w*schedule`)
