package modules

import (
	"slices"
	"strings"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/parser/internal/cloud"
)

// The source of each row is the module's page in azure.azcollection 3.14.
var azureModules = []*Module{
	azureModule("resourcegroup", func(c *call) {
		c.azureObject("azurerm_resource_group", cloud.Folded(c.text("name")), c.scopeOf("subscription_id"))
	}),
	azureModule("storageaccount", func(c *call) {
		if o, isKept := c.azureObject("azurerm_storage_account", c.text("name"), graph.Worldwide); isKept {
			o.Setting("access_tier", "access tier", nil)
			o.Setting("minimum_tls_version", "minimum TLS", nil)
			o.Setting("https_only", "https_only", cloud.Switch)
		}
	}),
	azureModule("securitygroup", together(
		listPurges("azurerm_network_security_group", listPurge{list: "rules", flag: "purge_rules"}),
		func(c *call) {
			if o, isKept := c.inResourceGroup("azurerm_network_security_group", c.text("name")); isKept {
				o.SecurityRules("rules", o.Get("rules"), cloud.Reach{Purges: c.flag("purge_rules", false)})
			}
		})),
	azureModule("virtualnetwork", func(c *call) {
		if o, isKept := c.inResourceGroup("azurerm_virtual_network", c.text("name")); isKept {
			reach := cloud.Reach{Purges: c.flag("purge_address_prefixes", false)}
			o.Members("address_prefixes_cidr", "address ranges", o.Get("address_prefixes_cidr"), cloud.Named(cloud.Network), reach)
		}
	}),
	azureModule("dnsrecordset", azureRecord),
}

func azureModule(name string, claims func(*call)) *Module {
	return &Module{
		Name: "azure.azcollection.azure_rm_" + name, DefaultsFrom: []string{"group/azure", "group/azure.azcollection.all"},
		aliases: map[string]string{
			"resource_group_name": "resource_group", "address_prefixes": "address_prefixes_cidr", "purge": "purge_address_prefixes",
		},
		FromEnvironment: map[string]string{"AZURE_SUBSCRIPTION_ID": "subscription_id"},
		hidden:          []string{"password", "secret"}, claims: claims,
	}
}

func (c *call) azureObject(kind, key, scope string) (cloud.Object, bool) {
	o, isKept := c.managed(graph.Resource{Kind: kind, Scope: scope, Key: key}, "state")
	if isKept && kind != "azurerm_dns_record" {
		o.Entries("tags", "tag", o.Get("tags"), cloud.Reach{Purges: !c.flag("append_tags", true)})
	}
	return o, isKept
}

func (c *call) inResourceGroup(kind, name string) (cloud.Object, bool) {
	return c.azureObject(kind, cloud.AzureKey(c.text("resource_group"), name), c.scopeOf("subscription_id"))
}

func azureRecord(c *call) {
	kind := strings.ToUpper(c.text("record_type"))
	o, isKept := c.inResourceGroup("azurerm_dns_record", cloud.RecordKey(c.text("relative_name"), c.text("zone_name"), c.text("record_type"), ""))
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
