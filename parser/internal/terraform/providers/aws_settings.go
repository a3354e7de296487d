package providers

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/parser/internal/cloud"
)

// awsName returns the task name of an object whose place is stated in these arguments.
func awsName(place string) func(description) graph.Resource {
	return func(d description) graph.Resource {
		// A reference does not give a name that its block ignores.
		if !graph.Known(d.Resource.Key) {
			d.Resource.Key = keyText(d.declared(d.record.identity().name))
		}
		d.Resource.Scope = d.place(place, nil)
		return d.Resource
	}
}

var globalName, regionalName = awsName("profile"), awsName("profile region")

// bucketName allows for other services that speak the same protocol, with names of their own.
func bucketName(d description) graph.Resource {
	bucket := globalName(d)
	bucket.Scope = cmp.Or(d.place("", map[string]graph.Value{"endpoint_url": awsEndpoint(d.Instance, d.Type)}), graph.Worldwide)
	return bucket
}

func securityGroupName(d description) graph.Resource {
	place := d.place("profile region", map[string]graph.Value{"vpc_id": d.declared("vpc_id")})
	return graph.Resource{Kind: d.Resource.Kind, Scope: place, Key: keyText(d.declared("name"))}
}

func route53Name(d description) graph.Resource {
	key := cloud.RecordKey(d.text("name"), keyText(d.declared("name")), d.text("type"), d.text("set_identifier"))
	return graph.Resource{Kind: d.Type, Scope: d.place("profile", map[string]graph.Value{"zone": d.Get("zone_id")}), Key: key}
}

func route53Values(d description) {
	d.Members("records", "values", d.Get("records"), cloud.Named(cloud.RecordValue(d.text("type"))), cloud.Reach{Purges: true})
}

// databaseStorage allows for a maximum, with which the provider accepts storage that has grown.
func databaseStorage(d description) {
	if !d.Get("max_allocated_storage").IsSet() {
		d.Setting("allocated_storage", "storage", cloud.Number)
	}
}

// awsTags claims the tags over the provider's default_tags. Terraform removes any other that it does not ignore.
func awsTags(d description) {
	ignoring := d.Provider("ignore_tags")
	if ignoring.Variability() != graph.Constant || len(ignoring.Cases()) > 1 {
		return
	}
	lists := func(name string, test func(string) bool) bool {
		return slices.ContainsFunc(cloud.ItemsOf(cloud.Dig(ignoring, name)), func(item graph.Value) bool { return test(cloud.TextOf(item)) })
	}
	d.Entries("tags", "tag", allTags(d.Instance), cloud.Reach{Purges: true, Spares: func(key string) bool {
		return lists("keys", func(ignored string) bool { return ignored == key }) ||
			lists("key_prefixes", func(prefix string) bool { return strings.HasPrefix(key, prefix) }) ||
			d.Lifecycle.Ignores("tags_all", key) && !setsKey(d.Get("tags"), key)
	}})
}

func allTags(in Instance) graph.Value {
	return merged(cloud.Dig(in.Provider("default_tags"), "tags"), in.get("tags"))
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

func policies(argument string, isExclusive bool) func(description) {
	return func(d description) {
		names := cloud.Each(d.Get(argument), func(arns graph.Value) graph.Value {
			if !arns.IsSet() {
				return arns
			}
			items := slices.Clone(cloud.ItemsOf(arns))
			for i, arn := range items {
				if name := d.referred(arn, "aws_iam_policy", "name"); name.IsSet() {
					items[i] = name
				}
			}
			return graph.List(items)
		})
		d.Members(argument, "policies", names, cloud.Named(cloud.LastName), cloud.Reach{Purges: isExclusive})
	}
}

func inlinePermissions(d description) {
	for _, direction := range []string{"ingress", "egress"} {
		d.Members(direction, direction+" rules", d.Get(direction), permissionsIn("protocol", "cidr_blocks", "ipv6_cidr_blocks"), cloud.Reach{Purges: true})
	}
}

// permission claims one standalone rule. Without a direction, its type argument gives one.
func permission(direction, protocol, v4, v6 string) func(description) {
	return func(d description) {
		if direction := cmp.Or(direction, d.text("type")); direction == "ingress" || direction == "egress" {
			d.Members(v4, direction+" rules", d.Fields, permissionsIn(protocol, v4, v6), cloud.Reach{})
		}
	}
}

func permissionsIn(protocol, v4, v6 string) func(graph.Value) []string {
	return func(rule graph.Value) []string {
		field := func(name string) string { return cloud.TextOf(cloud.Dig(rule, name)) }
		return cloud.Permissions(field(protocol), field("from_port"), field("to_port"), cloud.Dig(rule, v4), cloud.Dig(rule, v6))
	}
}
