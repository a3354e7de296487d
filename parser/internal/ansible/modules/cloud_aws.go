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
		"ec2_region": "region", "ec2_url": "endpoint_url", "s3_url": "endpoint_url", "ec2_access_key": "access_key", "ec2_secret_key": "secret_key",
		"security_token": "session_token", "aws_security_token": "session_token", "access_token": "session_token",
	},
	FromEnvironment: map[string]string{
		"AWS_PROFILE": "profile", "AWS_DEFAULT_PROFILE": "profile", "AWS_REGION": "region", "AWS_DEFAULT_REGION": "region",
		"AWS_URL": "endpoint_url", "AWS_ENDPOINT_URL": "endpoint_url", "AWS_ACCESS_KEY_ID": "access_key", "AWS_ACCESS_KEY": "access_key",
		"AWS_SECRET_ACCESS_KEY": "secret_key", "AWS_SECRET_KEY": "secret_key", "AWS_SESSION_TOKEN": "session_token",
	},
	selects: []selector{
		{by: "access_key secret_key session_token endpoint_url $AWS_REGION", isLoose: true},
		{by: "$AWS_PROFILE $AWS_CONFIG_FILE $AWS_SHARED_CREDENTIALS_FILE $AWS_ROLE_ARN", isLoose: true, unless: gives("access_key")},
		controlNode(gives("access_key")), loginFiles(gives("access_key")),
	},
}

var (
	inAccount = []string{"profile"}
	inRegion  = []string{"profile", "region"}
	awsTags   = field{path: "tags", aspect: "tag", isMap: true, purges: func(c *call) bool { return c.has("tags") && c.flag("purge_tags", true) }}
)

// namedTags never purges, since the module adds a Name tag of its own.
var namedTags = field{path: "tags", aspect: "tag", isMap: true}

var awsModules = []*Module{
	{
		Name: "amazon.aws.ec2_instance", traits: graph.HoldsData, redirects: []string{"community.aws.ec2_instance"}, secrets: "user_data aap_callback",
		// A name is only a tag, which several instances may have.
		selects: []selector{{by: "filters instance_ids count exact_count vpc_subnet_id image_id", isLoose: true}},
		manages: cloudObject{kind: "aws_instance", name: "name", scope: inRegion, fields: []field{namedTags}},
	},
	{
		Name: "amazon.aws.ec2_vpc_net", selects: []selector{{by: "cidr_block vpc_id multi_ok", isLoose: true}},
		manages: cloudObject{kind: "aws_vpc", name: "name", scope: inRegion, fields: []field{namedTags}},
	},
	{
		Name: "amazon.aws.s3_bucket", traits: graph.HoldsData, underCheck: Skips, shows: "force encryption object_ownership versioning",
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
		selects: []selector{{by: "group_id", isLoose: true}},
		manages: cloudObject{kind: "aws_security_group", name: "name", scope: []string{"profile", "region", "vpc_id"}, fields: []field{
			{path: "rules", aspect: "ingress rules", member: groupRule, purges: flagged("purge_rules", true), isAllowList: true},
			{path: "rules_egress", aspect: "egress rules", member: groupRule, purges: flagged("purge_rules_egress", true), isAllowList: true},
			awsTags,
		}},
	},
	{
		Name: "amazon.aws.iam_group", redirects: []string{"community.aws.iam_group"}, shows: "path",
		manages: cloudObject{kind: "aws_iam_group", name: "name", scope: inAccount, fields: []field{
			policies(false), {path: "users", member: cloud.Named(cloud.Verbatim), purges: flagged("purge_users", false), isAllowList: true},
		}},
	},
	{
		Name: "amazon.aws.iam_role", redirects: []string{"community.aws.iam_role"}, shows: "path max_session_duration",
		manages: cloudObject{kind: "aws_iam_role", name: "name", scope: inAccount, fields: []field{
			policies(true), {path: "description"}, {path: "max_session_duration", aspect: "session duration", spell: cloud.Number}, awsTags,
		}},
	},
	{
		Name: "amazon.aws.iam_user", redirects: []string{"community.aws.iam_user"}, shows: "path", secrets: "password",
		manages: cloudObject{kind: "aws_iam_user", name: "name", scope: inAccount, fields: []field{policies(false), awsTags}},
	},
	{
		Name: "amazon.aws.route53", redirects: []string{"community.aws.route53"},
		shows: "zone record type ttl", manages: custom(route53Record),
		// A zone and its parent both hold the NS records of its name.
		selects: []selector{{by: "zone", spell: zoneOf, unless: gives("hosted_zone_id")}},
	},
	{
		Name: "amazon.aws.rds_instance", traits: graph.HoldsData, redirects: []string{"community.aws.rds_instance"}, secrets: "master_user_password tde_credential_password",
		shows: `db_instance_identifier db_instance_class allocated_storage backup_retention_period multi_az publicly_accessible
			deletion_protection port availability_zone domain`,
		manages: cloudObject{kind: "aws_db_instance", name: "db_instance_identifier", scope: inRegion, fields: []field{
			{path: "db_instance_class", aspect: "instance class"}, {path: "allocated_storage", aspect: "storage", spell: cloud.Number},
			{path: "backup_retention_period", aspect: "backup retention", spell: cloud.Number}, {path: "multi_az", spell: cloud.Switch},
			{path: "publicly_accessible", spell: cloud.Switch}, {path: "deletion_protection", spell: cloud.Switch}, awsTags,
		}},
	},
	{
		Name: "amazon.aws.autoscaling_group", needsCollection: true,
		redirects: []string{"community.aws.autoscaling_group", "amazon.aws.ec2_asg", "community.aws.ec2_asg", "ansible.builtin.ec2_asg"}, shows: "min_size max_size desired_capacity",
		manages: cloudObject{kind: "aws_autoscaling_group", name: "name", scope: inRegion, fields: []field{
			{path: "min_size", spell: cloud.Number}, {path: "max_size", spell: cloud.Number}, {path: "desired_capacity", spell: cloud.Number}, awsTags,
		}},
	},
	{
		Name: "amazon.aws.lambda", redirects: []string{"community.aws.lambda"},
		shows: "zip_file runtime handler memory_size timeout", secrets: "environment_variables",
		manages: cloudObject{kind: "aws_lambda_function", name: "name", scope: inRegion, fields: []field{
			{path: "runtime"}, {path: "handler"}, {path: "memory_size", aspect: "memory", spell: cloud.Number},
			{path: "timeout", spell: cloud.Number}, awsTags,
		}},
	},
	{
		Name: "amazon.aws.cloudwatchlogs_log_group", traits: graph.HoldsData, redirects: []string{"community.aws.cloudwatchlogs_log_group"}, shows: "log_group_name retention",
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

func zoneOf(name string) string { return strings.ToLower(strings.TrimSuffix(name, ".")) }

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
