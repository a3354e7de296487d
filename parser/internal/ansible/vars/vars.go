// Package vars reads variable definitions, unevaluated, from the files where Ansible looks for them.
package vars

import (
	"cmp"
	"maps"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/internal/base/yaml"
)

// A Def is one definition of a variable. Key is nil where the name is not written out.
type Def struct {
	Name       string
	File       *graph.File
	Key, Value *yaml.Node
}

// At returns the source from the name to the end of the value.
func (d *Def) At() graph.Span {
	key := cmp.Or(d.Key, d.Value)
	// The value of an alias lies above the key.
	return graph.Span{File: d.File, Start: key.Start, End: max(key.End, d.Value.End)}
}

// ValueAt returns the source of the value alone.
func (d *Def) ValueAt() graph.Span {
	return graph.Span{File: d.File, Start: d.Value.Start, End: d.Value.End}
}

// Blends reports whether hash_behaviour = merge would mix this definition with another, which may be nil.
func (d *Def) Blends(other *Def) bool {
	return other != nil && other != d && d.Value.Kind == yaml.Mapping && other.Value.Kind == yaml.Mapping
}

// A Set is the variables of one level of precedence. Sets share their maps, so Defs must not be changed.
type Set struct {
	Defs map[string]*Def
	// Sealed tells that a vaulted or broken file belongs to the set, which may therefore define anything.
	Sealed bool
	// Blended names the mappings that replaced another, with which hash_behaviour = merge would blend them.
	Blended []string
}

// FromMapping returns the variables of a mapping, or of a list of mappings as old playbooks spell it. It accepts nil.
func FromMapping(file *graph.File, mapping *yaml.Node) Set {
	var set Set
	for _, item := range mapping.List() {
		for _, pair := range item.Pairs {
			if set.Defs == nil {
				set.Defs = make(map[string]*Def, len(item.Pairs))
			}
			set.Defs[pair.Key.Text] = &Def{Name: pair.Key.Text, File: file, Key: pair.Key, Value: pair.Value}
		}
	}
	return set
}

// Merge returns the union of the sets, in which a later definition wins.
func Merge(sets ...Set) Set {
	var merged Set
	borrowed := false
	for _, set := range sets {
		merged.Sealed, merged.Blended = merged.Sealed || set.Sealed, append(merged.Blended, set.Blended...)
		switch {
		case len(set.Defs) == 0:
		case merged.Defs == nil:
			merged.Defs, borrowed = set.Defs, true
		default:
			if borrowed {
				merged.Defs, borrowed = maps.Clone(merged.Defs), false
			}
			for name, def := range set.Defs {
				if def.Value.Kind == yaml.Mapping && def.Blends(merged.Defs[name]) {
					merged.Blended = append(merged.Blended, name)
				}
				merged.Defs[name] = def
			}
		}
	}
	return merged
}
