package providers

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/parser/internal/cloud"
)

func sameVersioning(in Instance, whole graph.Value) graph.Likeness {
	status := in.get("versioning_configuration.status")
	enabled := cloud.Dig(whole, "enabled")
	isOpen := len(status.Cases())+len(enabled.Cases()) > 2 || max(status.Variability(), enabled.Variability()) != graph.Constant
	if isOpen || status.Is("Enabled") == enabled.Is("true") {
		return graph.Same
	}
	return graph.Different
}

// holdsRecord allows for a record whose name is written without its zone.
func holdsRecord(in Instance, whole graph.Value) graph.Likeness {
	own := perText(in, "name")
	if kind := in.text("type"); kind == "SOA" || kind == "NS" && mayBeApex(in, own) {
		return graph.Same // the list leaves the zone's own records alone
	}
	return anyItem(whole, func(item graph.Value) graph.Likeness {
		name := strings.TrimSuffix(fingerprint(cloud.Dig(item, "name")), ".")
		if graph.Known(name+own) && own != "" && !strings.HasPrefix(strings.ToLower(name)+".", own+".") {
			return graph.Different
		}
		return graph.Compare(cloud.Dig(item, "type"), in.Args["type"].Value)
	})
}

func mayBeApex(in Instance, name string) bool {
	zone, isDeclared := recordOf("aws_route53_zone").referent(in, in.text("zone_id"))
	return name == "" || !isDeclared || zone.text("name") == "" || graph.Compare(graph.Text(name), graph.Text(perText(zone, "name"))) != graph.Different
}

// holdsRoute allows for the routes that a table does not read back as its own.
func holdsRoute(in Instance, whole graph.Value) graph.Likeness {
	if in.get("gateway_id").Is("local") || in.get("destination_prefix_list_id").IsSet() && in.get("vpc_endpoint_id").IsSet() {
		return graph.Same
	}
	return listedAlike()(in, whole)
}

func holdsReplica(in Instance, whole graph.Value) graph.Likeness {
	region := graph.Text(cmp.Or(in.text("region"), defaultOf(in, "region")))
	return anyItem(whole, func(item graph.Value) graph.Likeness { return graph.Compare(cloud.Dig(item, "region_name"), region) })
}

func sameGrants(in Instance, whole graph.Value) graph.Likeness {
	return sameMembers(in, valuesIn("", whole), valuesIn("", in.get("access_control_policy.grant")))
}

// ruleSources are the arguments of a security group's rule, inline or standalone, that say who is let in or out.
var ruleSources = strings.Fields(`
	cidr_blocks ipv6_cidr_blocks prefix_list_ids security_groups self source_security_group_id
	cidr_ipv4 cidr_ipv6 prefix_list_id referenced_security_group_id`)

// holdsRule agrees with inline rules that let the same traffic pass for each of the instance's sources.
func holdsRule(in Instance, whole graph.Value) graph.Likeness {
	own, likeness := in.arguments(), graph.Same
	sources := sourcesOf(in, own)
	if sources == nil {
		return graph.Different
	}
	for _, source := range sources {
		likeness = max(likeness, anyItem(whole, func(rule graph.Value) graph.Likeness {
			return max(graph.Compare(trafficOf(rule), trafficOf(own)), holdsAll(in, sourcesOf(in, rule), []graph.Value{source}))
		}))
	}
	return likeness
}

func sourcesOf(in Instance, rule graph.Value) (sources []graph.Value) {
	for _, name := range ruleSources {
		for _, source := range valuesIn(name, cloud.Dig(rule, name)) {
			if source.Is("self") {
				source = in.get("security_group_id")
			}
			sources = append(sources, source)
		}
	}
	return sources
}

func trafficOf(rule graph.Value) graph.Value {
	field := func(name string) string { return cloud.TextOf(cloud.Dig(rule, name)) }
	protocol := cloud.Protocol(cmp.Or(field("protocol"), field("ip_protocol")))
	if protocol != "all" {
		protocol += " " + field("from_port") + " " + field("to_port")
	}
	return graph.Text(protocol + " " + field("description"))
}

// eachPermission splits a rule by its sources, since a group lists all that share their ports as one rule.
func eachPermission(rule, group graph.Value) (members []Member) {
	fields, _ := rule.Fields()
	shared := maps.Clone(fields)
	maps.DeleteFunc(shared, func(name string, _ graph.Value) bool {
		return name == "description" || slices.Contains(ruleSources, name)
	})
	traffic := graph.Text(strings.TrimSpace(cloud.TextOf(trafficOf(graph.Map(shared)))))
	for _, name := range ruleSources {
		for _, source := range valuesIn(name, rule.Field(name)) {
			alone := maps.Clone(shared)
			if alone[name] = graph.List([]graph.Value{source}); source.Is("self") {
				source = group
			} else if text := cloud.TextOf(source); graph.Known(text) && strings.Contains(text, "/sg-") {
				source = graph.Text(cloud.LastName(text)) // the account comes first for a group in another one
			}
			members = append(members, Member{map[string]graph.Value{"ports": traffic, "source": source}, graph.List([]graph.Value{graph.Map(alone)})})
		}
	}
	return members
}
