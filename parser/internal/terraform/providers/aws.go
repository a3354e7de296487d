package providers

import (
	"slices"
	"strings"

	"github.com/driftvet/driftvet/graph"
)

var awsRows = slices.Concat(rivalryRows("hashicorp/aws", awsRivalries), singleRows("hashicorp/aws", awsSingles))

func regional(kind, name string) *parent {
	return &parent{kind: kind, name: []string{name}, scope: inAWSRegion}
}

func accountWide(kind string, name ...string) *parent {
	return &parent{kind: kind, name: name, scope: inAWSAccount}
}

var (
	awsBucket = &parent{kind: "aws_s3_bucket", name: []string{"bucket"}, scope: worldwide, twins: []string{
		"aws_s3_bucket_policy", "aws_s3_bucket_public_access_block", "aws_s3_bucket_ownership_controls", "aws_s3_bucket_versioning",
	}}
	awsSecurityGroup = &parent{
		kind: "aws_security_group", name: []string{"id"}, scope: inAWSRegion, lookups: [][]string{{"vpc_id", "name"}, {"name"}},
	}
	awsZone         = &parent{kind: "aws_route53_zone", name: []string{"zone_id"}, scope: worldwide, lookups: [][]string{{"name"}}}
	awsPrefixList   = &parent{kind: "aws_ec2_managed_prefix_list", name: []string{"id"}, scope: inAWSRegion, lookups: [][]string{{"name"}}}
	awsRouteTable   = regional("aws_route_table", "id")
	awsNetworkACL   = regional("aws_network_acl", "id")
	awsInstance     = regional("aws_instance", "id")
	awsInterface    = regional("aws_network_interface", "id")
	awsPeering      = regional("aws_vpc_peering_connection", "id")
	awsScalingGroup = regional("aws_autoscaling_group", "name")
	awsRepository   = regional("aws_ecr_repository", "name")
	awsAccount      = accountWide("aws_account")
	awsRole         = accountWide("aws_iam_role", "name")
	awsUser         = accountWide("aws_iam_user", "name")
	awsGroup        = accountWide("aws_iam_group", "name")
	awsPolicy       = accountWide("aws_iam_policy", "arn")
)

var awsRivalries = slices.Concat([]rivalry{
	{of: awsSecurityGroup, attribute: "ingress", noun: "ingress rules", part: "aws_security_group_rule", link: "security_group_id", only: "type=ingress", page: "security_group_rule"},
	{of: awsSecurityGroup, attribute: "egress", noun: "egress rules", part: "aws_security_group_rule", link: "security_group_id", only: "type=egress", page: "security_group_rule"},
	{of: awsSecurityGroup, attribute: "ingress", noun: "ingress rules", part: "aws_vpc_security_group_ingress_rule", link: "security_group_id", page: "vpc_security_group_ingress_rule"},
	{of: awsSecurityGroup, attribute: "egress", noun: "egress rules", part: "aws_vpc_security_group_egress_rule", link: "security_group_id", page: "vpc_security_group_egress_rule"},
	{of: awsRouteTable, attribute: "route", noun: "routes", part: "aws_route", link: "route_table_id", page: "route"},
	{of: awsRouteTable, attribute: "propagating_vgws", part: "aws_vpn_gateway_route_propagation", link: "route_table_id", agrees: listedAs("vpn_gateway_id"), page: "vpn_gateway_route_propagation"},
	{of: awsNetworkACL, attribute: "ingress", noun: "ingress rules", part: "aws_network_acl_rule", link: "network_acl_id", only: "egress=false", page: "network_acl"},
	{of: awsNetworkACL, attribute: "egress", noun: "egress rules", part: "aws_network_acl_rule", link: "network_acl_id", only: "egress=true", page: "network_acl"},
	{of: awsRole, attribute: "managed_policy_arns", noun: "managed policies", part: "aws_iam_role_policy_attachment", link: "role", agrees: listedAs("policy_arn"), page: "iam_role"},
	{of: awsRole, attribute: "managed_policy_arns", noun: "managed policies", part: "aws_iam_policy_attachment", link: "roles", agrees: listedAs("policy_arn"), page: "iam_role"},
	{of: awsRole, attribute: "inline_policy", noun: "role policies", part: "aws_iam_role_policy", link: "role", page: "iam_role"},
	{of: awsInstance, attribute: "ebs_block_device", noun: "EBS volumes", part: "aws_volume_attachment", link: "instance_id", page: "volume_attachment"},
	{of: regional("aws_instance", "primary_network_interface_id"), attribute: "vpc_security_group_ids", noun: "security groups", part: "aws_network_interface_sg_attachment", link: "network_interface_id", agrees: listedAs("security_group_id"), page: "network_interface_sg_attachment"},
	{of: awsInterface, attribute: "security_groups", noun: "security groups", part: "aws_network_interface_sg_attachment", link: "network_interface_id", agrees: listedAs("security_group_id"), page: "network_interface_sg_attachment"},
	// Old versions of the provider also reset these two where they are not written.
	{of: awsScalingGroup, attribute: "load_balancers", noun: "load balancers", part: "aws_autoscaling_attachment", link: "autoscaling_group_name", only: "elb", agrees: listedAs("elb"), page: "autoscaling_attachment"},
	{of: awsScalingGroup, attribute: "target_group_arns", noun: "target groups", part: "aws_autoscaling_attachment", link: "autoscaling_group_name", only: "lb_target_group_arn", agrees: listedAs("lb_target_group_arn"), page: "autoscaling_attachment"},
	{of: awsScalingGroup, attribute: "target_group_arns", noun: "target groups", part: "aws_autoscaling_attachment", link: "autoscaling_group_name", only: "alb_target_group_arn", agrees: listedAs("alb_target_group_arn"), page: "autoscaling_attachment"},
	{of: regional("aws_elb", "name"), attribute: "instances", part: "aws_elb_attachment", link: "elb", agrees: listedAs("instance"), page: "elb_attachment"},
	{of: awsZone, attribute: "vpc", noun: "VPCs", part: "aws_route53_zone_association", link: "zone_id", agrees: listedWith("vpc_id"), page: "route53_zone_association"},
	{of: awsPrefixList, attribute: "entry", noun: "entries", part: "aws_ec2_managed_prefix_list_entry", link: "prefix_list_id", page: "ec2_managed_prefix_list"},
	{of: regional("aws_vpc_endpoint", "id"), attribute: "subnet_ids", noun: "subnets", part: "aws_vpc_endpoint_subnet_association", link: "vpc_endpoint_id", page: "vpc_endpoint_subnet_association"},
	{of: awsPeering, attribute: "accepter", noun: "accepter options", part: "aws_vpc_peering_connection_options", link: "vpc_peering_connection_id", only: "accepter", agrees: sameAs("accepter"), page: "vpc_peering_connection_options"},
	{of: awsPeering, attribute: "requester", noun: "requester options", part: "aws_vpc_peering_connection_options", link: "vpc_peering_connection_id", only: "requester", agrees: sameAs("requester"), page: "vpc_peering_connection_options"},
	{of: regional("aws_dynamodb_table", "name"), attribute: "replica", noun: "replicas", always: true, part: "aws_dynamodb_table_replica", link: "global_table_arn", page: "dynamodb_table_replica"},

	{of: awsBucket, attribute: "cors_rule", noun: "CORS rules", part: "aws_s3_bucket_cors_configuration", link: "bucket", agrees: sameAs("cors_rule"), page: "s3_bucket"},
	{of: awsBucket, attribute: "grant", noun: "grants", part: "aws_s3_bucket_acl", link: "bucket", page: "s3_bucket"},
	{of: awsBucket, attribute: "lifecycle_rule", noun: "lifecycle rules", part: "aws_s3_bucket_lifecycle_configuration", link: "bucket", page: "s3_bucket"},
	{of: awsBucket, attribute: "logging", part: "aws_s3_bucket_logging", link: "bucket", agrees: listedWith("target_bucket", "target_prefix"), page: "s3_bucket"},
	{of: awsBucket, attribute: "object_lock_configuration.rule", noun: "object lock rules", part: "aws_s3_bucket_object_lock_configuration", link: "bucket", agrees: sameAs("rule"), page: "s3_bucket"},
	{of: awsBucket, attribute: "replication_configuration", noun: "replication rules", part: "aws_s3_bucket_replication_configuration", link: "bucket", page: "s3_bucket"},
	{of: awsBucket, attribute: "policy", noun: "policy statements", part: "aws_s3_bucket_policy", link: "bucket", agrees: sameAs("policy"), page: "s3_bucket"},
	{of: awsBucket, attribute: "versioning", part: "aws_s3_bucket_versioning", link: "bucket", agrees: sameVersioning, page: "s3_bucket"},
	{of: awsBucket, attribute: "website", noun: "website settings", part: "aws_s3_bucket_website_configuration", link: "bucket", page: "s3_bucket"},
	{of: awsBucket, attribute: "request_payer", noun: "payment settings", part: "aws_s3_bucket_request_payment_configuration", link: "bucket", agrees: sameAs("payer"), page: "s3_bucket"},
	{of: awsBucket, attribute: "server_side_encryption_configuration.rule", noun: "encryption rules", part: "aws_s3_bucket_server_side_encryption_configuration", link: "bucket", agrees: sameAs("rule"), page: "s3_bucket"},

	{of: awsPolicy, whole: "aws_iam_policy_attachment", wholeLink: "policy_arn", attribute: "roles", always: true, part: "aws_iam_role_policy_attachment", link: "policy_arn", agrees: listedAs("role"), page: "iam_policy_attachment"},
	{of: awsPolicy, whole: "aws_iam_policy_attachment", wholeLink: "policy_arn", attribute: "users", always: true, part: "aws_iam_user_policy_attachment", link: "policy_arn", agrees: listedAs("user"), page: "iam_policy_attachment"},
	{of: awsPolicy, whole: "aws_iam_policy_attachment", wholeLink: "policy_arn", attribute: "groups", always: true, part: "aws_iam_group_policy_attachment", link: "policy_arn", agrees: listedAs("group"), page: "iam_policy_attachment"},
	exclusiveAttachments(awsRole), exclusiveAttachments(awsUser), exclusiveAttachments(awsGroup),
	exclusivePolicies(awsRole), exclusivePolicies(awsUser), exclusivePolicies(awsGroup),
	{of: awsSecurityGroup, whole: "aws_vpc_security_group_rules_exclusive", wholeLink: "security_group_id", attribute: "ingress_rule_ids", part: "aws_vpc_security_group_ingress_rule", link: "security_group_id", agrees: listedAs("id"), page: "vpc_security_group_rules_exclusive"},
	{of: awsSecurityGroup, whole: "aws_vpc_security_group_rules_exclusive", wholeLink: "security_group_id", attribute: "egress_rule_ids", part: "aws_vpc_security_group_egress_rule", link: "security_group_id", agrees: listedAs("id"), page: "vpc_security_group_rules_exclusive"},
	{of: awsZone, whole: "aws_route53_records_exclusive", wholeLink: "zone_id", attribute: "resource_record_set", noun: "records", always: true, part: "aws_route53_record", link: "zone_id", agrees: holdsRecord, page: "route53_records_exclusive"},
}, ec2Tags(
	"aws_vpc", "aws_subnet", "aws_instance", "aws_security_group", "aws_route_table", "aws_network_acl", "aws_network_interface",
	"aws_internet_gateway", "aws_nat_gateway", "aws_ebs_volume", "aws_ec2_transit_gateway", "aws_vpc_endpoint",
))

var awsSingles = slices.Concat([]single{
	{resourceType: "aws_s3_bucket_policy", of: awsBucket, link: "bucket", noun: "policy", page: "s3_bucket_policy"},
	{resourceType: "aws_s3_bucket_notification", of: awsBucket, link: "bucket", noun: "notification configuration", page: "s3_bucket_notification"},
	{resourceType: "aws_s3_bucket_lifecycle_configuration", of: awsBucket, link: "bucket", noun: "lifecycle configuration", page: "s3_bucket_lifecycle_configuration"},
	{resourceType: "aws_s3_bucket_cors_configuration", of: awsBucket, link: "bucket", noun: "CORS configuration", page: "s3_bucket_cors_configuration"},
	{resourceType: "aws_s3_bucket_replication_configuration", of: awsBucket, link: "bucket", noun: "replication configuration", page: "s3_bucket_replication_configuration"},
	{resourceType: "aws_s3_account_public_access_block", of: awsAccount, per: "account_id", noun: "public access block", page: "s3_account_public_access_block"},
	{resourceType: "aws_iam_account_password_policy", of: awsAccount, noun: "password policy", page: "iam_account_password_policy"},
	{resourceType: "aws_iam_group_membership", of: awsGroup, link: "group", noun: "member list", page: "iam_group_membership"},
	{resourceType: "aws_ecr_lifecycle_policy", of: awsRepository, link: "repository", noun: "lifecycle policy", page: "ecr_lifecycle_policy"},
	{resourceType: "aws_ecr_repository_policy", of: awsRepository, link: "repository", noun: "policy", page: "ecr_repository_policy"},
	// These two are imported by the queue's URL and the topic's ARN alone, so there is one for each.
	{resourceType: "aws_sqs_queue_policy", of: regional("aws_sqs_queue", "name"), link: "queue_url", noun: "policy", page: "sqs_queue_policy"},
	{resourceType: "aws_sns_topic_policy", of: regional("aws_sns_topic", "name"), link: "arn", noun: "policy", page: "sns_topic_policy"},
	{resourceType: "aws_route53_record", of: awsZone, link: "zone_id", per: "name type set_identifier", page: "route53_record"},
}, declarations(
	awsBucket, awsRole, awsUser, awsScalingGroup,
	regional("aws_lambda_function", "function_name"), regional("aws_cloudwatch_log_group", "name"),
))

func exclusiveAttachments(of *parent) rivalry {
	link := strings.TrimPrefix(of.kind, "aws_iam_")
	return rivalry{
		of: of, whole: of.kind + "_policy_attachments_exclusive", wholeLink: link + "_name", attribute: "policy_arns", noun: "policy attachments",
		part: of.kind + "_policy_attachment", link: link, agrees: listedAs("policy_arn"), page: "iam_" + link + "_policy_attachments_exclusive",
	}
}

func exclusivePolicies(of *parent) rivalry {
	link := strings.TrimPrefix(of.kind, "aws_iam_")
	return rivalry{
		of: of, whole: of.kind + "_policies_exclusive", wholeLink: link + "_name", attribute: "policy_names", noun: "inline policies",
		part: of.kind + "_policy", link: link, agrees: listedAs("name"), page: "iam_" + link + "_policies_exclusive",
	}
}

func ec2Tags(kinds ...string) []rivalry {
	rows := make([]rivalry, len(kinds))
	for i, kind := range kinds {
		rows[i] = rivalry{
			of: regional(kind, "id"), attribute: "tags", noun: "EC2 tags", always: true,
			part: "aws_ec2_tag", link: "resource_id", only: "key", agrees: hasEntry, page: "ec2_tag",
		}
	}
	return rows
}

func sameVersioning(in Instance, whole graph.Value) graph.Likeness {
	status := valueAt(in, "versioning_configuration.status")
	enabled := descend(whole, "enabled")
	if status.Is("Enabled") && enabled.Is("true") || !status.Is("Enabled") && !enabled.Is("true") {
		return graph.Same
	}
	return graph.Different
}

// holdsRecord allows for a record whose name is written without its zone.
func holdsRecord(in Instance, whole graph.Value) graph.Likeness {
	own := perText(in, "name")
	return anyItem(whole, func(item graph.Value) graph.Likeness {
		name := strings.TrimSuffix(fingerprint(descend(item, "name")), ".")
		if graph.Known(name+own) && own != "" && !strings.HasPrefix(strings.ToLower(name)+".", own+".") {
			return graph.Different
		}
		return graph.Compare(descend(item, "type"), in.Args["type"].Value)
	})
}
