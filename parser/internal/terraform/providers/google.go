package providers

import (
	"strings"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/internal/base/lazy"
	"github.com/driftvet/driftvet/parser/internal/cloud"
)

const accessContext = "google_access_context_manager_"

// A custom endpoint is left out, since it may lead to Google or to an emulator.
const googleArguments = `
	access_token add_terraform_attribution_label batching billing_project credentials default_labels deletion_policy
	external_credentials impersonate_service_account impersonate_service_account_delegates poll_interval prefer_global_endpoints
	prefer_regional_endpoints project region request_reason request_timeout scopes terraform_attribution_label_addition_strategy
	universe_domain user_project_override zone`

var google = provider{source: "hashicorp/google 7.45", scope: inGoogleProject, service: googleService, arguments: googleArguments, hasPaths: true, second: graph.Fails, records: []record{
	// Projects and accounts
	{types: "google_project", name: "project_id", scope: worldwide, iamLink: "project"},
	{types: "google_folder", name: "folder_id", scope: worldwide, iamLink: "folder"},
	{types: "google_organization", name: "org_id", scope: worldwide, iamLink: "org_id"},
	{types: "google_service_account", name: "email", derive: accountEmail, scope: worldwide, iamLink: "service_account_id"},
	{types: "google_iam_policy", isPolicyDocument: true},
	{types: "google_project_usage_export_bucket", parent: "google_project", onePerParent: "usage export"},
	{types: "google_compute_project_metadata", parent: "google_project", owns: []ownedSet{{argument: "metadata"}}},
	{types: "google_compute_project_metadata_item", adds: []addition{{to: "google_compute_project_metadata.metadata", agrees: hasEntry}}},

	// Data
	{types: "google_storage_bucket", name: "name", scope: worldwide, unique: true, iamLink: "bucket", holdsData: true, replacedBy: `
		name location project? enable_object_retention custom_placement_config.data_locations hierarchical_namespace.enabled`},
	{types: "google_storage_bucket_acl", parent: "google_storage_bucket", link: "bucket", owns: []ownedSet{{argument: "role_entity", noun: "ACL entries"}}},
	{types: "google_storage_bucket_access_control", link: "bucket", adds: []addition{{to: "google_storage_bucket_acl.role_entity", agrees: holdsRoleEntity}}},
	{types: "google_bigquery_dataset", name: "dataset_id", iamLink: "dataset_id", owns: []ownedSet{{argument: "access", noun: "access entries", key: "user_by_email= group_by_email= domain= special_group= iam_member="}}},
	{types: "google_bigquery_dataset_access", link: "dataset_id", adds: []addition{
		{to: "google_bigquery_dataset.access google_bigquery_dataset_iam_policy.policy_data", agrees: holdsAccess},
	}},
	{types: "google_bigquery_dataset_iam_binding google_bigquery_dataset_iam_member", link: "dataset_id", adds: []addition{{to: "google_bigquery_dataset.access", agrees: holdsAccess}}},
	{
		types: "google_bigquery_dataset_iam_policy", parent: "google_bigquery_dataset", link: "dataset_id",
		owns: []ownedSet{{argument: "policy_data", noun: "grants", read: policyOf}}, adds: []addition{{to: "google_bigquery_dataset.access", agrees: holdsAccess}},
	},
	{types: "google_alloydb_cluster", holdsData: true, guard: "deletion_protection", guardedByDefault: true, replacedBy: `
		cluster_id location project? encryption_config.kms_key_name restore_backup_source restore_continuous_backup_source`},
	{types: "google_bigquery_table", holdsData: true, guard: "deletion_protection", guardedByDefault: true, replacedBy: `
		table_id dataset_id project? time_partitioning.field range_partitioning.field biglake_configuration.storage_uri`},
	{types: "google_bigtable_instance", holdsData: true, guard: "deletion_protection", guardedByDefault: true, replacedBy: "name project? tags"},
	{types: "google_spanner_database", holdsData: true, guard: "deletion_protection", guardedByDefault: true, replacedBy: "name instance project? database_dialect? encryption_config.kms_key_name"},
	{types: "google_bigtable_table", holdsData: true, guard: "deletion_protection", replacedBy: "name instance_name project? split_keys"},
	{types: "google_redis_instance", holdsData: true, guard: "deletion_protection", replacedBy: `
		name project? region? location_id? alternative_location_id? authorized_network? connect_mode=DIRECT_PEERING
		customer_managed_key reserved_ip_range? tier=BASIC transit_encryption_mode=DISABLED`},
	{
		types: "google_sql_database_instance", holdsData: true, guard: "deletion_protection", guardedByDefault: true, blocks: "settings",
		replacedBy: "name? project? region? encryption_key_name? settings.collation",
		sizes:      scalesItself("settings.disk_size", "settings", switchAt("settings.disk_autoresize", true)), sizesIn: releases{before: "7.4.0"},
	},
	{types: "google_kms_key_ring", name: "id", isFullPath: true, scope: worldwide, iamLink: "key_ring_id"},
	{types: "google_kms_crypto_key", name: "id", isFullPath: true, scope: worldwide, iamLink: "crypto_key_id", holdsData: true, replacedBy: `
		name key_ring purpose=ENCRYPT_DECRYPT destroy_scheduled_duration? import_only? version_template.protection_level=SOFTWARE`},
	{types: "google_secret_manager_secret", name: "secret_id", iamLink: "secret_id", holdsData: true, guard: "deletion_protection", replacedBy: "secret_id project? replication.user_managed.replicas.location tags"},
	{types: "google_pubsub_topic", name: "name", iamLink: "topic"},
	{types: "google_pubsub_subscription", name: "name", iamLink: "subscription"},
	{types: "google_artifact_registry_repository", name: "location repository_id", iamLink: "location repository"},

	// Compute
	{types: "google_compute_instance", name: "zone name", owns: []ownedSet{{argument: "attached_disk", noun: "attached disks", resets: true}}},
	{types: "google_compute_attached_disk", link: "zone instance", adds: []addition{{to: "google_compute_instance.attached_disk", agrees: listedBy("source", "disk")}}},
	{types: "google_compute_disk", holdsData: true, replacedBy: `
		name project? zone? description type=pd-standard size< image snapshot source_disk physical_block_size_bytes?
		disk_encryption_key`},
	{types: "google_compute_region_disk", holdsData: true, replacedBy: `
		name project? region? replica_zones description type=pd-standard size< snapshot source_disk physical_block_size_bytes?
		disk_encryption_key`},
	{types: "google_netapp_volume", holdsData: true, replacedBy: `
		name project? location share_name protocols kerberos_enabled large_capacity security_style? restore_parameters`},
	{types: "google_spanner_instance", holdsData: true, replacedBy: "name? project? config"},
	{types: "google_sql_database", holdsData: true, replacedBy: "name instance project?"},
	{types: "google_filestore_instance", holdsData: true, guard: "deletion_protection_enabled", replacedBy: `
		project? location? zone? tier protocol=NFS_V3 kms_key_name file_shares.name networks.network networks.modes
		networks.connect_mode=DIRECT_PEERING`},
	{types: "google_redis_cluster", holdsData: true, guard: "deletion_protection_enabled", guardedByDefault: true, replacedBy: `
		name? project? region? authorization_mode=AUTH_MODE_DISABLED transit_encryption_mode=TRANSIT_ENCRYPTION_MODE_DISABLED
		zone_distribution_config?`},
	{types: "google_compute_instance_group_manager", scope: inGoogle("zone"), sizes: fixes("target_size", "manager", false)},
	{types: "google_compute_region_instance_group_manager", scope: inGoogle("region"), sizes: fixes("target_size", "manager", false)},
	{types: "google_compute_autoscaler", scope: inGoogle("zone"), sizes: scales("target", "manager", autoscalerIsOn)},
	{types: "google_compute_region_autoscaler", scope: inGoogle("region"), sizes: scales("target", "manager", autoscalerIsOn)},
	{types: "google_container_cluster", name: "location name", owns: []ownedSet{{argument: "node_pool", noun: "node pools", fillsItself: true}}},
	{
		types: "google_container_node_pool", link: "location cluster", adds: []addition{{to: "google_container_cluster.node_pool", agrees: listedAlike()}},
		sizes: scalesItself("node_count", "autoscaling", nodePoolScales),
	},
	{types: "google_cloud_run_service google_cloud_run_domain_mapping", blocks: "metadata", facts: graph.ResourceType{AdvisedIgnore: "metadata[0].annotations"}},
	{types: "google_cloud_run_v2_service", name: "location name", iamLink: "location name"},

	// Networks
	{types: "google_compute_router_nat", name: "region router name", owns: []ownedSet{{argument: "nat_ips", noun: "addresses"}, {argument: "drain_nat_ips", noun: "drained addresses"}}},
	{types: "google_compute_router_nat_address", link: "region router router_nat", adds: []addition{
		{to: "google_compute_router_nat.nat_ips", agrees: sameList("nat_ips")}, {to: "google_compute_router_nat.drain_nat_ips", agrees: sameList("drain_nat_ips")},
	}},
	{types: "google_compute_network_endpoint_group", name: "zone name"},
	{
		types: "google_compute_network_endpoints", parent: "google_compute_network_endpoint_group", link: "zone network_endpoint_group",
		owns: []ownedSet{{argument: "network_endpoints", noun: "endpoints", resets: true}},
	},
	{types: "google_compute_network_endpoint", link: "zone network_endpoint_group", adds: []addition{
		{to: "google_compute_network_endpoints.network_endpoints", agrees: listedWith("instance", "ip_address", "port")},
	}},
	{types: "google_dns_managed_zone", name: "name"},
	{types: "google_dns_record_set", parent: "google_dns_managed_zone", link: "managed_zone", per: "name type", unique: true, second: graph.Overwrites},

	// Access Context Manager
	{types: accessContext + "access_policy", name: "name", scope: worldwide},
	{types: accessContext + "access_levels", parent: accessContext + "access_policy", link: "parent", owns: []ownedSet{{argument: "access_levels", noun: "access levels", resets: true}}},
	{
		types: accessContext + "access_level", name: "name", isFullPath: true, scope: worldwide,
		owns: []ownedSet{{argument: "basic.conditions", noun: "conditions", resets: true}},
		adds: []addition{{to: accessContext + "access_levels.access_levels", link: "parent", agrees: listedAlike("parent")}},
	},
	{types: accessContext + "access_level_condition", link: "access_level", adds: []addition{{to: accessContext + "access_level.basic.conditions", agrees: listedAlike()}}},
	{types: accessContext + "service_perimeters", parent: accessContext + "access_policy", link: "parent", owns: []ownedSet{{argument: "service_perimeters", noun: "perimeters", resets: true}}},
	{
		types: accessContext + "service_perimeter", name: "name", isFullPath: true, scope: worldwide, owns: []ownedSet{
			{argument: "status.resources", noun: "resources", resets: true}, {argument: "status.ingress_policies", noun: "ingress policies", resets: true},
			{argument: "status.egress_policies", noun: "egress policies", resets: true},
		},
		adds: []addition{{to: accessContext + "service_perimeters.service_perimeters", link: "parent", agrees: listedAlike("parent")}},
	},
	{types: accessContext + "service_perimeter_resource", link: "perimeter_name", adds: []addition{{to: accessContext + "service_perimeter.status.resources", agrees: listedAs("resource")}}},
	{types: accessContext + "service_perimeter_ingress_policy", link: "perimeter", adds: []addition{{to: accessContext + "service_perimeter.status.ingress_policies", agrees: listedAlike()}}},
	{types: accessContext + "service_perimeter_egress_policy", link: "perimeter", adds: []addition{{to: accessContext + "service_perimeter.status.egress_policies", agrees: listedAlike()}}},
}}

// projectEntry matches the entries that a bucket's list keeps although it does not name them.
var projectEntry = lazy.Regexp(`^(OWNER:project-(owners|editors)|READER:project-viewers)-`)

func holdsRoleEntity(in Instance, whole graph.Value) graph.Likeness {
	entry := in.text("role") + ":" + in.text("entity")
	if len(cloud.ItemsOf(whole)) == 0 || projectEntry().MatchString(entry) {
		return graph.Same // an empty list is never read back
	}
	return holdsAll(in, cloud.ItemsOf(whole), []graph.Value{graph.Text(entry)})
}

func autoscalerIsOn(in Instance) *graph.Condition {
	return graph.Not(in.get("autoscaling_policy.mode").WhenIs("OFF"))
}

func nodePoolScales(in Instance) *graph.Condition {
	hasBlock := in.get("autoscaling").When(func(v graph.Value) *graph.Condition { return graph.If(len(cloud.ItemsOf(v)) > 0) })
	return graph.And(hasBlock, graph.Not(switchAt("ignore_node_count_changes", false)(in)))
}

// accountEmail allows for the data source, whose account_id may be the whole address.
func accountEmail(in Instance) string {
	id := in.text("account_id")
	if id == "" || strings.Contains(id, "@") {
		return id
	}
	return id + "@" + inGoogleProject(in, in.text) + ".iam.gserviceaccount.com"
}
