package providers

import (
	"cmp"
	"slices"
	"strings"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/parser/internal/cloud"
)

// An object is one that an argument may mean, with the condition under which it does.
type object struct {
	graph.Resource
	when *graph.Condition
}

// pathSegments gives the word that precedes an argument's value in a path.
var pathSegments = map[string]string{
	"project": "projects", "location": "locations", "region": "regions", "zone": "zones",
	"resource_group_name": "resourcegroups", "subscription_id": "subscriptions",
}

// maxHops bounds a chain of references, which may be a cycle.
const maxHops = 8

// identity returns the record that tells how the object of this one is named.
func (r *record) identity() *record {
	if r.parent != "" {
		return recordOf(r.parent)
	}
	return r
}

// named returns the objects that an instance's arguments name: its own, its parent, or its part of the parent.
func (r *record) named(in Instance) []object {
	objects := r.linked(in, cmp.Or(r.link, r.name))
	for argument := range strings.FieldsSeq(r.per) {
		if text := perText(in, argument); text != "" {
			for i := range objects {
				if objects[i].Key += "/" + text; r.unique {
					objects[i].Kind = r.kind // a DNS record, and not its zone
				}
			}
		}
	}
	return objects
}

// perText normalises a DNS name, which is what "name" is wherever it tells apart the resources on one parent.
func perText(in Instance, argument string) string {
	text := in.text(argument)
	if argument != "name" {
		return text
	}
	return graph.MapKnown(strings.TrimSuffix(text, "."), strings.ToLower)
}

// itself returns the object that an instance declares or looks up, even if its name is generated.
func (r *record) itself(in Instance, hops int) []object {
	last := lastWord(r.name)
	name, isWritten := in.Attribute(last), in.Args[last].Value.IsSet()
	if in.IsData && !isWritten {
		name = graph.Text(graph.Symbol(graph.Input, "data."+in.Type, in.Run.Entry, fingerprint(in.arguments())))
	}
	if r.derive != nil && !isWritten && r.derive(in) != "" {
		name = graph.Text(r.derive(in))
	}
	return r.resolve(in, r.name, name, hops)
}

// linked returns the objects of the record's identity that a link points at.
func (r *record) linked(in Instance, link string) []object {
	if link == "" {
		return []object{{Resource: graph.Resource{Kind: r.parent, Scope: r.scope(in, in.text), Key: "default"}}}
	}
	var found []object
	for argument := range strings.SplitSeq(lastWord(link), "|") {
		found = append(found, r.identity().resolve(in, link, in.get(argument), 0)...)
	}
	return found
}

func (r *record) resolve(in Instance, link string, name graph.Value, hops int) []object {
	var found []object
	for _, c := range name.Cases() {
		for _, item := range cloud.ItemsOf(c.Value) {
			for _, inner := range item.Cases() {
				for _, o := range r.resolveText(in, strings.Fields(link), inner.Value, hops) {
					found = append(found, object{o.Resource, graph.And(graph.And(c.When, inner.When), o.when)})
				}
			}
		}
	}
	return found
}

func (r *record) resolveText(in Instance, link []string, name graph.Value, hops int) []object {
	text, _ := name.Text()
	var path []string
	if r.provider.hasPaths && !r.isFullPath {
		path = strings.Split(text, "/")
		text = path[len(path)-1]
	}
	if text == "" || hops > maxHops {
		return nil
	}
	if other, ok := r.referent(in, text); ok && other.Owner != in.Owner {
		return r.itself(other, hops+1)
	}
	setting := func(argument string) string { return cmp.Or(segmentOf(path, argument), in.text(argument)) }
	parts := strings.Fields(r.name)
	for i, argument := range parts[:len(parts)-1] {
		if at := i + len(link) - len(parts); at >= 0 {
			argument = link[at]
		}
		parts[i] = cmp.Or(setting(argument), defaultOf(in, argument))
	}
	key := strings.Join(append(parts[:len(parts)-1], text), "/")
	if name.IsSecret() {
		key = hidden(key)
	}
	return []object{{Resource: graph.Resource{Kind: r.kind, Scope: r.scope(in, setting), Key: key}}}
}

// referent returns the resource or data source of this type that a symbol names.
func (r *record) referent(in Instance, symbol string) (Instance, bool) {
	other, attribute, ok := in.Referent(symbol)
	return other, ok && (other.Type == r.kind || hasWord(r.aliasTypes, other.Type)) &&
		(slices.Contains(namingAttributes, attribute) || attribute == lastWord(r.name))
}

func lastWord(list string) string { return list[strings.LastIndex(list, " ")+1:] }

func segmentOf(path []string, argument string) string {
	for i := 0; i < len(path)-1; i++ {
		// A dash is Google's wildcard.
		if word, ok := pathSegments[argument]; ok && strings.EqualFold(path[i], word) && path[i+1] != "-" {
			return path[i+1]
		}
	}
	return ""
}

// defaultOf returns what stands for a part of a name that is not written.
func defaultOf(in Instance, argument string) string {
	if strings.HasSuffix(argument, "namespace") {
		return "default"
	}
	return cmp.Or(keyText(in.Provider(argument)), configured(in, argument, strings.Fields(decidedBy[argument])...))
}

// decidedBy gives the arguments of a provider that decide a part of a name which neither it nor the resource states.
var decidedBy = map[string]string{
	"region": "zone profile shared_config_files", "location": "region zone", "subscription_id": "tenant_id",
}

// lookupKeys returns the keys under which a data source can find the object that an instance declares.
func (r *record) lookupKeys(in Instance) []object {
	var found []object
	for _, lookup := range r.lookups {
		parts := strings.Fields(lookup)
		for i, argument := range parts {
			parts[i] = strings.TrimSuffix(in.text(argument), ".")
		}
		if !slices.Contains(parts, "") {
			found = append(found, object{Resource: graph.Resource{Kind: r.kind, Scope: r.searched(in), Key: strings.Join(parts, "/")}})
		}
	}
	return found
}

// lookedUp returns the narrowest key by which a link, through a data source, finds its object.
func (r *record) lookedUp(in Instance, link string) []object {
	var found []object
	for _, c := range in.get(lastWord(link)).Cases() {
		if data, ok := r.referent(in, cloud.TextOf(c.Value)); ok && data.IsData {
			if keys := r.lookupKeys(data); len(keys) > 0 {
				found = append(found, object{keys[0].Resource, c.When})
			}
		}
	}
	return found
}

func claimEach(objects []object, claim graph.Claim) []*graph.Claim {
	claims := make([]*graph.Claim, len(objects))
	for i, o := range objects {
		own := claim
		own.Resource, own.When = o.Resource, graph.And(o.when, claim.When)
		claims[i] = &own
	}
	return claims
}
