package modules

import "strings"

// passiveModules steer the play, wait, or read a host, and have no record that says so. They go by short name, which is
// all that a task outside any run is sure to have. Source: the modules' pages in ansible-core 2.20 and their collections.
const passiveModules = `include include_tasks import_tasks include_role import_role import_playbook add_host async_status
	getent set_stats slurp validate_argument_spec wait_for wait_for_connection
	win_find win_ping win_reg_stat win_tempfile win_wait_for win_whoami
	win_wait_for_process win_file_version win_scheduled_task_stat read_csv ldap_search k8s_log get_certificate
	vault_read vault_list vault_kv1_get vault_kv2_get postgresql_ping mongodb_status`

// ManagesNothing reports whether the module that a task names leaves every host as it is, scratch files aside.
func ManagesNothing(written string) bool {
	short := written[strings.LastIndexByte(written, '.')+1:]
	if _, m := Resolve(written, nil); m != nil && m.manages != nil {
		return false
	} else if m != nil && (m.Effect != 0 || m.lists != nil || m.Result == StatResult || m.Result == TemporaryResult) {
		return true
	}
	// Ansible reserves these two endings for modules that only read.
	return strings.HasSuffix(short, "_info") || strings.HasSuffix(short, "_facts") || hasWord(passiveModules, short)
}
