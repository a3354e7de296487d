package providers

import (
	"maps"
	"slices"
	"strings"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/parser/internal/cloud"
)

// replacings reads a record's replacedBy.
func replacings(list string) (all []graph.Replacing) {
	for word := range strings.FieldsSeq(list) {
		var r graph.Replacing
		word, r.IsComputed = strings.CutSuffix(word, "?")
		word, r.MayGrow = strings.CutSuffix(word, "<")
		r.Path, r.Default, _ = strings.Cut(word, "=")
		all = append(all, r)
	}
	return all
}

// NamedBy returns the paths of the arguments that name a resource's object, or nil if the code leaves its name open.
func NamedBy(owner *graph.Owner) (paths []string) {
	isSet := func(path string) bool {
		name, rest, _ := strings.Cut(path, ".")
		return cloud.Dig(owner.Args[name].Value, rest).IsSet()
	}
	parts, r := namings()[owner.Type].parts, recordOf(owner.Type)
	if parts == nil && r.comparesItself() && !r.isOneOfMany() {
		parts = nameParts(strings.Fields(r.name + " " + r.link + " " + r.per))
		for i := range parts {
			parts[i].isOptional = i > 0 && (i < len(parts)-1 || r.per != "") || strings.HasSuffix(parts[i].arguments[0], "namespace")
		}
	}
	for _, part := range parts {
		if paths = append(paths, part.arguments...); !part.isOptional && part.fallback == "" && !slices.ContainsFunc(part.arguments, isSet) {
			return nil
		}
	}
	if parts != nil {
		return paths
	}
	return conventionalName(owner)
}

// isOneOfMany reports whether a parent has many resources of the type, as it has rules, so that the link names none of them.
func (r *record) isOneOfMany() bool {
	return !r.unique && r.onePerParent == "" && r.adds != nil && r.owns == nil && r.settings == nil
}

var (
	ownNames     = strings.Fields("name identifier bucket cluster_identifier")
	namePlaces   = strings.Fields("namespace location region zone project type parent")
	parentEnding = strings.Fields("_id _name _arn")
)

// conventionalName returns the name of a type that no table lists, with every argument that may tell what it lies in.
func conventionalName(owner *graph.Owner) (paths []string) {
	// A bucket is most often the parent.
	if !slices.ContainsFunc(ownNames, func(name string) bool {
		return owner.Args[name].Value.IsSet() && (name != "bucket" || owner.Type == graph.ModuleCall)
	}) {
		return nil
	}
	for _, name := range slices.Sorted(maps.Keys(owner.Args)) {
		if slices.Contains(ownNames, name) || slices.Contains(namePlaces, name) ||
			slices.ContainsFunc(parentEnding, func(ending string) bool { return strings.HasSuffix(name, ending) }) {
			paths = append(paths, name)
		}
	}
	return paths
}
