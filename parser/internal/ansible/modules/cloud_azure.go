package modules

import (
	"slices"
	"strings"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/parser/internal/cloud"
)

var azureCollection = Module{
	source: "azure.azcollection 3.14", traits: graph.ManagesCloud, DefaultsFrom: []string{"group/azure", "group/azure.azcollection.all"},
	shows: "name state resource_group profile", secrets: "password secret", aliases: map[string]string{"resource_group_name": "resource_group"},
	FromEnvironment: map[string]string{"AZURE_SUBSCRIPTION_ID": "subscription_id"},
	selects: []selector{
		{isLoose: true, unless: gives("subscription_id"), by: `profile tenant client_id ad_user cloud_environment=AzureCloud auth_source=auto
			$AZURE_SUBSCRIPTION_ID $AZURE_PROFILE $AZURE_TENANT $AZURE_CLIENT_ID $AZURE_AD_USER $AZURE_CLOUD_ENVIRONMENT $AZURE_CONFIG_DIR`},
		controlNode(gives("subscription_id")), loginFiles(gives("subscription_id")),
	},
}

var (
	inSubscription = []string{"subscription_id"}
	azureTags      = field{path: "tags", aspect: "tag", isMap: true, purges: func(c *call) bool { return !c.flag("append_tags", true) }}
)

var azureModules = []*Module{
	{
		Name: "azure.azcollection.azure_rm_resourcegroup", traits: graph.HoldsData, shows: "force_delete_nonempty",
		manages: cloudObject{kind: "azurerm_resource_group", name: "name", key: foldedName, scope: inSubscription, fields: []field{azureTags}},
	},
	{
		Name: "azure.azcollection.azure_rm_storageaccount", traits: graph.HoldsData, shows: "force_delete_nonempty kind account_type access_tier minimum_tls_version https_only",
		manages: cloudObject{kind: "azurerm_storage_account", name: "name", isWorldwide: true, fields: []field{
			azureTags, {path: "access_tier", aspect: "access tier"}, {path: "minimum_tls_version", aspect: "minimum TLS"},
			{path: "https_only", spell: cloud.Switch},
		}},
	},
	{
		Name: "azure.azcollection.azure_rm_securitygroup",
		manages: cloudObject{kind: "azurerm_network_security_group", name: "name", key: inResourceGroup, scope: inSubscription, fields: []field{
			azureTags, {path: "rules", isRules: true, purges: flagged("purge_rules", false), isAllowList: true},
		}},
	},
	{
		Name: "azure.azcollection.azure_rm_virtualnetwork",
		manages: cloudObject{kind: "azurerm_virtual_network", name: "name", key: inResourceGroup, scope: inSubscription, fields: []field{
			azureTags,
			{path: "address_prefixes_cidr", aspect: "address ranges", member: cloud.Named(cloud.Network), purges: flagged("purge_address_prefixes", false)},
		}},
	},
	{Name: "azure.azcollection.azure_rm_dnsrecordset", shows: "time_to_live", manages: custom(azureRecord)},
	{Name: "azure.azcollection.azure_rm_virtualmachine", traits: graph.HoldsData, secrets: "admin_password custom_data user_data", manages: taggedInGroup("azurerm_virtual_machine")},
	{Name: "azure.azcollection.azure_rm_publicipaddress", manages: taggedInGroup("azurerm_public_ip")},
	{Name: "azure.azcollection.azure_rm_networkinterface", manages: taggedInGroup("azurerm_network_interface")},
	{Name: "azure.azcollection.azure_rm_manageddisk", traits: graph.HoldsData, manages: taggedInGroup("azurerm_managed_disk")},
}

func taggedInGroup(kind string) cloudObject {
	return cloudObject{kind: kind, name: "name", key: inResourceGroup, scope: inSubscription, fields: []field{azureTags}}
}

func foldedName(c *call) string { return cloud.Folded(c.text("name")) }

func inResourceGroup(c *call) string { return cloud.AzureKey(c.text("resource_group"), c.text("name")) }

func azureRecord(c *call) {
	kind := strings.ToUpper(c.text("record_type"))
	key := cloud.AzureKey(c.text("resource_group"), cloud.RecordKey(c.text("relative_name"), c.text("zone_name"), c.text("record_type"), ""))
	o, isKept := c.managed(graph.Resource{Kind: "azurerm_dns_record", Scope: c.scopeOf(inSubscription...), Key: key}, "state")
	if !isKept {
		return
	}
	// The other types spread one value over several fields.
	if slices.Contains([]string{"A", "AAAA", "CNAME", "NS", "PTR"}, kind) {
		o.Members("records", "values", o.Get("records"), func(record graph.Value) []string {
			return cloud.Named(cloud.RecordValue(kind))(cloud.Dig(record, "entry"))
		}, cloud.Reach{Purges: c.textOr("record_mode", "purge") == "purge"})
	}
	o.Setting("time_to_live", "TTL", cloud.Number)
}
