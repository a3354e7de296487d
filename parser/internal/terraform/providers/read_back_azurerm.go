package providers

func azureReadBacks() []readBack {
	const pool, spotKey = "azurerm_kubernetes_cluster_node_pool", "kubernetes.azure.com/scalesetpriority"
	isSpot, isRegular := beside("priority", equals("Spot")), beside("priority", either(omitted, equals("Regular")))
	const surge, stateSurge = "Azure gives the pool a surge of 10%", `add upgrade_settings with max_surge = "10%"`
	const nameOrIgnore = "set it, or list it in ignore_changes"
	return []readBack{
		{
			types: pool, paths: "node_taints", in: releases{from: "2.88.0"}, when: all(isSpot, lacksItem(spotKey+"=spot:NoSchedule")),
			since: "Azure adds a taint to a spot pool", remedy: "add " + spotKey + "=spot:NoSchedule to node_taints", source: "docs, changelog of 2.88.0",
		},
		{
			types: pool, paths: "node_labels", when: all(isSpot, lacksKey(spotKey)),
			since: "Azure adds a label to a spot pool", remedy: `add "` + spotKey + `" = "spot" to node_labels`, source: "docs",
		},
		{
			types: pool, paths: "eviction_policy", in: releases{from: "2.88.0"}, when: all(isSpot, omitted),
			since: "a spot pool gets the policy Delete", remedy: `set eviction_policy = "Delete"`, source: "docs, changelog of 2.88.0",
		},
		{
			types: pool, paths: "upgrade_settings", in: releases{from: "3.93.0"}, when: all(isRegular, omitted),
			since: surge, remedy: stateSurge, source: "#24020, Azure/terraform-azurerm-aks#522",
		},
		{
			types: "azurerm_kubernetes_cluster", paths: "default_node_pool.upgrade_settings", in: releases{from: "3.93.0"}, when: omitted,
			since: surge, remedy: stateSurge, source: "#24020, Azure/terraform-azurerm-aks#522",
		},
		{
			types: "azurerm_role_assignment", paths: "scope", when: spelled(`^subscriptions/`),
			since: "Azure returns the scope with a leading slash", remedy: "start the scope with /", source: "jenkins-infra/azure#297",
		},
		{
			types: "azurerm_subnet", paths: "delegation.service_delegation.actions", in: releases{from: "2.0.0"}, when: omitted,
			since: "Azure fills in the service's actions", remedy: "list the actions that the plan wants to remove", source: "#5975, #33481",
		},
		{
			types: "azurerm_postgresql_flexible_server", paths: "zone", in: releases{from: "3.0.0"}, when: omitted,
			since: "Azure chooses a zone where the region has them", remedy: nameOrIgnore, source: "#16888, #25538",
		},
		{
			types: "azurerm_postgresql_flexible_server", paths: "high_availability.standby_availability_zone", in: releases{from: "3.0.0"},
			when:  all(omitted, beside("mode", equals("ZoneRedundant"))),
			since: "Azure chooses a zone for the standby", remedy: nameOrIgnore, source: "#16888",
		},
		{
			types: "azurerm_mssql_job_schedule", paths: "enabled", when: all(equals("true"), beside("type", equals("Once"))),
			since: "Azure turns the schedule off once the job has run", remedy: "list enabled in ignore_changes", source: "docs",
		},
		{
			types: "azurerm_container_app_custom_domain", paths: "certificate_binding_type",
			when:  all(omitted, beside("container_app_environment_certificate_id", omitted)),
			since: "Azure sets it when it binds the managed certificate", remedy: "list it and container_app_environment_certificate_id in ignore_changes", source: "docs",
		},
	}
}
