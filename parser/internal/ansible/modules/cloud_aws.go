package modules

import (
	"cmp"
	"slices"
	"strings"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/parser/internal/cloud"
)

var (
	awsDefaults = []string{"group/aws", "group/amazon.aws.aws"}
	awsAliases  = map[string]string{
		"aws_region": "region", "ec2_region": "region", "aws_profile": "profile", "resource_tags": "tags",
		"aws_endpoint_url": "endpoint_url", "s3_url": "endpoint_url", "aws_access_key": "access_key", "aws_access_key_id": "access_key",
		"aws_secret_key": "secret_key", "aws_secret_access_key": "secret_key", "aws_session_token": "session_token",
	}
	awsEnvironment = map[string]string{
		"AWS_PROFILE": "profile", "AWS_DEFAULT_PROFILE": "profile", "AWS_REGION": "region", "AWS_DEFAULT_REGION": "region", "AWS_URL": "endpoint_url",
	}
	iamAliases = map[string]string{
		"managed_policy": "managed_policies", "purge_policy": "purge_policies", "purge_managed_policies": "purge_policies",
		"group_name": "name", "role_name": "name", "user_name": "name",
	}
	inAccount = []string{"profile"}
	inRegion  = []string{"profile", "region"}
)

// The source of each row is the module's page in amazon.aws 10.2.
var awsModules = []*Module{
	awsModule("s3_bucket", nil, awsObject("aws_s3_bucket", "name", nil, func(_ *call, o cloud.Object) {
		o.Setting("versioning", "versioning", cloud.Switch)
		o.Setting("encryption", "encryption", nil)
		for _, name := range []string{"block_public_acls", "block_public_policy", "ignore_public_acls", "restrict_public_buckets"} {
			o.Setting("public_access."+name, name, cloud.Switch)
		}
		o.Setting("object_ownership", "object ownership", nil)
	})),
	awsModule("ec2_security_group", map[string]string{"egress_rules": "rules_egress", "purge_egress_rules": "purge_rules_egress"}, together(
		listPurges("aws_security_group",
			listPurge{list: "rules", flag: "purge_rules", byDefault: true},
			listPurge{list: "rules_egress", flag: "purge_rules_egress", byDefault: true}),
		awsObject("aws_security_group", "name", []string{"profile", "region", "vpc_id"}, func(c *call, o cloud.Object) {
			o.Members("rules", "ingress rules", o.Get("rules"), groupRule, cloud.Reach{Purges: c.flag("purge_rules", true)})
			o.Members("rules_egress", "egress rules", o.Get("rules_egress"), groupRule, cloud.Reach{Purges: c.flag("purge_rules_egress", true)})
		})), "amazon.aws.ec2_group"),
	awsModule("iam_group", iamAliases, together(
		listPurges("aws_iam_group", listPurge{list: "users", flag: "purge_users"}, listPurge{list: "managed_policies", flag: "purge_policies"}),
		awsObject("aws_iam_group", "name", inAccount, func(c *call, o cloud.Object) {
			c.policies(o, false)
			o.Members("users", "users", o.Get("users"), cloud.Named(cloud.Verbatim), cloud.Reach{Purges: c.flag("purge_users", false)})
		}))),
	awsModule("iam_role", iamAliases, together(
		listPurges("aws_iam_role", listPurge{list: "managed_policies", flag: "purge_policies", byDefault: true}),
		awsObject("aws_iam_role", "name", inAccount, func(c *call, o cloud.Object) {
			c.policies(o, true)
			o.Setting("description", "description", nil)
			o.Setting("max_session_duration", "session duration", cloud.Number)
		}))),
	awsModule("iam_user", iamAliases, together(
		listPurges("aws_iam_user", listPurge{list: "managed_policies", flag: "purge_policies"}),
		awsObject("aws_iam_user", "name", inAccount, func(c *call, o cloud.Object) { c.policies(o, false) }))),
	awsModule("route53", map[string]string{"command": "state"}, route53Record),
	awsModule("rds_instance", map[string]string{
		"instance_id": "db_instance_identifier", "id": "db_instance_identifier", "class": "db_instance_class", "instance_type": "db_instance_class",
	}, awsObject("aws_db_instance", "db_instance_identifier", inRegion, func(_ *call, o cloud.Object) {
		o.Setting("db_instance_class", "instance class", nil)
		o.Setting("allocated_storage", "storage", cloud.Number)
		o.Setting("backup_retention_period", "backup retention", cloud.Number)
		for _, name := range []string{"multi_az", "publicly_accessible", "deletion_protection"} {
			o.Setting(name, name, cloud.Switch)
		}
	})),
	awsModule("autoscaling_group", map[string]string{"group_name": "name"},
		awsObject("aws_autoscaling_group", "name", inRegion, func(_ *call, o cloud.Object) {
			for _, name := range []string{"min_size", "max_size", "desired_capacity"} {
				o.Setting(name, name, cloud.Number)
			}
		}), "community.aws.ec2_asg"),
	awsModule("lambda", nil, awsObject("aws_lambda_function", "name", inRegion, func(_ *call, o cloud.Object) {
		o.Setting("runtime", "runtime", nil)
		o.Setting("handler", "handler", nil)
		o.Setting("memory_size", "memory", cloud.Number)
		o.Setting("timeout", "timeout", cloud.Number)
	})),
	awsModule("cloudwatchlogs_log_group", nil, awsObject("aws_cloudwatch_log_group", "log_group_name", inRegion, func(_ *call, o cloud.Object) {
		o.Setting("retention", "retention", cloud.Number)
	})),
	awsModule("ec2_key", nil, awsObject("aws_key_pair", "name", inRegion, func(c *call, o cloud.Object) {
		if c.flag("force", true) {
			o.Setting("key_material", "public key", cloud.PublicKey)
		}
	})),
}

func awsModule(name string, aliases map[string]string, claims func(*call), otherNames ...string) *Module {
	return &Module{
		Name: "amazon.aws." + name, otherNames: append(otherNames, "community.aws."+name),
		aliases: withAliases(awsAliases, aliases), DefaultsFrom: awsDefaults, FromEnvironment: awsEnvironment, claims: claims,
		hidden: []string{"access_key", "secret_key", "session_token", "password", "master_user_password", "environment_variables"},
	}
}

// awsObject claims an object and its tags. With no arguments for its scope, its name is global.
func awsObject(kind, nameArgument string, scope []string, settings func(*call, cloud.Object)) func(*call) {
	return func(c *call) {
		resource := graph.Resource{Kind: kind, Key: c.text(nameArgument), Scope: c.scopeOf(scope...)}
		if scope == nil {
			// Other services speak the same protocol, with names of their own.
			resource.Scope = cmp.Or(c.scopeOf("endpoint_url"), graph.Worldwide)
		}
		if o, isKept := c.managed(resource, "state"); isKept {
			settings(c, o)
			o.Entries("tags", "tag", o.Get("tags"), cloud.Reach{Purges: c.has("tags") && c.flag("purge_tags", true)})
		}
	}
}

func (c *call) policies(o cloud.Object, purgesByDefault bool) {
	reach := cloud.Reach{Purges: c.flag("purge_policies", purgesByDefault)}
	o.Members("managed_policies", "policies", o.Get("managed_policies"), cloud.Named(cloud.LastName), reach)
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
	if text, isText := values.Text(); isText {
		var items []graph.Value
		for item := range strings.SplitSeq(text, ",") {
			items = append(items, graph.Text(item))
		}
		values = graph.List(items)
	}
	o.Members("value", "values", values, cloud.Named(cloud.RecordValue(c.text("type"))), cloud.Reach{Purges: true})
	o.Setting("ttl", "TTL", cloud.Number)
}
