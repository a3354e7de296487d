package inventory

import (
	"fmt"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/internal/base/yaml"
	"github.com/driftvet/driftvet/parser/internal/ansible/vars"
	"github.com/driftvet/driftvet/parser/internal/source"
)

type yamlReader struct {
	doc      *source.Document
	entries  []entry
	expander expander
	problem  *graph.Problem
	// done keeps aliases from multiplying the work.
	done map[yaml.Pair]bool
}

func readYAML(doc *source.Document) ([]entry, *graph.Problem) {
	r := &yamlReader{doc: doc, done: map[yaml.Pair]bool{}}
	for _, pair := range doc.Root.Pairs {
		r.group(pair)
	}
	return r.entries, r.problem
}

func (r *yamlReader) group(pair yaml.Pair) {
	// Ansible skips, with a warning, a group that is neither a mapping nor empty.
	if r.done[pair] || cannotBeGroup(pair) {
		return
	}
	r.done[pair] = true
	name := pair.Key.Text
	r.entries = append(r.entries, entry{group: name, defs: r.defs(r.section(pair, "vars"))})
	for _, host := range r.section(pair, "hosts") {
		hosts, err := r.expander.expand(host.Key.Text)
		if err != nil {
			r.fail(host.Key, err.Error())
			return
		}
		defs := append(portDef(r.doc.File, host.Key.Text, host.Key.End), r.defs(host.Value.Pairs)...)
		r.entries = append(r.entries, entry{group: name, hosts: hosts, defs: defs})
	}
	for _, child := range r.section(pair, "children") {
		r.group(child)
		r.entries = append(r.entries, entry{group: name, child: child.Key.Text, at: r.doc.Span(child.Key)})
	}
}

// section returns the entries under hosts, children or vars. A string stands for one entry with no value.
func (r *yamlReader) section(group yaml.Pair, key string) []yaml.Pair {
	section := group.Value.Pair(key)
	switch {
	case section.Value.IsNull():
		return nil
	case section.Value.Kind == yaml.Scalar:
		return []yaml.Pair{{Key: section.Value, Value: &yaml.Node{Start: section.Value.End, End: section.Value.End}}}
	case section.Value.Kind == yaml.Sequence:
		r.fail(section.Key, fmt.Sprintf("%s of group %s must be a mapping, not a list", key, group.Key.Text))
	}
	return section.Value.Pairs
}

func (r *yamlReader) defs(pairs []yaml.Pair) []*vars.Def {
	defs := make([]*vars.Def, len(pairs))
	for i, pair := range pairs {
		defs[i] = &vars.Def{Name: pair.Key.Text, File: r.doc.File, Key: pair.Key, Value: pair.Value}
	}
	return defs
}

func (r *yamlReader) fail(node *yaml.Node, cause string) {
	if r.problem == nil {
		r.problem = &graph.Problem{At: r.doc.Span(node), Cause: cause}
	}
}
