package config

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/agext/levenshtein"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/internal/base/yaml"
	"github.com/driftvet/driftvet/internal/project/workspace"
	"github.com/driftvet/driftvet/rules"
)

// version is the newest format. Every older one must still be read.
const version = 1

var (
	topKeys = []string{
		"version", "rules", "exclude", "overrides", "inventories", "roles-paths", "extra-vars", "extra-vars-files",
		"var-files", "module-sources", "together", "runs", "fail-on", "possible", "baseline", "owner-tag", "removal-days",
	}
	overrideKeys = []string{"paths", "rules"}
	settings     = []string{"on", "off", "error", "warning", "note"}
	failLevels   = []string{"error", "warning", "note", "never"}
)

// A reader keeps the first fault that it meets and goes on with zero values.
type reader struct {
	workspace *workspace.Workspace
	file      *graph.File
	dir       string // the real folder that paths are relative to
	err       error
}

func parse(w *workspace.Workspace, name, dir, text string) (*Config, error) {
	r := &reader{workspace: w, dir: dir, file: &graph.File{Path: name, Text: strings.TrimPrefix(text, "\ufeff")}}
	documents, err := yaml.Parse(r.file.Text)
	if fault, ok := errors.AsType[*yaml.Error](err); ok {
		r.fail(&yaml.Node{Start: fault.Offset}, "%s", fault.Cause)
	}
	var root *yaml.Node
	for _, document := range documents {
		if root.IsNull() {
			root = document
		} else if !document.IsNull() {
			r.fail(document, "the configuration must be one YAML document")
		}
	}
	return r.config(root), r.err
}

func (r *reader) fail(at *yaml.Node, format string, args ...any) {
	if r.err == nil {
		line, _ := r.file.Line(at.Start)
		r.err = fmt.Errorf("%s:%d: %s", r.file.Path, line, fmt.Sprintf(format, args...))
	}
}

func (r *reader) config(root *yaml.Node) *Config {
	// The version comes first, since a newer file may have keys that are unknown here.
	r.version(root.Get("version"))
	r.keys(root, "the configuration", topKeys)
	c := &Config{}
	c.Policy.Rules = r.rules(root.Get("rules"))
	for _, item := range r.list(root.Get("overrides"), "overrides") {
		r.keys(item, "an override", overrideKeys)
		override := Override{Paths: r.each(item.Get("paths"), "paths", r.glob), Rules: r.rules(item.Get("rules"))}
		if len(override.Paths) == 0 || item.Get("rules").IsNull() {
			r.fail(item, "an override needs paths and rules")
		}
		c.Policy.Overrides = append(c.Policy.Overrides, override)
	}
	c.Load.Exclude = r.each(root.Get("exclude"), "exclude", r.glob)
	c.Load.Inventories = r.each(root.Get("inventories"), "inventories", r.inventory)
	c.Load.RolesPaths = r.each(root.Get("roles-paths"), "roles-paths", r.folder)
	c.Load.VarFiles = r.each(root.Get("var-files"), "var-files", r.input)
	c.Load.ModuleSources = r.moduleSources(root.Get("module-sources"))
	c.Load.ExtraVars = r.extraVars(root)
	c.Load.Runs, c.Load.RootRuns = r.runs(root.Get("runs"))
	for _, group := range r.list(root.Get("together"), "together") {
		books := r.each(group, "an entry of together", r.playbook)
		if len(books) < 2 {
			r.fail(group, "an entry of together must list at least two playbooks")
		}
		c.Load.Together = append(c.Load.Together, books)
	}
	r.defaults(c, root)
	return c
}

func (r *reader) defaults(c *Config, root *yaml.Node) {
	if node := root.Get("fail-on"); !node.IsNull() {
		c.FailOn = r.oneOf(node, "fail-on", failLevels)
	}
	if node := root.Get("possible"); !node.IsNull() {
		var ok bool
		if c.Load.Possible, ok = node.Value.(bool); !ok {
			r.fail(node, "possible must be true or false")
		}
	}
	if node := root.Get("owner-tag"); !node.IsNull() {
		if c.ownerTag, _ = node.Value.(string); strings.TrimSpace(c.ownerTag) == "" {
			r.fail(node, "owner-tag must be the name of a tag, such as %s", rules.DefaultOwnerTag)
		}
	}
	if node := root.Get("removal-days"); !node.IsNull() {
		if c.removalDays, _ = node.Value.(int); c.removalDays < 1 {
			r.fail(node, "removal-days must be a whole number of days, such as %d", rules.DefaultRemovalDays)
		}
	}
	if node := root.Get("baseline"); !node.IsNull() {
		c.BaselineFile = r.abs(r.text(node, "baseline"))
	}
}

func (r *reader) version(node *yaml.Node) {
	if node.IsNull() {
		return
	}
	switch number, _ := node.Value.(int); {
	case number < 1:
		r.fail(node, "version must be a whole number, such as %d, with no quotes", version)
	case number > version:
		r.fail(node, "the configuration has version %d, and this driftvet reads up to %d; upgrade driftvet", number, version)
	}
}

func (r *reader) rules(node *yaml.Node) map[string]Setting {
	found := map[string]Setting{}
	for _, pair := range r.pairs(node, "rules") {
		id := pair.Key.Text
		if _, err := Find(append(rules.All(), rules.OfDrift()...), id); err != nil {
			r.fail(pair.Key, "%v", err)
		}
		switch pair.Value.Value { // YAML 1.1 reads on and off as booleans
		case true:
			found[id] = On
		case false:
			found[id] = Off
		default:
			found[id] = Setting(r.oneOf(pair.Value, id, settings))
		}
	}
	return found
}

func (r *reader) keys(node *yaml.Node, what string, known []string) {
	for _, pair := range r.pairs(node, what) {
		key := pair.Key.Text
		if slices.Contains(known, key) {
			continue
		}
		if nearest, ok := Nearest(key, known); ok {
			r.fail(pair.Key, "unknown key %q; did you mean %q?", key, nearest)
		}
		nearest := slices.MinFunc(known, func(a, b string) int {
			return levenshtein.Distance(key, a, nil) - levenshtein.Distance(key, b, nil)
		})
		r.fail(pair.Key, "unknown key %q; the nearest is %q, of %s", key, nearest, strings.Join(known, ", "))
	}
}

func (r *reader) pairs(node *yaml.Node, what string) []yaml.Pair {
	if node.IsNull() {
		return nil
	}
	if node.Kind != yaml.Mapping {
		r.fail(node, "%s must be a mapping", what)
	}
	return node.Pairs
}

func (r *reader) list(node *yaml.Node, what string) []*yaml.Node {
	if node.IsNull() {
		return nil
	}
	if node.Kind != yaml.Sequence {
		r.fail(node, "%s must be a list", what)
	}
	return node.Items
}

func (r *reader) text(node *yaml.Node, what string) string {
	text, _ := node.Value.(string)
	if text == "" {
		r.fail(node, "%s: expected a path, as a string", what)
	}
	return text
}

func (r *reader) oneOf(node *yaml.Node, what string, allowed []string) string {
	if !slices.Contains(allowed, node.String()) {
		r.fail(node, "%s must be one of %s", what, strings.Join(allowed, ", "))
	}
	return node.String()
}

// each translates a list of paths.
func (r *reader) each(node *yaml.Node, what string, translate func(string) (string, error)) []string {
	var names []string
	for _, item := range r.list(node, what) {
		written := r.text(item, what)
		if r.err != nil {
			return nil
		}
		name, err := translate(written)
		if err != nil {
			r.fail(item, "%s: %v", what, err)
		}
		names = append(names, name)
	}
	return names
}

// flow spells a value as ansible-playbook -e takes it.
func flow(node *yaml.Node) string {
	var parts []string
	for _, item := range node.Items {
		parts = append(parts, flow(item))
	}
	for _, pair := range node.Pairs {
		parts = append(parts, flow(pair.Key)+": "+flow(pair.Value))
	}
	_, isString := node.Value.(string)
	text := node.Text
	switch {
	case node.Kind == yaml.Sequence:
		return "[" + strings.Join(parts, ", ") + "]"
	case node.Kind == yaml.Mapping:
		return "{" + strings.Join(parts, ", ") + "}"
	case node.IsNull():
		return "null"
	case isString:
		text = strconv.Quote(text)
	}
	return strings.TrimSpace(node.Tag + " " + text)
}
