package providers

import (
	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/parser/internal/cloud"
)

const sharedAzureDocs = "hashicorp/azurerm 5.2"

var sharedAzureRows = []row{
	sharedRow("azurerm_resource_group", sharedAzureDocs, func(d description) graph.Resource {
		return inSubscription(d, d.Type, cloud.Folded(d.name("name")))
	}, sharedAzureTags),
	sharedRow("azurerm_storage_account", sharedAzureDocs, func(d description) graph.Resource {
		return graph.Resource{Kind: d.Type, Scope: graph.Worldwide, Key: d.name("name")}
	}, sharedAzureTags, spelled(nil, "access_tier", "access tier", "min_tls_version", "minimum TLS"),
		spelled(cloud.Switch, "https_traffic_only_enabled", "https_only", "enable_https_traffic_only", "https_only")),
	sharedRow("azurerm_network_security_group", sharedAzureDocs, sharedInGroup("azurerm_network_security_group", "name"), sharedAzureTags,
		func(d description) {
			d.SecurityRules("security_rule", d.Get("security_rule"), cloud.Reach{Purges: true})
		}),
	sharedPart("azurerm_network_security_rule", sharedAzureDocs, sharedInGroup("azurerm_network_security_group", "network_security_group_name"),
		func(d description) {
			if !d.Ignores([]string{"access"}) && !d.Ignores([]string{"priority"}) {
				d.SecurityRules("name", d.Fields, cloud.Reach{})
			}
		}),
	sharedRow("azurerm_virtual_network", sharedAzureDocs, sharedInGroup("azurerm_virtual_network", "name"), sharedAzureTags, func(d description) {
		d.Members("address_space", "address ranges", d.Get("address_space"), cloud.Named(cloud.Network), cloud.Reach{Purges: true})
	}),
	sharedAzureRecord("A", "records"), sharedAzureRecord("AAAA", "records"), sharedAzureRecord("CNAME", "record"),
	sharedAzureRecord("NS", "records"), sharedAzureRecord("PTR", "records"),
	sharedAzureRecord("CAA", ""), sharedAzureRecord("MX", ""), sharedAzureRecord("SRV", ""), sharedAzureRecord("TXT", ""),
}

func inSubscription(d description, kind, key string) graph.Resource {
	return graph.Resource{Kind: kind, Scope: cloud.Scope(d.stated("subscription_id")), Key: key}
}

func sharedInGroup(kind, argument string) func(description) graph.Resource {
	return func(d description) graph.Resource {
		return inSubscription(d, kind, cloud.AzureKey(d.name("resource_group_name"), d.name(argument)))
	}
}

func sharedAzureTags(d description) {
	d.Entries("tags", "tag", d.Get("tags"), cloud.Reach{Purges: true})
}

// sharedAzureRecord takes the argument that lists the values, for the types whose value is one field.
func sharedAzureRecord(kind, values string) row {
	return sharedRow("azurerm_dns_"+cloud.Folded(kind)+"_record", sharedAzureDocs, func(d description) graph.Resource {
		record := cloud.RecordKey(d.name("name"), d.name("zone_name"), kind, "")
		if !graph.Known(d.name("zone_name")) {
			record = ""
		}
		return inSubscription(d, "azurerm_dns_record", cloud.AzureKey(d.name("resource_group_name"), record))
	}, spelled(cloud.Number, "ttl", "TTL"), func(d description) {
		d.Members(values, "values", d.Get(values), cloud.Named(cloud.RecordValue(kind)), cloud.Reach{Purges: true})
	})
}
