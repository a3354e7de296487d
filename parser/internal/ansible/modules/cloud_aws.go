package modules

import (
	"cmp"
	"slices"
	"strings"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/parser/internal/cloud"
)

var awsCollection = Module{
	source: "amazon.aws 10.2", traits: graph.ManagesCloud, DefaultsFrom: []string{"group/aws", "group/amazon.aws.aws"},
	shows: "name state region profile", secrets: "access_key secret_key session_token",
	aliases: map[string]string{
		"aws_region": "region", "ec2_region": "region", "aws_profile": "profile", "resource_tags": "tags",
		"aws_endpoint_url": "endpoint_url", "s3_url": "endpoint_url", "aws_access_key": "access_key", "aws_access_key_id": "access_key",
		"aws_secret_key": "secret_key", "aws_secret_access_key": "secret_key", "aws_session_token": "session_token",
	},
	FromEnvironment: map[string]string{
		"AWS_PROFILE": "profile", "AWS_DEFAULT_PROFILE": "profile", "AWS_REGION": "region", "AWS_DEFAULT_REGION": "region", "AWS_URL": "endpoint_url",
	},
}

var (
	iamAliases = map[string]string{
		"managed_policy": "managed_policies", "purge_policy": "purge_policies", "purge_managed_policies": "purge_policies",
		"group_name": "name", "role_name": "name", "user_name": "name",
	}
	inAccount = []string{"profile"}
	inRegion  = []string{"profile", "region"}
	awsTags   = field{path: "tags", aspect: "tag", isMap: true, purges: func(c *call) bool { return c.has("tags") && c.flag("purge_tags", true) }}
)

var awsModules = []*Module{
	{
		Name: "amazon.aws.s3_bucket", shows: "force encryption object_ownership versioning",
		// Other services speak the same protocol, with names of their own.
		manages: cloudObject{kind: "aws_s3_bucket", name: "name", scope: []string{"endpoint_url"}, isWorldwide: true, fields: []field{
			{path: "versioning", spell: cloud.Switch}, {path: "encryption"},
			publicAccess("block_public_acls"), publicAccess("block_public_policy"),
			publicAccess("ignore_public_acls"), publicAccess("restrict_public_buckets"),
			{path: "object_ownership", aspect: "object ownership"}, awsTags,
		}},
	},
	{
		Name: "amazon.aws.ec2_security_group", needsCollection: true, redirects: []string{"amazon.aws.ec2_group", "ansible.builtin.ec2_group"},
		aliases: map[string]string{"egress_rules": "rules_egress", "purge_egress_rules": "purge_rules_egress"},
		manages: cloudObject{kind: "aws_security_group", name: "name", scope: []string{"profile", "region", "vpc_id"}, fields: []field{
			{path: "rules", aspect: "ingress rules", member: groupRule, purges: flagged("purge_rules", true), isAllowList: true},
			{path: "rules_egress", aspect: "egress rules", member: groupRule, purges: flagged("purge_rules_egress", true), isAllowList: true},
			awsTags,
		}},
	},
	{
		Name: "amazon.aws.iam_group", redirects: []string{"community.aws.iam_group"}, aliases: iamAliases, shows: "path",
		manages: cloudObject{kind: "aws_iam_group", name: "name", scope: inAccount, fields: []field{
			policies(false), {path: "users", member: cloud.Named(cloud.Verbatim), purges: flagged("purge_users", false), isAllowList: true}, awsTags,
		}},
	},
	{
		Name: "amazon.aws.iam_role", redirects: []string{"community.aws.iam_role"}, aliases: iamAliases, shows: "path max_session_duration",
		manages: cloudObject{kind: "aws_iam_role", name: "name", scope: inAccount, fields: []field{
			policies(true), {path: "description"}, {path: "max_session_duration", aspect: "session duration", spell: cloud.Number}, awsTags,
		}},
	},
	{
		Name: "amazon.aws.iam_user", redirects: []string{"community.aws.iam_user"}, aliases: iamAliases, shows: "path", secrets: "password",
		manages: cloudObject{kind: "aws_iam_user", name: "name", scope: inAccount, fields: []field{policies(false), awsTags}},
	},
	{
		Name: "amazon.aws.route53", redirects: []string{"community.aws.route53"}, aliases: map[string]string{"command": "state"},
		shows: "zone record type ttl", manages: custom(route53Record),
	},
	{
		Name: "amazon.aws.rds_instance", redirects: []string{"community.aws.rds_instance"}, secrets: "password master_user_password",
		aliases: map[string]string{
			"instance_id": "db_instance_identifier", "id": "db_instance_identifier", "class": "db_instance_class", "instance_type": "db_instance_class",
		},
		shows: `db_instance_identifier db_instance_class allocated_storage backup_retention_period multi_az publicly_accessible
			deletion_protection port zone domain`,
		manages: cloudObject{kind: "aws_db_instance", name: "db_instance_identifier", scope: inRegion, fields: []field{
			{path: "db_instance_class", aspect: "instance class"}, {path: "allocated_storage", aspect: "storage", spell: cloud.Number},
			{path: "backup_retention_period", aspect: "backup retention", spell: cloud.Number}, {path: "multi_az", spell: cloud.Switch},
			{path: "publicly_accessible", spell: cloud.Switch}, {path: "deletion_protection", spell: cloud.Switch}, awsTags,
		}},
	},
	{
		Name: "amazon.aws.autoscaling_group", needsCollection: true,
		redirects: []string{"community.aws.autoscaling_group", "amazon.aws.ec2_asg", "community.aws.ec2_asg", "ansible.builtin.ec2_asg"},
		aliases:   map[string]string{"group_name": "name"}, shows: "min_size max_size desired_capacity",
		manages: cloudObject{kind: "aws_autoscaling_group", name: "name", scope: inRegion, fields: []field{
			{path: "min_size", spell: cloud.Number}, {path: "max_size", spell: cloud.Number}, {path: "desired_capacity", spell: cloud.Number}, awsTags,
		}},
	},
	{
		Name: "amazon.aws.lambda", redirects: []string{"community.aws.lambda"},
		shows: "src runtime handler memory_size timeout", secrets: "environment_variables",
		manages: cloudObject{kind: "aws_lambda_function", name: "name", scope: inRegion, fields: []field{
			{path: "runtime"}, {path: "handler"}, {path: "memory_size", aspect: "memory", spell: cloud.Number},
			{path: "timeout", spell: cloud.Number}, awsTags,
		}},
	},
	{
		Name: "amazon.aws.cloudwatchlogs_log_group", redirects: []string{"community.aws.cloudwatchlogs_log_group"}, shows: "log_group_name retention",
		manages: cloudObject{kind: "aws_cloudwatch_log_group", name: "log_group_name", scope: inRegion, fields: []field{
			{path: "retention", spell: cloud.Number}, awsTags,
		}},
	},
	{
		Name: "amazon.aws.ec2_key", shows: "force",
		manages: cloudObject{kind: "aws_key_pair", name: "name", scope: inRegion, fields: []field{
			{path: "key_material", aspect: "public key", spell: cloud.PublicKey, applies: flagged("force", true)}, awsTags,
		}},
	},
}

func publicAccess(name string) field {
	return field{path: "public_access." + name, aspect: name, spell: cloud.Switch}
}

func policies(purgesByDefault bool) field {
	return field{
		path: "managed_policies", aspect: "policies", member: cloud.Named(cloud.LastName),
		purges: flagged("purge_policies", purgesByDefault), isAllowList: true,
	}
}

func groupRule(rule graph.Value) []string {
	field := func(name string) string { return cloud.TextOf(cloud.Dig(rule, name)) }
	protocol := cmp.Or(field("proto"), "tcp")
	networks := []graph.Value{cloud.Dig(rule, "cidr_ip"), cloud.Dig(rule, "cidr_ipv6")}
	ports := cloud.ItemsOf(cloud.Dig(rule, "ports"))
	if len(ports) == 0 {
		return cloud.Permissions(protocol, field("from_port"), field("to_port"), networks...)
	}
	var names []string
	for _, port := range ports {
		from, to, _ := strings.Cut(cloud.TextOf(port), "-")
		names = slices.Concat(names, cloud.Permissions(protocol, from, cmp.Or(to, from), networks...))
	}
	return names
}

func route53Record(c *call) {
	stated := map[string]graph.Value{"profile": c.value("profile"), "zone": c.value("hosted_zone_id")}
	if !c.has("hosted_zone_id") && (c.has("vpc_id") || c.flag("private_zone", false)) {
		// A public zone often has the same name and other values.
		stated["zone"] = graph.Text(graph.Symbol(graph.Input, "private zone", c.text("vpc_id")))
	}
	key := cloud.RecordKey(c.text("record"), "", c.text("type"), c.text("identifier"))
	o, isKept := c.managed(graph.Resource{Kind: "aws_route53_record", Scope: cloud.Scope(stated), Key: key}, "state")
	if !isKept || c.flag("alias", false) {
		return
	}
	values := c.value("value")
	if _, isText := values.Text(); isText {
		values = graph.List(c.items("value"))
	}
	o.Members("value", "values", values, cloud.Named(cloud.RecordValue(c.text("type"))), cloud.Reach{Purges: true})
	o.Setting("ttl", "TTL", cloud.Number)
}
