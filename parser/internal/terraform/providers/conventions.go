package providers

import (
	"maps"
	"slices"
	"strings"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/parser/internal/cloud"
)

// These arguments mean the same in every type that has them. Which of them bear on security is our judgement.
var conventional = graph.ResourceType{
	Maps: strings.Fields("tags labels annotations app_settings resource_labels user_labels"),
	Security: strings.Fields(`
		ingress egress security_rule network_rules vpc_security_group_ids source_ranges publicly_accessible
		public_network_access_enabled policy assume_role_policy managed_policy_arns inline_policy acl grant access_policy access
		members policy_data min_tls_version minimum_tls_version kms_key_id server_side_encryption_configuration logging
		deletion_protection`),
	Triggers:   strings.Fields("triggers triggers_replace keepers rotate_when_changed force_update_tag"),
	Contents:   strings.Fields("content content_base64 sensitive_content user_data user_data_base64 custom_data"),
	Recomputed: strings.Fields("output version version_id latest_version default_version qualified_arn qualified_invoke_arn revision etag"),
	Mirrors:    map[string]string{"tags_all": "tags", "effective_labels": "labels", "terraform_labels": "labels", "effective_annotations": "annotations"},
}

func withConventions(own graph.ResourceType) graph.ResourceType {
	own.Maps, own.Security = slices.Concat(own.Maps, conventional.Maps), slices.Concat(own.Security, conventional.Security)
	own.Triggers, own.Contents, own.Mirrors = conventional.Triggers, conventional.Contents, conventional.Mirrors
	own.Recomputed = conventional.Recomputed
	standalone := map[string][]string{}
	maps.Copy(standalone, own.Standalone)
	own.Standalone = standalone
	return own
}

var others = provider{source: "Terraform, hashicorp/null and hashicorp/azuread", records: []record{
	{types: "null_resource", replacedBy: "triggers"},
	{types: "terraform_data", replacedBy: "triggers_replace", facts: graph.ResourceType{Untyped: true}},
	{types: "azuread_group", facts: graph.ResourceType{Standalone: map[string][]string{"members": {"azuread_group_member"}}}},
}}

// operational arguments say how the provider goes about its work, and are no part of the object.
var operational = strings.Fields(`
	timeouts force_destroy force_detach_policies allow_overwrite skip_destroy expected_bucket_owner project region account
	wait timeout wait_for_rollout`)

// namingAttributes name an object of any type that has them.
var namingAttributes = strings.Fields("id arn name self_link url slug node_id")

// HandleAttributes are those by which one resource commonly refers to another.
var HandleAttributes = strings.Fields("id arn name bucket dataset_id key_id url self_link")

// JSON writes a nested block as it writes a map, and only the provider's schema tells them apart. These are the blocks
// that the records look into.
var blocks = strings.Fields(`
	accepter access access_policy assume_role assume_role_with_web_identity attached_disk autoscaling autoscaling_policy basic condition conditions
	cors_rule customer_managed_key default_node_pool default_tags ebs_block_device egress egress_policies endpoint endpoints enrichment entry
	fallback_route file_upload gallery_application global_secondary_index grant hostname_configuration ingress
	ingress_policies inline_policy kubernetes lifecycle_rule logging network_endpoints network_rules node_pool
	object_lock_configuration replica replication_configuration requester resource_record_set route scale_target_ref
	security_rule server_side_encryption_configuration spec status storage_data_disk subnet template versioning vpc website`)

// IsWriteOnly reports whether an argument is sent to the provider and never stored or compared.
func IsWriteOnly(argument string) bool { return strings.HasSuffix(argument, "_wo") }

// HoldsSecret reports whether an argument is a manifest with the data of a Kubernetes Secret.
func HoldsSecret(argument string, value graph.Value) bool {
	return argument == "manifest" && cloud.HoldsSecret(value)
}

// IsBlock reports whether a name in the body of a resource of this type is that of a nested block.
func IsBlock(resourceType, name string) bool {
	return slices.Contains(blocks, name) || hasWord(recordOf(resourceType).blocks, name) ||
		name == "metadata" && strings.HasPrefix(resourceType, "kubernetes_")
}
