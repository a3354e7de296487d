package providers

import (
	"slices"
	"strings"
)

const googleProvider = "hashicorp/google 7.45"

var googleRows = slices.Concat(rivalryRows(googleProvider, googleRivalries), singleRows(googleProvider, googleSingles))

func inProject(kind string, name ...string) *parent {
	return &parent{kind: kind, name: name, scope: inGoogleProject, hasPaths: true}
}

// byFullName is for an object whose name is only ever written as a whole path.
func byFullName(kind, name string) *parent {
	return &parent{kind: kind, name: []string{name}, scope: worldwide}
}

func acrossProjects(kind, name string) *parent {
	return &parent{kind: kind, name: []string{name}, scope: worldwide, hasPaths: true}
}

var (
	googleProject   = inProject("google_project")
	googleAccount   = &parent{kind: "google_service_account", name: []string{"email"}, derive: accountEmail, scope: worldwide, hasPaths: true}
	googleBucket    = acrossProjects("google_storage_bucket", "name")
	googleDataset   = inProject("google_bigquery_dataset", "dataset_id")
	googleNAT       = inProject("google_compute_router_nat", "region", "router", "name")
	googlePerimeter = byFullName("google_access_context_manager_service_perimeter", "name")
	googleAccess    = acrossProjects("google_access_context_manager_access_policy", "name")
)

var googleRivalries = []rivalry{
	{of: inProject("google_compute_instance", "zone", "name"), attribute: "attached_disk", noun: "attached disks", always: true, part: "google_compute_attached_disk", link: "zone instance", agrees: listedBy("source", "disk"), page: "compute_attached_disk"},
	{of: googleDataset, attribute: "access", noun: "access entries", part: "google_bigquery_dataset_access", link: "dataset_id", page: "bigquery_dataset_access"},
	{of: googleDataset, attribute: "access", noun: "access entries", part: "google_bigquery_dataset_iam_policy", link: "dataset_id", page: "bigquery_dataset_iam"},
	{of: googleDataset, attribute: "access", noun: "access entries", part: "google_bigquery_dataset_iam_binding", link: "dataset_id", page: "bigquery_dataset_iam"},
	{of: googleDataset, attribute: "access", noun: "access entries", part: "google_bigquery_dataset_iam_member", link: "dataset_id", page: "bigquery_dataset_iam"},
	{of: googleNAT, attribute: "nat_ips", noun: "addresses", part: "google_compute_router_nat_address", link: "region router router_nat", page: "compute_router_nat_address"},
	{of: googleNAT, attribute: "drain_nat_ips", noun: "drained addresses", part: "google_compute_router_nat_address", link: "region router router_nat", page: "compute_router_nat_address"},
	{of: inProject("google_container_cluster", "location", "name"), attribute: "node_pool", noun: "node pools", part: "google_container_node_pool", link: "location cluster", page: "container_cluster"},
	{of: googlePerimeter, attribute: "status.resources", noun: "resources", always: true, part: googlePerimeter.kind + "_resource", link: "perimeter_name", agrees: listedAs("resource"), page: "access_context_manager_service_perimeter_resource"},
	{of: googlePerimeter, attribute: "status.ingress_policies", noun: "ingress policies", always: true, part: googlePerimeter.kind + "_ingress_policy", link: "perimeter", page: "access_context_manager_service_perimeter_ingress_policy"},
	{of: googlePerimeter, attribute: "status.egress_policies", noun: "egress policies", always: true, part: googlePerimeter.kind + "_egress_policy", link: "perimeter", page: "access_context_manager_service_perimeter_egress_policy"},
	{of: byFullName("google_access_context_manager_access_level", "name"), attribute: "basic.conditions", noun: "conditions", always: true, part: "google_access_context_manager_access_level_condition", link: "access_level", page: "access_context_manager_access_level_condition"},

	{of: googleDataset, whole: "google_bigquery_dataset_iam_policy", wholeLink: "dataset_id", attribute: "policy_data", noun: "grants", part: "google_bigquery_dataset_access", link: "dataset_id", page: "bigquery_dataset_iam"},
	{of: googleBucket, whole: "google_storage_bucket_acl", wholeLink: "bucket", attribute: "role_entity", noun: "ACL entries", part: "google_storage_bucket_access_control", link: "bucket", page: "storage_bucket_acl"},
	{of: googleProject, whole: "google_compute_project_metadata", attribute: "metadata", part: "google_compute_project_metadata_item", agrees: hasEntry, page: "compute_project_metadata"},
	{of: inProject("google_compute_network_endpoint_group", "zone", "name"), whole: "google_compute_network_endpoints", wholeLink: "zone network_endpoint_group", attribute: "network_endpoints", noun: "endpoints", always: true, part: "google_compute_network_endpoint", link: "zone network_endpoint_group", agrees: listedWith("instance", "ip_address", "port"), page: "compute_network_endpoints"},
	{of: googleAccess, whole: "google_access_context_manager_access_levels", wholeLink: "parent", attribute: "access_levels", noun: "access levels", always: true, part: "google_access_context_manager_access_level", link: "parent", page: "access_context_manager_access_levels"},
	{of: googleAccess, whole: "google_access_context_manager_service_perimeters", wholeLink: "parent", attribute: "service_perimeters", noun: "perimeters", always: true, part: googlePerimeter.kind, link: "parent", page: "access_context_manager_service_perimeters"},
}

var googleSingles = slices.Concat([]single{
	{resourceType: "google_project_usage_export_bucket", of: googleProject, noun: "usage export", page: "project_usage_export_bucket"},
	{resourceType: "google_dns_record_set", of: inProject("google_dns_managed_zone", "name"), link: "managed_zone", per: "name type", page: "dns_record_set"},
}, declarations(googleBucket))

// An iamParent is what a family of _iam_policy, _iam_binding and _iam_member types is attached to.
type iamParent struct {
	of   *parent
	link string
}

// iamParents holds the families whose parents are recognised in every spelling. Each has a page KIND_iam.
var iamParents = map[string]iamParent{
	"google_project":                      {acrossProjects("google_project", "project_id"), "project"},
	"google_folder":                       {acrossProjects("google_folder", "folder_id"), "folder"},
	"google_organization":                 {acrossProjects("google_organization", "org_id"), "org_id"},
	"google_storage_bucket":               {googleBucket, "bucket"},
	"google_service_account":              {googleAccount, "service_account_id"},
	"google_kms_crypto_key":               {byFullName("google_kms_crypto_key", "id"), "crypto_key_id"},
	"google_kms_key_ring":                 {byFullName("google_kms_key_ring", "id"), "key_ring_id"},
	"google_pubsub_topic":                 {inProject("google_pubsub_topic", "name"), "topic"},
	"google_pubsub_subscription":          {inProject("google_pubsub_subscription", "name"), "subscription"},
	"google_secret_manager_secret":        {inProject("google_secret_manager_secret", "secret_id"), "secret_id"},
	"google_cloud_run_v2_service":         {inProject("google_cloud_run_v2_service", "location", "name"), "location name"},
	"google_artifact_registry_repository": {inProject("google_artifact_registry_repository", "location", "repository_id"), "location repository"},
	"google_bigquery_dataset":             {googleDataset, "dataset_id"},
}

// accountEmail allows for the data source, whose account_id may be the whole address.
func accountEmail(in Instance) string {
	id := in.setting("account_id")
	if id == "" || strings.Contains(id, "@") {
		return id
	}
	return id + "@" + inGoogleProject(in, in.setting) + ".iam.gserviceaccount.com"
}
