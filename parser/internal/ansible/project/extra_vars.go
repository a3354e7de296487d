package project

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/internal/base/yaml"
	"github.com/driftvet/driftvet/parser/internal/ansible/syntax"
	"github.com/driftvet/driftvet/parser/internal/ansible/vars"
)

// UnknownTag marks a value that is given and not known. The node's text is the name of its variable.
const UnknownTag = "!driftvet unknown"

// unknownWord stands for a symbol while an argument is parsed.
const unknownWord = "ZqZunknownZqZ"

// ParseExtraVars reads one argument of -e, which may hold symbols. It never quotes it in an error, since people pass
// passwords this way.
func (p *Project) ParseExtraVars(text string) (vars.Set, error) {
	if name, isFile := strings.CutPrefix(text, "@"); isFile {
		if !p.Tree.IsFile(name) {
			return vars.Set{}, fmt.Errorf("extra variables: no file %s", name)
		}
		return p.VarFiles.Load(name), nil
	}
	set, err := parseVariables(graph.ReplaceSymbols(text, unknownWord))
	for name, def := range set.Defs {
		if strings.Contains(name, unknownWord) {
			return vars.Set{}, errors.New("extra variables: a name is not known")
		}
		markUnknown(name, def.Value, map[*yaml.Node]bool{})
	}
	return set, err
}

func parseVariables(text string) (vars.Set, error) {
	file := &graph.File{Path: "--extra-vars", Text: text, Untracked: true}
	if strings.HasPrefix(text, "{") || strings.HasPrefix(text, "[") {
		docs, err := yaml.Parse(text)
		if err != nil || len(docs) != 1 || docs[0].Kind != yaml.Mapping {
			return vars.Set{}, errors.New("extra variables: expected a mapping in YAML or JSON")
		}
		return vars.FromMapping(file, docs[0]), nil
	}
	set := vars.Set{Defs: map[string]*vars.Def{}}
	for _, arg := range (syntax.Reader{File: file}).KeyValues() {
		if arg.Name == syntax.FreeForm {
			return set, errors.New("extra variables: expected key=value, a mapping or @file")
		}
		set.Defs[arg.Name] = &vars.Def{Name: arg.Name, File: file, Value: arg.Value}
	}
	return set, nil
}

// markUnknown also takes a whole list or mapping where the unknown text may add to it.
func markUnknown(name string, node *yaml.Node, seen map[*yaml.Node]bool) {
	if seen[node] {
		return
	}
	seen[node] = true
	if strings.Contains(node.Text, unknownWord) ||
		slices.ContainsFunc(node.Items, func(item *yaml.Node) bool { return item.Text == unknownWord }) ||
		slices.ContainsFunc(node.Pairs, func(pair yaml.Pair) bool { return strings.Contains(pair.Key.Text, unknownWord) }) {
		*node = yaml.Node{Kind: yaml.Scalar, Tag: UnknownTag, Text: name, Value: name, Start: node.Start, End: node.End}
	}
	for i, item := range node.Items {
		markUnknown(fmt.Sprintf("%s[%d]", name, i), item, seen)
	}
	for _, pair := range node.Pairs {
		markUnknown(name+"."+pair.Key.Text, pair.Value, seen)
	}
}

// OneVariable returns the extra variables that give a name this text.
func OneVariable(name, text string) vars.Set {
	file := &graph.File{Path: "--extra-vars", Text: name + "=" + text, Untracked: true}
	value := &yaml.Node{Kind: yaml.Scalar, Text: text, Value: text, Start: len(name) + 1, End: len(file.Text)}
	return vars.Set{Defs: map[string]*vars.Def{name: {Name: name, File: file, Value: value}}}
}
