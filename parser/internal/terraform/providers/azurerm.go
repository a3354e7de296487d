package providers

import "slices"

var azureRows = slices.Concat(rivalryRows("hashicorp/azurerm 5.2", azureRivalries), singleRows("hashicorp/azurerm 5.2", azureSingles))

func inResourceGroup(kind string) *parent {
	return &parent{kind: kind, name: []string{"resource_group_name", "name"}, scope: inAzureSubscription, hasPaths: true}
}

// withHostName is for an object whose name is part of a public host name.
func withHostName(kind string) *parent {
	return &parent{kind: kind, name: []string{"name"}, scope: worldwide, hasPaths: true}
}

var (
	azureSecurityGroup = inResourceGroup("azurerm_network_security_group")
	azureNetwork       = inResourceGroup("azurerm_virtual_network")
	azureHub           = inResourceGroup("azurerm_iothub")
	azureStorage       = withHostName("azurerm_storage_account")
	azureVault         = withHostName("azurerm_key_vault")
)

var azureRivalries = slices.Concat([]rivalry{
	{of: azureSecurityGroup, attribute: "security_rule", noun: "rules", part: "azurerm_network_security_rule", link: "resource_group_name network_security_group_name", page: "network_security_rule"},
	{of: inResourceGroup("azurerm_route_table"), attribute: "route", noun: "routes", part: "azurerm_route", link: "resource_group_name route_table_name", page: "route"},
	{of: azureNetwork, attribute: "subnet", noun: "subnets", part: "azurerm_subnet", link: "resource_group_name virtual_network_name", page: "subnet"},
	{of: azureNetwork, attribute: "dns_servers", noun: "DNS servers", part: "azurerm_virtual_network_dns_servers", link: "virtual_network_id", agrees: sameAs("dns_servers"), page: "virtual_network_dns_servers"},
	{of: azureVault, attribute: "access_policy", noun: "access policies", part: "azurerm_key_vault_access_policy", link: "key_vault_id", page: "key_vault_access_policy"},
	{of: azureStorage, attribute: "network_rules", noun: "network rules", part: "azurerm_storage_account_network_rules", link: "storage_account_id", page: "storage_account_network_rules"},
	{of: azureStorage, attribute: "customer_managed_key", noun: "key settings", always: true, part: "azurerm_storage_account_customer_managed_key", link: "storage_account_id", page: "storage_account"},
	{of: inResourceGroup("azurerm_cognitive_account"), attribute: "customer_managed_key", noun: "key settings", part: "azurerm_cognitive_account_customer_managed_key", link: "cognitive_account_id", page: "cognitive_account_customer_managed_key"},
	{of: inResourceGroup("azurerm_api_management"), attribute: "hostname_configuration", noun: "host names", part: "azurerm_api_management_custom_domain", link: "api_management_id", page: "api_management_custom_domain"},
	{of: inResourceGroup("azurerm_ip_group"), attribute: "cidrs", always: true, part: "azurerm_ip_group_cidr", link: "ip_group_id", agrees: listedAs("cidr"), page: "ip_group"},
	{of: azureHub, attribute: "route", noun: "routes", part: "azurerm_iothub_route", link: "resource_group_name iothub_name", page: "iothub"},
	{of: azureHub, attribute: "enrichment", noun: "enrichments", part: "azurerm_iothub_enrichment", link: "resource_group_name iothub_name", page: "iothub"},
	{of: azureHub, attribute: "fallback_route", noun: "fallback settings", part: "azurerm_iothub_fallback_route", link: "resource_group_name iothub_name", page: "iothub"},
	{of: azureHub, attribute: "file_upload", noun: "upload settings", part: "azurerm_iothub_file_upload", link: "iothub_id", page: "iothub"},
	{of: inResourceGroup("azurerm_virtual_machine"), attribute: "storage_data_disk", noun: "data disks", part: "azurerm_virtual_machine_data_disk_attachment", link: "virtual_machine_id", page: "virtual_machine"},
}, forEachName(func(kind string) rivalry {
	return rivalry{of: azureHub, attribute: "endpoint", noun: "endpoints", part: "azurerm_iothub_endpoint_" + kind, link: "iothub_id", page: "iothub"}
}, "cosmosdb_account", "eventhub", "servicebus_queue", "servicebus_topic", "storage_container"), forEachName(func(system string) rivalry {
	return rivalry{
		of: inResourceGroup("azurerm_" + system + "_virtual_machine"), attribute: "gallery_application", noun: "gallery applications", always: true,
		part: "azurerm_virtual_machine_gallery_application_assignment", link: "virtual_machine_id", page: "virtual_machine_gallery_application_assignment",
	}
}, "linux", "windows"), forEachName(func(app string) rivalry {
	return rivalry{
		of: inResourceGroup("azurerm_" + app), attribute: "virtual_network_subnet_id", noun: "network integration", always: true,
		part: "azurerm_app_service_virtual_network_swift_connection", link: "app_service_id", agrees: listedAs("subnet_id"), page: app,
	}
}, "linux_web_app", "windows_web_app", "linux_function_app", "windows_function_app"))

var azureSingles = slices.Concat([]single{
	{resourceType: "azurerm_storage_account_network_rules", of: azureStorage, link: "storage_account_id", noun: "network rule set", page: "storage_account_network_rules"},
	{resourceType: "azurerm_express_route_circuit_peering", of: inResourceGroup("azurerm_express_route_circuit"), link: "resource_group_name express_route_circuit_name", per: "peering_type", noun: "peering", page: "express_route_circuit_peering"},
	{resourceType: "azurerm_static_web_app_function_app_registration", of: inResourceGroup("azurerm_static_web_app"), link: "static_web_app_id", noun: "function app", page: "static_web_app_function_app_registration"},
}, forEachName(func(channel string) single {
	return single{
		resourceType: "azurerm_bot_channel_" + channel, of: inResourceGroup("azurerm_bot_channels_registration"),
		link: "resource_group_name bot_name", noun: channel + " channel", page: "bot_channel_" + channel,
	}
}, "alexa", "email", "facebook", "line", "ms_teams", "slack", "sms"), forEachName(func(kind string) single {
	record := "azurerm_dns_" + kind + "_record"
	return declarations(&parent{kind: record, name: []string{"resource_group_name", "zone_name", "name"}, scope: inAzureSubscription})[0]
}, "a", "aaaa", "caa", "cname", "mx", "ns", "ptr", "srv", "txt"), declarations(
	azureStorage, azureVault, azureSecurityGroup, azureNetwork,
	&parent{kind: "azurerm_resource_group", name: []string{"name"}, scope: inAzureSubscription},
))

func forEachName[Row any](rowFor func(name string) Row, names ...string) []Row {
	rows := make([]Row, len(names))
	for i, name := range names {
		rows[i] = rowFor(name)
	}
	return rows
}
