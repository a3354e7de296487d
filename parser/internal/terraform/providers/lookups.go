package providers

import (
	"maps"
	"slices"
	"strings"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/parser/internal/cloud"
)

// isFoundByFields reports whether the type has a generated id, so that its data source takes arguments, tags and filters.
func (r *record) isFoundByFields() bool {
	return r.provider == &aws && r.adopts == "" && (r.name == "id" || r.lookups != nil)
}

// Findable returns graph.Owner.Findable.
func Findable(in Instance) *graph.Lookup {
	r := recordOf(in.Type)
	if !r.isFoundByFields() || in.When == graph.Never {
		return nil
	}
	found := r.lookup(in, allTags(in))
	found.IDs = []string{keyText(in.Attribute(r.name)), keyText(in.Attribute("id"))}
	return &found
}

// Lookups returns graph.Owner.Lookups.
func Lookups(in Instance) []graph.Lookup { return lookupsOf(in, 0) }

func lookupsOf(in Instance, hops int) (all []graph.Lookup) {
	var links []string
	for name, arg := range in.Args {
		if strings.HasSuffix(name, "_id") && hops < maxHops {
			links = append(links, cloud.TextOf(arg.Value))
		}
	}
	for _, filter := range cloud.ItemsOf(in.get("filter")) {
		if in.IsData && hops < maxHops {
			links = slices.AppendSeq(links, cloud.Dig(filter, "values").Texts())
		}
	}
	slices.Sort(links)
	for _, symbol := range slices.Compact(links) {
		data, _, ok := in.Referent(symbol)
		if !ok || !data.IsData {
			continue
		}
		r := recordOf(data.Type)
		if _, isID := r.referent(in, symbol); !isID || !r.isFoundByFields() || data.get(r.name).IsSet() {
			continue
		}
		asked := r.lookup(data, data.get("tags"))
		asked.IDs = []string{symbol}
		for _, o := range r.itself(data, 0) {
			asked.IDs = append(asked.IDs, o.Key)
		}
		all = append(append(all, lookupsOf(data, hops+1)...), asked)
	}
	return all
}

// lookup gathers the fields of a resource or a data source. What a data source asks for in a form that is not understood
// becomes a field that no resource has.
func (r *record) lookup(in Instance, tags graph.Value) graph.Lookup {
	fields := map[string]string{}
	for _, name := range slices.Sorted(maps.Keys(in.Args)) {
		switch value := in.Args[name].Value; {
		case !value.IsSet() || name == "tags" || name == "region":
		case name == "filter" && in.IsData:
			addFilters(fields, value)
		case in.IsData || cloud.TextOf(value) != "":
			fields[name] = keyText(value)
		}
	}
	byKey, isMap := tags.Fields()
	for key, value := range byKey {
		fields["tags."+key] = keyText(value)
	}
	if tags.IsSet() && !isMap {
		fields["tags"] = keyText(tags)
	}
	if r.kind == "aws_route53_zone" {
		addZoneFields(fields, in)
	}
	return graph.Lookup{Kind: r.kind, Scope: r.searched(in), Fields: fields}
}

// addFilters spells EC2's filters as the arguments that they test.
func addFilters(fields map[string]string, filters graph.Value) {
	blocks, isList := filters.Items()
	if !isList {
		fields["filter"] = keyText(filters)
	}
	for _, block := range blocks {
		name, values := keyText(cloud.Dig(block, "name")), cloud.Dig(block, "values")
		if tag, ok := strings.CutPrefix(name, "tag:"); ok {
			name = "tags." + tag
		} else {
			name = strings.ReplaceAll(strings.TrimPrefix(name, "group-"), "-", "_")
		}
		if items, _ := values.Items(); len(items) == 1 {
			values = items[0]
		}
		fields[name] = keyText(values)
	}
}

// addZoneFields tells a private zone from a public one of the same name.
func addZoneFields(fields map[string]string, in Instance) {
	if fields["name"] != "" {
		fields["name"] = perText(in, "name")
	}
	switch vpcs, _ := in.get("vpc").Items(); {
	case len(vpcs) > 0 || in.get("vpc_id").IsSet():
		fields["private_zone"] = "true"
	case fields["private_zone"] == "" && !in.get("vpc").IsSet():
		fields["private_zone"] = "false"
	}
}

// searched returns where a data source looks: in its own account only, even where ids are worldwide.
func (r *record) searched(in Instance) string {
	return inAWSAccount(in, in.text) + "/" + r.scope(in, in.text)
}
