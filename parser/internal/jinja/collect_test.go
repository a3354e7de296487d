//go:build integration

package jinja

import (
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/driftvet/driftvet/internal/base/yaml"
)

// A sample is one piece of Jinja in a repository. Its kind is "value", "condition" or "file".
type sample struct{ kind, source, file string }

// A role is the Jinja of one role, or of all that is outside roles, and the variables to evaluate it with.
type role struct {
	samples     []sample
	definitions []yaml.Pair
}

var (
	rolePart      = regexp.MustCompile(`^(?:(.*)/)?(defaults|vars|tasks|handlers|templates|meta)/`)
	sharedVars    = regexp.MustCompile(`(^|/)group_vars/all(/|\.ya?ml$|$)`)
	conditionKeys = []string{"when", "changed_when", "failed_when", "until", "that"}
)

// collect returns the roles of a repository. The definitions of each start with those of group_vars/all.
func collect(t *testing.T, name string, files fs.FS) []*role {
	var roles []*role
	var shared []yaml.Pair
	byFolder := map[string]*role{}
	err := fs.WalkDir(files, ".", func(file string, entry fs.DirEntry, err error) error {
		isYAML := path.Ext(file) == ".yml" || path.Ext(file) == ".yaml" || sharedVars.MatchString(file)
		if err != nil || !entry.Type().IsRegular() || !isYAML && path.Ext(file) != ".j2" {
			return err
		}
		data, err := fs.ReadFile(files, file)
		if err != nil || !utf8.Valid(data) {
			return err
		}
		folder, part := "", ""
		if found := rolePart.FindStringSubmatch(file); found != nil {
			folder, part = found[1], found[2]
		}
		if byFolder[folder] == nil {
			byFolder[folder] = &role{}
			roles = append(roles, byFolder[folder])
		}
		r := byFolder[folder]
		switch definitions := r.read(path.Join(name, file), string(data)); {
		case sharedVars.MatchString(file):
			shared = append(shared, definitions...)
		case part == "defaults" || part == "vars":
			r.definitions = append(r.definitions, definitions...)
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	for _, r := range roles {
		r.definitions = slices.Concat(shared, r.definitions)
	}
	return roles
}

// read adds the samples of a file, and returns its top-level entries. YAML that does not load has neither.
func (r *role) read(file, text string) (entries []yaml.Pair) {
	if path.Ext(file) == ".j2" {
		r.samples = append(r.samples, sample{"file", text, file})
		return nil
	}
	documents, _ := yaml.Parse(text)
	for _, document := range documents {
		r.add(file, document, false)
		entries = append(entries, document.Pairs...)
	}
	return entries
}

func (r *role) add(file string, n *yaml.Node, isCondition bool) {
	switch text, _ := n.Value.(string); {
	case n.Tag != "":
	case IsTemplate(text):
		r.samples = append(r.samples, sample{"value", text, file})
	case isCondition && text != "":
		r.samples = append(r.samples, sample{"condition", strings.TrimSpace(text), file})
	}
	for _, item := range n.Items {
		r.add(file, item, isCondition)
	}
	for _, pair := range n.Pairs {
		r.add(file, pair.Value, slices.Contains(conditionKeys, pair.Key.Text))
	}
}

// variables returns the definitions that are plain, or that the earlier ones make known. The rest stay unset.
func (r *role) variables() (*Dict, Env) {
	known, env := NewDict(), &roleEnv{testEnv{variables: map[string]Value{"omit": Omit{}}}}
	for _, pair := range r.definitions {
		c := &call{}
		if value := expanded(c.yamlValue(pair.Value), env); !c.failed && isKnown(value) && isKnown(Text(value)) {
			known.Set(pair.Key.Text, value)
			env.variables[pair.Key.Text] = value
		}
	}
	return known, env
}

func expanded(v Value, env Env) Value {
	switch v := v.(type) {
	case string:
		if template, err := Parse(v); err == nil && IsTemplate(v) {
			return template.Eval(env)
		}
	case []Value:
		for i, item := range v {
			v[i] = expanded(item, env)
		}
	case *Dict:
		expanded(v.values, env)
	}
	return v
}

// A roleEnv has variables, but no files.
type roleEnv struct{ testEnv }

func (*roleEnv) Lookup(string, []Value, map[string]Value) (Value, bool) { return nil, false }

func (*roleEnv) Template(string) (*Template, bool) { return nil, false }
