package providers

import (
	"strings"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/parser/internal/cloud"
)

const inGroup, inZone = "resource_group_name name", "resource_group_name zone_name name"

var azureTTL = []setting{{"ttl", "TTL", cloud.Number}}

const azureArguments = `
	ado_pipeline_service_connection_id auxiliary_tenant_ids client_certificate client_certificate_password client_certificate_path
	client_id client_id_file_path client_secret client_secret_file_path disable_correlation_request_id disable_terraform_partner_id
	environment features metadata_host msi_api_version msi_endpoint oidc_request_token oidc_request_url oidc_token
	oidc_token_file_path partner_id resource_provider_registrations resource_providers_to_register skip_provider_registration
	storage_use_azuread subscription_id tenant_id use_aks_workload_identity use_cli use_msi use_oidc`

var azure = provider{source: "hashicorp/azurerm 5.2", scope: inAzureSubscription, service: azureService, arguments: azureArguments, hasPaths: true, second: graph.Fails, tags: azureTags, records: []record{
	{types: "azurerm_resource_group", name: "name", unique: true, taskName: azureName, tagged: true},

	// Data. The name of a storage account or a key vault is part of a public host name.
	{
		types: "azurerm_storage_account", name: "name", scope: worldwide, unique: true, holdsData: true,
		replacedBy: `
			name resource_group_name location account_tier provisioned_billing_model_version edge_zone is_hns_enabled nfsv3_enabled
			queue_encryption_key_type=Service table_encryption_key_type=Service infrastructure_encryption_enabled
			dns_endpoint_type=Standard`,
		owns:     []ownedSet{{argument: "network_rules", noun: "network rules"}, {argument: "customer_managed_key", noun: "key settings", resets: true}},
		taskName: func(d description) graph.Resource { return d.Resource }, tagged: true, settings: []setting{
			{"access_tier", "access tier", nil}, {"min_tls_version", "minimum TLS", nil},
			{"https_traffic_only_enabled", "https_only", cloud.Switch}, {"enable_https_traffic_only", "https_only", cloud.Switch},
		},
	},
	{types: "azurerm_storage_account_customer_managed_key", link: "storage_account_id", adds: []addition{{to: "azurerm_storage_account.customer_managed_key", agrees: listedAlike()}}},
	{
		types: "azurerm_storage_account_network_rules", parent: "azurerm_storage_account", link: "storage_account_id",
		onePerParent: "network rule set", adds: []addition{{to: "azurerm_storage_account.network_rules", agrees: listedAlike()}},
	},
	{
		types: "azurerm_key_vault", name: "name", scope: worldwide, unique: true, holdsData: true, guard: "purge_protection_enabled",
		replacedBy: "name resource_group_name location",
		owns:       []ownedSet{{argument: "access_policy", noun: "access policies", key: "object_id"}},
	},
	{types: "azurerm_key_vault_access_policy", link: "key_vault_id", adds: []addition{{to: "azurerm_key_vault.access_policy", agrees: listedAlike()}}},
	{types: "azurerm_cosmosdb_account", holdsData: true, replacedBy: `
		name resource_group_name location create_mode? kind=GlobalDocumentDB free_tier_enabled key_vault_key_id`},
	{types: "azurerm_cosmosdb_mongo_collection", holdsData: true, replacedBy: "name resource_group_name account_name database_name shard_key"},
	{types: "azurerm_cosmosdb_mongo_database", holdsData: true, replacedBy: "name resource_group_name account_name"},
	{types: "azurerm_cosmosdb_postgresql_cluster", holdsData: true, replacedBy: `
		name resource_group_name location point_in_time_in_utc source_location source_resource_id`},
	{types: "azurerm_cosmosdb_sql_container", holdsData: true, replacedBy: `
		name resource_group_name account_name database_name partition_key_paths partition_key_kind=Hash unique_key`},
	{types: "azurerm_cosmosdb_sql_database", holdsData: true, replacedBy: "name resource_group_name account_name"},
	{types: "azurerm_data_protection_backup_vault", holdsData: true, replacedBy: "name resource_group_name location datastore_type redundancy"},
	{types: "azurerm_kusto_cluster", holdsData: true, replacedBy: "name resource_group_name location double_encryption_enabled zones"},
	{types: "azurerm_log_analytics_workspace", holdsData: true, replacedBy: "name resource_group_name location"},
	{types: "azurerm_managed_disk", holdsData: true, replacedBy: `
		name resource_group_name location create_option zone edge_zone hyper_v_generation image_reference_id
		gallery_image_reference_id logical_sector_size? performance_plus_enabled source_resource_id source_uri? storage_account_id
		trusted_launch_enabled security_type`},
	{types: "azurerm_mssql_database", holdsData: true, replacedBy: `
		name server_id create_mode=Default creation_source_database_id? collation? ledger_enabled? secondary_type?`},
	{types: "azurerm_mssql_managed_database", holdsData: true, replacedBy: "name managed_instance_id point_in_time_restore"},
	{types: "azurerm_mssql_managed_instance", holdsData: true, replacedBy: `
		name resource_group_name location administrator_login? collation=SQL_Latin1_General_CP1_CI_AS timezone_id=UTC`},
	{types: "azurerm_mssql_server", holdsData: true, replacedBy: "name resource_group_name location version administrator_login?"},
	{types: "azurerm_mysql_flexible_database", holdsData: true, replacedBy: "name resource_group_name server_name charset collation"},
	{types: "azurerm_mysql_flexible_server", holdsData: true, replacedBy: `
		name resource_group_name location administrator_login? delegated_subnet_id geo_redundant_backup_enabled
		point_in_time_restore_time_in_utc private_dns_zone_id source_server_id`},
	{types: "azurerm_netapp_volume", holdsData: true, replacedBy: `
		name resource_group_name location zone account_name volume_path security_style? subnet_id create_from_snapshot_resource_id
		encryption_key_source? kerberos_enabled`},
	{types: "azurerm_postgresql_flexible_server", holdsData: true, replacedBy: `
		name resource_group_name location geo_redundant_backup_enabled delegated_subnet_id point_in_time_restore_time_in_utc
		source_server_id`},
	{types: "azurerm_postgresql_flexible_server_database", holdsData: true, replacedBy: "name server_id charset=UTF8 collation=en_US.utf8"},
	{types: "azurerm_recovery_services_vault", holdsData: true, replacedBy: "name resource_group_name location classic_vmware_replication_enabled"},
	{types: "azurerm_synapse_sql_pool", holdsData: true, replacedBy: `
		name synapse_workspace_id storage_account_type create_mode=Default collation? recovery_database_id restore`},
	// azurerm 5 has dropped these.
	{types: "azurerm_mariadb_server azurerm_mysql_server azurerm_postgresql_database azurerm_postgresql_server", holdsData: true},

	// Networks
	{
		types: "azurerm_network_security_group", name: inGroup, unique: true, owns: []ownedSet{{argument: "security_rule", noun: "rules", key: "name"}},
		taskName: azureName, tagged: true, describe: inlineSecurityRules,
	},
	{
		types: "azurerm_network_security_rule", parent: "azurerm_network_security_group", link: "resource_group_name network_security_group_name",
		adds: []addition{{to: "azurerm_network_security_group.security_rule", agrees: listedAlike()}}, describe: securityRule,
	},
	{
		types: "azurerm_virtual_network", name: inGroup, unique: true, owns: []ownedSet{{argument: "subnet", noun: "subnets", key: "name"}, {argument: "dns_servers", noun: "DNS servers"}},
		taskName: azureName, tagged: true, lists: []setting{{"address_space", "address ranges", cloud.Network}},
	},
	{types: "azurerm_subnet", link: "resource_group_name virtual_network_name", adds: []addition{{to: "azurerm_virtual_network.subnet", agrees: listedAlike()}}},
	{types: "azurerm_virtual_network_dns_servers", link: "virtual_network_id", adds: []addition{{to: "azurerm_virtual_network.dns_servers", agrees: sameAs("dns_servers")}}},
	{types: "azurerm_route_table", name: inGroup, owns: []ownedSet{{argument: "route", noun: "routes", key: "name"}}},
	{types: "azurerm_route", link: "resource_group_name route_table_name", adds: []addition{{to: "azurerm_route_table.route", agrees: listedAlike()}}},
	{types: "azurerm_ip_group", name: inGroup, owns: []ownedSet{{argument: "cidrs", resets: true}}},
	{types: "azurerm_ip_group_cidr", link: "ip_group_id", adds: []addition{{to: "azurerm_ip_group.cidrs", agrees: listedAs("cidr")}}},
	{types: "azurerm_express_route_circuit azurerm_static_web_app azurerm_bot_channels_registration", name: inGroup},
	{types: "azurerm_express_route_circuit_peering", parent: "azurerm_express_route_circuit", link: "resource_group_name express_route_circuit_name", per: "peering_type", onePerParent: "peering"},

	// DNS. Values are compared only where each is one field.
	{
		types: "azurerm_dns_a_record azurerm_dns_aaaa_record azurerm_dns_ns_record azurerm_dns_ptr_record", name: inZone, unique: true,
		taskName: azureRecordName, settings: azureTTL, lists: []setting{{"records", "values", cloud.RecordValue("")}},
	},
	{types: "azurerm_dns_cname_record", name: inZone, unique: true, taskName: azureRecordName, settings: azureTTL, lists: []setting{{"record", "values", cloud.RecordValue("")}}},
	{types: "azurerm_dns_caa_record azurerm_dns_mx_record azurerm_dns_srv_record azurerm_dns_txt_record", name: inZone, unique: true, taskName: azureRecordName, settings: azureTTL},

	// Compute
	{types: "azurerm_virtual_machine", name: inGroup, owns: []ownedSet{{argument: "storage_data_disk", noun: "data disks", key: "lun"}}},
	{types: "azurerm_virtual_machine_data_disk_attachment", link: "virtual_machine_id", adds: []addition{{to: "azurerm_virtual_machine.storage_data_disk", agrees: listedWith("managed_disk_id", "lun")}}},
	{types: "azurerm_linux_virtual_machine azurerm_windows_virtual_machine", name: inGroup, owns: []ownedSet{{argument: "gallery_application", noun: "gallery applications", resets: true}}},
	{types: "azurerm_virtual_machine_gallery_application_assignment", link: "virtual_machine_id", adds: []addition{
		{to: "azurerm_linux_virtual_machine.gallery_application azurerm_windows_virtual_machine.gallery_application", agrees: listedBy("version_id", "gallery_application_version_id")},
	}},
	{types: "azurerm_linux_virtual_machine_scale_set azurerm_windows_virtual_machine_scale_set", sizes: fixes("instances", "scale set", true)},
	{types: "azurerm_monitor_autoscale_setting", sizes: scales("target_resource_id", "scale set", switchAt("enabled", true))},
	{types: "azurerm_kubernetes_cluster", sizes: nodePoolSize("default_node_pool.")},
	{types: "azurerm_kubernetes_cluster_node_pool", sizes: nodePoolSize(""), facts: graph.ResourceType{AdvisedIgnore: "tags"}},

	// Applications
	{
		types: "azurerm_linux_web_app azurerm_windows_web_app azurerm_linux_function_app azurerm_windows_function_app", name: inGroup,
		owns: []ownedSet{{argument: "virtual_network_subnet_id", noun: "network integration", resets: true}},
	},
	{types: "azurerm_app_service_virtual_network_swift_connection", link: "app_service_id", adds: []addition{{agrees: listedAs("subnet_id"), to: `
		azurerm_linux_web_app.virtual_network_subnet_id azurerm_windows_web_app.virtual_network_subnet_id
		azurerm_linux_function_app.virtual_network_subnet_id azurerm_windows_function_app.virtual_network_subnet_id`}}},
	{types: "azurerm_app_service_environment_v3", facts: graph.ResourceType{AdvisedIgnore: "tags"}},
	{types: "azurerm_static_web_app_function_app_registration", parent: "azurerm_static_web_app", link: "static_web_app_id", onePerParent: "function app"},
	{types: "azurerm_api_management", name: inGroup, owns: []ownedSet{{argument: "hostname_configuration", noun: "host names", fillsItself: true}}},
	{types: "azurerm_api_management_custom_domain", link: "api_management_id", adds: []addition{{to: "azurerm_api_management.hostname_configuration", agrees: allAlike}}},
	{types: "azurerm_cognitive_account", name: inGroup, owns: []ownedSet{{argument: "customer_managed_key", noun: "key settings"}}},
	{types: "azurerm_cognitive_account_customer_managed_key", link: "cognitive_account_id", adds: []addition{{to: "azurerm_cognitive_account.customer_managed_key", agrees: listedAlike()}}},
	{types: "azurerm_bot_channel_alexa", parent: "azurerm_bot_channels_registration", link: "resource_group_name bot_name", onePerParent: "alexa channel"},
	{types: "azurerm_bot_channel_email", parent: "azurerm_bot_channels_registration", link: "resource_group_name bot_name", onePerParent: "email channel"},
	{types: "azurerm_bot_channel_facebook", parent: "azurerm_bot_channels_registration", link: "resource_group_name bot_name", onePerParent: "facebook channel"},
	{types: "azurerm_bot_channel_line", parent: "azurerm_bot_channels_registration", link: "resource_group_name bot_name", onePerParent: "line channel"},
	{types: "azurerm_bot_channel_ms_teams", parent: "azurerm_bot_channels_registration", link: "resource_group_name bot_name", onePerParent: "ms_teams channel"},
	{types: "azurerm_bot_channel_slack", parent: "azurerm_bot_channels_registration", link: "resource_group_name bot_name", onePerParent: "slack channel"},
	{types: "azurerm_bot_channel_sms", parent: "azurerm_bot_channels_registration", link: "resource_group_name bot_name", onePerParent: "sms channel"},
	{types: "azurerm_iothub", name: inGroup, owns: []ownedSet{
		{argument: "route", noun: "routes", key: "name"}, {argument: "enrichment", noun: "enrichments", key: "key"}, {argument: "fallback_route", noun: "fallback settings"},
		{argument: "file_upload", noun: "upload settings"}, {argument: "endpoint", noun: "endpoints", key: "name"},
	}},
	{types: "azurerm_iothub_route", link: "resource_group_name iothub_name", adds: []addition{{to: "azurerm_iothub.route", agrees: listedAlike()}}},
	{types: "azurerm_iothub_enrichment", link: "resource_group_name iothub_name", adds: []addition{{to: "azurerm_iothub.enrichment", agrees: listedAlike()}}},
	{types: "azurerm_iothub_fallback_route", link: "resource_group_name iothub_name", adds: []addition{{to: "azurerm_iothub.fallback_route", agrees: listedAlike()}}},
	{types: "azurerm_iothub_file_upload", link: "iothub_id", adds: []addition{{to: "azurerm_iothub.file_upload", agrees: listedAlike()}}},
	{link: "iothub_id", adds: []addition{{to: "azurerm_iothub.endpoint", agrees: listedWith("name")}}, types: `
		azurerm_iothub_endpoint_cosmosdb_account azurerm_iothub_endpoint_eventhub azurerm_iothub_endpoint_servicebus_queue
		azurerm_iothub_endpoint_servicebus_topic azurerm_iothub_endpoint_storage_container`},
}}

func azureName(d description) graph.Resource {
	return graph.Resource{Kind: d.Resource.Kind, Scope: d.place("subscription_id", nil), Key: cloud.Folded(d.Resource.Key)}
}

// azureRecordName follows Ansible, which has one module for all types of record.
func azureRecordName(d description) graph.Resource {
	if graph.Known(d.Resource.Key) {
		kind := strings.TrimSuffix(strings.TrimPrefix(d.Type, "azurerm_dns_"), "_record")
		key := cloud.AzureKey(d.text("resource_group_name"), cloud.RecordKey(d.text("name"), d.text("zone_name"), kind, ""))
		return graph.Resource{Kind: "azurerm_dns_record", Scope: d.place("subscription_id", nil), Key: key}
	}
	return d.Resource
}

func azureTags(d description) { d.Entries("tags", "tag", d.Get("tags"), cloud.Reach{Purges: true}) }

func inlineSecurityRules(d description) {
	d.SecurityRules("security_rule", d.Get("security_rule"), cloud.Reach{Purges: true})
}

func securityRule(d description) {
	if !d.Ignores("access") && !d.Ignores("priority") {
		d.SecurityRules("name", d.Fields, cloud.Reach{})
	}
}

// nodePoolSize reads the switch under both names: it was enable_auto_scaling before azurerm 4.0.
func nodePoolSize(block string) func(Instance) []graph.Size {
	with := func(name string) func(Instance) []graph.Size {
		return scalesItself(block+"node_count", block+name, switchAt(block+name, false))
	}
	return func(in Instance) []graph.Size {
		return append(with("auto_scaling_enabled")(in), with("enable_auto_scaling")(in)...)
	}
}
