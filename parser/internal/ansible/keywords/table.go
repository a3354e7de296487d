package keywords

// Table follows ansible-core 2.20: the attributes of the classes in playbook/, the modules' documentation and
// config/base.yml. It also has the spellings of older releases that projects still hold.
var Table = []Section{
	{Anywhere, []Row{
		{Modelled, "when vars collections notify check_mode no_log", "handed down to the tasks inside"},
		{Modelled, "tags", "select tasks; templates in them are evaluated"},
		{Modelled, "module_defaults", "by module, and by the action groups of known modules and of the project's collections"},
		{Modelled, "environment become become_user sudo sudo_user remote_user connection delegate_to", "choose the host, the account and the object"},
		{Modelled, "run_once", "the first host of each batch runs the task, and the others get its variables"},
		{Modelled, "delegate_facts", "`set_fact` and `include_vars` give their variables to the other host"},
		{Modelled, "ignore_errors", "the task may fail, so it guards nothing"},
		{Harmless, "any_errors_fatal ignore_unreachable debugger timeout", "act only on a failure"},
		{Modelled, "port", "of a play tells which firewall rule a removal must leave"},
		{Harmless, "become_method become_exe become_flags", "say how the same account is reached"},
		{Harmless, "diff throttle", "change the output or the pace"},
	}},
	{Play, []Row{
		{Modelled, "name hosts user import_playbook roles pre_tasks tasks post_tasks handlers vars_files", "walked in Ansible's order"},
		{Modelled, "vars_prompt", "each answer is a symbol"},
		{Modelled, "gather_facts gather_subset", "a fact that no play has surely gathered may be undefined"},
		{Modelled, "order serial strategy", "choose the hosts that run a `run_once` task"},
		{Harmless, "force_handlers max_fail_percentage gather_timeout", "act only on a failure"},
		{Harmless, "fact_path", "local facts are symbols anyway"},
		{Harmless, "validate_argspec", "checks variables and sets none"},
	}},
	{Role, []Row{
		{Modelled, "role dependencies allow_duplicates", "a role runs once in a play for each set of parameters"},
		{Harmless, "argument_specs", "checks variables; its defaults set none"},
		{Harmless, "galaxy_info", "describes the role"},
	}},
	{Task, []Row{
		{Modelled, "name action local_action args loop loop_control register listen changed_when failed_when until", "with every `with_` loop; of handlers with one name, one runs"},
		{Modelled, "block rescue always", "`rescue` runs after a `fail` or `failed_when: true` that is sure to be reached"},
		{Modelled, "async poll", "decide what a command's result holds under --check"},
		{Harmless, "retries delay", "change when the task ends"},
		{Modelled, "always_run", "is how `check_mode: false` was written before Ansible 2.2"},
		{Harmless, "static first_available_file", "are gone from Ansible"},
	}},
	{Loop, []Row{
		{Modelled, "loop_var index_var extended extended_allitems", "define the loop's variables"},
		{Modelled, "break_when", "later items run only while it is false"},
		{Harmless, "label pause", "change the output or the pace"},
	}},
	{"include_role and import_role", []Row{
		{Modelled, "name role tasks_from handlers_from vars_from defaults_from", "a name that is part unknown branches over the files that fit"},
		{Modelled, "public", "shows the variables of the role and of its dependencies; those of an import from the start of the play"},
		{Modelled, "allow_duplicates apply", "as in Ansible"},
		{Harmless, "rolespec_validate", "checks variables and sets none"},
	}},
	{"include_tasks and import_tasks", []Row{
		{Modelled, "file apply", "a loop decides all its items before the first is included"},
	}},
	{"include_vars", []Row{
		{Modelled, "file dir depth files_matching ignore_files extensions", "choose the files, which load in Ansible's order"},
		{Modelled, "name", "holds one file; with several it is unknown"},
		{Modelled, "hash_behaviour", "`merge` blends mappings with what the variable held"},
		{Harmless, "ignore_unknown_extensions", "without it such a file fails the task"},
	}},
	{"set_fact", []Row{
		{Modelled, "cacheable", "with a lasting `fact_caching`, the variable may be left from the last run"},
	}},
	{"add_host", []Row{
		{Modelled, "name host hostname groups group groupname", "a listed host, or the one assumed for the group, gets the groups and variables"},
	}},
	{"group_by", []Row{
		{Modelled, "key parents", "later plays, `group_names` and `group_vars` follow the new groups"},
	}},
	{"meta", []Row{
		{Modelled, "end_host end_role", "end the host's part"},
		{Modelled, "end_play end_batch", "the first host decides for its batch, and `end_play` for later ones"},
		{Modelled, "clear_facts", "facts may be undefined in later plays"},
		{Modelled, "flush_handlers", "handlers see the variables as they are then"},
		{Harmless, "noop clear_host_errors refresh_inventory reset_connection", "change no variable that the project sets"},
	}},
	{Setting, settingRows},
}

var settingRows = []Row{
	{Modelled, "inventory roles_path collections_path collections_paths", "say where to look"},
	{Modelled, "library action_plugins", "a plugin there hides the known module of its name"},
	{
		Modelled, "inventory_ignore_extensions inventory.ignore_extensions inventory_ignore_patterns inventory.ignore_patterns",
		"leave files out of an inventory folder",
	},
	{Modelled, "tags.run tags.skip", "select tasks"},
	{Modelled, "precedence", "orders the sources of group variables"},
	{Modelled, "hash_behaviour", "`merge` blends what tasks set; a mapping that several files define is unknown"},
	{Modelled, "private_role_vars", "is the default of `public`"},
	{Modelled, "gathering inject_facts_as_vars fact_caching", "decide which facts may be undefined, or left from the last run"},
	{Modelled, "no_log strategy privilege_escalation.become privilege_escalation.become_user", "are the defaults of those keywords"},
	{Modelled, "remote_user remote_port", "tell which account and port a removal must not lock out"},
	{Modelled, "ansible_managed", "is the variable's value, or a symbol if it has placeholders"},
	{Unknown, "vars_plugins vars_plugins_enabled", "a plugin may define any variable that nothing else does"},
	{
		Unknown, "playbook_vars_root yaml_valid_extensions force_valid_group_names",
		"with an unusual value, the inventory's variables and the defaults of the play's roles are unknown",
	},
	{Harmless, "transport", "the host is the same one"},
	{
		Harmless, `filter_plugins lookup_plugins test_plugins jinja2_extensions allow_broken_conditionals allow_embedded_templates
		allow_unsafe_lookups`, "what they add to Jinja is a symbol anyway",
	},
	{Harmless, "jinja2_native jinja2.dont_type_filters null_representation error_on_undefined_vars", "have no effect since ansible-core 2.19"},
	{
		Harmless, `inventory_plugins inventory.enable_plugins run_vars_plugins facts_modules cache_plugins fact_caching_connection
		fact_caching_prefix fact_caching_timeout collections_scan_sys_path home`, "what comes from outside the project is unknown anyway",
	},
	{
		Harmless, `any_errors_fatal force_handlers error_on_missing_handler invalid_task_attribute_failed duplicate_dict_key task_timeout
		collections_on_ansible_version_mismatch inventory.any_unparsed_is_failed inventory.unparsed_is_failed inventory.host_pattern_mismatch
		module_strict_utf8_response plugin_filters_cfg retry_files_enabled retry_files_save_path enable_task_debugger
		task_debugger_ignore_errors`, "decide what fails, or act only on a failure",
	},
	{
		Harmless, `ask_pass connection_password_file private_key_file timeout host_key_checking pipelining connection.pipelining
		connection.ssh_agent connection.ssh_agent_executable connection.ssh_agent_key_lifetime use_persistent_connections
		persistent_connection.ansible_connection_path persistent_connection.control_path_dir persistent_connection.connect_timeout
		persistent_connection.connect_retry_timeout persistent_connection.command_timeout netconf_connection.ssh_config connection_plugins
		cliconf_plugins httpapi_plugins netconf_plugins terminal_plugins network_group_modules become_plugins become_password_file su
		privilege_escalation.become_allow_same_user privilege_escalation.agnostic_become_prompt privilege_escalation.become_ask_pass
		privilege_escalation.become_method privilege_escalation.become_exe privilege_escalation.become_flags`, "say how a host is reached",
	},
	{
		Harmless, `forks strategy_plugins poll_interval internal_poll_interval executable interpreter_python keep_remote_files local_tmp
		module_compression module_utils module_ignore_exts old_plugin_cache_clear python_module_rlimit_nofile win_async_startup_timeout
		selinux.libvirt_lxc_noseclabel selinux.special_context_filesystems`, "say how modules are run",
	},
	{
		Harmless, `ask_vault_pass vault_id_match vault_identity vault_identity_list vault_password_file vault_encrypt_salt
		vault_encrypt_identity`, "vaults are never opened",
	},
	{
		Harmless, `colors.* cow_selection cowsay_enabled_stencils cowpath nocows force_color nocolor debug verbosity verbose_to_stderr
		log_path log_filter log_verbosity no_target_syslog syslog_facility target_log_info callback_plugins callbacks_enabled
		stdout_callback bin_ansible_callbacks show_custom_stats diff.always diff.context max_diff_size display_args_to_stdout
		display_skipped_hosts display_traceback action_warnings deprecation_warnings devel_warning localhost_warning system_warnings
		inventory.inventory_unparsed_warning validate_action_group_metadata docsite_root_url`, "change the output",
	},
	{
		Harmless, "galaxy.* testing.* module_name module_args playbook_dir inventory.export doc_fragment_plugins editor pager",
		"are for other commands than ansible-playbook",
	},
}
