package providers

import (
	"maps"
	"slices"
	"strings"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/parser/internal/cloud"
)

// sharedRows are the types whose objects an Ansible module can manage too.
var sharedRows = slices.Concat(sharedAWSRows, sharedAzureRows, sharedKubernetesRows)

// A description is an instance whose claims for Ansible to meet are being made.
type description struct {
	Instance
	cloud.Object
}

// sharedRow returns the row of a type that creates an object, which no ignore_changes gives up.
func sharedRow(resourceType, docs string, identify func(description) graph.Resource, parts ...func(description)) row {
	exists := func(d description) { cloud.Object{Resource: d.Resource, Emit: d.Emit}.Exists("", true) }
	return sharedPart(resourceType, docs, identify, append([]func(description){exists}, parts...)...)
}

// sharedPart returns the row of a type that sets up part of an object, such as a bucket's versioning.
func sharedPart(resourceType, docs string, identify func(description) graph.Resource, parts ...func(description)) row {
	_, page, _ := strings.Cut(resourceType, "_")
	return row{resourceType: resourceType, source: docs + ", resources/" + page, claims: func(in Instance) []*graph.Claim {
		fields := make(map[string]graph.Value, len(in.Args))
		for name, arg := range in.Args {
			fields[name] = arg.Value
		}
		d := description{in, cloud.Object{Fields: graph.Map(fields), Ignores: func(path []string) bool { return leavesToOthers(in.Lifecycle, path) }}}
		if d.Resource = identify(d); d.Resource.Key == "" || !graph.Known(d.Resource.Key) {
			return nil
		}
		var claims []*graph.Claim
		d.Emit = func(argument string, claim graph.Claim) {
			claim.At, claim.ForOtherTool = in.At, true
			if arg, isGiven := in.Args[argument]; isGiven && !arg.Value.IsSecret() && !claim.Demand.IsSecret() {
				claim.At, claim.Origins = arg.At, arg.Origins
			}
			claims = append(claims, &claim)
		}
		for _, part := range parts {
			part(d)
		}
		return claims
	}}
}

// leavesToOthers reports whether ignore_changes covers a path that is spelled without indexes.
func leavesToOthers(lifecycle *graph.Lifecycle, path []string) bool {
	return lifecycle != nil && slices.ContainsFunc(lifecycle.Ignored, func(ignored graph.Ignored) bool {
		rest := path
		for _, step := range ignored.Path {
			switch {
			case len(rest) > 0 && rest[0] == step:
				rest = rest[1:]
			case strings.Trim(step, "0123456789") != "":
				return false
			}
		}
		return true
	})
}

// name returns the text at a path. A sensitive one is unknown, since keys are printed.
func (d description) name(path string) string { return publicText(d.Get(path)) }

func publicText(value graph.Value) string {
	if value.IsSecret() && value.IsSet() {
		value = cloud.Unknown()
	}
	return cloud.TextOf(value)
}

// nameOf returns the name of the object that a path refers to: as written, or else from that object's own block.
func (d description) nameOf(path, resourceType, attribute string) string {
	if name := d.name(path); graph.Known(name) {
		return name
	}
	return publicText(d.referred(d.Get(path), resourceType, attribute))
}

// stated returns the provider's arguments that say where an object is. The resource's own come first.
func (d description) stated(arguments ...string) map[string]graph.Value {
	stated := map[string]graph.Value{}
	for _, name := range arguments {
		if stated[name] = d.Get(name); !stated[name].IsSet() {
			stated[name] = d.Provider(name)
		}
	}
	return stated
}

// spelled returns the part that claims scalars. It takes pairs of a path and an aspect.
func spelled(spell cloud.Spelling, pairs ...string) func(description) {
	return func(d description) {
		for pair := range slices.Chunk(pairs, 2) {
			d.Setting(pair[0], pair[1], spell)
		}
	}
}

// merged lays one map over another. Where either cannot be listed, the result has an unknown key.
func merged(under, over graph.Value) graph.Value {
	if !under.IsSet() {
		return over
	}
	return cloud.Each(over, func(top graph.Value) graph.Value {
		own, isMap := top.Fields()
		if top.IsSet() && !isMap {
			return cloud.Unknown()
		}
		return cloud.Each(under, func(bottom graph.Value) graph.Value {
			all := map[string]graph.Value{}
			defaults, isListed := bottom.Fields()
			if bottom.IsSet() && !isListed {
				all[cloud.TextOf(cloud.Unknown())] = cloud.Unknown()
			}
			hasUnknownKey := slices.ContainsFunc(slices.Collect(maps.Keys(own)), func(key string) bool { return !graph.Known(key) })
			if !hasUnknownKey {
				maps.Copy(all, defaults)
			}
			maps.Copy(all, own)
			return graph.Map(all)
		})
	})
}

// referred returns an argument of the resource or data source of this type that a reference points at.
func (d description) referred(reference graph.Value, resourceType, argument string) graph.Value {
	text, _ := reference.Text()
	if other, attribute, ok := d.Referent(text); ok && other.Type == resourceType && slices.Contains([]string{"id", "arn", "zone_id"}, attribute) {
		return other.Args[argument].Value
	}
	return graph.Value{}
}
