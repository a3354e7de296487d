package eval

import (
	"slices"
	"strings"

	"github.com/driftvet/driftvet/internal/base/yaml"
	"github.com/driftvet/driftvet/parser/internal/ansible/syntax"
	"github.com/driftvet/driftvet/parser/internal/source"
)

// mayBeAssigned reports whether any task may give a host this variable. It goes by the text, since the host's own walk
// may come later or not at all.
func (s *Shared) mayBeAssigned(name string) bool {
	_, isState := s.state.variables[name]
	return isState || s.templates.assignable.Get(name, func() bool { return anyAssigns(s.documents, name) })
}

// recheckAssignable reports whether an edit has changed an answer that earlier walks got.
func (s *Shared) recheckAssignable() (isChanged bool) {
	s.templates.assignable.Forget(func(name string) bool {
		isStale := s.templates.assignable.Peek(name) != anyAssigns(s.documents, name)
		isChanged = isChanged || isStale
		return isStale
	})
	return isChanged
}

func anyAssigns(documents []*source.Document, name string) bool {
	return slices.ContainsFunc(documents, func(doc *source.Document) bool {
		if doc.Root == nil || !strings.Contains(doc.File.Text, name) {
			return false
		}
		if doc.Root.Kind != yaml.Mapping {
			return assigns(doc.Root, name, map[*yaml.Node]bool{})
		}
		// include_vars may load any other file of variables.
		return doc.Root.Get(name) != nil && !slices.ContainsFunc(strings.Split(doc.File.Path, "/"), func(folder string) bool {
			return folder == "group_vars" || folder == "host_vars" || folder == "defaults"
		})
	})
}

func assigns(node *yaml.Node, name string, seen map[*yaml.Node]bool) bool {
	if seen[node] {
		return false
	} else if node.Shared {
		seen[node] = true
	}
	return slices.ContainsFunc(node.Items, func(item *yaml.Node) bool { return assigns(item, name, seen) }) ||
		slices.ContainsFunc(node.Pairs, func(pair yaml.Pair) bool {
			switch value := pair.Value; syntax.ShortName(pair.Key.Text) {
			case "register":
				return value.Text == name
			case "set_fact", "add_host", "args", "action", "local_action":
				return value.Get(name) != nil || strings.Contains(value.Text, name+"=")
			case "include_vars":
				return value.Get("name").String() == name || strings.Contains(value.Text, "name="+name)
			}
			return assigns(pair.Value, name, seen)
		})
}
