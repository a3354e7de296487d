package providers

import (
	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/parser/internal/cloud"
)

var (
	ec2Tags           = ownedSet{argument: "tags", noun: "EC2 tags", resets: true, read: allTags}
	groupIngress      = ownedSet{argument: "ingress", noun: "ingress rules", split: eachPermission}
	groupEgress       = ownedSet{argument: "egress", noun: "egress rules", split: eachPermission}
	ownRoutes         = ownedSet{argument: "route", noun: "routes", key: "cidr_block=destination_cidr_block ipv6_cidr_block=destination_ipv6_cidr_block destination_prefix_list_id"}
	ownPolicy         = ownedSet{argument: "policy", noun: "policy statements"}
	policyAttachments = []ownedSet{{argument: "policy_arns", noun: "policy attachments"}}
	detachingReleases = releases{from: "3.0.0", before: "5.1.0"}
	inlinePolicies    = []ownedSet{{argument: "policy_names", noun: "inline policies"}}
)

const awsArguments = `
	access_key allowed_account_ids assume_role assume_role_with_web_identity custom_ca_bundle default_tags
	ec2_metadata_service_endpoint ec2_metadata_service_endpoint_mode endpoints forbidden_account_ids http_proxy https_proxy
	ignore_tag_updates ignore_tags insecure max_retries no_proxy profile region retry_mode s3_force_path_style
	s3_us_east_1_regional_endpoint s3_use_path_style secret_key shared_config_files shared_credentials_file shared_credentials_files
	skip_credentials_validation skip_get_ec2_platforms skip_metadata_api_check skip_region_validation skip_requesting_account_id
	sts_region tag_policy_compliance token token_bucket_rate_limiter_capacity use_dualstack_endpoint use_fips_endpoint user_agent`

var aws = provider{source: "hashicorp/aws", scope: inAWSRegion, service: awsService, arguments: awsArguments, tags: awsTags, storesReplacedBy: "region?", records: []record{
	// Storage
	{
		types: "aws_s3_bucket", name: "bucket", scope: worldwide, unique: true, holdsData: true, taskName: bucketName, tagged: true,
		replacedBy: "bucket? bucket_prefix? object_lock_enabled?",
		aliasTypes: "aws_s3_bucket_policy aws_s3_bucket_public_access_block aws_s3_bucket_ownership_controls aws_s3_bucket_versioning",
		owns: []ownedSet{
			{argument: "cors_rule", noun: "CORS rules"}, {argument: "grant", noun: "grants"}, {argument: "lifecycle_rule", noun: "lifecycle rules"},
			{argument: "logging"}, {argument: "object_lock_configuration.rule", noun: "object lock rules"},
			{argument: "replication_configuration", noun: "replication rules"}, ownPolicy,
			{argument: "versioning", aspect: "versioning block"}, {argument: "website", noun: "website settings"},
			{argument: "request_payer", noun: "payment settings"}, {argument: "server_side_encryption_configuration.rule", noun: "encryption rules"},
		},
		settings: []setting{{"versioning.enabled", "versioning", cloud.Switch}},
	},
	{types: "aws_s3_bucket_acl", link: "bucket", adds: []addition{{to: "aws_s3_bucket.grant", agrees: sameGrants}}},
	{types: "aws_s3_bucket_logging", link: "bucket", adds: []addition{{to: "aws_s3_bucket.logging", agrees: listedWith("target_bucket", "target_prefix")}}},
	{types: "aws_s3_bucket_object_lock_configuration", link: "bucket", adds: []addition{{to: "aws_s3_bucket.object_lock_configuration.rule", agrees: sameAs("rule")}}},
	{types: "aws_s3_bucket_request_payment_configuration", link: "bucket", adds: []addition{{to: "aws_s3_bucket.request_payer", agrees: sameAs("payer")}}},
	{types: "aws_s3_bucket_website_configuration", link: "bucket", adds: []addition{{to: "aws_s3_bucket.website", agrees: allAlike}}},
	{types: "aws_s3_bucket_notification", parent: "aws_s3_bucket", link: "bucket", onePerParent: "notification configuration"},
	{types: "aws_s3_bucket_policy", parent: "aws_s3_bucket", link: "bucket", onePerParent: "policy", adds: []addition{{to: "aws_s3_bucket.policy", agrees: sameAs("policy")}}},
	{types: "aws_s3_bucket_cors_configuration", parent: "aws_s3_bucket", link: "bucket", onePerParent: "CORS configuration", adds: []addition{{to: "aws_s3_bucket.cors_rule", agrees: sameAs("cors_rule")}}},
	{types: "aws_s3_bucket_lifecycle_configuration", parent: "aws_s3_bucket", link: "bucket", onePerParent: "lifecycle configuration", adds: []addition{{to: "aws_s3_bucket.lifecycle_rule", agrees: allAlike}}},
	{types: "aws_s3_bucket_replication_configuration", parent: "aws_s3_bucket", link: "bucket", onePerParent: "replication configuration", adds: []addition{{to: "aws_s3_bucket.replication_configuration", agrees: allAlike}}},
	{types: "aws_s3_bucket_ownership_controls", parent: "aws_s3_bucket", link: "bucket", settings: []setting{{"rule.object_ownership", "object ownership", nil}}},
	{types: "aws_s3_bucket_public_access_block", parent: "aws_s3_bucket", link: "bucket", settings: []setting{
		{"block_public_acls", "", cloud.Switch}, {"block_public_policy", "", cloud.Switch},
		{"ignore_public_acls", "", cloud.Switch}, {"restrict_public_buckets", "", cloud.Switch},
	}},
	{
		types: "aws_s3_bucket_server_side_encryption_configuration", parent: "aws_s3_bucket", link: "bucket",
		adds:     []addition{{to: "aws_s3_bucket.server_side_encryption_configuration.rule", agrees: sameAs("rule")}},
		settings: []setting{{"rule.apply_server_side_encryption_by_default.sse_algorithm", "encryption", nil}},
	},
	{
		types: "aws_s3_bucket_versioning", parent: "aws_s3_bucket", link: "bucket", adds: []addition{{to: "aws_s3_bucket.versioning", agrees: sameVersioning}},
		settings: []setting{{"versioning_configuration.status", "versioning", cloud.Switch}},
	},
	{types: "aws_s3_account_public_access_block", parent: "aws_account", scope: inAWSAccount, per: "account_id", onePerParent: "public access block"},
	{types: "aws_ssm_parameter", name: "name", unique: true, secrets: "value"},
	{types: "aws_kms_key", name: "key_id", holdsData: true, owns: []ownedSet{ownPolicy}, replacedBy: `
		key_usage=ENCRYPT_DECRYPT customer_master_key_spec=SYMMETRIC_DEFAULT multi_region? custom_key_store_id`},
	{types: "aws_kms_key_policy", parent: "aws_kms_key", link: "key_id", onePerParent: "policy", adds: []addition{{to: "aws_kms_key.policy", agrees: sameAs("policy")}}},
	{types: "aws_secretsmanager_secret", name: "name", holdsData: true, owns: []ownedSet{ownPolicy}, replacedBy: "name? name_prefix?"},
	{
		types: "aws_secretsmanager_secret_policy", parent: "aws_secretsmanager_secret", link: "secret_arn", onePerParent: "policy",
		adds: []addition{{to: "aws_secretsmanager_secret.policy", agrees: sameAs("policy")}},
	},
	{types: "aws_backup_vault", holdsData: true, replacedBy: "name kms_key_arn?"},
	{types: "aws_docdbelastic_cluster", holdsData: true, replacedBy: "name admin_user_name kms_key_id?"},
	{types: "aws_efs_file_system", holdsData: true, replacedBy: "creation_token? encrypted? kms_key_id? performance_mode? availability_zone_name?"},
	{types: "aws_elasticache_replication_group", holdsData: true, replacedBy: `
		replication_group_id subnet_group_name? port=6379 kms_key_id at_rest_encryption_enabled? snapshot_name snapshot_arns
		data_tiering_enabled? network_type?`},
	{types: "aws_elasticsearch_domain", holdsData: true, replacedBy: "domain_name"},
	{types: "aws_fsx_lustre_file_system", holdsData: true, replacedBy: `
		subnet_ids security_group_ids deployment_type=SCRATCH_1 storage_type=SSD kms_key_id? backup_id import_path`},
	{types: "aws_fsx_ontap_file_system", holdsData: true, replacedBy: `
		subnet_ids preferred_subnet_id security_group_ids deployment_type storage_type=SSD kms_key_id? endpoint_ip_address_range?`},
	{types: "aws_fsx_openzfs_file_system", holdsData: true, replacedBy: `
		subnet_ids security_group_ids deployment_type storage_type=SSD kms_key_id? backup_id`},
	{types: "aws_fsx_windows_file_system", holdsData: true, replacedBy: `
		subnet_ids security_group_ids active_directory_id deployment_type=SINGLE_AZ_1 kms_key_id? backup_id`},
	{types: "aws_glacier_vault", holdsData: true, replacedBy: "name"},
	{types: "aws_keyspaces_table", holdsData: true, replacedBy: "keyspace_name table_name schema_definition.partition_key schema_definition.clustering_key"},
	{types: "aws_kinesis_stream", holdsData: true, replacedBy: "name"},
	{types: "aws_memorydb_cluster", holdsData: true, replacedBy: `
		name? name_prefix? subnet_group_name? kms_key_arn tls_enabled=true port? snapshot_name snapshot_arns`},
	{types: "aws_msk_cluster", holdsData: true, replacedBy: `
		cluster_name broker_node_group_info.client_subnets broker_node_group_info.security_groups
		encryption_info.encryption_at_rest_kms_key_arn?`},
	{types: "aws_opensearch_domain", holdsData: true, replacedBy: "domain_name"},
	{types: "aws_opensearchserverless_collection", holdsData: true, replacedBy: "name type? standby_replicas?"},
	{types: "aws_redshift_cluster", holdsData: true, replacedBy: "cluster_identifier master_username cluster_subnet_group_name? snapshot_identifier"},
	{types: "aws_redshiftserverless_namespace", holdsData: true, replacedBy: "namespace_name db_name?"},
	{types: "aws_s3_directory_bucket", holdsData: true, replacedBy: "bucket location.name"},
	{types: "aws_timestreamwrite_table", holdsData: true, replacedBy: "database_name table_name"},
	{types: "aws_cognito_user_pool", holdsData: true, guard: "deletion_protection", replacedBy: "alias_attributes username_attributes username_configuration.case_sensitive?"},
	{types: "aws_docdb_cluster", holdsData: true, guard: "deletion_protection", replacedBy: `
		cluster_identifier? cluster_identifier_prefix? engine=docdb master_username? db_subnet_group_name? storage_encrypted
		kms_key_id? port=27017 snapshot_identifier?`},
	{types: "aws_neptune_cluster", holdsData: true, guard: "deletion_protection", replacedBy: `
		cluster_identifier? cluster_identifier_prefix? neptune_subnet_group_name? storage_encrypted kms_key_arn? snapshot_identifier?`},

	// Databases
	{
		types: "aws_db_instance", name: "identifier", unique: true, second: graph.Fails, holdsData: true, guard: "deletion_protection",
		replacedBy: `
			db_name? engine? username? storage_encrypted kms_key_id? availability_zone? character_set_name? timezone?
			snapshot_identifier?`,
		taskName: regionalName, tagged: true, describe: databaseStorage, settings: []setting{
			{"instance_class", "instance class", nil}, {"backup_retention_period", "backup retention", cloud.Number},
			{"multi_az", "", cloud.Switch}, {"publicly_accessible", "", cloud.Switch}, {"deletion_protection", "", cloud.Switch},
		},
	},
	{types: "aws_rds_cluster", holdsData: true, guard: "deletion_protection", replacedBy: `
		cluster_identifier? cluster_identifier_prefix? database_name? engine engine_mode=provisioned master_username?
		db_subnet_group_name? storage_encrypted? kms_key_id? snapshot_identifier?`},
	{
		types: "aws_dynamodb_table", name: "name", holdsData: true, guard: "deletion_protection_enabled", sizes: tableSizes,
		replacedBy: "name hash_key? range_key local_secondary_index",
		owns:       []ownedSet{{argument: "replica", noun: "replicas", resets: true}},
	},
	{types: "aws_dynamodb_table_replica", link: "global_table_arn", adds: []addition{{to: "aws_dynamodb_table.replica", agrees: holdsReplica}}},

	// Networks
	{
		types: "aws_security_group", name: "id", lookups: []string{"vpc_id name", "name"}, taskName: securityGroupName, tagged: true, describe: inlinePermissions,
		owns:  []ownedSet{groupIngress, groupEgress, ec2Tags},
		facts: graph.ResourceType{Standalone: map[string][]string{"ingress": {"aws_vpc_security_group_rules_exclusive"}, "egress": {"aws_vpc_security_group_rules_exclusive"}}},
	},
	{
		types: "aws_default_security_group", name: "id", adopts: "default_security_group_id", derive: adoptedID,
		owns: []ownedSet{groupIngress, groupEgress},
	},
	{
		types: "aws_security_group_rule", parent: "aws_security_group", link: "security_group_id", describe: permission("", "protocol", "cidr_blocks", "ipv6_cidr_blocks"),
		replacedBy: "security_group_id type protocol from_port to_port cidr_blocks ipv6_cidr_blocks",
		adds:       []addition{{to: "aws_security_group.ingress aws_default_security_group.ingress", only: "type=ingress", agrees: holdsRule}, {to: "aws_security_group.egress aws_default_security_group.egress", only: "type=egress", agrees: holdsRule}},
	},
	{
		types: "aws_vpc_security_group_ingress_rule", parent: "aws_security_group", link: "security_group_id", describe: permission("ingress", "ip_protocol", "cidr_ipv4", "cidr_ipv6"),
		adds: []addition{{to: "aws_security_group.ingress aws_default_security_group.ingress", agrees: holdsRule}, {to: "aws_vpc_security_group_rules_exclusive.ingress_rule_ids", agrees: listedAs("id")}},
	},
	{
		types: "aws_vpc_security_group_egress_rule", parent: "aws_security_group", link: "security_group_id", describe: permission("egress", "ip_protocol", "cidr_ipv4", "cidr_ipv6"),
		adds: []addition{{to: "aws_security_group.egress aws_default_security_group.egress", agrees: holdsRule}, {to: "aws_vpc_security_group_rules_exclusive.egress_rule_ids", agrees: listedAs("id")}},
	},
	{types: "aws_vpc_security_group_rules_exclusive", parent: "aws_security_group", link: "security_group_id", owns: []ownedSet{{argument: "ingress_rule_ids"}, {argument: "egress_rule_ids"}}},
	{types: "aws_vpc aws_subnet aws_internet_gateway aws_nat_gateway aws_ec2_transit_gateway", name: "id", owns: []ownedSet{ec2Tags}},
	{types: "aws_route_table", name: "id", owns: []ownedSet{ownRoutes, {argument: "propagating_vgws"}, ec2Tags}},
	{types: "aws_route", link: "route_table_id", adds: []addition{{to: "aws_route_table.route aws_default_route_table.route", agrees: holdsRoute}}},
	{types: "aws_vpn_gateway_route_propagation", link: "route_table_id", adds: []addition{{to: "aws_route_table.propagating_vgws", agrees: listedAs("vpn_gateway_id")}}},
	{types: "aws_network_acl", name: "id", owns: []ownedSet{
		{argument: "ingress", noun: "ingress rules", key: "rule_no=rule_number"}, {argument: "egress", noun: "egress rules", key: "rule_no=rule_number"}, ec2Tags,
	}},
	{
		types: "aws_default_network_acl", name: "id", adopts: "default_network_acl_id", derive: adoptedID,
		owns: []ownedSet{{argument: "ingress", noun: "ingress rules", resets: true}, {argument: "egress", noun: "egress rules", resets: true}},
	},
	{types: "aws_default_route_table", name: "id", adopts: "default_route_table_id", derive: adoptedID, owns: []ownedSet{ownRoutes}},
	{types: "aws_network_acl_rule", link: "network_acl_id", adds: []addition{
		{to: "aws_network_acl.ingress aws_default_network_acl.ingress", only: "egress=false", agrees: listedAlike()}, {to: "aws_network_acl.egress aws_default_network_acl.egress", only: "egress=true", agrees: listedAlike("egress")},
	}},
	{types: "aws_network_interface", name: "id", owns: []ownedSet{{argument: "security_groups", noun: "security groups"}, ec2Tags}},
	{types: "aws_network_interface_sg_attachment", link: "network_interface_id", adds: []addition{
		{to: "aws_instance.vpc_security_group_ids aws_network_interface.security_groups", agrees: listedAs("security_group_id")},
	}},
	{types: "aws_ec2_managed_prefix_list", name: "id", lookups: []string{"name"}, owns: []ownedSet{{argument: "entry", noun: "entries", key: "cidr"}}},
	{types: "aws_ec2_managed_prefix_list_entry", link: "prefix_list_id", adds: []addition{{to: "aws_ec2_managed_prefix_list.entry", agrees: listedWith("cidr", "description")}}},
	{types: "aws_vpc_endpoint", name: "id", owns: []ownedSet{{argument: "subnet_ids", noun: "subnets"}, ec2Tags}},
	{types: "aws_vpc_endpoint_subnet_association", link: "vpc_endpoint_id", adds: []addition{{to: "aws_vpc_endpoint.subnet_ids", agrees: listedAs("subnet_id")}}},
	{types: "aws_vpc_peering_connection", name: "id", owns: []ownedSet{{argument: "accepter", noun: "accepter options", fillsItself: true}, {argument: "requester", noun: "requester options", fillsItself: true}}},
	{types: "aws_vpc_peering_connection_options", link: "vpc_peering_connection_id", adds: []addition{
		{to: "aws_vpc_peering_connection.accepter", only: "accepter", agrees: sameAs("accepter")},
		{to: "aws_vpc_peering_connection.requester", only: "requester", agrees: sameAs("requester")},
	}},
	{types: "aws_elb", name: "name", owns: []ownedSet{{argument: "instances", fillsItself: true}}},
	{types: "aws_elb_attachment", link: "elb", adds: []addition{{to: "aws_elb.instances", agrees: listedAs("instance")}}},

	// DNS
	{types: "aws_route53_zone", name: "zone_id", scope: worldwide, lookups: []string{"name"}, owns: []ownedSet{{argument: "vpc", noun: "VPCs", key: "vpc_id"}}},
	{types: "aws_route53_zone_association", link: "zone_id", adds: []addition{{to: "aws_route53_zone.vpc", agrees: listedWith("vpc_id")}}},
	{types: "aws_route53_records_exclusive", parent: "aws_route53_zone", link: "zone_id", owns: []ownedSet{{argument: "resource_record_set", noun: "records", resets: true}}},
	{
		types: "aws_route53_record", parent: "aws_route53_zone", link: "zone_id", per: "name type set_identifier", unique: true,
		adds:     []addition{{to: "aws_route53_records_exclusive.resource_record_set", agrees: holdsRecord}},
		taskName: route53Name, settings: []setting{{"ttl", "TTL", cloud.Number}}, describe: route53Values,
	},

	// Compute
	{types: "aws_instance", name: "id", owns: []ownedSet{
		{argument: "ebs_block_device", noun: "EBS volumes", key: "volume_id"},
		{argument: "vpc_security_group_ids", noun: "security groups", namedBy: "primary_network_interface_id"}, ec2Tags,
	}},
	{types: "aws_ebs_volume", name: "id", holdsData: true, owns: []ownedSet{ec2Tags}, replacedBy: "availability_zone encrypted? kms_key_id? snapshot_id? outpost_arn"},
	{types: "aws_volume_attachment", link: "instance_id", adds: []addition{{to: "aws_instance.ebs_block_device"}}},
	{types: "aws_ec2_tag", link: "resource_id", adds: []addition{{only: "key", agrees: hasEntry, to: `
		aws_vpc.tags aws_subnet.tags aws_instance.tags aws_security_group.tags aws_route_table.tags aws_network_acl.tags aws_network_interface.tags
		aws_internet_gateway.tags aws_nat_gateway.tags aws_ebs_volume.tags aws_ec2_transit_gateway.tags aws_vpc_endpoint.tags`}}},
	{types: "aws_key_pair", name: "key_name", unique: true, second: graph.Fails, taskName: regionalName, tagged: true, settings: []setting{{"public_key", "public key", cloud.PublicKey}}},
	{
		types: "aws_autoscaling_group", name: "name", unique: true, second: graph.Fails, taskName: regionalName, sizes: fixes("desired_capacity", "group", false),
		owns: []ownedSet{
			{argument: "load_balancers", noun: "load balancers", resetsIn: detachingReleases},
			{argument: "target_group_arns", noun: "target groups", resetsIn: detachingReleases},
		},
		settings: []setting{{"min_size", "", cloud.Number}, {"max_size", "", cloud.Number}, {"desired_capacity", "", cloud.Number}},
	},
	{types: "aws_autoscaling_attachment", link: "autoscaling_group_name", adds: []addition{
		{to: "aws_autoscaling_group.load_balancers", only: "elb", agrees: listedAs("elb")},
		{to: "aws_autoscaling_group.target_group_arns", only: "lb_target_group_arn", agrees: listedAs("lb_target_group_arn")},
		{to: "aws_autoscaling_group.target_group_arns", only: "alb_target_group_arn", agrees: listedAs("alb_target_group_arn")},
	}},
	{types: "aws_autoscaling_policy", sizes: scales("autoscaling_group_name", "group", switchAt("enabled", true))},
	{types: "aws_appautoscaling_target", sizes: scalingTarget},
	{types: "aws_ecs_cluster", idEndsInName: true},
	{types: "aws_ecs_service", sizes: ecsServiceSize},
	{types: "aws_ecr_repository", name: "name"},
	{types: "aws_sns_topic", name: "name", owns: []ownedSet{ownPolicy}},
	{types: "aws_sqs_queue", name: "name", owns: []ownedSet{
		ownPolicy, {argument: "redrive_policy", noun: "redrive settings"}, {argument: "redrive_allow_policy", noun: "redrive permissions"},
	}},
	{
		types: "aws_sqs_queue_redrive_policy", parent: "aws_sqs_queue", link: "queue_url", onePerParent: "redrive policy",
		adds: []addition{{to: "aws_sqs_queue.redrive_policy", agrees: sameAs("redrive_policy")}},
	},
	{
		types: "aws_sqs_queue_redrive_allow_policy", parent: "aws_sqs_queue", link: "queue_url", onePerParent: "redrive allow policy",
		adds: []addition{{to: "aws_sqs_queue.redrive_allow_policy", agrees: sameAs("redrive_allow_policy")}},
	},
	{types: "aws_ecr_lifecycle_policy", parent: "aws_ecr_repository", link: "repository", onePerParent: "lifecycle policy"},
	{types: "aws_ecr_repository_policy", parent: "aws_ecr_repository", link: "repository", onePerParent: "policy"},
	// These two are imported by the queue's URL and the topic's ARN alone, so there is one for each.
	{types: "aws_sqs_queue_policy", parent: "aws_sqs_queue", link: "queue_url", onePerParent: "policy", adds: []addition{{to: "aws_sqs_queue.policy", agrees: sameAs("policy")}}},
	{types: "aws_sns_topic_policy", parent: "aws_sns_topic", link: "arn", onePerParent: "policy", adds: []addition{{to: "aws_sns_topic.policy", agrees: sameAs("policy")}}},
	{types: "aws_lambda_function", name: "function_name", unique: true, second: graph.Fails, taskName: regionalName, tagged: true, settings: []setting{
		{"runtime", "", nil}, {"handler", "", nil}, {"memory_size", "memory", cloud.Number}, {"timeout", "", cloud.Number},
	}},
	{types: "aws_cloudwatch_log_group", name: "name", unique: true, second: graph.Fails, taskName: regionalName, tagged: true, settings: []setting{{"retention_in_days", "retention", cloud.Number}}},

	// IAM
	{
		types: "aws_iam_role", name: "name", scope: inAWSAccount, unique: true, second: graph.Fails, taskName: globalName, tagged: true, describe: policies("managed_policy_arns", true),
		owns:     []ownedSet{{argument: "managed_policy_arns", noun: "managed policies"}, {argument: "inline_policy", noun: "role policies", key: "name"}},
		settings: []setting{{"description", "", nil}, {"max_session_duration", "session duration", cloud.Number}},
		facts:    graph.ResourceType{Standalone: map[string][]string{"inline_policy": {"aws_iam_role_policies_exclusive"}}},
	},
	{types: "aws_iam_user", name: "name", scope: inAWSAccount, unique: true, second: graph.Fails, taskName: globalName, tagged: true},
	{types: "aws_iam_group", name: "name", scope: inAWSAccount, unique: true, second: graph.Fails, taskName: globalName},
	{types: "aws_iam_group_membership", parent: "aws_iam_group", link: "group", onePerParent: "member list", lists: []setting{{"users", "users", cloud.Verbatim}}},
	{types: "aws_iam_account_password_policy", parent: "aws_account", scope: inAWSAccount, onePerParent: "password policy"},
	{types: "aws_iam_policy", name: "arn", scope: inAWSAccount},
	{types: "aws_iam_policy_document", isPolicyDocument: true},
	{
		types: "aws_iam_policy_attachment", parent: "aws_iam_policy", link: "policy_arn",
		owns: []ownedSet{{argument: "roles", resets: true}, {argument: "users", resets: true}, {argument: "groups", resets: true}},
		adds: []addition{{to: "aws_iam_role.managed_policy_arns", link: "roles", agrees: listedAs("policy_arn")}},
	},
	{types: "aws_iam_role_policy_attachment", parent: "aws_iam_role", link: "role", replacedBy: "role policy_arn", describe: policies("policy_arn", false), adds: []addition{
		{to: "aws_iam_role.managed_policy_arns aws_iam_role_policy_attachments_exclusive.policy_arns", agrees: listedAs("policy_arn")},
		{to: "aws_iam_policy_attachment.roles", link: "policy_arn", agrees: listedAs("role")},
	}},
	{types: "aws_iam_user_policy_attachment", parent: "aws_iam_user", link: "user", replacedBy: "user policy_arn", describe: policies("policy_arn", false), adds: []addition{
		{to: "aws_iam_user_policy_attachments_exclusive.policy_arns", agrees: listedAs("policy_arn")},
		{to: "aws_iam_policy_attachment.users", link: "policy_arn", agrees: listedAs("user")},
	}},
	{types: "aws_iam_group_policy_attachment", parent: "aws_iam_group", link: "group", replacedBy: "group policy_arn", describe: policies("policy_arn", false), adds: []addition{
		{to: "aws_iam_group_policy_attachments_exclusive.policy_arns", agrees: listedAs("policy_arn")},
		{to: "aws_iam_policy_attachment.groups", link: "policy_arn", agrees: listedAs("group")},
	}},
	{types: "aws_iam_role_policy_attachments_exclusive", parent: "aws_iam_role", link: "role_name", owns: policyAttachments, describe: policies("policy_arns", true)},
	{types: "aws_iam_user_policy_attachments_exclusive", parent: "aws_iam_user", link: "user_name", owns: policyAttachments, describe: policies("policy_arns", true)},
	{types: "aws_iam_group_policy_attachments_exclusive", parent: "aws_iam_group", link: "group_name", owns: policyAttachments},
	{types: "aws_iam_role_policy", link: "role", adds: []addition{
		{to: "aws_iam_role.inline_policy", agrees: listedAlike()}, {to: "aws_iam_role_policies_exclusive.policy_names", agrees: listedAs("name")},
	}},
	{types: "aws_iam_user_policy", link: "user", adds: []addition{{to: "aws_iam_user_policies_exclusive.policy_names", agrees: listedAs("name")}}},
	{types: "aws_iam_group_policy", link: "group", adds: []addition{{to: "aws_iam_group_policies_exclusive.policy_names", agrees: listedAs("name")}}},
	{types: "aws_iam_role_policies_exclusive", parent: "aws_iam_role", link: "role_name", owns: inlinePolicies},
	{types: "aws_iam_user_policies_exclusive", parent: "aws_iam_user", link: "user_name", owns: inlinePolicies},
	{types: "aws_iam_group_policies_exclusive", parent: "aws_iam_group", link: "group_name", owns: inlinePolicies},
}}
