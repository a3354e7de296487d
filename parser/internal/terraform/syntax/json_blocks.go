package syntax

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
)

// JSON writes a nested block as it writes a map, and only the provider's schema tells them apart. These are the blocks
// that the rules look into, from the providers' pages for the types in the tables.
var (
	providerBlocks = strings.Fields(`
		accepter access access_policy assume_role attached_disk autoscaling autoscaling_policy basic condition conditions
		cors_rule customer_managed_key default_node_pool ebs_block_device egress egress_policies endpoint enrichment entry
		fallback_route file_upload gallery_application global_secondary_index grant hostname_configuration ingress
		ingress_policies inline_policy kubernetes lifecycle_rule logging network_endpoints network_rules node_pool
		object_lock_configuration replica replication_configuration requester resource_record_set route scale_target_ref
		security_rule server_side_encryption_configuration spec status storage_data_disk subnet template versioning vpc website`)
	// blocksByType are maps in other types. The key is the start of a type's name.
	blocksByType = map[string]string{"kubernetes_": "metadata", "google_cloud_run_": "metadata", "google_sql_database_instance": "settings"}
)

// isProviderBlock reports whether an entry in the body of a resource of this type is one nested block or several.
func isProviderBlock(resourceType string, pair hcl.KeyValuePair) bool {
	name := keyOf(pair)
	isListed := slices.Contains(providerBlocks, name)
	for start, block := range blocksByType {
		isListed = isListed || name == block && strings.HasPrefix(resourceType, start)
	}
	if !isListed || resourceType == "" {
		return false
	}
	items, faults := hcl.ExprList(pair.Value)
	if faults != nil {
		items = []hcl.Expression{pair.Value}
	}
	return len(items) > 0 && !slices.ContainsFunc(items, func(item hcl.Expression) bool {
		_, faults := hcl.ExprMap(item)
		return faults != nil
	})
}
