package providers

import (
	"slices"
	"strings"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/parser/internal/cloud"
)

const sharedAWSDocs = "hashicorp/aws"

var sharedAWSRows = []row{
	sharedRow("aws_s3_bucket", sharedAWSDocs, sharedBucket, sharedAWSTags, spelled(cloud.Switch, "versioning.enabled", "versioning")),
	sharedPart("aws_s3_bucket_versioning", sharedAWSDocs, sharedBucket, spelled(cloud.Switch, "versioning_configuration.status", "versioning")),
	sharedPart("aws_s3_bucket_server_side_encryption_configuration", sharedAWSDocs, sharedBucket,
		spelled(nil, "rule.apply_server_side_encryption_by_default.sse_algorithm", "encryption")),
	sharedPart("aws_s3_bucket_ownership_controls", sharedAWSDocs, sharedBucket, spelled(nil, "rule.object_ownership", "object ownership")),
	sharedPart("aws_s3_bucket_public_access_block", sharedAWSDocs, sharedBucket,
		sameSwitches("block_public_acls", "block_public_policy", "ignore_public_acls", "restrict_public_buckets")),

	sharedRow("aws_security_group", sharedAWSDocs, sharedGroup(""), sharedAWSTags, inlinePermissions),
	sharedPart("aws_security_group_rule", sharedAWSDocs, sharedGroup("security_group_id"), func(d description) {
		standalonePermission(d, d.name("type"), "protocol", "cidr_blocks", "ipv6_cidr_blocks")
	}),
	sharedPart("aws_vpc_security_group_ingress_rule", sharedAWSDocs, sharedGroup("security_group_id"), func(d description) {
		standalonePermission(d, "ingress", "ip_protocol", "cidr_ipv4", "cidr_ipv6")
	}),
	sharedPart("aws_vpc_security_group_egress_rule", sharedAWSDocs, sharedGroup("security_group_id"), func(d description) {
		standalonePermission(d, "egress", "ip_protocol", "cidr_ipv4", "cidr_ipv6")
	}),

	sharedRow("aws_iam_role", sharedAWSDocs, sharedIdentity("role", "name"), sharedAWSTags, sharedPolicies("managed_policy_arns", true),
		spelled(nil, "description", "description"), spelled(cloud.Number, "max_session_duration", "session duration")),
	sharedRow("aws_iam_user", sharedAWSDocs, sharedIdentity("user", "name"), sharedAWSTags),
	sharedRow("aws_iam_group", sharedAWSDocs, sharedIdentity("group", "name")),
	sharedPart("aws_iam_role_policy_attachment", sharedAWSDocs, sharedIdentity("role", "role"), sharedPolicies("policy_arn", false)),
	sharedPart("aws_iam_user_policy_attachment", sharedAWSDocs, sharedIdentity("user", "user"), sharedPolicies("policy_arn", false)),
	sharedPart("aws_iam_group_policy_attachment", sharedAWSDocs, sharedIdentity("group", "group"), sharedPolicies("policy_arn", false)),
	sharedPart("aws_iam_role_policy_attachments_exclusive", sharedAWSDocs, sharedIdentity("role", "role_name"), sharedPolicies("policy_arns", true)),
	sharedPart("aws_iam_user_policy_attachments_exclusive", sharedAWSDocs, sharedIdentity("user", "user_name"), sharedPolicies("policy_arns", true)),
	sharedPart("aws_iam_group_membership", sharedAWSDocs, sharedIdentity("group", "group"), func(d description) {
		d.Members("users", "users", d.Get("users"), cloud.Named(cloud.Verbatim), cloud.Reach{Purges: true})
	}),

	sharedRow("aws_route53_record", sharedAWSDocs, sharedRecord, spelled(cloud.Number, "ttl", "TTL"), func(d description) {
		d.Members("records", "values", d.Get("records"), cloud.Named(cloud.RecordValue(d.name("type"))), cloud.Reach{Purges: true})
	}),
	sharedRow("aws_db_instance", sharedAWSDocs, sharedRegional("identifier"), sharedAWSTags, spelled(nil, "instance_class", "instance class"),
		spelled(cloud.Number, "backup_retention_period", "backup retention"), sameSwitches("multi_az", "publicly_accessible", "deletion_protection"),
		func(d description) {
			// With a maximum, the provider accepts storage that has grown.
			if !d.Get("max_allocated_storage").IsSet() {
				d.Setting("allocated_storage", "storage", cloud.Number)
			}
		}),
	sharedRow("aws_autoscaling_group", sharedAWSDocs, sharedRegional("name"),
		spelled(cloud.Number, "min_size", "min_size", "max_size", "max_size", "desired_capacity", "desired_capacity")),
	sharedRow("aws_lambda_function", sharedAWSDocs, sharedRegional("function_name"), sharedAWSTags,
		spelled(nil, "runtime", "runtime", "handler", "handler"), spelled(cloud.Number, "memory_size", "memory", "timeout", "timeout")),
	sharedRow("aws_cloudwatch_log_group", sharedAWSDocs, sharedRegional("name"), sharedAWSTags, spelled(cloud.Number, "retention_in_days", "retention")),
	sharedRow("aws_key_pair", sharedAWSDocs, sharedRegional("key_name"), sharedAWSTags, spelled(cloud.PublicKey, "public_key", "public key")),
}

func sameSwitches(arguments ...string) func(description) {
	return func(d description) {
		for _, name := range arguments {
			d.Setting(name, name, cloud.Switch)
		}
	}
}

func sharedBucket(d description) graph.Resource {
	resource := graph.Resource{Kind: "aws_s3_bucket", Scope: graph.Worldwide, Key: d.nameOf("bucket", "aws_s3_bucket", "bucket")}
	if endpoint := cloud.Dig(d.Provider("endpoints"), "s3"); endpoint.IsSet() {
		resource.Scope = cloud.Scope(map[string]graph.Value{"endpoint_url": endpoint})
	}
	return resource
}

func sharedRegional(argument string) func(description) graph.Resource {
	return func(d description) graph.Resource {
		return graph.Resource{Kind: d.Type, Scope: cloud.Scope(d.stated("profile", "region")), Key: d.name(argument)}
	}
}

func sharedIdentity(kind, argument string) func(description) graph.Resource {
	return func(d description) graph.Resource {
		return graph.Resource{Kind: "aws_iam_" + kind, Scope: cloud.Scope(d.stated("profile")), Key: d.nameOf(argument, "aws_iam_"+kind, "name")}
	}
}

// sharedGroup names the security group that an argument refers to, or the instance itself.
func sharedGroup(link string) func(description) graph.Resource {
	return func(d description) graph.Resource {
		get, stated := d.Get, d.stated("profile", "region")
		if link != "" {
			get = func(attribute string) graph.Value { return d.referred(d.Get(link), "aws_security_group", attribute) }
		}
		stated["vpc_id"] = get("vpc_id")
		return graph.Resource{Kind: "aws_security_group", Scope: cloud.Scope(stated), Key: publicText(get("name"))}
	}
}

func sharedRecord(d description) graph.Resource {
	stated := d.stated("profile")
	stated["zone"] = d.Get("zone_id")
	zone := publicText(d.referred(stated["zone"], "aws_route53_zone", "name"))
	key := cloud.RecordKey(d.name("name"), zone, d.name("type"), d.name("set_identifier"))
	return graph.Resource{Kind: d.Type, Scope: cloud.Scope(stated), Key: key}
}

// sharedAWSTags claims the tags over the provider's default_tags. Terraform removes any other that it does not ignore.
func sharedAWSTags(d description) {
	ignoring := d.Provider("ignore_tags")
	if ignoring.Variability() != graph.Constant || len(ignoring.Cases()) > 1 {
		return
	}
	lists := func(name string, test func(string) bool) bool {
		return slices.ContainsFunc(cloud.ItemsOf(cloud.Dig(ignoring, name)), func(item graph.Value) bool { return test(cloud.TextOf(item)) })
	}
	tags := merged(cloud.Dig(d.Provider("default_tags"), "tags"), d.Get("tags"))
	d.Entries("tags", "tag", tags, cloud.Reach{Purges: true, Spares: func(key string) bool {
		return lists("keys", func(ignored string) bool { return ignored == key }) ||
			lists("key_prefixes", func(prefix string) bool { return strings.HasPrefix(key, prefix) }) ||
			leavesToOthers(d.Lifecycle, []string{"tags_all", key}) && !setsKey(d.Get("tags"), key)
	}})
}

func setsKey(value graph.Value, key string) bool {
	fields, _ := value.Fields()
	return fields[key].IsSet()
}

func sharedPolicies(argument string, isExclusive bool) func(description) {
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

func standalonePermission(d description, direction, protocol, v4, v6 string) {
	if direction == "ingress" || direction == "egress" {
		d.Members(v4, direction+" rules", d.Fields, permissionsIn(protocol, v4, v6), cloud.Reach{})
	}
}

func permissionsIn(protocol, v4, v6 string) func(graph.Value) []string {
	return func(rule graph.Value) []string {
		field := func(name string) string { return cloud.TextOf(cloud.Dig(rule, name)) }
		return cloud.Permissions(field(protocol), field("from_port"), field("to_port"), cloud.Dig(rule, v4), cloud.Dig(rule, v6))
	}
}
