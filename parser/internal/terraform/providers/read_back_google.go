package providers

func googleReadBacks() []readBack {
	const cluster, pool = "google_container_cluster", "google_container_node_pool"
	// dropped is a value that means the default, and that the API leaves out of its answer.
	dropped := func(types, path, value, fixed, remedy string) readBack {
		return readBack{
			types: types, paths: path, in: releases{before: fixed}, when: equals(value),
			since: "the API does not return " + value, remedy: remedy, source: "changelog",
		}
	}
	filledIn := func(types, path, fixed string) readBack {
		return readBack{
			types: types, paths: path, in: releases{before: fixed}, when: omitted,
			since: "the API fills it in", remedy: "set it to what the plan wants to remove", source: "changelog",
		}
	}
	const noBlock, noArgument = "leave the block out", "leave it out"
	return []readBack{
		{
			types: cluster + " " + pool, paths: "node_config.metadata", when: lacksKey("disable-legacy-endpoints"),
			since: "GKE adds the key disable-legacy-endpoints", remedy: `add disable-legacy-endpoints = "true" to metadata`, source: "docs",
		},
		{
			types: cluster, when: spelled(`T[\d:.]+[+-]\d\d:\d\d$`),
			paths: "maintenance_policy.recurring_window.start_time maintenance_policy.recurring_window.end_time",
			since: "GKE returns the time in UTC", remedy: "write the time in UTC, ending in Z", source: "docs",
		},
		{
			types: cluster, when: spelled(`T[\d:.]+[+-]\d\d:\d\d$`),
			paths: "maintenance_policy.maintenance_exclusion.start_time maintenance_policy.maintenance_exclusion.end_time",
			since: "GKE returns the time in UTC", remedy: "write the time in UTC, ending in Z", source: "docs",
		},
		{
			types: cluster, paths: "node_version", when: spelled(`^(\d+\.\d+(\.\d+)?|latest)$`),
			since: "GKE returns the full version", remedy: "take the full version from google_container_engine_versions", source: "docs",
		},
		{
			types: pool, paths: "version", when: spelled(`^(\d+\.\d+(\.\d+)?|latest)$`),
			since: "GKE returns the full version", remedy: "take the full version from google_container_engine_versions", source: "docs",
		},
		{
			types: cluster, paths: "cluster_autoscaling.resource_limits", in: releases{before: "7.18.0"}, when: all(given, beside("enabled", equals("false"))),
			since: "the limits are not read back while auto-provisioning is off", remedy: "leave the limits out", source: "changelog",
		},
		{
			types: "google_bigquery_dataset", paths: "access.role", in: releases{before: "6.48.0"}, when: spelled(`^roles/bigquery\.data(Owner|Editor|Viewer)$`),
			since: "BigQuery returns the basic role", remedy: "write OWNER, WRITER or READER", source: "docs, changelog",
		},
		{
			types: "google_bigquery_dataset", paths: "access.user_by_email access.group_by_email", in: releases{before: "7.13.0"}, when: spelled(`[A-Z]`),
			since: "BigQuery returns the address in lower case", remedy: "write it in lower case", source: "changelog",
		},
		{
			types: "google_compute_network_firewall_policy_rule", paths: "security_profile_group", in: releases{before: "6.31.0"}, when: spelled(`^//`),
			since: "the API respells a name that starts with //", remedy: "write it as the plan shows it", source: "changelog",
		},
		{
			types: "google_monitoring_uptime_check_config", paths: "http_check.path", in: releases{before: "4.16.0"}, when: spelled(`^\w`),
			since: "the API adds a leading slash", remedy: "start the path with /", source: "changelog",
		},
		dropped("google_sql_database_instance", "settings.connection_pool_config.connection_pooling_enabled", "false", "7.36.0", noBlock),
		dropped("google_sql_database_instance", "settings.data_cache_config.data_cache_enabled", "false", "6.14.0", noBlock),
		dropped("google_sql_user", "type", "BUILT_IN", "3.82.0", noArgument),
		dropped("google_storage_bucket", "autoclass.enabled", "false", "4.71.0", noBlock),
		dropped("google_compute_health_check", "log_config.enable", "false", "3.54.0", noBlock),
		dropped("google_compute_region_health_check", "log_config.enable", "false", "4.2.0", noBlock),
		dropped("google_cloud_tasks_queue", "retry_config.max_retry_duration", "0s", "3.52.0", noArgument),
		dropped("google_os_config_patch_deployment", "patch_config.yum.minimal", "false", "7.2.0", noArgument),
		dropped("google_monitoring_alert_policy", "conditions.condition_threshold.aggregations.cross_series_reducer", "REDUCE_NONE", "4.41.0", noArgument),
		filledIn("google_cloudfunctions2_function", "build_config.docker_repository", "5.14.0"),
		filledIn("google_cloudfunctions2_function", "event_trigger.trigger_region", "5.18.0"),
		filledIn("google_data_pipeline_pipeline", "scheduler_service_account_email", "5.12.0"),
		filledIn("google_model_armor_template", "template_metadata", "7.33.0"),
	}
}
