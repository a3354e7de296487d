package names

import (
	"path"
	"slices"
	"strings"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/internal/base/lazy"
	"github.com/driftvet/driftvet/internal/base/secret"
	"github.com/driftvet/driftvet/internal/base/yaml"
	"github.com/driftvet/driftvet/parser/internal/ansible/inventory"
	"github.com/driftvet/driftvet/parser/internal/ansible/syntax"
	"github.com/driftvet/driftvet/parser/internal/ansible/vars"
	"github.com/driftvet/driftvet/parser/internal/jinja"
	"github.com/driftvet/driftvet/parser/internal/source"
)

// A documentReader reads a file of YAML.
type documentReader struct {
	*reader
	syntax syntax.Reader
	// holders gives the variable that a node is the value of, and seen those that were read, since aliases repeat them.
	holders map[*yaml.Node]string
	seen    map[*yaml.Node]bool
	// isTask holds the offsets at which tasks start.
	isTask map[int]bool
}

// document reads YAML and inventories, and reports whether the file is one of those.
func (r *reader) document() bool {
	name := r.file.Path
	isVariables := slices.Contains([]string{"group_vars", "host_vars", "vars", "defaults"}, r.folder)
	d := &documentReader{
		reader: r, syntax: syntax.Reader{File: r.file, Report: func(graph.Span, string) {}},
		holders: map[*yaml.Node]string{}, seen: map[*yaml.Node]bool{}, isTask: map[int]bool{},
	}
	isYAML := source.IsYAML(name) || isVariables || path.Ext(name) == ".json" && r.used[name] != nil
	doc := &source.Document{File: r.file}
	if isYAML || path.Ext(name) == "" && r.folder == "" {
		doc = r.tree.YAML(name)
	}
	if isYAML && (doc.Vaulted || doc.Problem != nil || r.isUnreadable) {
		if r.words(graph.MayRead, graph.MayDefine); isVariables || doc.Vaulted && r.folder != "files" {
			r.add(graph.Name{Kind: graph.VariableName, Use: graph.MayDefine, Text: jinja.Wildcard, At: graph.Span{File: r.file}})
		}
		return true
	}
	if defs, ok := inventory.Definitions(doc); ok && r.folder == "" {
		for _, def := range defs {
			d.define(def, graph.Name{Use: graph.Gives})
			d.node(def.Value, context{})
		}
		return true
	}
	if isYAML && doc.Root != nil {
		d.structure(doc.Root, isVariables)
		d.node(doc.Root, context{isHarmless: r.folder == "files"})
	}
	return isYAML
}

// structure notes what the plays, tasks or variables of a file define and name.
func (d *documentReader) structure(root *yaml.Node, isVariables bool) {
	switch name := d.file.Path; {
	case d.folder == "meta" && root.Kind == yaml.Mapping:
		d.roleEntries(d.syntax.RoleMeta(root).Dependencies)
		d.argumentSpecs(root.Get("argument_specs"))
	case strings.Contains(path.Base(name), "requirements") || strings.Contains(path.Base(name), "galaxy"):
		d.requirements(root)
	case root.Kind == yaml.Mapping:
		d.variables(vars.FromMapping(d.file, root), graph.Name{Use: d.useOfKeys(root, isVariables)})
	case d.syntax.IsPlaybook(root):
		for _, play := range d.syntax.Plays(root) {
			d.play(play)
		}
	case d.folder != "files":
		d.tasks(d.syntax.Tasks(root), d.folder == "handlers" || strings.Contains(path.Base(name), "handler"))
	}
}

func (d *documentReader) useOfKeys(root *yaml.Node, isVariables bool) graph.NameUse {
	switch {
	case d.role != "" && d.folder == "defaults":
		return graph.Declares
	case d.role != "" && d.folder == "vars":
		return graph.Keeps
	case isVariables, d.used[d.file.Path] != nil && !isPipeline(d.file.Path, root):
		return graph.Gives
	}
	return graph.MayDefine
}

func isPipeline(name string, root *yaml.Node) bool {
	return strings.Contains("/"+name, "/.") || root.Get("jobs") != nil || root.Get("stages") != nil || root.Get("steps") != nil
}

func (d *documentReader) span(n *yaml.Node) graph.Span {
	return graph.Span{File: d.file, Start: n.Start, End: n.End}
}

func (d *documentReader) variables(set vars.Set, like graph.Name) {
	first := len(d.found)
	for _, def := range set.Defs {
		d.define(def, like)
	}
	slices.SortFunc(d.found[first:], func(a, b graph.Name) int { return a.At.Start - b.At.Start })
}

func (d *documentReader) define(def *vars.Def, like graph.Name) {
	like.Kind, like.Text, like.At, like.ValueAt = graph.VariableName, pattern(def.Name), find(def.At(), def.Name), def.ValueAt()
	like.IsSecret = secret.IsKey(def.Name)
	if d.add(like); !def.Value.Shared {
		d.holders[def.Value] = def.Name
	}
}

// conditionKeys are the keywords and arguments that hold Jinja without braces.
var conditionKeys = []string{"when", "that", "changed_when", "failed_when", "until", "break_when"}

// steeringKey matches what makes a condition bear on other tasks or files.
var steeringKey = lazy.Regexp(`(^|\.)(block|role|include\w*|import_\w+|\w*template|fail|meta|set_fact)$`)

// node notes what the templates in and below a node use.
func (d *documentReader) node(n *yaml.Node, c context) {
	if d.seen[n] {
		return
	}
	if d.seen[n] = true; d.holders[n] != "" {
		c.holder = d.holders[n]
	}
	if n.Kind == yaml.Scalar {
		d.scalar(n, c)
	}
	for _, item := range n.Items {
		d.node(item, c)
	}
	for _, key := range conditionKeys {
		for _, item := range n.Get(key).List() {
			own := c
			own.steers = key == "that" || slices.ContainsFunc(n.Pairs, func(pair yaml.Pair) bool { return steeringKey().MatchString(pair.Key.Text) })
			c.guarded = append(slices.Clip(c.guarded), d.expression(item, own)...)
		}
	}
	for _, pair := range n.Pairs {
		d.entry(n, pair, c)
	}
}

func (d *documentReader) entry(of *yaml.Node, pair yaml.Pair, c context) {
	key := pair.Key.Text
	if jinja.IsTemplate(key) {
		d.scalar(pair.Key, c)
	}
	// Old releases read a loop's bare word as a variable.
	if strings.HasPrefix(key, "with_") && c.holder == "" && pair.Value.Kind == yaml.Scalar {
		d.expression(pair.Value, context{isHarmless: true})
	}
	// A task's name is printed as it is written where it cannot be rendered.
	c.isHarmless = c.isHarmless || key == "name" && d.isTask[of.Start]
	d.node(pair.Value, c)
}

// expression notes what Jinja without braces uses, and returns the variables that it asks about.
func (d *documentReader) expression(n *yaml.Node, c context) (asked []string) {
	parse := jinja.ParseExpr
	if jinja.IsTemplate(n.Text) {
		parse = jinja.Parse
	}
	template, err := parse(n.Text)
	if err != nil || n.Kind != yaml.Scalar {
		return nil
	}
	d.seen[n] = true
	return d.uses(template, d.span(n), c)
}

var namePattern = lazy.Regexp(`^[\w\x00]+$`)

func (d *documentReader) scalar(n *yaml.Node, c context) {
	if spelt := pattern(n.Text); strings.Trim(spelt, "_"+jinja.Wildcard) != "" && namePattern().MatchString(spelt) {
		d.add(graph.Name{Kind: graph.VariableName, Use: graph.Spells, Text: spelt, At: d.span(n)})
	}
	if !jinja.IsTemplate(n.Text) {
		return
	}
	if template, err := jinja.Parse(n.Text); err == nil {
		c.isHarmless = c.isHarmless || n.Tag == "!unsafe"
		d.uses(template, d.span(n), c)
		return
	}
	for _, name := range word().FindAllString(n.Text, -1) {
		d.add(graph.Name{Kind: graph.VariableName, Use: graph.MayRead, Text: name, At: find(d.span(n), name)})
	}
}
